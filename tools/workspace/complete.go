package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"sayso/diffview/diff"
	"sayso/diffview/diff/phrase"
)

// cutCommit is a commit that a crash cut short, as its journal describes it.
type cutCommit struct {
	w     *Workspace
	files []journalFile
	// inPlace holds the new content of files that were to be written in place, by absolute path.
	inPlace map[string][]byte
}

func (f journalFile) deletes() bool { return f.After == "" }

// finish completes the commit if it had begun and nothing stands in the way, and says what became of it.
func (c *cutCommit) finish(ended outcome) (notices []string) {
	if ended == succeeded || len(c.files) == 0 {
		c.cleanUp()
		return nil
	}
	rest, err := c.remaining()
	if ended == failed {
		err = errors.New("a write had failed")
	}
	if err == nil && len(c.changed()) > 0 {
		if err = c.w.commit(rest); err == nil {
			c.cleanUp()
			return []string{fmt.Sprintf("A change to %s was cut short, and has now been completed.", c.list(c.files))}
		}
	}
	notices = c.abandon()
	if changed := c.changed(); len(changed) > 0 {
		return append(notices, fmt.Sprintf("A change to %s was cut short, and cannot be completed: %v. It has reached only %s.",
			c.list(c.files), err, c.list(changed)))
	}
	return append(notices, fmt.Sprintf("A change to %s was cut short, and has not been made.", c.list(c.files)))
}

func (c *cutCommit) load(abs []byte) (diff.File, error) { return c.w.Load(string(abs)) }

// changed returns the files that have their new content.
func (c *cutCommit) changed() (files []journalFile) {
	for _, f := range c.files {
		now, err := c.load(f.Path)
		if err == nil && digest(now) == f.After && (f.Before != f.After || now.Mode == f.Mode) {
			files = append(files, f)
		}
	}
	return files
}

// remaining returns the changes that are still to be made.
func (c *cutCommit) remaining() (rest []diff.Change, err error) {
	for _, f := range c.files {
		change := diff.Change{Path: c.w.pathAt(string(f.Path)).Name, Identity: f.Identity}
		if change.Before, err = c.load(f.Path); err != nil {
			return nil, err
		}
		switch digest(change.Before) {
		case f.After:
			change.After = change.Before
		case f.Before:
			if change.After, err = c.prepared(f); err != nil {
				return nil, fmt.Errorf("the new content of %s is gone", change.Path)
			}
		default:
			return nil, fmt.Errorf("%s has changed since", change.Path)
		}
		change.After.Mode = f.Mode
		rest = append(rest, change)
	}
	return rest, nil
}

// prepared returns the new content that the commit had put by for a file.
func (c *cutCommit) prepared(f journalFile) (diff.File, error) {
	if f.deletes() {
		return diff.File{}, nil
	}
	if data, ok := c.inPlace[string(f.Path)]; ok {
		return diff.File{Data: data, Exists: true}, nil
	}
	file, err := c.load(f.Temporary)
	if err == nil && digest(file) != f.After {
		err = fs.ErrNotExist
	}
	return file, err
}

// cleanUp ends a commit that is complete.
func (c *cutCommit) cleanUp() {
	for _, f := range c.files {
		c.removeTemporary(f)
	}
	for _, f := range c.files {
		if top, inside := c.w.dirOf(string(f.Path)); inside && f.deletes() {
			c.w.removeEmptyParents(top, string(f.Path))
		}
	}
}

// abandon ends a commit that is not complete. A file that was set aside goes back, or else stays where it is and is named.
func (c *cutCommit) abandon() (notices []string) {
	for _, f := range c.files {
		if !f.deletes() {
			c.removeTemporary(f)
			c.w.removeEmptyParents(filepath.Dir(string(f.Temporary)), string(f.Path))
		}
	}
	for _, f := range c.files {
		abs, aside := string(f.Path), string(f.Temporary)
		if _, err := os.Lstat(aside); err == nil && f.deletes() && !c.putBack(aside, abs) {
			notices = append(notices, fmt.Sprintf("%s was about to be deleted, and cannot be put back. It is kept as %s.",
				c.w.pathAt(abs).Name, c.w.pathAt(aside).Name))
		}
	}
	return notices
}

func (c *cutCommit) putBack(aside, abs string) bool {
	_, obstacle := c.w.nearestFolder(abs)
	if _, err := os.Lstat(abs); obstacle != "" || !missing(err) {
		return false
	}
	return os.MkdirAll(filepath.Dir(abs), fs.ModePerm) == nil && os.Rename(aside, abs) == nil
}

func (c *cutCommit) removeTemporary(f journalFile) {
	if abs := string(f.Temporary); isTemporary(abs) {
		os.Remove(abs)
	}
}

// list names the first few files, and counts the others.
func (c *cutCommit) list(files []journalFile) string {
	var names []string
	for _, f := range files {
		names = append(names, c.w.pathAt(string(f.Path)).Name)
	}
	return phrase.List(names, 5)
}
