package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// runIn runs an installed program in a folder, with a clean environment, and returns all that it prints.
func runIn(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil || runtime.GOOS == "windows" {
		t.Skipf("%s is not installed", program)
	}
	command := exec.Command(program, args...)
	command.Dir, command.Env = dir, []string{"HOME=" + t.TempDir(), "PATH=" + dir + ":" + os.Getenv("PATH")}
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
	return string(output)
}

// completionFolder holds a script, things to complete, and a sayso that lists one session.
func completionFolder(t *testing.T, script string) string {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "my dir"), 0o755); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{"script": script, "my.patch": "", "sayso": "#!/bin/sh\necho 'abc123  2026-01-02 10:00  fix it'\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestShellsComplete(t *testing.T) {
	ask := map[string]func(t *testing.T, dir, typed string) string{
		"bash": func(t *testing.T, dir, typed string) string {
			const drive = `. ./script; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _sayso; printf '%s\n' "${COMPREPLY[@]}"`
			words := strings.Split(strings.ReplaceAll(typed, "=", " = "), " ")
			return runIn(t, dir, "bash", append([]string{"-c", drive, "bash", "sayso"}, words...)...)
		},
		"fish": func(t *testing.T, dir, typed string) string {
			const drive = `source script; complete -C "sayso $argv[1]" | string replace -r '/?(\t.*)?$' '' | string replace -r '^.*=' ''; true`
			return runIn(t, dir, "fish", "--no-config", "-c", drive, "--", typed)
		},
	}
	for shell, complete := range ask {
		t.Run(shell, func(t *testing.T) {
			dir := completionFolder(t, completers()[shell]())
			for typed, want := range map[string][]string{
				"doc":            {"doctor"},
				"--prov":         {"--provider"},
				"--mode dr":      {"draft"},
				"--mode=pl":      {"plan"},
				"--provider oll": {"ollama"},
				"completion z":   {"zsh"},
				"-C my":          {"my dir"},
				"--patch my":     {"my dir", "my.patch"},
				"--resume a":     {"abc123"},
				"--model ":       {""},
			} {
				got := strings.Split(strings.TrimSpace(complete(t, dir, typed)), "\n")
				if slices.Sort(got); !slices.Equal(got, want) {
					t.Errorf("%q completes to %q, want %q", typed, got, want)
				}
			}
		})
	}
}

func TestZshRegistersTheCompletion(t *testing.T) {
	dir := completionFolder(t, zshCompletion())
	if got := runIn(t, dir, "zsh", "-fc", "autoload compinit; compinit -uD; source ./script; print $_comps[sayso]"); got != "_sayso\n" {
		t.Errorf("zsh printed %q", got)
	}
}

func TestTheManualPageIsCleanAndComplete(t *testing.T) {
	dir := completionFolder(t, manual("1.2.3"))
	if err := exec.Command("groff", "-man", "-Tascii", os.DevNull).Run(); err != nil {
		t.Skip("groff and its man macros are not installed")
	}
	if warnings := runIn(t, dir, "groff", "-man", "-Tascii", "-ww", "-z", "script"); warnings != "" {
		t.Errorf("groff warns:\n%s", warnings)
	}
	page := strings.Join(strings.Fields(runIn(t, dir, "groff", "-man", "-Tascii", "-P-cbou", "script")), " ")
	want := []string{"sayso 1.2.3"}
	for _, o := range describeOptions() {
		want = append(want, strings.TrimSpace("--"+o.long+" "+o.value), o.help[1:])
	}
	for _, sub := range subcommands() {
		want = append(want, sub.name, sub.summary[1:])
	}
	for _, e := range examples() {
		want = append(want, e.command)
	}
	for _, text := range want {
		if !strings.Contains(page, text) {
			t.Errorf("the page lacks %q", text)
		}
	}
}
