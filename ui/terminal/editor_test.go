//go:build unix

package terminal_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sayso/ui/terminal"
)

func installEditors(t *testing.T, names ...string) (dir string) {
	dir = t.TempDir()
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	t.Setenv("HOME", dir)
	return dir
}

func TestEditor(t *testing.T) {
	dir := installEditors(t, "vim", "nano", "code", "hx", "my editor")
	for _, c := range []struct {
		visual, editor string
		line           int
		want           []string
	}{
		{"vim", "nano", 12, []string{"vim", "+12", "/a b.go"}},
		{" ", "vim", 0, []string{"vim", "/a b.go"}},
		{"", "", 3, []string{"nano", "+3", "/a b.go"}},
		{"code", "", 3, []string{"code", "--wait", "--goto", "/a b.go:3"}},
		{"code -w", "", 0, []string{"code", "-w", "/a b.go"}},
		{"~/hx", "", 3, []string{dir + "/hx", "/a b.go:3"}},
		{`vim  -c 'set tw=0' ""`, "", 0, []string{"vim", "-c", "set tw=0", "", "/a b.go"}},
		{`my\ editor -x`, "", 3, []string{"my editor", "-x", "/a b.go"}},
		{dir + "/my editor", "", 3, []string{dir + "/my editor", "/a b.go"}},
	} {
		t.Setenv("VISUAL", c.visual)
		t.Setenv("EDITOR", c.editor)
		cmd, err := terminal.Editor("/a b.go", c.line)
		if err != nil {
			t.Errorf("%q: %v", c.visual, err)
		} else if !slices.Equal(cmd.Args, c.want) {
			t.Errorf("%q: got %q, want %q", c.visual, cmd.Args, c.want)
		}
	}
}

func TestEditorErrorsNameTheFix(t *testing.T) {
	installEditors(t)
	t.Setenv("VISUAL", "")
	for value, want := range map[string]string{"": "set $VISUAL or $EDITOR", "gone -w": `$EDITOR names "gone"`, `"vim`: "quote"} {
		t.Setenv("EDITOR", value)
		if _, err := terminal.Editor("a", 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", value, err, want)
		}
	}
}

func TestGuessDark(t *testing.T) {
	for value, want := range map[string]bool{"": true, "15;0": true, "0;15": false, "0;default;7": false} {
		t.Setenv("COLORFGBG", value)
		if got := terminal.GuessDark(); got != want {
			t.Errorf("%q: dark is %v", value, got)
		}
	}
}
