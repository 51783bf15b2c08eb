package review_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// editor installs a shell script as the user's editor, and returns a folder for it to write in as $NOTES.
// The script's $file is its last argument.
func editor(t *testing.T, name, arguments, script string) (notes string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the editors are shell scripts")
	}
	notes = t.TempDir()
	program := filepath.Join(notes, name)
	if err := os.WriteFile(program, []byte("#!/bin/sh\nfor file; do :; done\n"+script+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("NOTES", notes)
	t.Setenv("VISUAL", "")
	t.Setenv("EDITOR", strings.TrimSpace("'"+program+"' "+arguments))
	return notes
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestEditingTheTickedResult(t *testing.T) {
	notes := editor(t, "myed", "--wait", `printf '%s\n%s' "$1" "$file" >"$NOTES/args"; cp "$file" "$NOTES/got"
{ echo '// Mine.'; cat "$NOTES/got"; } >"$file"`)
	u := open(t, shop(), 80, 40).press("j j").comment("good").press("] space e")
	u.sees("edited by you", "+ // Mine.", "3 of 3 hunks ticked", "you: good").misses("85")
	if got := read(t, notes, "got"); got != cartFixed {
		t.Errorf("the editor was given %q", got)
	}
	flag, copied, _ := strings.Cut(read(t, notes, "args"), "\n")
	if flag != "--wait" || filepath.Base(copied) != "cart.go" {
		t.Errorf("the editor was run with %s %s", flag, copied)
	}

	u.press("u").sees("85", "2 of 3 hunks ticked", "you: good").misses("Mine").press("u y")
	u.applied("cart.go", "// Mine.\n"+cartFixed, "format.go", format)
	if c := u.decided().Notes[0]; c.Line != 12 || c.Quote != "\tsum := 0" {
		t.Errorf("comment %+v", c)
	}
	u.pane.Close()
	if _, err := os.Stat(filepath.Dir(copied)); !os.IsNotExist(err) {
		t.Errorf("the temporary folder is still there: %v", err)
	}
}

func TestTheEditorOpensAtTheCursorsLine(t *testing.T) {
	notes := editor(t, "vim", "", `line=${1#+}; sed -n "${line}p" "$file" >"$NOTES/line"`)
	r := edits(changed("f.txt", "gone\ngone too\n"+numbered(20), "new\n"+numbered(20, 15)))
	for keys, want := range map[string]string{
		"] j": "changed 15. w15", "space ] j": "changed 15. w15", "space ] space": "line 15.", "space ] j j": "line 16.",
		"space ] k": "line 14.", "space j": "gone too", "j j v space j": "line 1.",
	} {
		open(t, r, 80, 24).press(keys + " e")
		if got := strings.TrimSpace(read(t, notes, "line")); got != want {
			t.Errorf("after %s the editor opened at %q, want %q", keys, got, want)
		}
	}
}

func TestAnEditorThatFailsOrChangesNothing(t *testing.T) {
	for script, notice := range map[string]string{
		`echo junk >"$file"; exit 1`: "exit status 1",
		`touch "$file"`:              "changed nothing",
		`rm "$file"`:                 "Could not read",
	} {
		editor(t, "myed", "", script)
		u := open(t, shop(), 80, 24).press("] space e").sees(notice, "2 of 3 hunks ticked").misses("edited by you")
		u.press("y").applied("cart.go", cartFixed, "format.go", format)
	}
	t.Setenv("EDITOR", "no-such-editor")
	open(t, shop(), 80, 24).press("e").sees("no-such-editor").press("y").applied("cart.go", cartAfter, "format.go", format)
}

func TestEditingKeepsEveryOtherByte(t *testing.T) {
	editor(t, "myed", "", `printf more >>"$file"`)
	open(t, edits(changed("f", "caf\xe9\r\na\r\n", "caf\xe9\r\nb\r\n")), 80, 24).press("e y").applied("f", "caf\xe9\r\nb\r\nmore")
}

func TestEditingBackToTheOriginal(t *testing.T) {
	editor(t, "myed", "", `echo a >"$file"`)
	open(t, edits(changed("f", "a\n", "b\n")), 80, 24).comment("no").press("e").sees("no change", "you: no").press("j space ] e y").applied()
}

func TestWhatCannotBeEdited(t *testing.T) {
	open(t, edits(changed("f", "\x00", "\x00\x01")), 80, 24).press("e").sees("binary file cannot be edited")
	open(t, edits(created("f", "a\n")), 80, 24).press("x e").sees("no such file to edit")
}
