package review

import (
	"sayso/agent/event"
	"sayso/diffview"
	"sayso/diffview/diff"
)

// file is one change with what the user has done to it.
type file struct {
	*diffview.File
	warnings []string
	ticks    diff.Selection
	// opening is what the ticks gave when the review opened.
	opening  diff.File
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
	f.opening = r.Final()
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
func (f *file) result() diff.File { return f.Pick(f.ticks) }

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
		if i == row.Hunk && row.New < h.NewStart {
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
