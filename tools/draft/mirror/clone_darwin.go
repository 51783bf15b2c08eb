package mirror

import "golang.org/x/sys/unix"

// clone makes a copy that shares the file's blocks, which APFS can within a volume.
func (d *destination) clone(name, source string) bool {
	return d.remove(name) == nil && unix.Clonefile(source, d.path(name), unix.CLONE_NOFOLLOW) == nil
}
