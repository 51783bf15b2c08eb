package review

import (
	"slices"

	"sayso/diffview"
)

// tally counts hunks. What is not a line, such as a new mode, counts as one.
type tally struct{ hunks, ticked, partly, unseen int }

func (t tally) touched() int { return t.ticked + t.partly }

func (t tally) all() bool { return t.ticked == t.hunks }

func (t *tally) add(h hunk) {
	t.hunks++
	switch h.tick() {
	case diffview.Ticked:
		t.ticked++
	case diffview.Partly:
		t.partly++
	}
	if h.seen < h.lines {
		t.unseen++
	}
}

func (f *file) addTo(t *tally) {
	if f.Rest != "" {
		t.add(f.rest())
	}
	for _, h := range f.hunks {
		t.add(h)
	}
}

func (f *file) rest() hunk {
	return hunk{lines: 1, ticked: count([]bool{f.ticks.Rest}), seen: count([]bool{f.restSeen})}
}

func (h hunk) tick() diffview.Tick {
	switch h.ticked {
	case h.lines:
		return diffview.Ticked
	case 0:
		return diffview.Unticked
	}
	return diffview.Partly
}

func (f *file) tick() diffview.Tick {
	var t tally
	f.addTo(&t)
	switch {
	case t.ticked == t.hunks:
		return diffview.Ticked
	case t.touched() == 0:
		return diffview.Unticked
	}
	return diffview.Partly
}

// lineTick returns the tick of one line of a Changed row.
func (f *file) lineTick(ticks []bool, line, hunk int) diffview.Tick {
	if line >= 0 && !ticks[line] {
		return diffview.Unticked
	}
	return f.hunks[hunk].tick()
}

// toggleAll ticks the whole file or, if it is, unticks it.
func (f *file) toggleAll() { f.setAll(f.tick() != diffview.Ticked) }

func (f *file) setAll(on bool) {
	if on {
		f.setTicks(f.All())
	} else {
		f.setTicks(f.None())
	}
}

func (f *file) toggleHunk(i int) {
	h, on := f.Hunks[i], f.hunks[i].tick() != diffview.Ticked
	for line := h.OldStart; line < h.OldEnd; line++ {
		setFlag(f.ticks.Old, line, on, &f.hunks[i].ticked)
	}
	for line := h.NewStart; line < h.NewEnd; line++ {
		setFlag(f.ticks.New, line, on, &f.hunks[i].ticked)
	}
}

// toggleRows ticks all that the rows change or, if it is all ticked, unticks it.
func (f *file) toggleRows(rows []diffview.Row) {
	on := slices.ContainsFunc(rows, func(r diffview.Row) bool {
		return r.Kind == diffview.Rest && !f.ticks.Rest ||
			r.Kind == diffview.Changed && (r.Old >= 0 && !f.ticks.Old[r.Old] || r.New >= 0 && !f.ticks.New[r.New])
	})
	for _, r := range rows {
		switch r.Kind {
		case diffview.Rest:
			f.ticks.Rest = on
		case diffview.Changed:
			setFlag(f.ticks.Old, r.Old, on, &f.hunks[r.Hunk].ticked)
			setFlag(f.ticks.New, r.New, on, &f.hunks[r.Hunk].ticked)
		}
	}
}

// see records that a row has been on screen.
func (f *file) see(r diffview.Row) {
	switch r.Kind {
	case diffview.Rest:
		f.restSeen = true
	case diffview.Changed:
		setFlag(f.seenOld, r.Old, true, &f.hunks[r.Hunk].seen)
		setFlag(f.seenNew, r.New, true, &f.hunks[r.Hunk].seen)
	}
}

// setFlag sets a line's flag, if there is such a line, and keeps the count of set flags.
func setFlag(flags []bool, line int, on bool, count *int) {
	if line < 0 || flags[line] == on {
		return
	}
	flags[line] = on
	if on {
		*count++
	} else {
		*count--
	}
}
