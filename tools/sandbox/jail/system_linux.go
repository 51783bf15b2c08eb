package jail

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// emptyFile covers the files that are hidden.
const emptyFile = "/dev/.empty"

// mountSystem makes the whole tree read-only, with a /proc that shows only the
// command's processes and a /dev without disks or the user's terminals.
func mountSystem() error {
	devices := map[string]int{}
	for _, path := range []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"} {
		tree, err := clone(path, unix.MOUNT_ATTR_RDONLY|unix.MOUNT_ATTR_NOSUID)
		if err == nil {
			devices[path] = tree
		} else if !errors.Is(err, unix.ENOENT) {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	if err := unix.MountSetattr(unix.AT_FDCWD, "/", unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: readOnly}); err != nil {
		return fmt.Errorf("making the tree read-only: %w", err)
	}
	if err := unix.Mount("proc", "/proc", "proc", unix.MS_RDONLY|unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""); err != nil {
		return fmt.Errorf("mounting /proc: %w", err)
	}
	if err := mountDevices(devices); err != nil {
		return fmt.Errorf("mounting /dev: %w", err)
	}
	return nil
}

func mountDevices(devices map[string]int) error {
	if err := unix.Mount("tmpfs", "/dev", "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=755"); err != nil {
		return err
	}
	problems := []error{
		os.WriteFile(emptyFile, nil, 0o444),
		os.Mkdir("/dev/shm", 0o777),
		os.Mkdir("/dev/pts", 0o755),
		unix.Mount("devpts", "/dev/pts", "devpts", unix.MS_NOSUID|unix.MS_NOEXEC, "newinstance,ptmxmode=0666,mode=620"),
		os.Symlink("pts/ptmx", "/dev/ptmx"),
		os.Symlink("/proc/self/fd", "/dev/fd"),
		os.Symlink("fd/0", "/dev/stdin"),
		os.Symlink("fd/1", "/dev/stdout"),
		os.Symlink("fd/2", "/dev/stderr"),
	}
	for path, tree := range devices {
		problems = append(problems, attach(tree, path))
	}
	return errors.Join(problems...)
}
