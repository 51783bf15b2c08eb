package skill_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sayso/config/skill"
)

// places makes a home folder and a repository, whose folder sub is the workspace.
func places(t *testing.T, files map[string]string) skill.Places {
	top := t.TempDir()
	files["repo/.git/HEAD"] = "ref: refs/heads/main\n"
	files["repo/sub/a"] = ""
	for name, text := range files {
		path := filepath.Join(top, name)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if target, isLink := strings.CutPrefix(text, "->"); isLink {
			err = errors.Join(err, os.Symlink(filepath.Join(top, target), path))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(text), 0o600))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return skill.Places{Home: filepath.Join(top, "home"), Claude: filepath.Join(top, "home/.claude"), Workspace: filepath.Join(top, "repo/sub")}
}

func only(t *testing.T, name, text string) skill.Definition {
	t.Helper()
	found, problems := skill.Find(places(t, map[string]string{"home/.claude/" + name: text}))
	if len(found) != 1 || len(problems) > 0 {
		t.Fatalf("%q: %v, %v", text, found, problems)
	}
	return found[0]
}

func TestSloppyFrontMatter(t *testing.T) {
	for front, want := range map[string]string{
		"description: Use when: it fails":                         "Use when: it fails",
		"description: \"Say \\\"hi\\\"\"":                         `Say "hi"`,
		"description: \"Quoted\" and more":                        `"Quoted" and more`,
		"description: >-\n  Two\n\n  lines\nlicense: MIT":         "Two lines",
		"description:\n  On the next\n  line":                     "On the next line",
		"description: Fixes issue #12 fast":                       "Fixes issue #12 fast",
		"argument-hint: [a] [b]\nname: `x`\ndescription: 'It''s'": "It's",
		"description: One\nwhen_to_use: and two":                  "One and two",
		"metadata:\n  description: nested":                        "The title",
		"":                                                        "The title",
	} {
		text := "\ufeff" + strings.ReplaceAll("---\n"+front+"\n--- \n# The title\n\nBody\n", "\n", "\r\n")
		if d := only(t, "skills/x/SKILL.md", text); d.Description != want || d.Body != "# The title\n\nBody" {
			t.Errorf("%q: %q, %q", front, d.Description, d.Body)
		}
	}
	for _, tools := range []string{" Read, Grep", " [Read, Grep]", "\n- Read\n- Grep", "\n  - Read # to look\n  - Grep"} {
		if d := only(t, "agents/team/x.md", "---\nname: Scout\ntools:"+tools+"\n---\nLook."); d.Name != "scout" || fmt.Sprint(d.Tools) != "[Read Grep]" {
			t.Errorf("%q: %+v", tools, d)
		}
	}
}

func TestWhatIsFoundAndWhichWins(t *testing.T) {
	found, problems := skill.Find(places(t, map[string]string{
		"home/.claude/skills/deploy/SKILL.md":     "mine",
		"home/.claude/skills/deploy/ref/SKILL.md": "a file of the skill's",
		"home/.claude/skills/linked":              "->dotfiles/linked",
		"home/.claude/skills/loop":                "->home/.claude/skills",
		"home/.claude/skills/open/SKILL.md":       "---\nname: open",
		"home/.claude/commands/deploy.md":         "a command",
		"home/.claude/commands/git/Sync Up.md":    "nested",
		"home/.claude/agents/README.md":           "no name",
		"home/.codex/skills/group/pdf/SKILL.md":   "grouped",
		"dotfiles/linked/SKILL.md":                "linked",
		"repo/.agents/skills/deploy/SKILL.md":     "theirs",
		"repo/.agents/skills/lint/SKILL.md":       "from the root",
		"repo/sub/.claude/skills/leak/SKILL.md":   "->dotfiles/linked/SKILL.md",
	}))
	var got []string
	for _, d := range found {
		got = append(got, fmt.Sprint(d.Name, "=", d.Body, map[bool]string{true: " (project)"}[d.InProject]))
	}
	if want := "deploy=mine, linked=linked, pdf=grouped, git:sync-up=nested, lint=from the root (project)"; strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
	if text := fmt.Sprint(problems); len(problems) != 2 || !strings.Contains(text, "no second line of ---") || !strings.Contains(text, "leads out of the project") {
		t.Errorf("problems: %v", problems)
	}
}

func TestArguments(t *testing.T) {
	const typed = `12 "a $2"`
	for body, want := range map[string]string{
		"Fix it":                           "Fix it\n\n" + typed,
		"Fix $ARGUMENTS.":                  "Fix " + typed + ".",
		"$1 and $2, not $3 or \\$1":        "12 and a $2, not $3 or $1",
		"$0 and $1":                        "12 and a $2",
		"$ARGUMENTS[1]":                    "a $2\n\n" + typed,
		"$ARGUMENTS ${CLAUDE_PROJECT_DIR}": typed + " /work",
		"On !`git status`: $ARGUMENTS":     "On !`git status`: " + typed + "\n\nWhere the text above has !`command`, run that command to see what belongs there.",
	} {
		if got := only(t, "commands/x.md", body).Slash("/work").Expand(" " + typed); got != want {
			t.Errorf("%q: %q", body, got)
		}
	}
}

func TestTheListingKeepsToItsBudget(t *testing.T) {
	for _, count := range []int{1, 30, 300, 3000} {
		skills := []skill.Definition{{Path: "/home/me/.claude/skills/private/SKILL.md"}}
		for i := range count {
			path := fmt.Sprintf("/home/me/.claude/skills/skill-%d/SKILL.md", i)
			skills = append(skills, skill.Definition{Path: path, Description: strings.Repeat("é", 700), ForModel: true})
		}
		text := skill.Listing(skills)
		last := fmt.Sprint("skill-", count-1)
		if count == 3000 {
			last = "3000 in all"
		}
		if len(text) > skill.Budget || !strings.Contains(text, last) || strings.Contains(text, "private") {
			t.Errorf("%d skills: %d bytes: %s", count, len(text), text)
		}
	}
}
