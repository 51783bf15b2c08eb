package workspace

import (
	"fmt"
	"io/fs"
	"os"
	"sync"

	"sayso/diffview/diff"
	"sayso/tools/fspath"
)

// Staged is pending content over a workspace. It never writes. It is safe for concurrent use.
type Staged struct {
	w  *Workspace
	mu sync.Mutex
	// files is in the order first touched.
	files []*stagedFile
	// seen holds each file as it was last read from the workspace, until it is staged.
	seen map[string]*stagedFile
}

type stagedFile struct {
	path   Path
	info   fs.FileInfo
	change diff.Change
}

// NewStaged returns an empty set of changes over w.
func NewStaged(w *Workspace) *Staged { return &Staged{w: w, seen: map[string]*stagedFile{}} }

// NewFile returns a file that does not exist yet, with the mode that the umask gives it.
func NewFile(data []byte) diff.File { return diff.File{Data: data, Mode: newFileMode, Exists: true} }

// Read returns the file at p with the edits staged so far. A folder or special file is a *KindError.
func (s *Staged) Read(p Path) (diff.File, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.find(p)
	if f == nil {
		var err error
		if f, err = s.load(p); err != nil {
			return diff.File{}, err
		}
		s.seen[p.Abs] = f
	}
	return f.change.After, nil
}

// Put stages content for p, or refuses what Commit could not or should not write. The change starts from what
// Read last gave, so a save between the two makes it stale rather than being overwritten.
func (s *Staged) Put(p Path, content diff.File) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(content.Data) > MaxFileSize {
		return &TooLargeError{Name: p.Name, Size: int64(len(content.Data))}
	}
	if f := s.find(p); f != nil {
		if f.path.Abs != p.Abs && (!content.Exists || !f.change.After.Exists) {
			return fmt.Errorf("%s and %s are hard links to one file; delete one of them in a reply of its own", f.path.Name, p.Name)
		}
		f.change.After = content
		return nil
	}
	f := s.seen[p.Abs]
	if f == nil {
		var err error
		if f, err = s.load(p); err != nil {
			return err
		}
	}
	if err := s.checkWritable(f); err != nil {
		return err
	}
	f.change.After = content
	f.change.Charset = s.w.Charset(p.Name)
	s.files = append(s.files, f)
	delete(s.seen, p.Abs)
	return nil
}

// AllOrNothing calls stage, and takes back whatever it has put if it fails. Nobody else may Put meanwhile.
func (s *Staged) AllOrNothing(stage func() error) error {
	s.mu.Lock()
	var earlier []diff.File
	for _, f := range s.files {
		earlier = append(earlier, f.change.After)
	}
	s.mu.Unlock()
	err := stage()
	if err != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.files = s.files[:len(earlier)]
		for i, f := range s.files {
			f.change.After = earlier[i]
		}
	}
	return err
}

// Changes returns the net change of each file, in the order first touched. Files that came back to what they were have none.
func (s *Staged) Changes() []diff.Change {
	s.mu.Lock()
	defer s.mu.Unlock()
	var changes []diff.Change
	for _, f := range s.files {
		if !f.change.Empty() {
			changes = append(changes, f.change)
		}
	}
	return changes
}

// Name returns the Path of the Change that holds edits to p. That is p's own name,
// unless the file was first edited through another of its hard links.
func (s *Staged) Name(p Path) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if f := s.find(p); f != nil {
		return f.path.Name
	}
	return p.Name
}

func (s *Staged) find(p Path) *stagedFile {
	info, err := s.w.lstat(p.Abs)
	linked := err == nil && hardLinked(p.Abs, info)
	for _, f := range s.files {
		if f.path.Abs == p.Abs || linked && f.info != nil && os.SameFile(info, f.info) {
			return f
		}
	}
	return nil
}

func (s *Staged) load(p Path) (*stagedFile, error) {
	file, info, err := s.w.load(p)
	if err != nil {
		return nil, err
	}
	if info != nil && info.IsDir() {
		return nil, &KindError{Name: p.Name, Mode: info.Mode()}
	}
	return &stagedFile{path: p, info: info, change: diff.Change{Path: p.Name, Before: file, After: file}}, nil
}

func (s *Staged) checkWritable(f *stagedFile) error {
	if f.change.Before.Exists {
		// The mode is asked too, as root may write to anything.
		if f.change.Before.Mode&0o222 == 0 || !s.w.mayWrite(f.path.Abs) {
			return fmt.Errorf("%s is read-only: %w", f.path.Name, fs.ErrPermission)
		}
		return nil
	}
	folder, obstacle := s.w.nearestFolder(f.path.Abs)
	for _, other := range s.files {
		switch {
		case !other.change.After.Exists:
			if other.path.Abs == obstacle {
				obstacle = ""
			}
		case fspath.Within(other.path.Abs, f.path.Abs):
			obstacle = other.path.Abs
		case fspath.Within(f.path.Abs, other.path.Abs):
			return &KindError{Name: f.path.Name, Mode: fs.ModeDir}
		}
	}
	if obstacle != "" {
		return fmt.Errorf("cannot create %s: %s is a file, not a folder", f.path.Name, s.w.pathAt(obstacle).Name)
	}
	if !s.w.mayWrite(folder) {
		return fmt.Errorf("cannot create %s in a read-only folder: %w", f.path.Name, fs.ErrPermission)
	}
	return nil
}

func (w *Workspace) mayWrite(abs string) bool {
	actual, err := w.locate(abs)
	return err != nil || writable(actual)
}
