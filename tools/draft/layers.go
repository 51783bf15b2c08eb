package draft

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"sayso/tools/blob"
	"sayso/tools/draft/gitcopy"
	"sayso/tools/fspath"
	"sayso/tools/workspace"
)

// layers reads the upper folders over the real ones as overlayfs would, without mounting anything.
// It is the workspace.Layer of a draft.
type layers struct {
	workspace *workspace.Workspace
	dir       string
	// git is where the root's repository keeps its files, or "".
	git string
	// around is the top of the repository of which the root is a subfolder, or "".
	around  string
	deleted atomic.Pointer[deletions]
}

// deletions holds the paths whose record says Deleted, and the folders above them.
type deletions struct{ paths, above map[string]bool }

// newLayers takes in the repository around the workspace, where builds keep caches and lock files, unless that is the home folder.
func newLayers(w *workspace.Workspace, dir string) *layers {
	l := &layers{workspace: w, dir: dir}
	top, repository, ok := w.Repository(w.Root())
	if !ok || !gitcopy.IsRepository(repository) {
		return l
	}
	l.git = fspath.Resolved(repository.Shared)
	home, _ := os.UserHomeDir() // Without one, no repository holds it.
	if top != w.Root() && !fspath.Within(top, fspath.Resolved(home)) && !fspath.Within(top, dir) {
		l.around = top
	}
	return l
}

// tops returns the folders that have an upper one: the workspace's, then those of the repository that lie outside them.
func (l *layers) tops() []string {
	tops := l.workspace.Dirs()
	for _, dir := range []string{l.git, l.around} {
		if dir != "" && !slices.ContainsFunc(tops, func(top string) bool { return fspath.Within(top, dir) }) {
			tops = append(tops, dir)
		}
	}
	return tops
}

// outermost returns the tops with working files that lie in no other.
func (l *layers) outermost() []string {
	tops := slices.DeleteFunc(l.tops(), func(top string) bool { return top == l.git })
	return slices.DeleteFunc(slices.Clone(tops), func(dir string) bool {
		return slices.ContainsFunc(tops, func(top string) bool { return top != dir && fspath.Within(top, dir) })
	})
}

// upperOf returns the upper folder for one of the tops.
func (l *layers) upperOf(top string) string {
	if top == l.workspace.Root() {
		return filepath.Join(l.dir, "root")
	}
	return filepath.Join(l.dir, blob.Hash([]byte(top))[:16])
}

// split returns the top that holds abs, and the parts of the way from there.
func (l *layers) split(abs string) (top string, parts []string, ok bool) {
	for _, top := range l.tops() {
		if rel, ok := fspath.Below(top, abs); ok && rel == "" {
			return top, nil, true
		} else if ok {
			return top, strings.Split(rel, separator), true
		}
	}
	return "", nil, false
}

// find returns the upper entry for abs, or "", and whether the real entry shows through.
// It has both only for a folder, whose content is then merged.
func (l *layers) find(abs string) (upper string, lowerShows bool) {
	lower, parts, ok := l.split(abs)
	if !ok {
		return "", true
	}
	if l.deleted.Load().paths[abs] {
		return "", false
	}
	upper = l.upperOf(lower)
	lowerShows = true
	for i, part := range parts {
		upper, lower = filepath.Join(upper, part), filepath.Join(lower, part)
		info, err := os.Lstat(upper)
		switch {
		case errors.Is(err, fs.ErrPermission):
			// A command has closed a folder. Reading must fail, not find the real file instead.
			return filepath.Join(upper, filepath.Join(parts[i+1:]...)), false
		case err != nil:
			return "", lowerShows
		case isWhiteout(info.Mode()), !info.IsDir() && i < len(parts)-1:
			return "", false
		}
		lowerShows = lowerShows && info.IsDir() && fspath.IsFolder(lower) && !isOpaque(upper)
	}
	return upper, lowerShows
}

// placeOf returns the upper entry for abs, be it a whiteout, or "". It follows no link.
func (l *layers) placeOf(abs string) string {
	top, parts, ok := l.split(abs)
	if !ok {
		return ""
	}
	upper := l.upperOf(top)
	for _, part := range parts {
		if !fspath.IsFolder(upper) {
			return ""
		}
		upper = filepath.Join(upper, part)
	}
	if !fspath.Exists(upper) {
		return ""
	}
	return upper
}

// Alters implements mirror.Source.
func (l *layers) Alters(dir string) bool {
	if upper, lowerShows := l.find(dir); !lowerShows || fspath.Exists(upper) {
		return true
	}
	return l.deleted.Load().above[dir] || slices.ContainsFunc(l.tops(), func(top string) bool { return top != dir && fspath.Within(dir, top) })
}

// Locate returns where the entry at abs is now.
func (l *layers) Locate(abs string) (string, bool) {
	upper, lowerShows := l.find(abs)
	if lowerShows {
		return abs, true
	}
	return upper, upper != ""
}

// ReadDir lists a folder as commands see it.
func (l *layers) ReadDir(abs string) ([]fs.DirEntry, error) {
	upper, lowerShows := l.find(abs)
	if upper == "" && !lowerShows {
		return nil, &fs.PathError{Op: "open", Path: abs, Err: fs.ErrNotExist}
	}
	var entries []fs.DirEntry
	var err error
	if upper != "" {
		// An upper folder that shows the real one may not have been made yet.
		if entries, err = os.ReadDir(upper); !lowerShows && err != nil {
			return nil, err
		}
	}
	if lowerShows {
		lower, err := os.ReadDir(abs)
		if err != nil {
			return nil, err
		}
		// The sort is stable, so of two entries with one name the upper one is kept.
		entries = append(entries, lower...)
		slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
		entries = slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() })
	}
	deleted := l.deleted.Load().paths
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return isWhiteout(e.Type()) || len(deleted) > 0 && deleted[filepath.Join(abs, e.Name())]
	}), nil
}

// empty reports whether no upper folder holds anything.
func (l *layers) empty() bool {
	uppers, _ := os.ReadDir(l.dir)
	return !slices.ContainsFunc(uppers, func(upper fs.DirEntry) bool {
		entries, err := os.ReadDir(filepath.Join(l.dir, upper.Name()))
		return err != nil || len(entries) > 0
	})
}

// prepare makes the upper folders that lead to abs, as overlayfs would, and returns its place among them.
func (l *layers) prepare(abs string) (upper string, err error) {
	lower, parts, ok := l.split(abs)
	if !ok {
		return "", &workspace.BoundaryError{Path: abs}
	}
	upper = l.upperOf(lower)
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return "", err
	}
	for _, part := range parts {
		if err := mirrorFolder(upper, lower); err != nil {
			return "", err
		}
		upper, lower = filepath.Join(upper, part), filepath.Join(lower, part)
	}
	return upper, nil
}

// mirrorFolder makes an upper folder with the permissions of the real one, if there is one.
func mirrorFolder(upper, lower string) error {
	info, err := os.Lstat(upper)
	switch {
	case err == nil && info.IsDir():
		return nil
	case err == nil && isWhiteout(info.Mode()):
		return replaceWhiteout(upper)
	}
	// A file or link in the way fails here, so nothing is ever written through a link that a command made.
	if err := os.Mkdir(upper, 0o777); err != nil {
		return err
	}
	if info, err := os.Lstat(lower); err == nil && info.IsDir() {
		return os.Chmod(upper, info.Mode().Perm()|0o700)
	}
	return nil
}

// isWhiteout knows overlayfs's mark of a deletion. A confined command can make no other device.
func isWhiteout(mode fs.FileMode) bool { return mode&fs.ModeCharDevice != 0 }
