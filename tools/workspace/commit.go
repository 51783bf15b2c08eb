package workspace

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"sayso/diffview/diff"
)

// Commit makes every change or none. It is the only writer of project files.
//
// It first compares the disk with each Before, and returns a *StaleError if any differs. It then writes all new content
// to temporary files, so that a full disk is met before anything has changed, and only then puts it in place.
// Folders that a deletion leaves empty are removed.
func (w *Workspace) Commit(changes []diff.Change) error {
	if w.layer != nil {
		return errors.New("a draft's view of the workspace cannot be committed to")
	}
	w.commitMu.Lock()
	defer w.commitMu.Unlock()
	c := &commit{w: w, id: rand.Text()[:12], roots: map[string]*os.Root{}, byPath: map[string]*target{}}
	defer c.closeRoots()
	if err := c.plan(changes); err != nil || len(c.targets) == 0 {
		return err
	}
	c.journal = w.beginJournal(c.id, c.temporaryFiles())
	err := c.apply()
	if err != nil {
		if backErr := c.rollBack(); backErr != nil {
			c.removeTemporaryFiles()
			c.journal.leave()
			// The first error is only quoted: callers take a *StaleError to mean that nothing was written.
			return fmt.Errorf("%s; then %w", err.Error(), backErr)
		}
	}
	c.removeTemporaryFiles()
	if err == nil {
		c.settleFolders()
	}
	c.journal.end()
	return err
}

// commit is the state of one call to Commit.
type commit struct {
	w       *Workspace
	id      string
	roots   map[string]*os.Root
	targets []*target
	byPath  map[string]*target
	journal *journal
	// undo takes back the steps made so far, when run from the last to the first.
	undo []func() error
}

// target is one change on its way to the disk. All writes go through root, so that not even a link
// put in the way after the check can lead them outside.
type target struct {
	diff.Change
	abs  string
	root *os.Root
	// rel and temporary are relative to root. temporary holds new content, or a deleted file until the commit is certain.
	rel, temporary string
	// info describes what was at the path when it was checked, or is nil.
	info    fs.FileInfo
	inPlace bool
}

func (t *target) creates() bool { return !t.Before.Exists }
func (t *target) deletes() bool { return !t.After.Exists }

// keepsFile reports whether a regular file is there both before and after.
func (t *target) keepsFile() bool {
	return t.Before.Exists && t.After.Exists && t.Before.Mode.IsRegular() && t.After.Mode.IsRegular()
}

func (t *target) changesModeOnly() bool {
	return t.keepsFile() && bytes.Equal(t.Before.Data, t.After.Data)
}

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

// apply does all that needs space on the disk before the first rename, and deletions before what takes their place.
func (c *commit) apply() error {
	for _, phase := range []struct {
		covers func(*target) bool
		do     func(*target) error
	}{
		{func(t *target) bool { return !t.deletes() && !t.inPlace && !t.changesModeOnly() }, c.prepare},
		{func(t *target) bool { return t.inPlace || t.changesModeOnly() }, c.checked(c.overwrite)},
		{(*target).deletes, c.checked(c.setAside)},
		{func(t *target) bool { return !t.deletes() && !t.inPlace && !t.changesModeOnly() }, c.checked(c.install)},
	} {
		for _, t := range c.targets {
			if !phase.covers(t) {
				continue
			}
			if err := phase.do(t); err != nil {
				return fmt.Errorf("cannot write %s: %w", t.Path, cause(err))
			}
		}
	}
	return nil
}

// checked looks at the file once more just before a step, as syncing the others may have taken a while.
func (c *commit) checked(step func(*target) error) func(*target) error {
	return func(t *target) error {
		if err := c.w.step("check"); err != nil {
			return err
		}
		same, err := c.asExpected(t)
		if err != nil {
			return err
		}
		if !same {
			return &StaleError{Paths: []string{t.Path}}
		}
		return step(t)
	}
}

func (c *commit) rollBack() error {
	var errs []error
	for _, undo := range slices.Backward(c.undo) {
		errs = append(errs, undo())
	}
	return errors.Join(errs...)
}

// onFailure records how to take back a step made for t.
func (c *commit) onFailure(t *target, undo func() error) {
	c.undo = append(c.undo, func() error {
		if err := undo(); err != nil {
			return fmt.Errorf("%s could not be put back: %w", t.Path, cause(err))
		}
		return nil
	})
}

func (c *commit) closeRoots() {
	for _, root := range c.roots {
		root.Close()
	}
}

func (w *Workspace) step(name string) error {
	if w.beforeStep == nil {
		return nil
	}
	return w.beforeStep(name)
}
