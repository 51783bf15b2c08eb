package track

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sayso/tools/stamp"
)

// entry is one name in a folder.
type entry struct {
	// DirEntry serves the walk only, and is then let go to save memory.
	fs.DirEntry
	name string
	stamp.Stamp
	// watched marks a file or link that is not ignored.
	watched bool
	// hash names the stored copy, if there is one. It holds for as long as the stamp does only if reliable is set.
	hash     string
	reliable bool
	// identity is the workspace's Identity of the file when it was copied.
	identity string
}

// folder is a listing in order of name.
type folder []entry

func (f folder) find(name string) *entry {
	i, found := slices.BinarySearchFunc(f, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
	if !found {
		return nil
	}
	return &f[i]
}

// findAt is find with a guess, which is right wherever a folder has not changed.
func (f folder) findAt(i int, name string) *entry {
	if i < len(f) && f[i].name == name {
		return &f[i]
	}
	return f.find(name)
}

func (f folder) hasFolder(name string) bool {
	e := f.find(name)
	return e != nil && e.Mode.IsDir()
}

// snapshot is the workspace at one moment. It holds ignored names too, so
// that a file that is no longer ignored is not taken for a new one.
type snapshot struct {
	taken time.Time
	tops  []string
	// folders is keyed by absolute path. It lacks those that are ignored, closed, or beyond the limits.
	folders map[string]folder
	// cut is set if the limits left folders out.
	cut bool
	// heads holds the commit of each repository, by its top folder.
	heads map[string]string
}

// inherit takes over the hashes of the files that have not changed since an earlier snapshot.
func (s *snapshot) inherit(earlier *snapshot) {
	for dir, entries := range s.folders {
		old := earlier.folders[dir]
		for i := range entries {
			e := &entries[i]
			if was := old.findAt(i, e.name); was != nil && was.reliable && e.watched && was.Stamp == e.Stamp {
				e.hash, e.identity, e.reliable = was.hash, was.identity, true
			}
		}
	}
}

// lacks reports whether the snapshot shows that there was no folder at dir, as opposed to not having looked.
func (s *snapshot) lacks(dir string) bool {
	if _, listed := s.folders[dir]; listed || slices.Contains(s.tops, dir) {
		return false
	}
	parent := filepath.Dir(dir)
	if entries, listed := s.folders[parent]; listed {
		return !entries.hasFolder(filepath.Base(dir))
	}
	return parent != dir && s.lacks(parent)
}

// file is an entry with its folder.
type file struct {
	dir string
	*entry
}

func (f file) abs() string { return filepath.Join(f.dir, f.name) }

// watched returns the watched files for which keep holds.
func (s *snapshot) watched(keep func(*entry) bool) []file {
	var files []file
	for dir, entries := range s.folders {
		for i := range entries {
			if e := &entries[i]; e.watched && keep(e) {
				files = append(files, file{dir, e})
			}
		}
	}
	return files
}

// path returns the name that a diff.Change has for f.
func (t *Tracker) path(f file) string { return t.w.PathOf(f.abs()).Name }
