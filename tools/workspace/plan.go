package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"sayso/diffview/diff"
)

// plan checks every change against the boundary and the disk, and writes nothing.
func (c *commit) plan(changes []diff.Change) error {
	gitDir := c.w.gitDir()
	for _, change := range changes {
		if change.Empty() {
			continue
		}
		if err := c.add(change, gitDir); err != nil {
			return err
		}
	}
	var stale []string
	for i, t := range c.targets {
		same, err := c.asExpected(t)
		if err != nil {
			return err
		}
		if !same || t.creates() && !c.hasRoom(t) {
			stale = append(stale, t.Path)
		}
		t.temporary = filepath.Join(relative(t.root.Name(), c.lastingFolder(t)), temporaryName(c.id, i))
	}
	if len(stale) > 0 {
		return &StaleError{Paths: stale}
	}
	return c.mergeHardLinks()
}

func (c *commit) add(change diff.Change, gitDir string) error {
	p, err := c.w.entryPath(change.Path)
	if err != nil {
		return err
	}
	if isGits(p.Abs, gitDir) {
		return &BoundaryError{Path: p.Abs, Git: true}
	}
	if c.byPath[p.Abs] != nil {
		return fmt.Errorf("%s has two changes in one commit", p.Name)
	}
	dir, _ := c.w.dirOf(p.Abs)
	if c.roots[dir] == nil {
		root, err := os.OpenRoot(dir)
		if err != nil {
			return fmt.Errorf("cannot write in %s: %w", dir, cause(err))
		}
		c.roots[dir] = root
	}
	if change.Before.Mode&fs.ModeSymlink != 0 {
		change.Before.Mode = LinkMode
	}
	t := &target{Change: change, abs: p.Abs, root: c.roots[dir], rel: relative(dir, p.Abs)}
	c.targets, c.byPath[p.Abs] = append(c.targets, t), t
	return nil
}

// MayCommit reports false for a change that its folder's permissions are sure to stop.
func (w *Workspace) MayCommit(c diff.Change) bool {
	p, err := w.entryPath(c.Path)
	if err != nil || (&target{Change: c}).keepsFile() {
		return true
	}
	folder, _ := w.nearestFolder(p.Abs)
	return w.mayWrite(folder)
}

// asExpected reports whether the disk holds t's Before.
func (c *commit) asExpected(t *target) (bool, error) {
	now, info, err := c.w.load(Path{Abs: t.abs, Name: t.Path})
	t.info = info
	if errors.As(err, new(*KindError)) || errors.As(err, new(*TooLargeError)) {
		return false, nil
	}
	return now.Equal(t.Before), err
}

// hasRoom reports whether this commit deletes whatever stands in the way of a new file.
func (c *commit) hasRoom(t *target) bool {
	deleted := func(abs string) bool { return c.byPath[abs] != nil && c.byPath[abs].deletes() }
	if _, obstacle := c.w.nearestFolder(t.abs); obstacle != "" {
		return deleted(obstacle)
	}
	return t.info == nil || filepath.WalkDir(t.abs, func(abs string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !deleted(abs) {
			return fs.ErrExist
		}
		return err
	}) == nil
}

// lastingFolder returns the nearest folder above t that is there both before and after the commit.
func (c *commit) lastingFolder(t *target) string {
	for _, dir := range parents(t.rel) {
		if abs := filepath.Join(t.root.Name(), dir); c.byPath[abs] != nil {
			return filepath.Dir(abs)
		}
	}
	folder, _ := c.w.nearestFolder(t.abs)
	return folder
}

// mergeHardLinks keeps one change for a file that is changed under several of its names.
func (c *commit) mergeHardLinks() error {
	var linked, kept []*target
	for _, t := range c.targets {
		if t.keepsFile() && hardLinked(t.abs, t.info) {
			i := slices.IndexFunc(linked, func(other *target) bool { return os.SameFile(t.info, other.info) })
			if i >= 0 && !linked[i].After.Equal(t.After) {
				return fmt.Errorf("%s and %s are hard links to one file and cannot be given different content", linked[i].Path, t.Path)
			}
			if i >= 0 {
				continue
			}
			t.inPlace, linked = true, append(linked, t)
		}
		kept = append(kept, t)
	}
	c.targets = kept
	return nil
}
