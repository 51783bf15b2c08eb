package review

import (
	"slices"

	"sayso/agent/event"
	"sayso/diffview"
	"sayso/diffview/diff"
)

// file is one change with what the user has done to it.
type file struct {
	*diffview.File
	warnings []string
	ticks    diff.Selection
	hunks    []hunk
	comments []comment
	// proposal is the file as it stood before the first hand edit, if there was one.
	proposal *file
	// setAside is the hand edit that was taken back, if there was one.
	setAside *file

	seenOld, seenNew []bool
	restSeen         bool

	// rows is nil until it is needed, and after the layout has changed.
	rows []diffview.Row
}

// hunk counts a hunk's changed lines.
type hunk struct{ lines, ticked, seen int }

// newFile prepares a change with everything ticked. It takes time on a large file.
func newFile(c diff.Change, warnings []string) *file {
	f := &file{File: diffview.Prepare(c), warnings: warnings}
	f.seenOld, f.seenNew = make([]bool, len(f.Old)), make([]bool, len(f.New))
	for _, h := range f.Hunks {
		f.hunks = append(f.hunks, hunk{lines: h.OldEnd - h.OldStart + h.NewEnd - h.NewStart})
	}
	f.setTicks(f.All())
	return f
}

// openFile prepares a file of a review with its starting ticks.
func openFile(r event.ReviewFile) *file {
	f := newFile(r.Change, r.Warnings)
	if r.Ticked == nil {
		return f
	}
	if ticks, ok := f.SelectionOf(*r.Ticked); ok {
		f.setTicks(ticks)
		return f
	}
	edited := editedFile(r.Change, *r.Ticked, r.Warnings)
	edited.proposal = f
	return edited
}

func editedFile(c diff.Change, content diff.File, warnings []string) *file {
	c.After = content
	return newFile(c, warnings)
}

func (f *file) setTicks(s diff.Selection) {
	f.ticks = diff.Selection{Old: make([]bool, len(f.Old)), New: make([]bool, len(f.New)), Rest: s.Rest}
	copy(f.ticks.Old, s.Old)
	copy(f.ticks.New, s.New)
	for i, h := range f.Hunks {
		f.hunks[i].ticked = count(f.ticks.Old[h.OldStart:h.OldEnd]) + count(f.ticks.New[h.NewStart:h.NewEnd])
	}
}

func count(flags []bool) int {
	n := 0
	for _, set := range flags {
		if set {
			n++
		}
	}
	return n
}

// result returns the content that the ticks give.
func (f *file) result() diff.File {
	switch f.tick() {
	case diffview.Ticked:
		return f.After
	case diffview.Unticked:
		return f.Before
	}
	ticks := f.ticks
	if f.OneSided() {
		ticks.Rest = f.After.Exists // a part of a new file makes it; a part of a deletion keeps it
	}
	return f.Pick(ticks)
}

// resultLine returns the line of the result, counted from 1, at which the row stands.
func (f *file) resultLine(row diffview.Row) int {
	if row.Kind != diffview.Changed && row.Kind != diffview.Unchanged {
		return 1
	}
	line := row.New
	if line < 0 {
		h := f.Hunks[row.Hunk]
		line = h.NewStart + row.Old - h.OldStart - count(f.ticks.Old[h.OldStart:row.Old])
	}
	for i, h := range f.Hunks[:row.Hunk+1] {
		if i == row.Hunk && (row.New < h.NewStart) {
			break
		}
		added := f.ticks.New[h.NewStart:h.NewEnd]
		if i == row.Hunk {
			added = added[:min(len(added), row.New-h.NewStart)]
		}
		line += h.OldEnd - h.OldStart - count(f.ticks.Old[h.OldStart:h.OldEnd]) - (len(added) - count(added))
	}
	return line + 1
}

// tally counts hunks. What is not a line, such as a new mode, counts as one.
type tally struct{ hunks, ticked, partly, unseen int }

func (t tally) touched() int { return t.ticked + t.partly }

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
