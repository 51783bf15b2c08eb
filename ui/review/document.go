package review

import (
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"sayso/agent/event"
	"sayso/config/crash"
	"sayso/diffview"
	"sayso/diffview/digest"
)

// document is all the files of a review, one after another, with a cursor and a window on them.
// Positions name rows, not screen lines, so nothing out of view is ever wrapped or drawn.
type document struct {
	// files are in reading order, and folders holds them as a tree.
	files   []*file
	folders []folder
	// byBase finds the file that some removed lines belong to.
	byBase map[*diffview.Side]*file
	// folds holds the mechanical changes.
	folds    []*fold
	warnings []string
	preface  preface
	tickable bool
	round    int
	// foldKey and askKey are named in rows.
	foldKey, askKey string
	// treeWidth and splitWidth are the widths at which nothing wraps.
	treeWidth, splitWidth int
	notesUnsaved          bool
	// outdated is set while the findings are of other ticks than the present ones.
	outdated bool

	View
	// whole shows the diff against the disk, and not what has changed since the last round.
	whole bool

	cursor spot
	// anchor is the other end of the range, a row of the cursor's file.
	anchor  int
	ranging bool
	// moved asks for the cursor to be brought into view.
	moved bool

	// The window starts skip lines into the block of the row top.
	top          spot
	skip, height int
	// drawn is set from a frame until the window may have changed.
	opened, drawn bool
	look          diffview.Look
	renderer      diffview.Renderer
}

// View is how a diff is laid out. What the user has chosen of it goes on to their next review.
type View struct {
	split, splitChosen bool
	context            int
	contextChosen      bool
}

// spot is a row of a file.
type spot struct{ file, row int }

func (s spot) before(t spot) bool { return s.file < t.file || s.file == t.file && s.row < t.row }

const (
	usualContext = 3
	// colourAhead is how many rows from the top of the window are highlighted.
	colourAhead = 200
	// colourAtOnce is the most lines whose colour the first frame waits for, to come without a flash.
	colourAtOnce = 200
)

// newDocument prepares every file, and finds the folds. It takes time on a large review.
func newDocument(r event.Review, o Options) *document {
	d := &document{
		warnings: r.Warnings, preface: newPreface(o.Said, r.Notes), tickable: r.Purpose != event.ForViewing, round: r.Round, View: o.View,
		foldKey: keyName(o.Keys.Review.Fold), askKey: keyName(o.Keys.Review.Ask), byBase: map[*diffview.Side]*file{},
	}
	if !d.contextChosen {
		d.context = usualContext
	}
	d.files = make([]*file, len(r.Files))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, reviewed := range r.Files {
		workers.Go(func() error {
			defer crash.Catch()
			d.files[i] = openFile(reviewed)
			return nil
		})
	}
	_ = workers.Wait()
	notes := map[string][]*note{}
	for _, n := range r.Notes {
		notes[n.Path] = append(notes[n.Path], newNote(n))
	}
	for _, f := range d.files {
		f.adopt(notes[f.Path])
		delete(notes, f.Path)
		d.byBase[f.Base] = f
	}
	found := digestOf(d.files)
	d.setFolds(found)
	if found.TooLarge {
		d.warnings = append(slices.Clip(d.warnings), "This change is too large to look for renames, moves and repeats in.")
	}
	d.sort(found.Order)
	for _, path := range slices.Sorted(maps.Keys(notes)) {
		for _, n := range notes[path] {
			n.stray = true
			d.files[0].notes = append(d.files[0].notes, n)
		}
	}
	for _, f := range d.files {
		if !f.OneSided() && !d.allFolded(f) {
			d.splitWidth = max(d.splitWidth, 2*f.Width()+2)
		}
	}
	if first, rows := d.files[0], d.rows(0); len(first.Old)+len(first.New) <= colourAtOnce {
		for job := first.Highlight(rows); job != nil; job = first.Highlight(rows) {
			job().Apply()
		}
	}
	return d
}

// sort puts the files in the digest's order, but those that have nothing to show last.
func (d *document) sort(order []int) {
	var shown, homes, rest []*file
	for _, i := range order {
		if f := d.files[i]; d.allFolded(f) {
			rest = append(rest, f)
		} else {
			shown = append(shown, f)
		}
	}
	d.files = slices.Concat(shown, rest)
	d.findHomes()
	rest = slices.DeleteFunc(rest, func(f *file) bool {
		home := slices.ContainsFunc(f.folds, func(o *fold) bool { return !o.earlier && o.atHome(f) })
		if home {
			homes = append(homes, f)
		}
		return home
	})
	d.files = slices.Concat(shown, homes, rest)
	d.folders = foldersOf(d.files)
	d.treeWidth = treeWidth(d.files)
}

func (d *document) current() *file { return d.files[d.cursor.file] }

func (d *document) end() spot {
	last := len(d.files) - 1
	return spot{last, len(d.rows(last)) - 1}
}

// beside returns the next or the previous spot, if there is one.
func (d *document) beside(s spot, direction int) (spot, bool) {
	switch row := s.row + direction; {
	case row >= 0 && row < len(d.rows(s.file)):
		return spot{s.file, row}, true
	case direction > 0 && s.file+1 < len(d.files):
		return spot{s.file + 1, 0}, true
	case direction < 0 && s.file > 0:
		return spot{s.file - 1, len(d.rows(s.file-1)) - 1}, true
	}
	return s, false
}

// seek returns the first spot past s that is wanted.
func (d *document) seek(s spot, direction int, wanted func(spot) bool) (spot, bool) {
	for at, ok := d.beside(s, direction); ok; at, ok = d.beside(at, direction) {
		if wanted(at) {
			return at, true
		}
	}
	return s, false
}

// holdsCursor reports whether the cursor can stand on a spot. A range stays within its file.
func (d *document) holdsCursor(s spot) bool {
	kind := d.row(s).Kind
	return kind != diffview.Head && kind != diffview.Gap && (!d.ranging || s.file == d.cursor.file)
}

// selected returns the rows of the range or, without one, the cursor's row.
func (d *document) selected() []diffview.Row {
	first, last := d.selection()
	return d.rows(d.cursor.file)[first : last+1]
}

func (d *document) selection() (first, last int) {
	if !d.ranging {
		return d.cursor.row, d.cursor.row
	}
	return min(d.anchor, d.cursor.row), max(d.anchor, d.cursor.row)
}

func (d *document) toggleRange() {
	d.ranging = !d.ranging
	d.anchor = d.cursor.row
}

// replace puts another version in place of a file, and carries the notes over. found is the digest with that version.
func (d *document) replace(index int, f *file, found *digest.Digest) {
	d.ranging = false
	d.relayout(func() {
		f.adopt(d.files[index].notes)
		f.unsaved = true
		d.files[index] = f
		d.byBase[f.Base] = f
		d.setFolds(found)
		d.findHomes()
	})
	d.moved = true
}

// highlightJob returns the next job towards colouring what is in view or soon will be.
func (d *document) highlightJob() func() diffview.Colours {
	left := max(colourAhead, 2*d.height)
	for at := d.top; at.file < len(d.files) && left > 0; at = (spot{at.file + 1, 0}) {
		rows := d.rows(at.file)[at.row:]
		rows = rows[:min(len(rows), left)]
		if job := d.files[at.file].Highlight(rows); job != nil {
			return job
		}
		left -= len(rows)
	}
	return nil
}
