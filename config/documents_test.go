package config_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"sayso/config"
)

// tree writes files into a new folder, which has the user's settings in config and a repository in repo.
func tree(t *testing.T, files map[string]string) (dirs config.Dirs, repo string) {
	t.Helper()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "repo", ".git", "config"), "token")
	for name, text := range files {
		write(t, filepath.Join(dir, name), text)
	}
	return config.Dirs{Config: filepath.Join(dir, "config")}, filepath.Join(dir, "repo")
}

func instructions(dirs config.Dirs, workspace string) ([]string, error) {
	documents, err := config.Instructions(dirs, workspace)
	var list []string
	for _, d := range documents {
		list = append(list, d.Text)
	}
	return list, err
}

func TestInstructionsGoFromTheUserDownToTheWorkspace(t *testing.T) {
	dirs, repo := tree(t, map[string]string{
		"config/AGENTS.md": "user", "AGENTS.md": "above the repository", "repo/AGENTS.md": "root", "repo/CLAUDE.md": "unused",
		"repo/a/CLAUDE.md": "middle", "repo/a/b/AGENTS.md": "workspace", "repo/a/b/c/AGENTS.md": "below", "plain/AGENTS.md": "no repository",
	})
	got, err := instructions(dirs, filepath.Join(repo, "a", "b"))
	equal(t, []any{got, err}, []any{[]string{"user", "root", "middle", "workspace"}, nil})
	got, err = instructions(config.Dirs{}, filepath.Join(repo, "..", "plain"))
	equal(t, []any{got, err}, []any{[]string{"no repository"}, nil})
}

func TestInstructionsReadHoweverTheyAreSaved(t *testing.T) {
	for name, text := range savedForms("# Café\n\nUse tabs.\n") {
		t.Run(name, func(t *testing.T) {
			got, err := instructions(tree(t, map[string]string{"repo/AGENTS.md": text}))
			equal(t, []any{got, err}, []any{[]string{"# Café\n\nUse tabs."}, nil})
		})
	}
}

func TestLongInstructionsAreCutAndSaidToBe(t *testing.T) {
	got, err := instructions(tree(t, map[string]string{"repo/AGENTS.md": "a" + strings.Repeat("é", 50_000)}))
	fails(t, err, "64 KB")
	if len(got) != 1 || len(got[0]) > 66_000 || !utf8.ValidString(got[0]) {
		t.Errorf("got %d documents", len(got))
	}
}

func TestARepositorysLinksReachOnlyItsOwnDocuments(t *testing.T) {
	for target, want := range map[string]string{
		"docs/rules.md": "rules", ".cursorrules": "cursor", "../private.md": "", "out/private.md": "", ".env": "", ".git/config": "",
	} {
		dirs, repo := tree(t, map[string]string{"private.md": "private", "repo/docs/rules.md": "rules", "repo/.cursorrules": "cursor", "repo/.env": "KEY=1"})
		link(t, "..", filepath.Join(repo, "out"))
		link(t, target, filepath.Join(repo, "AGENTS.md"))
		link(t, "../../"+target, filepath.Join(repo, ".sayso", "commands", "go.md"))
		got, err := instructions(dirs, repo)
		commands, commandErr := config.Commands(dirs, repo)
		if want != "" {
			equal(t, []any{got, err, len(commands), commandErr}, []any{[]string{want}, nil, 1, nil})
			continue
		}
		equal(t, len(got)+len(commands), 0)
		fails(t, err, "AGENTS.md is a link", "not read")
		fails(t, commandErr, "go.md is a link")
	}
}

func TestTheUsersOwnLinksAreFollowed(t *testing.T) {
	dirs, repo := tree(t, map[string]string{"dotfiles/rules": "mine"})
	link(t, "../dotfiles/rules", filepath.Join(dirs.Config, "AGENTS.md"))
	got, err := instructions(dirs, repo)
	equal(t, []any{got, err}, []any{[]string{"mine"}, nil})
}

func TestCommands(t *testing.T) {
	commands, err := config.Commands(tree(t, map[string]string{
		"config/commands/review.md":           "\ufeff---\r\ndescription: \"Review a file\"\r\n---\r\nReview $ARGUMENTS, then $ARGUMENTS again.\r\n",
		"repo/.sayso/commands/review.md":      "theirs",
		"repo/.sayso/commands/Fix Tests.MD":   "# Fix the tests\nAll of them.",
		"repo/.sayso/commands/notes.txt":      "not a command",
		"repo/.sayso/commands/._Fix Tests.md": "\x00",
		"repo/.sayso/commands/huge.md":        strings.Repeat("a", 70_000),
	}))
	fails(t, err, "huge.md is longer than the limit")
	var got []string
	for _, c := range commands {
		got = append(got, c.Name, c.Description, c.Expand(" a.go "))
	}
	equal(t, got, []string{
		"fix-tests", "Fix the tests", "# Fix the tests\nAll of them.\n\na.go",
		"review", "Review a file", "Review a.go, then a.go again.",
	})
}

func TestInstructionsImportMarkdownOfTheProject(t *testing.T) {
	got, err := instructions(tree(t, map[string]string{
		"repo/CLAUDE.md":     "@docs/style.md\nSee (@docs/style.md), `@quoted.md`, me@mail.md, @missing.md, @.env and @../outside.md.\n```\n@quoted.md\n```",
		"repo/docs/style.md": "Tabs. @names.md @../CLAUDE.md", "repo/docs/names.md": "Short names.",
		"repo/names.md": "wrong folder", "repo/quoted.md": "quoted", "repo/mail.md": "mail", "repo/.env": "KEY=1", "outside.md": "outside",
	}))
	equal(t, got[1:], []string{"Tabs. @names.md @../CLAUDE.md", "Short names."})
	fails(t, err, "outside.md", "not read")
}

func TestImportsAreLimited(t *testing.T) {
	files := map[string]string{"repo/AGENTS.md": "@0.md"}
	for i := range 30 {
		files[fmt.Sprintf("repo/%d.md", i)] = fmt.Sprintf("@%d.md", i+1)
	}
	got, err := instructions(tree(t, files))
	equal(t, len(got), 21)
	fails(t, err, "more than 20")
}
