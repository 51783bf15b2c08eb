package draft

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"sayso/config/safefile"
	"sayso/diffview/diff"
	"sayso/tools/workspace"
)

// Put writes the file tools' edits into the draft. If a Before is not what View shows,
// the error is a *workspace.StaleError and nothing is written. It waits for a running command.
func (d *Draft) Put(changes []diff.Change) error {
	return d.exclusively(func() error {
		// What a crashed command changed must be recorded first, or its result would pass for the Before.
		if err := d.ensureRecorded(); err != nil {
			return err
		}
		var stale []string
		for _, c := range changes {
			now, err := d.view.Load(c.Path)
			if err != nil {
				return err
			}
			if !now.Equal(c.Before) {
				stale = append(stale, c.Path)
			}
		}
		if len(stale) > 0 {
			return &workspace.StaleError{Paths: stale}
		}
		return d.store(changes)
	})
}

// store saves the records ahead of the content, so that a crash leaves no change without its Before.
func (d *Draft) store(changes []diff.Change) error {
	// Deletions go first, as a file may take the place of a folder, or a folder that of a file.
	deletes := func(c diff.Change) bool { return !c.After.Exists }
	writes := func(c diff.Change) bool { return c.After.Exists }
	changes = append(slices.DeleteFunc(slices.Clone(changes), writes), slices.DeleteFunc(slices.Clone(changes), deletes)...)
	for _, c := range changes {
		if err := d.recordEdit(c); err != nil {
			return fmt.Errorf("cannot put %s in the draft: %w", c.Path, err)
		}
	}
	if err := d.saveManifest(); err != nil {
		return err
	}
	for _, c := range changes {
		if err := d.write(d.abs(c.Path), c.After); err != nil {
			return fmt.Errorf("cannot put %s in the draft: %w", c.Path, err)
		}
	}
	return nil
}

func (d *Draft) recordEdit(c diff.Change) error {
	abs := d.abs(c.Path)
	if _, parts, _ := d.layers.split(abs); len(parts) == 0 {
		return &workspace.BoundaryError{Path: abs}
	}
	r, known := d.manifest.Files[c.Path]
	if !known {
		var err error
		if r, err = d.newRecord(c.Before); err != nil {
			return err
		}
	}
	d.tally.forget(c.Path)
	// A file that hides a real folder hides the files in it too.
	d.recorded = d.recorded && !isFolder(abs)
	r.Deleted = !c.After.Exists
	d.manifest.Files[c.Path] = r
	if c.After.Exists {
		// A deleted file whose place a folder takes is hidden by that folder from now on.
		for dir := filepath.Dir(abs); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if d.manifest.Files[d.name(dir)].Deleted {
				d.setDeleted(d.name(dir), false)
			}
		}
	}
	return nil
}

// write replaces an upper entry in one step. A deletion only clears it, as the record hides the real file.
func (d *Draft) write(abs string, f diff.File) error {
	upper, err := d.layers.prepare(abs)
	if err != nil {
		return err
	}
	if !f.Exists || isFolder(upper) {
		if err := removeTree(upper); err != nil || !f.Exists {
			return err
		}
	}
	incoming := d.path("incoming")
	if err := removeTree(incoming); err != nil {
		return err
	}
	if f.Mode&fs.ModeSymlink != 0 {
		err = os.Symlink(string(f.Data), incoming)
	} else if err = safefile.Write(incoming, f.Data); err == nil {
		err = os.Chmod(incoming, f.Mode.Perm())
	}
	if err != nil {
		return err
	}
	return os.Rename(incoming, upper)
}

// removeTree is os.RemoveAll for trees with closed folders, which overlayfs and Go's module cache leave.
func removeTree(path string) error {
	if err := os.RemoveAll(path); !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.ENOTEMPTY) {
		return err
	}
	_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // The second try reports what still cannot be removed.
		}
		return nil
	})
	return os.RemoveAll(path)
}
