package review

import (
	"slices"

	"sayso/diffview"
)

// foldOf returns the fold that hides a line while it is closed, if any.
func (d *document) foldOf(l *line) *fold {
	switch {
	case l.hidden && (d.whole || !l.fold.earlier):
		return l.fold
	case l.hunk.earlier && !d.whole:
		return l.hunk.file.read
	}
	return nil
}

func (d *document) hides(l *line) bool {
	o := d.foldOf(l)
	return o != nil && !o.open && !l.hunk.pinned
}

// folded reports whether nothing of a hunk shows.
func (d *document) folded(h *hunk) bool {
	if h.toRead > 0 {
		return false
	}
	for i := range h.lines {
		if !d.hides(&h.lines[i]) {
			return false
		}
	}
	return true
}

func (d *document) partlyFolded(h *hunk) bool {
	for i := range h.lines {
		if d.hides(&h.lines[i]) {
			return true
		}
	}
	return false
}

// leftFor reports whether all that shows of a hunk is edits that are drawn in another file, where its lines arrived.
func (d *document) leftFor(h *hunk) bool {
	var to *fold
	for i := range h.lines {
		if l := &h.lines[i]; !d.hides(l) {
			if l.fold == nil || l.fold.to == h.file || to != nil && to != l.fold {
				return false
			}
			to = l.fold
		}
	}
	return to != nil && d.joined(to)
}

// foldsOf returns the folds that a file has in the present view. All that was read in earlier rounds has one row, but in the whole diff.
func (d *document) foldsOf(f *file) []*fold {
	return slices.DeleteFunc(slices.Clone(f.folds), func(o *fold) bool {
		if o == f.read {
			return d.whole || len(o.unpinned()) == 0
		}
		return o.earlier && !d.whole
	})
}

// foldAt returns the fold that a row is or belongs to, if any.
func (d *document) foldAt(s spot) *fold {
	f, row := d.files[s.file], d.row(s)
	if row.Kind == diffview.Fold {
		return f.folds[row.Part]
	}
	for _, l := range append(d.linesAt(s), f.newLine(row.New)) {
		if l == nil {
			continue
		}
		if o := d.foldOf(l); o != nil {
			return o
		}
		if l.fold != nil && slices.Contains(d.foldsOf(f), l.fold) {
			return l.fold
		}
	}
	return nil
}

// foldRow returns the row of a fold in a file or, if it has none there, the file's title.
func (d *document) foldRow(o *fold, file int) spot {
	return spot{file, max(0, slices.IndexFunc(d.rows(file), func(r diffview.Row) bool {
		return r.Kind == diffview.Fold && d.files[file].folds[r.Part] == o
	}))}
}

// flipFold opens or closes the fold under the cursor or, if there is none, those of its file.
func (p *Pane) flipFold() {
	d := p.doc
	folds := d.foldsOf(d.current())
	if o := d.foldAt(d.cursor); o != nil {
		folds = []*fold{o}
	}
	if len(folds) == 0 {
		p.notice = "Nothing is folded in this file."
		return
	}
	y := max(0, d.cursorLine())
	d.flipFolds(folds)
	d.cursor = d.foldRow(folds[0], d.cursor.file)
	if folds[0].open {
		y = min(y, d.height/4) // its lines follow
	}
	d.placeAt(d.cursor, y)
}

func (p *Pane) flipAllFolds() {
	var folds []*fold
	for _, f := range p.doc.files {
		folds = append(folds, p.doc.foldsOf(f)...)
	}
	if len(folds) == 0 {
		p.notice = "Nothing is folded."
		return
	}
	p.doc.flipFolds(folds)
}

// flipFolds opens the folds or, if all are open, closes them.
func (d *document) flipFolds(folds []*fold) {
	open := slices.ContainsFunc(folds, func(o *fold) bool { return !o.open })
	d.ranging = false
	d.relayout(func() {
		for _, o := range folds {
			o.open = open
		}
	})
	d.moved = true
}

// otherEnd jumps between where some lines left and where they arrived.
func (p *Pane) otherEnd() {
	d := p.doc
	o, row := d.foldAt(d.cursor), d.row(d.cursor)
	if o == nil && len(d.current().folds) > 0 {
		o = d.current().folds[0]
	}
	if o == nil || !o.transfers() {
		p.notice = "Nothing was moved from or to here."
		return
	}
	leaving := d.current() == o.from && (o.from != o.to || row.New < 0)
	target, wanted := o.from, func(r diffview.Row) bool { return r.Old == o.Spans[0].OldStart && r.Run.Base == o.from.Base }
	if leaving {
		target, wanted = o.to, func(r diffview.Row) bool { return r.New == o.Spans[1].NewStart }
	}
	if o.from == o.to && !o.open {
		d.flipFolds([]*fold{o}) // closed, it has one row for both ends
	}
	file := slices.Index(d.files, target)
	at := d.foldRow(o, file)
	if i := slices.IndexFunc(d.rows(file), func(r diffview.Row) bool { return r.Kind == diffview.Changed && wanted(r) }); i >= 0 && o.open {
		at.row = i
	}
	d.showRun(at)
}
