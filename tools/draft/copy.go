package draft

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"time"

	"sayso/tools/draft/mirror"
	"sayso/tools/fspath"
	"sayso/tools/sandbox"
	"sayso/tools/stamp"
)

// privateCopy is where commands run without an overlay. A draft holds it from its first command to its end.
type privateCopy struct {
	*mirror.Mirror
	slot slot
	// scan tells what the real files held when it was taken, at scanned.
	scan    rescan
	scanned time.Time
}

func (d *Draft) takeCopy(env []string) (*privateCopy, error) {
	if c := d.copy.Load(); c != nil {
		return c, nil
	}
	slot, err := d.takeSlot("copy-")
	if err != nil {
		return nil, err
	}
	m, err := mirror.Open(mirror.Options{
		Dir: slot.dir, Source: d.layers, Rules: d.diskRules, Private: append(d.private(), sandbox.Masked(env)...), Secret: d.isSecret,
	})
	if err != nil {
		slot.release()
		return nil, err
	}
	c := &privateCopy{Mirror: m, slot: slot}
	d.copy.Store(c)
	return c, nil
}

// releaseCopy leaves the copy to the next draft or trial, which puts back whatever this one changed.
func (d *Draft) releaseCopy() {
	d.copyChangedGit = false
	if c := d.copy.Swap(nil); c != nil {
		defer c.slot.release()
		_ = c.Close() // Without its index, the next holder compares contents.
	}
}

// runInCopy has cmd run in the private copy.
func (d *Draft) runInCopy(ctx context.Context, cmd *exec.Cmd, held *cleanup) error {
	c, err := d.takeCopy(cmd.Environ())
	if err != nil {
		return err
	}
	if err := d.refresh(ctx, c); err != nil {
		return err
	}
	if err := c.Redirect(cmd); err != nil {
		return err
	}
	held.add(func() { d.collect(c) })
	if sandbox.ProbeLimit() == nil {
		return d.limit(cmd, c)
	}
	return nil
}

// limit keeps cmd from writing to the real files.
func (d *Draft) limit(cmd *exec.Cmd, c *privateCopy) error {
	writable := []string{c.BuildDir()}
	for _, top := range d.layers.outermost() {
		writable = append(writable, c.Path(top))
	}
	return sandbox.Limit(cmd, sandbox.Limits{
		Writable: writable, Protected: append(d.layers.tops(), d.private()...), Temp: d.path(tempDir), Caches: c.BuildDir(),
	})
}

// refresh also keeps the scan, which is taken again only once the user has saved. It must
// not be newer than the copy: a save that the command never saw would look like something to revert.
func (d *Draft) refresh(ctx context.Context, c *privateCopy) error {
	if !c.scanned.IsZero() {
		newest, err := c.Refresh(ctx, d.layers.outermost())
		if err != nil {
			return err
		}
		if d.tracker == nil || newest.ReliableAt(c.scanned) {
			return nil
		}
	}
	c.scanned = time.Now()
	c.scan = d.scan(ctx)
	_, err := c.Refresh(ctx, d.layers.outermost())
	if err != nil {
		c.scanned = time.Time{}
	}
	return err
}

// collect takes into the draft what a command changed in the copy.
func (d *Draft) collect(c *privateCopy) {
	report, err := c.Collect()
	d.mu.Lock()
	defer d.mu.Unlock()
	d.warnings = c.Warnings()
	if err == nil {
		d.copyChangedGit = report.Git
		d.tally.complete = false
		err = d.takeOver(c, report.Changes)
	}
	if err != nil {
		d.warnings = append(d.warnings, fmt.Sprintf("Some of what this command changed may be missing from the draft: %v.", err))
	}
}

// collectUnignored takes in what commands left in ignored folders of the copy, where an edit has now lifted the rule.
func (d *Draft) collectUnignored() {
	// If the copy cannot be refreshed, the next command says so.
	if c := d.copy.Load(); c != nil && d.refresh(context.Background(), c) == nil {
		d.collect(c)
	}
}

// takeOver saves the records ahead of the content, as store does.
func (d *Draft) takeOver(c *privateCopy, changes []mirror.Change) error {
	if len(changes) == 0 {
		return nil
	}
	var saves savedFiles
	for _, change := range changes {
		name := d.name(change.Path)
		if _, known := d.manifest.Files[name]; !known && !change.Folder && !change.Ignored && d.inWorkspace(change.Path) {
			r, err := d.baseOf(c, change, &saves)
			if err != nil {
				return err
			}
			d.manifest.Files[name] = r
		}
		switch r := d.manifest.Files[name]; {
		case change.Removed && r == (record{}) && !fspath.Exists(change.Path):
		case change.Removed || r.Deleted:
			d.setDeleted(name, change.Removed)
		}
	}
	if err := d.saveManifest(); err != nil {
		return err
	}
	var problems []error
	for _, change := range changes {
		problems = append(problems, d.export(c, change))
	}
	s, err := d.recordAll(nil)
	if err == nil {
		d.warnOfOutside(s)
	}
	return errors.Join(append(problems, err)...)
}

// baseOf returns the record of a file as the command found it. That is the real one, unless the user has saved since.
func (d *Draft) baseOf(c *privateCopy, change mirror.Change, saves *savedFiles) (record, error) {
	name := d.name(change.Path)
	before, unreadable := d.o.Workspace.Load(name)
	switch now := stamp.At(change.Path); {
	case change.Source == (stamp.Stamp{}) && now.Mode.IsRegular() && changedSince(change.Path, c.scanned), change.Source.Mode.IsDir():
		return record{}, nil
	case unreadable != nil:
		return record{Unknown: unreadable.Error()}, nil //nolint:nilerr // It is named in the review.
	case now == change.Source || change.Source == (stamp.Stamp{}) && !before.Exists:
		return d.newRecord(before)
	}
	if *saves == nil {
		*saves = c.scan.saves()
		c.scanned = time.Time{}
	}
	before, known := (*saves)(name, before)
	if !known {
		return record{Unknown: savedMeanwhile}, nil
	}
	return d.newRecord(before)
}

func (d *Draft) export(c *privateCopy, change mirror.Change) error {
	if change.Removed {
		if upper := d.layers.placeOf(change.Path); upper != "" {
			return fspath.RemoveAll(upper)
		}
		return nil
	}
	upper, err := d.layers.prepare(change.Path)
	if err != nil {
		return err
	}
	if change.Folder {
		return mirrorFolder(upper, change.Path)
	}
	return d.replace(upper, func(incoming string) error { return c.Export(change.Path, incoming) })
}

// viewLayer shows the file tools the ignored folders as the copy has them, and all else from the upper folders.
type viewLayer struct{ d *Draft }

func (v viewLayer) inCopy(abs string) (string, bool) {
	if c := v.d.copy.Load(); c != nil {
		path, ok := c.Locate(abs)
		return path, ok && !v.d.isSecret(abs)
	}
	return "", false
}

// Locate implements workspace.Layer.
func (v viewLayer) Locate(abs string) (string, bool) {
	if path, ok := v.inCopy(abs); ok {
		return path, true
	}
	return v.d.layers.Locate(abs)
}

// ReadDir implements workspace.Layer.
func (v viewLayer) ReadDir(abs string) ([]fs.DirEntry, error) {
	if path, ok := v.inCopy(abs); ok {
		return os.ReadDir(path)
	}
	return v.d.layers.ReadDir(abs)
}
