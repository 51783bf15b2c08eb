package draft

import (
	"maps"
	"os"

	"sayso/diffview/diff"
	"sayso/tools/fspath"
)

const savedMeanwhile = "it was saved while the draft changed it too, and its earlier content is not known"

// rescan finds out what was saved in the real folders since a scan. It is nil if none was taken.
type rescan func() savedFiles

// savedFiles returns what the scan saw of a file, or false if that is not known. now is the file as it is.
type savedFiles func(name string, now diff.File) (diff.File, bool)

func (r rescan) saves() savedFiles {
	if r == nil {
		return func(string, diff.File) (diff.File, bool) { return diff.File{}, false }
	}
	return r()
}

// ensureRecorded catches up with a command whose changes a crash or an error left unrecorded.
func (d *Draft) ensureRecorded() error {
	if d.recorded {
		return nil
	}
	_, err := d.recordAll(nil)
	return err
}

// recordAll gives every file that the draft has touched its record. The real file will not do for
// that if it was saved after the command copied it: the user's work would look like something to revert.
func (d *Draft) recordAll(scan rescan) (*survey, error) {
	d.recorded = false
	s := d.survey("")
	fresh := map[string]diff.File{}
	files := byName[record]{}
	for name, r := range d.manifest.Files {
		// A file that was made and removed again is the disk's once more.
		abs := d.abs(name)
		if !d.inWorkspace(abs) {
			files[name] = r
		} else if _, lowerShows := d.layers.find(abs); !lowerShows {
			files[name] = r
		}
	}
	for abs, seen := range s.touched {
		name := d.name(abs)
		if _, known := files[name]; known {
			continue
		}
		files[name] = record{}
		if now, err := d.o.Workspace.Load(name); seen && err != nil {
			files[name] = record{Unknown: err.Error()}
		} else if seen {
			fresh[name] = now
		}
	}
	if err := d.recordFresh(files, fresh, scan); err != nil {
		return nil, err
	}
	for name := range d.manifest.Sealed {
		if !d.inWorkspace(d.abs(name)) {
			s.sealed[name] = true
		}
	}
	if !maps.Equal(files, d.manifest.Files) || !maps.Equal(s.sealed, d.manifest.Sealed) {
		d.manifest.Files = files
		d.manifest.Sealed = s.sealed
		if err := d.saveManifest(); err != nil {
			return nil, err
		}
	}
	d.recorded = true
	d.tally.complete = false
	return s, fspath.RemoveAll(d.path(planFile))
}

// recordFresh is given the real files as they were read before it looks for saves, so none can slip in between.
func (d *Draft) recordFresh(files byName[record], fresh map[string]diff.File, scan rescan) error {
	if len(fresh) == 0 {
		return nil
	}
	started := d.manifest.Opened
	if plan, err := os.Stat(d.path(planFile)); err == nil {
		started = plan.ModTime()
	}
	scanned := scan.saves()
	for name, now := range fresh {
		before, ok := scanned(name, now)
		// A change that only shows now, as one in a folder that was closed, is older than the scan.
		since := started
		if upper, _ := d.layers.find(d.abs(name)); upper != "" && !changedSince(upper, started) {
			ok = false
			since = d.manifest.Opened
		}
		if !ok && now.Exists && changedSince(d.abs(name), since) {
			files[name] = record{Unknown: savedMeanwhile}
			continue
		}
		if !ok {
			before = now
		}
		var err error
		if files[name], err = d.newRecord(before); err != nil {
			return err
		}
	}
	return nil
}
