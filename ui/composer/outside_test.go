//go:build unix

package composer_test

import (
	"os"
	"strings"
	"testing"
)

// editOutside runs a shell script as the editor, with the file as $0, and returns the files left behind.
func editOutside(t *testing.T, u *user, script string) (left int, err error) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Setenv("VISUAL", "sh -c '"+script+"'")
	cmd, done, err := u.EditOutside()
	if err != nil {
		t.Fatal(err)
	}
	outcome, _ := u.Update(done(cmd.Run()))
	entries, _ := os.ReadDir(dir)
	return len(entries), outcome.Err
}

func TestEditOutside(t *testing.T) {
	long := strings.Repeat("\tline\n", 200_000)
	for _, c := range []struct{ name, sent, script, want string }{
		{"added to", "one", `echo two >>"$0"`, "one\ntwo"},
		{"saved with a BOM and CRLF", "one", `printf "\357\273\277a\r\nb\r\n" >"$0"`, "a\nb"},
		{"emptied", "one", `: >"$0"`, ""},
		{"a folded paste", pasted(long), `echo end >>"$0"`, long + "\nend"},
	} {
		u := projectUser().send(c.sent)
		if left, err := editOutside(t, u, c.script); left != 0 || err != nil {
			t.Errorf("%s: %d files left, error %v", c.name, left, err)
		}
		u.wantText(t, c.want)
	}
}

func TestAFailedEditorLosesNeitherVersion(t *testing.T) {
	u := projectUser().send("one")
	if left, err := editOutside(t, u, `echo two >"$0"; exit 1`); left != 1 || err == nil || !strings.Contains(err.Error(), os.TempDir()) {
		t.Errorf("%d files left, error %v", left, err)
	}
	u.wantText(t, "one")
}
