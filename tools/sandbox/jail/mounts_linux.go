package jail

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// The functions here leave their descriptors open: there are few, all close on exec, and the helper ends with its command.

const (
	inert    = unix.MOUNT_ATTR_NOSUID | unix.MOUNT_ATTR_NODEV
	readOnly = inert | unix.MOUNT_ATTR_RDONLY
)

// mountAll builds each mount, unattached, while the real tree is still in view and writable.
// Then it makes that tree read-only and lays the mounts over it.
func mountAll(mounts []Mount) error {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return fmt.Errorf("mounting is not permitted: %w", err)
	}
	slices.SortStableFunc(mounts, func(a, b Mount) int { return strings.Count(a.Target, "/") - strings.Count(b.Target, "/") })
	trees := make([]int, len(mounts))
	for i, m := range mounts {
		var err error
		if trees[i], err = build(m); err != nil {
			return fmt.Errorf("%s mount for %s: %w", m.Kind, m.Target, err)
		}
	}
	if err := mountSystem(); err != nil {
		return err
	}
	var covers []int
	for i, m := range mounts {
		var err error
		if m.Kind == Hide {
			covers, err = hide(m.Target, covers)
		} else {
			err = attach(trees[i], m.Target)
		}
		if err != nil {
			return fmt.Errorf("%s mount at %s: %w", m.Kind, m.Target, err)
		}
	}
	// Covers stay writable until now, as a deeper mount may need its place made in one.
	for _, cover := range covers {
		if err := setAttributes(cover, readOnly, 0); err != nil {
			return err
		}
	}
	return nil
}

func build(m Mount) (tree int, err error) {
	switch m.Kind {
	case Overlay, Cache:
		if tree, err = overlay(m); err == nil || m.Kind == Overlay {
			return tree, err
		}
		return clone(m.Source, inert)
	case Private:
		return clone(m.Source, inert)
	case Show:
		return clone(m.Target, readOnly)
	}
	return -1, nil
}

// overlay names its folders by descriptor, as the options cannot hold a comma or a colon.
// It is volatile because otherwise the end of each command would sync the whole disk.
func overlay(m Mount) (int, error) {
	options := []string{"userxattr", "volatile"}
	for name, dir := range map[string]string{"lowerdir": m.Target, "upperdir": m.Source, "workdir": m.Work} {
		fd, err := unix.Open(dir, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if err != nil {
			return -1, fmt.Errorf("%s: %w", dir, err)
		}
		options = append(options, name+"=/proc/self/fd/"+strconv.Itoa(fd))
	}
	return newFilesystem("overlay", inert, options...)
}

func newFilesystem(kind string, attributes int, options ...string) (int, error) {
	context, err := unix.Fsopen(kind, unix.FSOPEN_CLOEXEC)
	if err != nil {
		return -1, err
	}
	for _, option := range options {
		if name, value, ok := strings.Cut(option, "="); ok {
			err = unix.FsconfigSetString(context, name, value)
		} else {
			err = unix.FsconfigSetFlag(context, name)
		}
		if err != nil {
			return -1, fmt.Errorf("option %s: %w", option, err)
		}
	}
	if err := unix.FsconfigCreate(context); err != nil {
		return -1, err
	}
	return unix.Fsmount(context, unix.FSMOUNT_CLOEXEC, attributes)
}

func clone(path string, attributes uint64) (int, error) {
	tree, err := unix.OpenTree(unix.AT_FDCWD, path, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE)
	if err != nil {
		return -1, err
	}
	return tree, setAttributes(tree, attributes, unix.AT_RECURSIVE)
}

func setAttributes(tree int, attributes uint64, flags uint) error {
	return unix.MountSetattr(tree, "", unix.AT_EMPTY_PATH|flags, &unix.MountAttr{Attr_set: attributes})
}

func move(tree, target int) error {
	return unix.MoveMount(tree, "", target, "", unix.MOVE_MOUNT_F_EMPTY_PATH|unix.MOVE_MOUNT_T_EMPTY_PATH)
}

// openExactly follows no link: an earlier command may have left one where a mount is to go.
func openExactly(path string) (int, error) {
	return unix.Openat2(unix.AT_FDCWD, path, &unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS})
}

func isFolder(fd int) bool {
	var stat unix.Stat_t
	return unix.Fstat(fd, &stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFDIR
}

func attach(tree int, path string) error {
	target, err := makePlace(path, isFolder(tree))
	if err != nil {
		return err
	}
	return move(tree, target)
}

// makePlace opens a path, making it first if an earlier mount has covered it.
func makePlace(path string, folder bool) (int, error) {
	fd, err := openExactly(path)
	if !errors.Is(err, unix.ENOENT) {
		return fd, err
	}
	parent, err := makePlace(filepath.Dir(path), true)
	if err != nil {
		return -1, err
	}
	if folder {
		err = unix.Mkdirat(parent, filepath.Base(path), 0o755)
	} else {
		err = unix.Mknodat(parent, filepath.Base(path), unix.S_IFREG|0o644, 0)
	}
	if err != nil {
		return -1, err
	}
	return openExactly(path)
}

// hide covers a path with an empty folder or file, and adds the cover to the list.
func hide(path string, covers []int) ([]int, error) {
	target, err := openExactly(path)
	// What the helper cannot reach, the command cannot either.
	if slices.ContainsFunc([]error{unix.ENOENT, unix.ENOTDIR, unix.ELOOP, unix.EACCES}, func(e error) bool { return errors.Is(err, e) }) {
		return covers, nil
	}
	if err != nil {
		return nil, err
	}
	var cover int
	if isFolder(target) {
		cover, err = newFilesystem("tmpfs", inert, "mode=755")
	} else {
		cover, err = clone(emptyFile, readOnly)
	}
	if err != nil {
		return nil, err
	}
	// The path may go while the command is starting, as sockets do.
	if err := move(cover, target); err != nil && !errors.Is(err, unix.ENOENT) {
		return nil, err
	}
	return append(covers, cover), nil
}
