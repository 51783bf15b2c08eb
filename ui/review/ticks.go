package review

import (
	"slices"

	"sayso/diffview"
)

// tally counts hunks.
type tally struct{ hunks, ticked, partly int }

func (t tally) touched() int { return t.ticked + t.partly }

func (t tally) all() bool { return t.ticked == t.hunks }

func (t *tally) addTicks(hs hunks) {
	t.hunks += len(hs)
	for _, h := range hs {
		switch h.tick() {
		case diffview.Ticked:
			t.ticked++
		case diffview.Partly:
			t.partly++
		}
	}
}

func (d *document) tally() tally {
	var t tally
	for _, f := range d.files {
		t.addTicks(f.hunks)
	}
	return t
}

// toggle ticks or unticks the range, or else what the cursor is on.
func (p *Pane) toggle() {
	d := p.doc
	lines := d.hunksAt(d.cursor).lines()
	var ranged []*line
	first, last := d.selection()
	for row := first; row <= last && d.ranging; row++ {
		ranged = append(ranged, d.linesAt(spot{d.cursor.file, row})...)
	}
	row, r := d.row(d.cursor), d.revisionAt(d.cursor)
	switch o := d.foldAt(d.cursor); {
	case d.current().Link():
		lines = d.current().hunks.lines()
	case d.ranging:
		lines = ranged
	case o != nil && (row.Kind == diffview.Fold || o.example != nil && row.Run == o.example):
		lines = o.lines
		if o.Fold == nil {
			lines = o.unpinned().lines()
		}
	case r != nil && r.takenBack():
		p.notice = "These lines now stay as they are on disk, so there is nothing to tick."
	case r != nil && r.hunks.tick() == diffview.Ticked:
		p.notice = "All of this hunk is left out, not just the latest change to it; " + keyName(p.keys.Whole) + " shows it."
	}
	d.ranging = false
	p.toggleLines(lines)
	d.moved = true
}

func (p *Pane) toggleFile(f *file) { p.toggleLines(f.hunks.lines()) }

// toggleLines ticks all the lines or, if they are, unticks them. A closed move or rename goes with any of its lines.
func (p *Pane) toggleLines(lines []*line) {
	on := slices.ContainsFunc(lines, func(l *line) bool { return !l.ticked })
	p.doc.retick(func() {
		tied := map[*fold]bool{}
		for _, l := range lines {
			l.setTick(on)
			if l.fold != nil && l.fold.transfers() && !l.fold.open {
				tied[l.fold] = true
			}
		}
		for o := range tied {
			if o.tick() == diffview.Partly {
				p.notice = "Moved lines tick at both ends; " + keyName(p.keys.Fold) + " opens the fold to pick among them."
			}
			for _, l := range o.lines {
				l.setTick(on)
			}
		}
	})
}

func (d *document) toggleEverything() {
	on := !d.tally().all()
	d.retick(func() {
		for _, f := range d.files {
			f.hunks.setTicks(on)
		}
	})
}

// retick changes ticks, on which the rows of a revision depend.
func (d *document) retick(change func()) {
	if slices.ContainsFunc(d.files, func(f *file) bool { return len(f.revisions) > 0 }) {
		d.relayout(change)
	} else {
		change()
	}
}
