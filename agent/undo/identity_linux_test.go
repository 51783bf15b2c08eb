package undo_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"sayso/diffview/diff"
	"sayso/tools/blob"
)

func TestOwnerAndAttributesComeBack(t *testing.T) {
	for script, deletes := range map[string]bool{"rm -r d": true, "echo more >>d/f; rm d/f": true, "echo new >d/g; mv d/g d/f": false} {
		s := newSession(t, "mkdir d; echo old >d/f")
		file, owner := filepath.Join(s.root, "d/f"), os.Getuid()
		// A file that is still there keeps the owner that it has now.
		if deletes && os.Chown(file, 12345, 12345) == nil && os.Chown(filepath.Dir(file), 12345, 12345) == nil {
			owner = 12345
		}
		s.must(os.Chmod(file, 0o750))
		if err := syscall.Setxattr(file, "user.origin", []byte("\x00\xff"), 0); err != nil {
			t.Skipf("needs extended attributes: %v", err)
		}
		s.command(script)
		s.restart()
		s.expectNamed(s.undo(asItOpens).Conflicts)
		s.expect(tree{"d/f": fs.FileMode(0o750).String() + " old\n"})
		for _, path := range []string{file, filepath.Dir(file)} {
			var stat syscall.Stat_t
			if err := syscall.Stat(path, &stat); err != nil || int(stat.Uid) != owner {
				t.Errorf("%s: %s belongs to %d (%v), want %d", script, path, stat.Uid, err, owner)
			}
		}
		value := make([]byte, 2)
		if _, err := syscall.Getxattr(file, "user.origin", value); string(value) != "\x00\xff" {
			t.Errorf("%s: the attribute is %q: %v", script, value, err)
		}
	}
}

func TestANameThatIsNotUTF8SurvivesTheLog(t *testing.T) {
	s := newSession(t, `echo old >"$(printf 'caf\351')"`)
	s.command(`echo new >"$(printf 'caf\351')"; echo new >"$(printf '\377')"; echo new >'"quoted"'`)
	s.restart()
	s.expectNamed(s.undo(asItOpens).Conflicts)
	s.expect(tree{"caf\xe9": "old\n"})
}

func TestAVersion1IdentityIsGivenBack(t *testing.T) {
	s := newSession(t, "echo >probe")
	if err := syscall.Setxattr(filepath.Join(s.root, "probe"), "user.origin", nil, 0); err != nil {
		t.Skipf("needs extended attributes: %v", err)
	}
	hello := diff.File{Exists: true, Mode: 0o644, Data: []byte("hello\n")}
	identity := blob.Open("../../tools/blob/testdata/store").Identity("/project/hello", blob.Hash(hello.Data))
	s.must(s.w.Commit([]diff.Change{{Path: "hello", After: hello, Identity: identity}}))
	file, value := filepath.Join(s.root, "hello"), make([]byte, 2)
	if _, err := syscall.Getxattr(file, "user.origin", value); string(value) != "\x00\xff" {
		t.Errorf("the attribute is %q: %v", value, err)
	}
	var stat syscall.Stat_t
	s.must(syscall.Stat(file, &stat))
	if os.Geteuid() == 0 && (stat.Uid != 1000 || stat.Gid != 1001 || stat.Mode&syscall.S_ISGID == 0) {
		t.Errorf("owner %d:%d, mode %o", stat.Uid, stat.Gid, stat.Mode)
	}
}
