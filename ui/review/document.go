package review

import (
	"slices"

	"sayso/agent/event"
	"sayso/diffview"
)

// document is all the files of a review, one after another, with a cursor and a window on them.
// Positions name rows, not screen lines, so nothing out of view is ever wrapped or drawn.
type document struct {
	files    []*file
	warnings []string
	preface  preface
	// strays are comments on files that are no longer in the review. They still go to the model.
	strays   []comment
	tickable bool

	split   bool
	context int
	// splitChosen is set once the user has overruled the choice by width.
	splitChosen bool
	// contextChosen is set if the context comes from an earlier review.
	contextChosen bool

	cursor spot
	// anchor is the other end of the range, a row of the cursor's file.
	anchor  int
	ranging bool
	// moved asks for the cursor to be brought into view.
	moved bool

	// The window starts skip lines into the block of the row top.
	top          spot
	skip, height int
	opened       bool
	look         diffview.Look
	renderer     diffview.Renderer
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

// newDocument prepares every file. It takes time on a large review.
func newDocument(r event.Review) *document {
	d := &document{warnings: r.Warnings, tickable: r.Purpose != event.ForViewing, context: usualContext}
	byPath := map[string]*file{}
	for _, reviewed := range r.Files {
		f := openFile(reviewed)
		d.files, byPath[f.Path] = append(d.files, f), f
	}
	for _, c := range r.Notes {
		if f := byPath[c.Path]; f != nil {
			f.adopt([]comment{c})
		} else {
			d.strays = append(d.strays, c)
		}
	}
	if first := d.files[0]; len(first.Old)+len(first.New) <= colourAtOnce {
		for job := first.Highlight(d.rows(0)); job != nil; job = first.Highlight(d.rows(0)) {
			job().Apply()
		}
	}
	return d
}

func (d *document) rows(i int) []diffview.Row {
	f := d.files[i]
	if f.rows == nil {
		f.rows = f.Rows(diffview.Layout{Split: d.split, Context: d.context, Pinned: f.pinned()})
	}
	return f.rows
}

func (d *document) row(s spot) diffview.Row { return d.rows(s.file)[s.row] }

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
	return kind != diffview.Head && kind != diffview.Fold && (!d.ranging || s.file == d.cursor.file)
}

// startsHunk reports whether the spot is a hunk's first changed line.
func (d *document) startsHunk(s spot) bool {
	kind := d.row(s).Kind
	return kind == diffview.Rest || kind == diffview.Changed && d.rows(s.file)[s.row-1].Kind != diffview.Changed
}

// firstHunk returns the spot at which a file is entered.
func (d *document) firstHunk(file int) spot {
	for row := range d.rows(file) {
		if d.startsHunk(spot{file, row}) {
			return spot{file, row}
		}
	}
	return spot{file, 0}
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

func (d *document) toggleRange() { d.ranging, d.anchor = !d.ranging, d.cursor.row }

// toggle ticks or unticks the range, or else what the cursor is on.
func (d *document) toggle() {
	switch row := d.row(d.cursor); {
	case d.current().Link() || row.Kind == diffview.Title && !d.ranging:
		d.current().toggleAll()
	case d.ranging || row.Kind == diffview.Rest:
		d.current().toggleRows(d.selected())
	default:
		d.current().toggleHunk(row.Hunk)
	}
	d.ranging, d.moved = false, true
}

func (d *document) toggleEverything() {
	t := d.tally()
	for _, f := range d.files {
		f.setAll(t.ticked < t.hunks)
	}
}

func (d *document) tally() tally {
	var t tally
	for _, f := range d.files {
		f.addTo(&t)
	}
	return t
}

// relayout changes which rows there are, and keeps the cursor on its line and that line in its place.
func (d *document) relayout(change func()) {
	was, y := d.row(d.cursor), d.cursorLine()
	anchor := was
	if d.ranging {
		anchor = d.rows(d.cursor.file)[d.anchor]
	}
	change()
	d.dropRows()
	d.cursor.row, d.anchor = d.nearest(was), d.nearest(anchor)
	d.placeAt(d.cursor, max(y, 0))
}

func (d *document) dropRows() {
	for _, f := range d.files {
		f.rows = nil
	}
}

// nearest returns the row of the cursor's file that is most like one of an earlier layout.
func (d *document) nearest(was diffview.Row) int {
	rows := d.rows(d.cursor.file)
	if was.Old < 0 && was.New < 0 {
		return max(0, slices.IndexFunc(rows, func(r diffview.Row) bool { return r.Kind == was.Kind }))
	}
	old := was.Kind == diffview.Changed && was.Old >= 0
	best, least := 0, diffview.WholeFile
	for i, r := range rows {
		line := lineOf(r, old)
		distance := max(line-lineOf(was, old), lineOf(was, old)-line)
		if line > 0 && (distance < least || distance == 0 && r.Part <= was.Part) {
			best, least = i, distance
		}
	}
	return best
}

// replace puts another version in place of the cursor's file, and carries the comments over.
func (d *document) replace(f *file) {
	d.ranging, d.moved = false, true
	d.relayout(func() {
		f.comments = nil
		f.adopt(d.current().comments)
		d.files[d.cursor.file] = f
	})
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
