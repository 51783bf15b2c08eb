package draft

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sayso/tools/draft/tree"
	"sayso/tools/fspath"
	"sayso/tools/workspace"
)

// survey is what the upper folders hold. All its paths are the real ones, absolute.
type survey struct {
	d *Draft
	// only, if set, is the one path on whose way the survey looks.
	only    string
	private []string
	// touched holds the files that the draft wrote or hid, each with whether the real one could be seen when it did.
	touched map[string]bool
	sealed  byName[bool]
	// skipped holds the ignored entries, with whether each is a folder. Nothing below them is looked at.
	skipped    map[string]bool
	git        bool
	emptyDirs  []string
	unreadable []string
	// outside holds the files that were changed in the repository around the workspace.
	outside []string
}

// place is a folder on the survey's way.
type place struct {
	abs, upper string
	// real is set if the disk has this folder, sealed if the draft hides it and has its files on record,
	// and ignored if the draft's ignore files cover it.
	real, sealed, ignored bool
	onDisk, inDraft       tree.Rules
}

func (d *Draft) survey(only string) *survey {
	s := &survey{d: d, only: only, private: d.private(), touched: map[string]bool{}, git: d.copyChangedGit, sealed: byName[bool]{}, skipped: map[string]bool{}}
	for _, top := range d.layers.tops() {
		if upper := d.layers.upperOf(top); fspath.IsFolder(upper) && top != d.layers.git {
			s.folder(place{abs: top, upper: upper, real: true, onDisk: tree.RulesAt(d.diskRules, top), inDraft: tree.RulesAt(d.viewRules, top)})
		}
	}
	for abs := range d.layers.deleted.Load().paths {
		if d.manifest.Files[d.name(abs)].hidesOnly() && !d.inWorkspace(abs) && !fspath.IsFolder(abs) {
			s.outside = append(s.outside, abs)
		}
	}
	if git := d.layers.git; git != "" {
		written, _ := os.ReadDir(d.layers.upperOf(git)) // There is none for a folder inside the workspace.
		s.git = s.git || len(written) > 0
	}
	return s
}

func (s *survey) folder(at place) {
	entries, err := s.list(at)
	if err != nil {
		s.unreadable = append(s.unreadable, at.abs)
		return
	}
	if len(entries) == 0 {
		if !at.real {
			s.emptyDirs = append(s.emptyDirs, at.abs)
		}
		return
	}
	for _, entry := range entries {
		name := entry.Name()
		next := place{abs: filepath.Join(at.abs, name), upper: filepath.Join(at.upper, name), sealed: at.sealed}
		next.ignored = at.ignored || at.inDraft.Ignores(next.abs, entry.IsDir())
		// As with git, a new pattern does not cover a file that is already part of the project.
		wanted := !next.ignored || isWhiteout(entry.Type())
		if info, err := os.Lstat(next.abs); at.real && err == nil {
			next.real = info.IsDir()
			wanted = !at.onDisk.Ignores(next.abs, next.real)
		}
		if !wanted || name == ".git" || slices.Contains(s.private, next.abs) {
			s.skipped[next.abs] = entry.IsDir() || next.real
			s.git = s.git || name == ".git"
			continue
		}
		if entry.IsDir() {
			next.onDisk = at.onDisk.Enter(next.abs)
			next.inDraft = at.inDraft.Enter(next.abs)
		}
		switch {
		case s.d.inWorkspace(next.abs):
			s.entry(next, entry, at.real)
		case entry.IsDir():
			s.folder(next)
		default:
			s.outside = append(s.outside, next.abs)
		}
	}
}

func (s *survey) list(at place) ([]fs.DirEntry, error) {
	if s.only == "" {
		return os.ReadDir(at.upper)
	}
	if rest, ok := fspath.Below(at.abs, s.only); ok && rest != "" {
		name, _, _ := strings.Cut(rest, separator)
		if info, err := os.Lstat(filepath.Join(at.upper, name)); err == nil {
			return []fs.DirEntry{fs.FileInfoToDirEntry(info)}, nil
		}
	}
	return nil, nil
}

func (s *survey) entry(at place, entry fs.DirEntry, parentIsReal bool) {
	// A folder hides a real file of its name just as a file does.
	if !entry.IsDir() || parentIsReal && !at.real && fspath.Exists(at.abs) {
		s.touched[at.abs] = s.touched[at.abs] || !at.sealed
	}
	if !at.sealed && (!entry.IsDir() && at.real || entry.IsDir() && isOpaque(at.upper)) {
		s.seal(at)
		at.sealed = true
	}
	if entry.IsDir() {
		s.folder(at)
	}
}

// seal counts the real files of a folder as touched, the first time that the draft is found to hide it.
func (s *survey) seal(at place) {
	name := s.d.name(at.abs)
	if at.real && !s.d.manifest.Sealed[name] {
		var mu sync.Mutex
		err := s.d.o.Workspace.Walk(context.Background(), workspace.Path{Abs: at.abs, Name: name}, func(e workspace.Entry) error {
			mu.Lock()
			defer mu.Unlock()
			s.touched[e.Abs] = true
			return nil
		})
		if err != nil {
			s.unreadable = append(s.unreadable, at.abs)
		}
	}
	s.sealed[name] = true
}

// covers reports whether abs is an entry that was skipped, or lies below one.
func (s *survey) covers(abs string) bool {
	for ; abs != filepath.Dir(abs); abs = filepath.Dir(abs) {
		if _, ok := s.skipped[abs]; ok {
			return true
		}
	}
	return false
}
