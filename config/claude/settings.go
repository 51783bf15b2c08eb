// Package claude reads the permission rules and hooks in Claude Code's settings files. Which of them
// are used is for the caller to decide, by what the user has agreed to.
package claude

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"sayso/config"
)

// File is one settings file.
type File struct {
	Path, Text string
	// InProject marks one that came with the project, which a stranger may have written.
	InProject bool
	// Allow, Ask and Deny hold rules in Claude Code's spelling. A path in one that starts with a single / starts at Base.
	Allow, Ask, Deny []string
	Base             string
	Hooks            []Hook
	// DisablesHooks turns off those of every file.
	DisablesHooks bool
	// Skipped says which hooks have no counterpart.
	Skipped []string
}

// Acts reports whether the file holds more than deny rules, and so needs the user's yes.
func (f File) Acts() bool { return len(f.Allow)+len(f.Ask)+len(f.Hooks) > 0 || f.DisablesHooks }

// UserDir returns Claude Code's folder for the user, or "".
func UserDir(getenv func(string) string) string {
	if dir := getenv("CLAUDE_CONFIG_DIR"); filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	if home := config.Home(getenv); home != "" {
		return filepath.Join(home, ".claude")
	}
	return ""
}

// Load reads the user's file and the project's two, and the deny rules of those above the workspace in its repository.
// The files are good even with problems, which name what could not be read.
func Load(userDir, workspace string) (files []File, problems []error) {
	root, _ := config.RepositoryRoot(workspace, os.Lstat)
	candidates := []File{{Path: filepath.Join(userDir, "settings.json"), Base: userDir}}
	for _, dir := range config.FoldersDown(root, workspace) {
		for _, name := range []string{"settings.json", "settings.local.json"} {
			candidates = append(candidates, File{Path: filepath.Join(dir, ".claude", name), Base: dir, InProject: true})
		}
	}
	for _, f := range candidates {
		var err error
		switch {
		case f.Base == "", f.InProject && f.Path == candidates[0].Path: // The workspace may be the home folder.
			continue
		case f.InProject:
			f.Text, err = config.ReadWithin(root, f.Path)
		default:
			f.Text, err = config.ReadText(f.Path)
		}
		if err == nil {
			err = f.parse()
			if f.InProject && f.Base != workspace {
				f = File{Path: f.Path, Text: f.Text, Base: f.Base, InProject: true, Deny: f.Deny}
			}
			files = append(files, f)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			problems = append(problems, err)
		}
	}
	return files, problems
}

// parse keeps what it can: a value of the wrong type in one place leaves the deny rules standing.
func (f *File) parse() error {
	if strings.TrimSpace(f.Text) == "" {
		return nil
	}
	var settings struct {
		Permissions     struct{ Allow, Ask, Deny []string }
		Hooks           map[Event][]matcherGroup
		DisableAllHooks bool
	}
	err := json.Unmarshal([]byte(f.Text), &settings)
	f.Allow = settings.Permissions.Allow
	f.Ask = settings.Permissions.Ask
	f.Deny = settings.Permissions.Deny
	f.DisablesHooks = settings.DisableAllHooks
	f.addHooks(settings.Hooks)
	if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d is not valid JSON, so none of its rules and hooks hold: %w", f.Path, f.line(fault.Offset), err)
	}
	if fault, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s:%d: a value of the wrong type (%s) is skipped", f.Path, f.line(fault.Offset), fault.Value)
	}
	return err
}

func (f *File) line(offset int64) int {
	return 1 + strings.Count(f.Text[:min(int(offset), len(f.Text))], "\n")
}

// Summary lists what the file would run and allow. The rest of it may hold keys.
func (f File) Summary() string {
	var lines []string
	for _, hook := range f.Hooks {
		lines = append(lines, fmt.Sprintf("at %s, run: %s", hook.Event, hook.Command))
	}
	if f.DisablesHooks {
		lines = append(lines, "run no hook")
	}
	for _, rule := range f.Allow {
		lines = append(lines, "allow "+rule)
	}
	for _, rule := range f.Ask {
		lines = append(lines, "ask about "+rule)
	}
	return strings.Join(lines, "\n")
}
