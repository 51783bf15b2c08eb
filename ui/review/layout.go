package review

import (
	"cmp"
	"slices"

	"sayso/diffview"
	"sayso/diffview/diff"
)

// layout is the rows of a file in the present view.
type layout struct {
	rows []diffview.Row
	// notes holds those that stand under each row.
	notes map[int][]*note
	// revisions leads from a run that is drawn against an earlier round to its place.
	revisions map[*diffview.Run]*revision
	// shut is set if all of the file is folded, and only its title stands for it.
	shut bool
}

func (d *document) layoutOf(f *file) *layout {
	if f.layout == nil {
		f.layout = d.layOut(f)
	}
	return f.layout
}

func (d *document) rows(file int) []diffview.Row { return d.layoutOf(d.files[file]).rows }

func (d *document) row(s spot) diffview.Row { return d.rows(s.file)[s.row] }

// layOut puts what needs reading first. An open fold's row stands above that, as a heading, and a closed one's below.
func (d *document) layOut(f *file) *layout {
	l := &layout{revisions: map[*diffview.Run]*revision{}}
	runs := d.runsOf(f, l)
	l.rows = f.Rows(diffview.Layout{
		Split: d.split && !f.outside, Context: d.context, Pinned: f.pinnedLines(),
		NoBoxes: !d.tickable, Folded: !slices.Equal(runs, f.Runs), Runs: runs,
	})
	if f.rest != nil && d.hides(&f.rest.lines[0]) {
		l.rows = slices.Delete(l.rows, 1, 2)
	}
	bare := len(l.rows) == 1
	for _, o := range d.foldsOf(f) {
		row := diffview.Row{Kind: diffview.Fold, Old: -1, New: -1, Part: slices.Index(f.folds, o)}
		switch {
		case o.open:
			l.rows = slices.Insert(l.rows, 1, row)
		case !bare || o.atHome(f):
			l.rows = append(l.rows, row)
			if o.example != nil && o.home == f && d.hides(f.newLine(o.example.NewStart)) {
				l.rows = append(l.rows, f.RowsOf(o.example, d.split)...)
			}
		}
	}
	l.shut = len(l.rows) == 1 && len(f.folds) > 0
	l.notes = f.placeNotes(l.rows)
	return l
}

// runsOf returns what shows of a file's changed lines, in order.
func (d *document) runsOf(f *file, l *layout) []*diffview.Run {
	var runs []*diffview.Run
	joined := map[*fold]bool{}
	for _, o := range d.folds {
		if (o.from == f || o.to == f) && d.joined(o) {
			joined[o] = true
			if o.to == f {
				runs = append(runs, o.edits...)
			}
		}
	}
	for _, r := range f.revisions {
		if d.showsRuns(r) {
			for _, run := range r.runs {
				run.Label = r.label(d.round - 1)
				l.revisions[run] = r
			}
			runs = append(runs, r.runs...)
		}
	}
	noted := f.notedLines()
	for i, run := range f.Runs {
		h := f.hunks[i]
		if d.showsRuns(h.revision) {
			continue
		}
		run.Label = ""
		if h.revision != nil {
			run.Label = h.revision.label(d.round - 1)
		}
		shows := func(l *line) bool { return !d.hides(l) && (l.hidden || !joined[l.fold]) }
		runs = append(runs, shownParts(run,
			func(index int) bool { return shows(h.old(index)) || noted[runLine{true, index}] },
			func(index int) bool {
				return shows(h.new(index)) || noted[runLine{false, index}] && d.hides(h.new(index))
			})...)
	}
	slices.SortStableFunc(runs, func(a, b *diffview.Run) int {
		return cmp.Or(a.NewStart-b.NewStart, a.NewEnd-b.NewEnd)
	})
	return runs
}

// shownParts cuts a run where added lines are left out, as these then read as context.
func shownParts(run *diffview.Run, showsOld, showsNew func(int) bool) []*diffview.Run {
	if !slices.ContainsFunc(run.Pairs, func(p diff.Pair) bool { return p.Old >= 0 && !showsOld(p.Old) || p.New >= 0 && !showsNew(p.New) }) {
		return []*diffview.Run{run}
	}
	var (
		parts []*diffview.Run
		part  *diffview.Run
	)
	at := diff.Hunk{OldStart: run.OldStart, NewStart: run.NewStart}
	for _, pair := range run.Pairs {
		shown := pair
		if pair.Old >= 0 && !showsOld(pair.Old) {
			shown.Old = -1
		}
		if pair.New >= 0 && !showsNew(pair.New) {
			shown.New = -1
		}
		if shown.Old >= 0 || shown.New >= 0 {
			if part == nil || part.NewEnd != at.NewStart {
				at.OldEnd, at.NewEnd = at.OldStart, at.NewStart
				part = &diffview.Run{Hunk: at, Base: run.Base, Index: run.Index, Label: run.Label}
				parts = append(parts, part)
			}
			part.Pairs = append(part.Pairs, shown)
			part.OldEnd = max(part.OldEnd, shown.Old+1)
			part.NewEnd = max(part.NewEnd, shown.New+1)
		}
		at.OldStart = max(at.OldStart, pair.Old+1)
		at.NewStart = max(at.NewStart, pair.New+1)
	}
	return parts
}

// revisionAt returns the place that a row belongs to, if that is drawn against an earlier round.
func (d *document) revisionAt(s spot) *revision {
	return d.layoutOf(d.files[s.file]).revisions[d.row(s).Run]
}

// hunksAt returns the hunks that a row is part of or context to.
func (d *document) hunksAt(s spot) hunks {
	f, row := d.files[s.file], d.row(s)
	switch r := d.revisionAt(s); {
	case r != nil:
		return r.hunks
	case row.Kind == diffview.Title:
		return f.hunks
	case row.Kind == diffview.Rest:
		return hunks{f.rest}
	case row.Run != nil && row.Run.Index >= 0:
		return hunks{f.hunks[row.Run.Index]}
	case row.Kind == diffview.Context && row.Old < 0:
		return hunks{f.newLine(row.New).hunk}
	}
	return nil
}

// sidesAt returns the changed lines that a row shows. A line of an earlier round is none.
func (d *document) sidesAt(s spot) (removed, added *line) {
	f, row := d.files[s.file], d.row(s)
	switch row.Kind {
	case diffview.Rest:
		return nil, &f.rest.lines[0]
	case diffview.Changed:
		if from := d.byBase[row.Run.Base]; from != nil {
			removed = from.oldLine(row.Old)
		}
		added = f.newLine(row.New)
	}
	return removed, added
}

func (d *document) linesAt(s spot) []*line {
	removed, added := d.sidesAt(s)
	return slices.DeleteFunc([]*line{removed, added}, func(l *line) bool { return l == nil })
}

// relayout changes which rows there are, and keeps the cursor on its line and that line in its place.
func (d *document) relayout(change func()) {
	if !d.opened {
		change()
		d.dropRows()
		return
	}
	was, y := d.row(d.cursor), d.cursorLine()
	anchor := was
	if d.ranging {
		anchor = d.rows(d.cursor.file)[d.anchor]
	}
	change()
	d.dropRows()
	d.cursor.row = d.nearest(was)
	d.anchor = d.nearest(anchor)
	if y >= 0 || d.top != (spot{}) { // else the user is still reading warnings
		d.placeAt(d.cursor, max(y, 0))
	}
}

func (d *document) dropRows() {
	for _, f := range d.files {
		f.layout = nil
	}
}

// nearest returns the row of the cursor's file that is most like one of an earlier layout.
func (d *document) nearest(was diffview.Row) int {
	rows := d.rows(d.cursor.file)
	if position(was) < 0 {
		return max(0, slices.IndexFunc(rows, func(r diffview.Row) bool { return r.Kind == was.Kind && r.Part == was.Part }))
	}
	removed := was.Kind == diffview.Changed && was.Old >= 0
	best, least := 0, diffview.WholeFile
	for i, r := range rows {
		if position(r) < 0 || r.Part > was.Part {
			continue
		}
		distance := 2 + 2*max(position(r)-position(was), position(was)-position(r))
		switch {
		case removed && r.Kind == diffview.Changed && r.Old == was.Old && r.Run.Base == was.Run.Base, !removed && r.New == was.New:
			distance = 0
		case removed != (r.Kind == diffview.Changed && r.Old >= 0):
			distance++
		}
		if distance < least || distance == 0 {
			best = i
			least = distance
		}
	}
	return best
}
