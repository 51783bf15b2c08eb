package review

import (
	"slices"

	"sayso/diffview"
)

// toRead counts what has not been on screen in a file: hunks, changes that were taken back, and threads that went to the model.
func (d *document) toRead(f *file) (count int) {
	for _, h := range f.hunks {
		if h.toRead > 0 && !d.leftFor(h) {
			count++
		}
	}
	for _, r := range f.revisions {
		if r.takenBack() && r.unread() && !d.whole {
			count++
		}
	}
	for _, n := range f.notes {
		if n.unread {
			count++
		}
	}
	return count
}

// allToRead also counts the folds whose rows have not been on screen, or whose dropped lines have not.
func (d *document) allToRead() (count int) {
	for _, f := range d.files {
		count += d.toRead(f)
	}
	for _, o := range d.folds {
		if o.unseen > 0 || len(o.edits) > 0 && d.toRead(o.to) == 0 && d.toRead(o.from) == 0 && slices.ContainsFunc(o.lines, func(l *line) bool { return !l.seen }) {
			count++
		}
	}
	return count
}

// unread reports whether a row, or a note under it, has something that is still to be read.
func (d *document) unread(s spot) bool {
	f, row := d.files[s.file], d.row(s)
	switch r := d.revisionAt(s); {
	case slices.ContainsFunc(f.layout.notes[s.row], func(n *note) bool { return n.unread }):
		return true
	case row.Kind == diffview.Fold:
		return f.folds[row.Part].unseen > 0
	case r != nil:
		return row.Kind == diffview.Changed && r.unreadIn(row)
	}
	removed, added := d.sidesAt(s)
	return removed != nil && !removed.seen || added != nil && !added.seen
}

// see records that a row has been on screen.
func (d *document) see(s spot) {
	f, row := d.files[s.file], d.row(s)
	if rows := f.layout.rows; row.Kind != diffview.Fold && s.row+1 < len(rows) && rows[s.row+1].Kind == row.Kind && rows[s.row+1].Part > 0 {
		return // a long line goes on
	}
	switch r := d.revisionAt(s); {
	case row.Kind == diffview.Fold:
		f.folds[row.Part].see()
	case r == nil:
		for _, l := range d.linesAt(s) {
			l.see()
		}
	case row.Kind == diffview.Changed:
		r.see(row)
	}
}

// startsItem reports whether a spot is the first line of a run, a fold that is new, or a note's line outside these.
func (d *document) startsItem(s spot) bool {
	rows := d.rows(s.file)
	switch row := rows[s.row]; row.Kind {
	case diffview.Rest:
		return true
	case diffview.Fold:
		return !d.files[s.file].folds[row.Part].earlier
	case diffview.Changed:
		above := rows[s.row-1]
		example := above.Kind == diffview.Fold && d.files[s.file].folds[above.Part].example == row.Run
		return !example && (above.Kind != diffview.Changed || above.Run != row.Run)
	}
	return slices.ContainsFunc(d.files[s.file].layout.notes[s.row], (*note).pins)
}

// firstItem returns the spot at which a file is entered.
func (d *document) firstItem(file int) spot {
	for row := range d.rows(file) {
		if row > 0 && d.startsItem(spot{file, row}) {
			return spot{file, row}
		}
	}
	return spot{file, 0}
}

// jump goes to the next or the previous item, and reports whether there is one. Going down, it passes
// over what is out of view and has been read, for as long as anything has not, and then looks from the top.
func (d *document) jump(direction int) bool {
	if direction > 0 && d.allToRead() > 0 {
		inView := map[spot]bool{}
		window := d.window()
		for _, line := range window {
			inView[line.spot] = true
		}
		if d.cutOff(window) {
			delete(inView, window[len(window)-1].spot)
		}
		wanted := func(s spot) bool { return inView[s] && d.startsItem(s) || !inView[s] && d.unread(s) }
		next, ok := d.seek(d.cursor, 1, wanted)
		if !ok {
			next, ok = d.first(func(s spot) bool { return !inView[s] && d.unread(s) })
		}
		if ok {
			d.showRun(next)
			return true
		}
	}
	next, ok := d.seek(d.cursor, direction, d.startsItem)
	if ok {
		d.showRun(next)
	}
	return ok
}

// first returns the first spot of all that is wanted.
func (d *document) first(wanted func(spot) bool) (spot, bool) {
	if wanted(spot{}) {
		return spot{}, true
	}
	return d.seek(spot{}, 1, wanted)
}
