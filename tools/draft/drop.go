package draft

import (
	"fmt"
	"os"
	"path/filepath"

	"sayso/tools/fspath"
)

// Drop forgets the draft's changes to these files, so that the real ones show again. The others keep their
// content and their bases. A crash leaves each file either dropped or as it was.
//
// A real file cannot show where the draft keeps a folder, nor below a file that it keeps: that is an error, and nothing is dropped.
func (d *Draft) Drop(paths []string) error {
	return d.exclusively(func() error {
		if err := d.ensureRecorded(); err != nil {
			return err
		}
		dropped := map[string]bool{}
		for _, name := range paths {
			if _, known := d.manifest.Files[name]; known {
				dropped[d.abs(name)] = true
			}
		}
		covers, err := d.coversOf(dropped)
		if err != nil {
			return err
		}
		// After a failure, the manifest is squared with the upper folder again.
		d.recorded = false
		if err := d.uncover(covers); err != nil {
			return fmt.Errorf("cannot drop files from the draft: %w", err)
		}
		for abs := range dropped {
			if err := d.removeUpper(abs); err != nil {
				return fmt.Errorf("cannot drop %s from the draft: %w", d.name(abs), err)
			}
			delete(d.manifest.Files, d.name(abs))
		}
		return d.saveManifest()
	})
}

// coversOf returns the places on the way to the dropped files, those included, at which the draft hides what is real.
func (d *Draft) coversOf(dropped map[string]bool) (map[string]bool, error) {
	covers := map[string]bool{}
	for abs := range dropped {
		at, parts, _ := d.layers.split(abs)
		for _, part := range parts {
			at = filepath.Join(at, part)
			upper, lowerShows := d.layers.find(at)
			switch {
			case lowerShows:
			case at != abs && upper != "" && !fspath.IsFolder(upper) && !dropped[at]:
				if fspath.Exists(abs) {
					return nil, fmt.Errorf("%s cannot be dropped while the draft has a file in place of the folder %s: drop that too", d.name(abs), d.name(at))
				}
			case at == abs && fspath.IsFolder(upper) && fspath.Exists(abs) && !fspath.IsFolder(abs) && d.keepsBelow(abs, dropped):
				return nil, fmt.Errorf("%s cannot be dropped while the draft has a folder in its place: drop the files in that too", d.name(abs))
			case fspath.IsFolder(at) || upper == "" && !fspath.Exists(at):
				covers[at] = true
			}
		}
	}
	return covers, nil
}

func (d *Draft) keepsBelow(dir string, dropped map[string]bool) bool {
	for name := range d.manifest.Files {
		abs := d.abs(name)
		if upper, _ := d.layers.find(abs); upper != "" && fspath.Within(dir, abs) && !dropped[abs] {
			return true
		}
	}
	return false
}

// uncover lets real folders show again that the draft removed or replaced.
// First the manifest takes over hiding what was deleted with them, one entry at a time.
func (d *Draft) uncover(covers map[string]bool) error {
	if len(covers) == 0 {
		return nil
	}
	var hidden []string
	for name := range d.manifest.Files {
		var gone []string
		for at := d.abs(name); at != filepath.Dir(at); at = filepath.Dir(at) {
			if covers[at] {
				hidden = append(hidden, gone...)
				break
			}
			if _, shows := d.layers.Locate(at); !shows {
				gone = append(gone, d.name(at))
			}
		}
	}
	for _, name := range hidden {
		d.setDeleted(name, true)
	}
	if err := d.saveManifest(); err != nil {
		return err
	}
	for abs := range covers {
		var err error
		switch upper := d.layers.placeOf(abs); {
		case upper == "":
		case !fspath.IsFolder(upper):
			err = os.Remove(upper)
		case isOpaque(upper):
			err = clearOpaque(upper)
		}
		if err != nil {
			return err
		}
		if d.manifest.Files[d.name(abs)].Deleted {
			d.setDeleted(d.name(abs), false)
		}
	}
	return nil
}

// removeUpper removes what the upper folder has in place of a file, and the folders that this leaves empty.
func (d *Draft) removeUpper(abs string) error {
	upper := d.layers.placeOf(abs)
	// A folder that hides no real file holds changes of its own.
	if upper == "" || fspath.IsFolder(upper) && (fspath.IsFolder(abs) || !fspath.Exists(abs)) {
		return nil
	}
	if err := fspath.RemoveAll(upper); err != nil {
		return err
	}
	d.removeEmptyParents(abs, upper)
	return nil
}

func (d *Draft) removeEmptyParents(abs, upper string) {
	_, parts, _ := d.layers.split(abs)
	for range len(parts) - 1 {
		abs = filepath.Dir(abs)
		upper = filepath.Dir(upper)
		if hidesFile := fspath.Exists(abs) && !fspath.IsFolder(abs); hidesFile || isOpaque(upper) || os.Remove(upper) != nil {
			break
		}
	}
}
