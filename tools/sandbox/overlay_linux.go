package sandbox

import (
	"errors"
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

// makeWhiteouts turns the deletions that only the manifest knows into those that overlayfs reads.
func (d *Draft) makeWhiteouts() error {
	var names []string
	for name, r := range d.manifest.Files {
		if _, _, inside := d.layers.split(d.abs(name)); inside && r.Deleted {
			r.Deleted = false
			d.manifest.Files[name] = r
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	d.publishDeletions()
	for _, name := range names {
		if err := d.whiteOut(d.abs(name)); err != nil {
			return errors.Join(err, d.loadManifest())
		}
	}
	return d.saveManifest()
}

func (d *Draft) whiteOut(abs string) error {
	if _, shows := d.layers.find(abs); !shows || !exists(abs) {
		return nil
	}
	upper, err := d.layers.prepare(abs)
	if err != nil {
		return err
	}
	return os.NewSyscallError("mknod", unix.Mknod(upper, unix.S_IFCHR, 0))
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
