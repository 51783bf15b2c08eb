package draft

import (
	"errors"
	"path"

	"sayso/diffview/diff"
	"sayso/tools/ignore"
	"sayso/tools/stamp"
	"sayso/tools/workspace"
)

// Stat is the size of what Changes would return.
type Stat struct {
	Files, Added, Removed int
	// Stuck counts the files and closed folders that hold work which Changes cannot offer, and names in leftOut.
	Stuck int
	// Git is set if the draft has changed something under .git.
	Git bool
}

// tally remembers the size of each file's change, so that a step costs only what it changed.
type tally struct {
	files  map[string]counted
	git    bool
	closed int
	// complete is set while files is right for all but the names in edited.
	complete bool
	edited   []string
}

// counted is the size of one change, which holds for as long as its two sides do.
type counted struct {
	Stat
	before record
	after  stamp.Stamp
}

func (t *tally) forget(name string) {
	delete(t.files, name)
	t.edited = append(t.edited, name)
	t.complete = t.complete && path.Base(name) != ignore.FileName
}

// Stat returns the draft's size. After Put it looks only at the files that were put.
func (d *Draft) Stat() (Stat, error) {
	var total Stat
	err := d.locked(func() error {
		if !d.running {
			if err := d.ensureRecorded(); err != nil {
				return err
			}
		}
		d.updateTally()
		for _, file := range d.tally.files {
			total.Files += file.Files
			total.Stuck += file.Stuck
			total.Added += file.Added
			total.Removed += file.Removed
		}
		total.Stuck += d.tally.closed
		total.Git = d.tally.git
		return nil
	})
	return total, err
}

func (d *Draft) updateTally() {
	// With more edits than this, one look at everything is quicker than one at each.
	const few = 50
	t := &d.tally
	if t.complete && len(t.edited) <= few {
		for _, name := range t.edited {
			if !d.survey(d.abs(name)).covers(d.abs(name)) {
				t.files[name] = d.count(name)
			}
		}
		t.edited = nil
		return
	}
	s := d.survey("")
	files := map[string]counted{}
	for name := range d.manifest.Files {
		if !s.covers(d.abs(name)) {
			files[name] = d.count(name)
		}
	}
	*t = tally{files: files, git: s.git, closed: len(s.unreadable), complete: true}
}

func (d *Draft) count(name string) counted {
	upper, _ := d.layers.find(d.abs(name))
	now := counted{before: d.manifest.Files[name], after: stamp.At(upper)}
	if known, ok := d.tally.files[name]; ok && known.before == now.before && known.after == now.after {
		return known
	}
	c, err := d.change(name)
	_, special := errors.AsType[*workspace.KindError](err)
	switch {
	case special || errors.Is(err, errGit):
	case err != nil:
		now.Stuck = 1
	case !c.Empty():
		compared := diff.Compare(c)
		now.Stat = Stat{Files: 1, Added: compared.Added, Removed: compared.Removed}
	}
	return now
}
