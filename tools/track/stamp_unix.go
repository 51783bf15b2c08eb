//go:build unix

package track

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// folderOnly refuses a link or a pipe that has taken a folder's place.
// O_NONBLOCK spares the four system calls with which package os would set and clear it.
const folderOnly = unix.O_DIRECTORY | unix.O_NOFOLLOW | unix.O_NONBLOCK

// stampOf asks relative to the open folder, which saves the system walking the whole path for each file.
func stampOf(dir *os.File, d fs.DirEntry) (stamp, error) {
	var st unix.Stat_t
	var err error = unix.EINTR
	for errors.Is(err, unix.EINTR) {
		err = unix.Fstatat(int(dir.Fd()), d.Name(), &st, unix.AT_SYMLINK_NOFOLLOW)
	}
	return stamp{
		Size: st.Size, Modified: st.Mtim.Nano(), Changed: st.Ctim.Nano(), Inode: st.Ino,
		Mode: d.Type() | fs.FileMode(st.Mode).Perm(),
	}, err
}
