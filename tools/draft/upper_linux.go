package draft

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// opaqueAttribute marks an upper folder that hides the real one instead of being merged with it.
const opaqueAttribute = "user.overlay.opaque"

func isOpaque(dir string) bool {
	value := make([]byte, 1)
	n, err := unix.Lgetxattr(dir, opaqueAttribute, value)
	return err == nil && n == 1 && value[0] == 'y'
}

// replaceWhiteout puts an empty folder where something was deleted, without bringing the old content back.
func replaceWhiteout(path string) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	if err := os.Mkdir(path, 0o777); err != nil {
		return err
	}
	return unix.Lsetxattr(path, opaqueAttribute, []byte("y"), 0)
}

// makeWhiteout marks a deletion as overlayfs does.
func makeWhiteout(path string) error {
	return os.NewSyscallError("mknod", unix.Mknod(path, unix.S_IFCHR, 0))
}

// clearOpaque lets the real folder show through an upper one again.
func clearOpaque(dir string) error {
	return os.NewSyscallError("removexattr", unix.Lremovexattr(dir, opaqueAttribute))
}

// changedSince goes by the inode's change time, which no program can set back.
func changedSince(path string, t time.Time) bool {
	var stat unix.Stat_t
	if unix.Lstat(path, &stat) != nil {
		return true
	}
	if stat.Ctim.Nsec == 0 { // a file system that keeps whole seconds, or every other one
		t = t.Add(-2 * time.Second)
	}
	return !time.Unix(stat.Ctim.Unix()).Before(t)
}
