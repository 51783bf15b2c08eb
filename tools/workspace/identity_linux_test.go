package workspace_test

import (
	"io/fs"
	"os"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"sayso/diffview/diff"
)

func TestModeOwnerAndAttributesAreKept(t *testing.T) {
	for _, mode := range []fs.FileMode{0o600, 0o755, 0o755 | fs.ModeSetuid} {
		w := open(t, tree{"f": "old"})
		owner := os.Getuid()
		if os.Chown(at(w, "f"), 12345, 12345) == nil {
			owner = 12345
		}
		check(t, os.Chmod(at(w, "f"), mode))
		hasAttributes := unix.Setxattr(at(w, "f"), "user.origin", []byte("here"), 0) == nil
		edit := change(t, w, "f", file("new", mode.Perm()))
		for _, c := range []diff.Change{edit, edit.Inverse()} {
			check(t, w.Commit([]diff.Change{c}))
			info, err := os.Stat(at(w, "f"))
			check(t, err)
			if uid := int(info.Sys().(*syscall.Stat_t).Uid); info.Mode() != mode || uid != owner {
				t.Errorf("mode %v and owner %d, want %v and %d", info.Mode(), uid, mode, owner)
			}
			value := make([]byte, 4)
			if _, err := unix.Getxattr(at(w, "f"), "user.origin", value); hasAttributes && string(value) != "here" {
				t.Errorf("the attribute is %q: %v", value, err)
			}
		}
	}
}
