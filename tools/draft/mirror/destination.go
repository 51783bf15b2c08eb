package mirror

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"sayso/tools/fspath"
	"sayso/tools/stamp"
)

// sourceError is a failure to read a file, which costs the copy only that file.
type sourceError struct{ error }

// destination is a folder of the copy. It is opened by the first write, as most folders need none.
type destination struct {
	m *Mirror
	// abs is the real folder.
	abs  string
	root *os.Root
	dir  *os.File
	// empty is set for a folder that has just been made, in which no name needs clearing.
	empty bool
}

func (d *destination) opened() bool { return d.root != nil }

func (d *destination) open() (err error) {
	if d.root == nil {
		d.root, err = d.m.root.OpenRoot(relative(d.abs))
	}
	return err
}

func (d *destination) close() {
	if d.root != nil {
		d.root.Close()
	}
	if d.dir != nil {
		d.dir.Close()
	}
}

func (d *destination) path(name string) string { return d.m.Path(filepath.Join(d.abs, name)) }

// stamp gives none for an entry that is not there.
func (d *destination) stamp(name string) (s stamp.Stamp) {
	if d.dir == nil {
		d.dir, _ = stamp.OpenFolder(d.path(""))
	}
	if d.dir != nil {
		s, _ = stamp.In(d.dir, name)
	}
	return s
}

// remove clears a name. A file is never written in place, as a command may have made it a hard link to a real one.
func (d *destination) remove(name string) error {
	if err := d.open(); err != nil || d.empty || d.stamp(name) == (stamp.Stamp{}) {
		return err
	}
	if d.root.Remove(name) == nil {
		return nil
	}
	return fspath.RemoveAll(d.path(name))
}

// mkdir reports whether the folder is new.
func (d *destination) mkdir(name string, mode fs.FileMode) (bool, error) {
	if !d.empty && d.stamp(name).Mode.IsDir() {
		return false, nil
	}
	if err := d.remove(name); err != nil {
		return false, err
	}
	return true, d.root.Mkdir(name, mode.Perm()|0o700)
}

func (d *destination) link(name, to string) error {
	if err := d.remove(name); err != nil {
		return err
	}
	return d.root.Symlink(to, name)
}

func (d *destination) write(name string, content io.Reader, mode fs.FileMode) error {
	if err := d.remove(name); err != nil {
		return err
	}
	f, err := d.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL|syscall.O_NONBLOCK, mode.Perm())
	if err != nil {
		return err
	}
	return fill(f, content, mode)
}

// fill closes f. From a file on Linux it is one copy_file_range, which makes a reflink where the file system can.
func fill(f *os.File, content io.Reader, mode fs.FileMode) error {
	_, err := f.ReadFrom(content)
	// Asking costs less than changing, and only the umask makes a change necessary.
	if info, statErr := f.Stat(); statErr != nil || info.Mode().Perm() != mode.Perm() {
		err = errors.Join(err, f.Chmod(mode.Perm()))
	}
	return errors.Join(err, f.Close())
}

func (d *destination) copy(name, source string, s stamp.Stamp) error {
	if d.clone(name, source) {
		return nil
	}
	f, err := os.OpenFile(source, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return sourceError{err}
	}
	defer f.Close()
	return d.write(name, io.LimitReader(f, s.Size), s.Mode)
}
