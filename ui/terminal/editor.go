package terminal

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Editor returns the command that opens path in the user's editor: $VISUAL,
// else $EDITOR, else a common one that is installed. Editors that are known to
// take a line open at line, counted from 1; 0 leaves the place to the editor.
func Editor(path string, line int) (*exec.Cmd, error) {
	words, err := editorWords()
	if err != nil {
		return nil, err
	}
	// An absolute path cannot be taken for a flag.
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	name := strings.ToLower(filepath.Base(words[0]))
	name = strings.TrimSuffix(name, filepath.Ext(name))
	args := words[1:]
	if detaches(name) && !slices.Contains(args, "--wait") && !slices.Contains(args, "-w") {
		args = append(args, "--wait")
	}
	return exec.Command(words[0], append(args, placeArguments(name, path, line)...)...), nil
}

func editorWords() ([]string, error) {
	for _, variable := range []string{"VISUAL", "EDITOR"} {
		value := strings.TrimSpace(os.Getenv(variable))
		if value == "" {
			continue
		}
		// People leave a path with spaces unquoted.
		if installed(value) {
			return []string{value}, nil
		}
		words, closed := splitWords(value)
		if !closed {
			return nil, fmt.Errorf("$%s has a quote that is not closed: %s", variable, value)
		}
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(words[0], "~/") {
			words[0] = filepath.Join(home, words[0][2:])
		}
		if !installed(words[0]) {
			return nil, fmt.Errorf("$%s names %q, which was not found; set it to an editor that is installed", variable, words[0])
		}
		return words, nil
	}
	for _, name := range []string{"editor", "nano", "vim", "vi", "notepad"} {
		if installed(name) {
			return []string{name}, nil
		}
	}
	return nil, errors.New("no editor was found; set $VISUAL or $EDITOR")
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// splitWords splits as a shell does, without expanding anything. On Windows a
// backslash belongs to a path and escapes nothing.
func splitWords(s string) (words []string, closed bool) {
	var (
		word            strings.Builder
		quote           rune
		inWord, escaped bool
	)
	for _, r := range s {
		switch {
		case escaped:
			word.WriteRune(r)
			escaped = false
		case r == '\\' && quote != '\'' && runtime.GOOS != "windows":
			escaped = true
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote == 0 && unicode.IsSpace(r):
			if inWord {
				words = append(words, word.String())
			}
			word.Reset()
			inWord = false
			continue
		default:
			word.WriteRune(r)
		}
		inWord = true
	}
	return append(words, word.String()), quote == 0
}

// detaches reports whether the editor returns at once unless told to wait, which would lose the edit.
func detaches(name string) bool {
	switch name {
	case "code", "code-insiders", "codium", "cursor", "windsurf", "subl", "zed", "zeditor", "mate", "bbedit", "idea", "goland":
		return true
	}
	return false
}

func placeArguments(name, path string, line int) []string {
	if line < 1 {
		return []string{path}
	}
	number := strconv.Itoa(line)
	switch name {
	case "editor", "vi", "vim", "nvim", "gvim", "mvim", "vis", "nano", "pico", "emacs", "emacsclient", "mg", "micro", "kak", "joe", "ne", "mcedit", "gedit", "bbedit":
		return []string{"+" + number, path}
	case "code", "code-insiders", "codium", "cursor", "windsurf":
		return []string{"--goto", path + ":" + number}
	case "hx", "helix", "subl", "zed", "zeditor":
		return []string{path + ":" + number}
	case "mate", "kate", "idea", "goland":
		return []string{"--line", number, path}
	}
	return []string{path}
}
