package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Bounds on what a folder of commands can cost at start-up.
const (
	maxCommands       = 200
	maxCommandBytes   = 64 << 10
	maxDescriptionLen = 100
)

// UserCommand is a slash command that stands for a prompt kept in a markdown file.
type UserCommand struct {
	Name, Description string
	// Expand returns the prompt for what was typed after the name.
	Expand func(arguments string) string
}

// expand returns the prompt with the arguments in place of $ARGUMENTS, or after it if it has none.
func expand(prompt, arguments string) string {
	const placeholder = "$ARGUMENTS"
	arguments = strings.TrimSpace(arguments)
	if arguments == "" || strings.Contains(prompt, placeholder) {
		return strings.ReplaceAll(prompt, placeholder, arguments)
	}
	return prompt + "\n\n" + arguments
}

// Commands reads the project's commands and the user's, sorted by name. The user's win, so a repository
// cannot change what a familiar command does. The commands are good even with an error, which names what was skipped.
func Commands(dirs Dirs, workspace string) ([]UserCommand, error) {
	byName := map[string]UserCommand{}
	root, _ := RepositoryRoot(workspace, os.Lstat)
	err := readCommands(byName, filepath.Join(workspace, ".sayso", "commands"),
		func(path string) (string, error) { return ReadWithin(root, path) })
	if dirs.Config != "" {
		err = errors.Join(err, readCommands(byName, filepath.Join(dirs.Config, "commands"), ReadText))
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b UserCommand) int { return cmp.Compare(a.Name, b.Name) }), err
}

func readCommands(byName map[string]UserCommand, dir string, read readFunc) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	problems := []error{err}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return strings.HasPrefix(e.Name(), ".") || !strings.EqualFold(filepath.Ext(e.Name()), ".md")
	})
	if len(entries) > maxCommands {
		problems = append(problems, fmt.Errorf("%s has more than %d commands: the rest are skipped", dir, maxCommands))
		entries = entries[:maxCommands]
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		text, err := read(path)
		if len(text) > maxCommandBytes {
			err = fmt.Errorf("%s is longer than the limit of 64 KB: shorten it", path)
		}
		if err != nil {
			problems = append(problems, err)
		} else if command, ok := parseCommand(entry.Name(), text); ok {
			byName[command.Name] = command
		}
	}
	return errors.Join(problems...)
}

func parseCommand(file, text string) (UserCommand, bool) {
	description, prompt := cutFrontMatter(strings.TrimSpace(text))
	if description == "" {
		first, _, _ := strings.Cut(prompt, "\n")
		description = strings.Trim(first, "# \t")
	}
	if runes := []rune(description); len(runes) > maxDescriptionLen {
		description = string(runes[:maxDescriptionLen-1]) + "…"
	}
	name := strings.ToLower(strings.TrimSuffix(file, filepath.Ext(file)))
	return UserCommand{
		Name:        strings.Join(strings.Fields(name), "-"),
		Description: description,
		Expand:      func(arguments string) string { return expand(prompt, arguments) },
	}, prompt != ""
}

// cutFrontMatter takes off a leading block between two lines of ---, and returns the description in it.
func cutFrontMatter(text string) (description, rest string) {
	lines := strings.Split(text, "\n")
	isRule := func(line string) bool { return strings.TrimSpace(line) == "---" }
	end := slices.IndexFunc(lines[1:], isRule) + 1
	if !isRule(lines[0]) || end == 0 {
		return "", text
	}
	for _, line := range lines[1:end] {
		if value, ok := strings.CutPrefix(line, "description:"); ok {
			description = strings.Trim(value, " \t\"'>|")
		}
	}
	return description, strings.TrimSpace(strings.Join(lines[end+1:], "\n"))
}
