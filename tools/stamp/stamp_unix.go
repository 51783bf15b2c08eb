//go:build unix

package stamp

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// OpenFolder refuses a link or a pipe that has taken a folder's place.
func OpenFolder(path string) (*os.File, error) {
	// O_NONBLOCK spares the four system calls with which package os would set and clear it.
	return os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
}

// In asks relative to an open folder, if there is one, which saves the system walking the whole path for each file.
func In(dir *os.File, name string) (Stamp, error) {
	fd := unix.AT_FDCWD
	if dir != nil {
		fd = int(dir.Fd())
	}
	var st unix.Stat_t
	var err error = unix.EINTR
	for err != nil && errors.Is(err, unix.EINTR) {
		err = unix.Fstatat(fd, name, &st, unix.AT_SYMLINK_NOFOLLOW)
	}
	if err != nil {
		return Stamp{}, err
	}
	mode := fs.FileMode(st.Mode).Perm()
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	case unix.S_IFLNK:
		mode |= fs.ModeSymlink
	default:
		mode |= fs.ModeIrregular
	}
	return Stamp{Size: st.Size, Modified: st.Mtim.Nano(), Changed: st.Ctim.Nano(), Inode: st.Ino, Mode: mode}, nil
}
