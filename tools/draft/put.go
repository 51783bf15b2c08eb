package draft

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"sayso/config/safefile"
	"sayso/diffview/diff"
	"sayso/tools/fspath"
	"sayso/tools/workspace"
)

// Put writes the file tools' edits into the draft. If a Before is not what View shows,
// the error is a *workspace.StaleError and nothing is written. It waits for a running command.
func (d *Draft) Put(changes []diff.Change) error {
	d.writer.Lock()
	defer d.writer.Unlock()
	err := d.locked(func() error {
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
	if err == nil && slices.ContainsFunc(changes, func(c diff.Change) bool { return path.Base(c.Path) == ".gitignore" }) {
		d.collectUnignored()
	}
	return err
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
		err := d.write(d.abs(c.Path), c.After)
		if private := d.copy.Load(); err == nil && private != nil {
			err = private.Update(d.abs(c.Path))
		}
		if err != nil {
			return fmt.Errorf("cannot put %s in the draft: %w", c.Path, err)
		}
	}
	return nil
}

func (d *Draft) recordEdit(c diff.Change) error {
	abs := d.abs(c.Path)
	if _, parts, _ := d.layers.split(abs); len(parts) == 0 || !d.inWorkspace(abs) {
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
	d.recorded = d.recorded && !fspath.IsFolder(abs)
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
	if !f.Exists {
		return fspath.RemoveAll(upper)
	}
	return d.replace(upper, func(incoming string) error {
		if f.Mode&fs.ModeSymlink != 0 {
			return os.Symlink(string(f.Data), incoming)
		}
		if err := safefile.Write(incoming, f.Data); err != nil {
			return err
		}
		return os.Chmod(incoming, f.Mode.Perm())
	})
}

// replace has create make an entry at a new path, and moves that to upper.
func (d *Draft) replace(upper string, create func(incoming string) error) error {
	incoming := d.path("incoming")
	if err := fspath.RemoveAll(incoming); err != nil {
		return err
	}
	if err := create(incoming); err != nil {
		return err
	}
	if fspath.IsFolder(upper) {
		if err := fspath.RemoveAll(upper); err != nil {
			return err
		}
	}
	return os.Rename(incoming, upper)
}
