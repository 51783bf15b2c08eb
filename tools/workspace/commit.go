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

	"sayso/config/safefile"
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
	defer w.lock()()
	return w.commit(changes)
}

// lock makes comparing and writing one step for every sayso. The file in the recovery folder serves all workspaces of
// a user, as they may overlap; the root itself serves those who keep their data elsewhere. A lock that the system
// cannot give is no reason to refuse a write.
func (w *Workspace) lock() (unlock func()) {
	w.commitMu.Lock()
	held := []func(){w.commitMu.Unlock}
	if w.recovery != "" {
		if release, err := safefile.Lock(filepath.Join(w.recovery, "commit.lock")); err == nil {
			held = append(held, release)
		}
	}
	if root, err := os.Open(w.root); err == nil {
		held = append(held, func() { root.Close() })
		if release, err := safefile.LockFile(root); err == nil {
			held = append(held, release)
		}
	}
	return func() {
		for _, release := range slices.Backward(held) {
			release()
		}
	}
}

func (w *Workspace) commit(changes []diff.Change) error {
	c := &commit{w: w, id: rand.Text()[:12], roots: map[string]*os.Root{}, byPath: map[string]*target{}}
	defer c.closeRoots()
	if err := c.plan(changes); err != nil || len(c.targets) == 0 {
		return err
	}
	c.journal = w.beginJournal(c.id, c.targets)
	err := c.apply()
	if err == nil {
		c.journal.conclude(succeeded)
	} else {
		c.journal.conclude(failed)
		if backErr := c.rollBack(); backErr != nil {
			c.removeTemporaryFiles()
			c.journal.leave()
			// The first error is only quoted: callers take a *StaleError to mean that nothing was written.
			return fmt.Errorf("%s; then %w", err.Error(), backErr)
		}
	}
	c.removeTemporaryFiles()
	if err == nil {
		c.tidyFolders()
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

func (t *target) isRenamedIn() bool   { return !t.deletes() && !t.isOverwritten() }
func (t *target) isOverwritten() bool { return t.inPlace || t.changesModeOnly() }

func (t *target) changesModeOnly() bool {
	return t.keepsFile() && bytes.Equal(t.Before.Data, t.After.Data)
}

// apply does all that needs space on the disk before it changes a file, so that Recover can complete a change that has
// begun. Deletions come before what takes their place.
func (c *commit) apply() error {
	for _, phase := range []struct {
		covers func(*target) bool
		do     func(*target) error
	}{
		{(*target).isRenamedIn, c.prepare},
		{(*target).isOverwritten, c.record},
		{(*target).isOverwritten, c.checked(c.overwrite)},
		{(*target).deletes, c.checked(c.setAside)},
		{(*target).isRenamedIn, c.checked(c.install)},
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
			return fmt.Errorf("%s could not be put back%s: %w", t.Path, c.keepOld(t), cause(err))
		}
		return nil
	})
}

// keepOld is the last resort for content that is now only in memory. It returns words that say where it went, if anywhere.
func (c *commit) keepOld(t *target) string {
	name := filepath.Join(c.w.recovery, fmt.Sprintf("%s-%s.old", c.id, rand.Text()[:6]))
	if c.w.recovery == "" || t.creates() || os.WriteFile(name, t.Before.Data, 0o600) != nil {
		return ""
	}
	return " (its old content is in " + name + ")"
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
