//go:build unix

package workspace

import (
	"io/fs"
	"syscall"

	"golang.org/x/sys/unix"
)

const plainFileOnly = unix.O_NOFOLLOW | unix.O_NONBLOCK

// The umask can be read only by setting it, which is safe only before other goroutines create files.
var newFileMode = func() fs.FileMode {
	mask := unix.Umask(0o077)
	unix.Umask(mask)
	return 0o666 &^ fs.FileMode(mask)
}()

func writable(abs string) bool {
	err := unix.Access(abs, unix.W_OK)
	return err == nil || missing(err)
}

func hardLinked(_ string, info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}
