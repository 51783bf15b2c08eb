package undo

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/tools/workspace"
)

// dropBlocked turns into conflicts the files whose content is no trouble but whose place is.
// A commit is all or nothing, so one of them would otherwise hold up the rest.
func (p *Plan) dropBlocked(w *workspace.Workspace, touched map[string][]event.FileChange) {
	deleted := map[string]bool{}
	for _, f := range p.Files {
		deleted[w.PathOf(f.Change.Path).Abs] = !f.Change.After.Exists
	}
	spellings := map[string][]string{}
	for path := range touched {
		spellings[strings.ToLower(path)] = append(spellings[strings.ToLower(path)], w.PathOf(path).Abs)
	}
	p.Files = slices.DeleteFunc(p.Files, func(f event.ReviewFile) bool {
		why := ""
		abs := w.PathOf(f.Change.Path).Abs
		switch {
		case !f.Change.Before.Exists && !hasRoom(abs, deleted):
			why = "something else now stands in its place"
		case !f.Change.After.Exists && hasAlias(abs, spellings[strings.ToLower(f.Change.Path)]):
			why = "only the case of its name changed, which this file system ignores"
		case !w.MayCommit(f.Change):
			why = "its folder is read-only"
		default:
			return false
		}
		p.Conflicts = append(p.Conflicts, f.Change.Path+": "+why)
		return true
	})
}

// hasRoom reports whether a file can be made at abs once the deleted files are gone.
func hasRoom(abs string, deleted map[string]bool) bool {
	for dir := filepath.Dir(abs); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if deleted[dir] {
			return true
		}
	}
	for dir := filepath.Dir(abs); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
			return false
		}
	}
	return filepath.WalkDir(abs, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && !entry.IsDir() && !deleted[path] {
			return fs.ErrExist
		}
		return nil
	}) == nil
}

// hasAlias reports whether another spelling leads to the same file. Deleting the new name would then delete the only copy.
func hasAlias(abs string, spellings []string) bool {
	return slices.ContainsFunc(spellings, func(other string) bool {
		if other == abs {
			return false
		}
		a, errA := os.Lstat(abs)
		b, errB := os.Lstat(other)
		return errA == nil && errB == nil && os.SameFile(a, b)
	})
}
