package claude_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sayso/config/claude"
)

func load(t *testing.T, text string) (claude.File, []error) {
	t.Helper()
	home := t.TempDir()
	dir := filepath.Join(home, ".claude")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "settings.json"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	// With the home folder as the workspace, the file is the user's and not also the project's.
	files, problems := claude.Load(dir, home)
	if len(files) != 1 || files[0].InProject {
		t.Fatalf("%+v, %v", files, problems)
	}
	return files[0], problems
}

func TestMatchers(t *testing.T) {
	for matcher, want := range map[string]string{
		"":            "Edit NotebookEdit Write mcp__db__drop",
		"*":           "Edit NotebookEdit Write mcp__db__drop",
		"Edit|Write":  "Edit Write",
		"Edit, Write": "Edit Write",
		"Edit$":       "Edit NotebookEdit",
		"mcp__db":     "",
		"mcp__db__.*": "mcp__db__drop",
	} {
		f, _ := load(t, fmt.Sprintf(`{"hooks": {"PreToolUse": [{"matcher": %q, "hooks": [{"type": "command", "command": "x"}]}]}}`, matcher))
		var got []string
		for name := range strings.FieldsSeq("Edit NotebookEdit Write mcp__db__drop") {
			if f.Hooks[0].Matches(name) {
				got = append(got, name)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q matches %q", matcher, got)
		}
	}
}

func TestOneFaultSpoilsNothingElse(t *testing.T) {
	f, problems := load(t, "\ufeff"+strings.ReplaceAll(`{"model": "opus", "hooks": {
		"Stop": [{"hooks": [{"type": "command", "command": "kept", "timeout": "20"}, {"type": "prompt", "prompt": "Done?"}]}],
		"PreToolUse": [{"matcher": "^(?!Read)", "hooks": [{"type": "command", "command": "x"}]}],
		"PreCompact": [{"hooks": [{"type": "command", "command": "x"}]}]},
		"permissions": {"deny": ["Bash(rm *)"]}}`, "\n", "\r\n"))
	if len(f.Hooks) != 1 || f.Hooks[0].Command != "kept" || len(f.Skipped) != 3 || fmt.Sprint(f.Deny) != "[Bash(rm *)]" {
		t.Errorf("%+v", f)
	}
	if len(problems) != 1 || !strings.Contains(problems[0].Error(), "settings.json:2") {
		t.Errorf("problems: %v", problems)
	}
}
