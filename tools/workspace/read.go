package workspace

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"sayso/diffview/diff"
)

// MaxFileSize is the size in bytes of the largest file that can be loaded or edited.
const MaxFileSize = 20 << 20

// LinkMode is the Mode of every symbolic link in a diff.File: systems differ in a link's permissions, and ignore them.
const LinkMode = fs.ModeSymlink | fs.ModePerm

// Layer lies over the disk and changes what reads see. It is asked only about
// paths inside the boundary, with no link among their parents.
type Layer interface {
	// Locate returns where the entry at abs is now, or false if it is deleted.
	Locate(abs string) (actual string, ok bool)
	ReadDir(abs string) ([]fs.DirEntry, error)
}

// The four functions lstat, readlink, readDir and open are the only ones that read the project.

func (w *Workspace) lstat(abs string) (fs.FileInfo, error) {
	actual, err := w.locate(abs)
	if err != nil {
		return nil, err
	}
	return os.Lstat(actual)
}

func (w *Workspace) readlink(abs string) (string, error) {
	actual, err := w.locate(abs)
	if err != nil {
		return "", err
	}
	return os.Readlink(actual)
}

func (w *Workspace) readDir(abs string) ([]fs.DirEntry, error) {
	if w.layered(abs) {
		return w.layer.ReadDir(abs)
	}
	return os.ReadDir(abs)
}

// open neither follows a link nor waits for a pipe that has taken the file's place.
func (w *Workspace) open(abs string) (*os.File, error) {
	actual, err := w.locate(abs)
	if err != nil {
		return nil, err
	}
	return os.OpenFile(actual, os.O_RDONLY|plainFileOnly, 0)
}

func (w *Workspace) locate(abs string) (string, error) {
	if !w.layered(abs) {
		return abs, nil
	}
	if actual, ok := w.layer.Locate(abs); ok {
		return actual, nil
	}
	return "", &fs.PathError{Op: "open", Path: abs, Err: fs.ErrNotExist}
}

func (w *Workspace) layered(abs string) bool {
	if w.layer == nil {
		return false
	}
	_, ok := w.dirOf(abs)
	return ok
}

// Stat describes what is at p. If nothing is, the error is fs.ErrNotExist.
func (w *Workspace) Stat(p Path) (fs.FileInfo, error) {
	info, err := w.lstat(p.Abs)
	return info, readError(p, err)
}

// OpenFile opens for reading what Stat or Walk has shown to be a regular file.
func (w *Workspace) OpenFile(p Path) (*os.File, error) {
	f, err := w.open(p.Abs)
	return f, readError(p, err)
}

func readError(p Path, err error) error {
	if err == nil {
		return nil
	}
	if missing(err) {
		return fmt.Errorf("%s: %w", p.Name, fs.ErrNotExist)
	}
	return fmt.Errorf("cannot read %s: %w", p.Name, cause(err))
}

// Load returns the entry at the Path of a Change as it is now. A link is given as a link, with LinkMode.
// As for git, there is no file where a folder stands, nor beyond a link. A special file is a *KindError,
// and one over MaxFileSize a *TooLargeError.
func (w *Workspace) Load(name string) (diff.File, error) {
	p, err := w.entryPath(name)
	if err != nil {
		return diff.File{}, err
	}
	file, _, err := w.load(p)
	return file, err
}

// load also returns a description of whatever is at p, or nil.
func (w *Workspace) load(p Path) (diff.File, fs.FileInfo, error) {
	if _, obstacle := w.nearestFolder(p.Abs); obstacle != "" {
		return diff.File{}, nil, nil
	}
	return w.loadEntry(p)
}

func (w *Workspace) loadEntry(p Path) (diff.File, fs.FileInfo, error) {
	info, err := w.lstat(p.Abs)
	switch {
	case missing(err):
		return diff.File{}, nil, nil
	case err != nil:
		return diff.File{}, nil, readError(p, err)
	case info.IsDir():
		return diff.File{}, info, nil
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := w.readlink(p.Abs)
		return diff.File{Data: []byte(target), Mode: LinkMode, Exists: true}, info, readError(p, err)
	}
	data, err := w.readAll(p, info)
	if err != nil {
		return diff.File{}, info, err
	}
	return diff.File{Data: data, Mode: info.Mode().Perm(), Exists: true}, info, nil
}

func (w *Workspace) readAll(p Path, info fs.FileInfo) ([]byte, error) {
	if !info.Mode().IsRegular() {
		return nil, &KindError{Name: p.Name, Mode: info.Mode()}
	}
	if info.Size() > MaxFileSize {
		return nil, &TooLargeError{Name: p.Name, Size: info.Size()}
	}
	f, err := w.OpenFile(p)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	size, err := data.ReadFrom(io.LimitReader(f, MaxFileSize+1))
	if size > MaxFileSize {
		return nil, &TooLargeError{Name: p.Name, Size: size}
	}
	return data.Bytes(), readError(p, err)
}

// nearestFolder returns the deepest real folder above abs, and the file or link, if any,
// that stands where the next folder would have to be.
func (w *Workspace) nearestFolder(abs string) (folder, obstacle string) {
	folder, _ = w.dirOf(abs)
	for _, part := range parents(relative(folder, abs)) {
		next := filepath.Join(folder, filepath.Base(part))
		info, err := w.lstat(next)
		if err != nil {
			break
		}
		if !info.IsDir() {
			return folder, next
		}
		folder = next
	}
	return folder, ""
}

// parents returns the folders that lead to a relative path, outermost first.
func parents(rel string) []string {
	var dirs []string
	for i := range len(rel) {
		if rel[i] == filepath.Separator {
			dirs = append(dirs, rel[:i])
		}
	}
	return dirs
}

// readSettings reads an optional file of settings, inside the boundary or not, following links.
func (w *Workspace) readSettings(abs string) []byte {
	abs, err := w.follow(abs)
	if err != nil {
		return nil
	}
	info, err := w.lstat(abs)
	if err != nil {
		return nil
	}
	data, _ := w.readAll(Path{Abs: abs, Name: abs}, info) // Like git, do without what cannot be read.
	return data
}
