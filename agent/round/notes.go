package round

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"sync"

	"sayso/agent/event"
	"sayso/diffview/diff"
)

func mapNotes(notes []event.Note, change func(event.Note) event.Note) []event.Note {
	mapped := slices.Clone(notes)
	for i, note := range mapped {
		mapped[i] = change(note)
	}
	return mapped
}

// follow keeps notes on their lines as a file goes from one state to another.
func follow(notes []event.Note, from, to File) []event.Note {
	compare := func(before, after diff.File) func() *diff.Diff {
		return sync.OnceValue(func() *diff.Diff { return diff.Compare(from.between(before, after)) })
	}
	oldSide := compare(from.Change.Before, to.Change.Before)
	newSide := compare(from.Shown(), to.Shown())
	return mapNotes(notes, func(note event.Note) event.Note {
		switch {
		case note.Line == 0:
			return note
		case note.Old:
			return move(note, oldSide())
		}
		return move(note, newSide())
	})
}

// move takes a note from the lines of a diff's old side to those that stand for them on its new side.
func move(note event.Note, d *diff.Diff) event.Note {
	if len(d.New) == 0 {
		note.Line = 0
		note.EndLine = 0
		note.Old = false
		return note
	}
	start, end := project(d, note)
	start = min(start, len(d.New)-1)
	end = min(max(end, start+1), len(d.New))
	note.Line = start + 1
	note.EndLine = end
	var quote []string
	for _, line := range d.New[start:end] {
		quote = append(quote, line.Text)
	}
	note.Quote = strings.Join(quote, "\n")
	return note
}

// span returns a note's lines as a half-open range of indexes.
func span(note event.Note) (start, end int) { return note.Line - 1, cmp.Or(note.EndLine, note.Line) }

// project returns the range on a diff's new side that stands for a note's lines on its old side.
func project(d *diff.Diff, note event.Note) (start, end int) {
	start, end = span(note)
	start, _ = counterpart(d, start)
	_, end = counterpart(d, end-1)
	return start, end
}

// counterpart returns the new lines that stand for an old one.
func counterpart(d *diff.Diff, line int) (start, end int) {
	after := sort.Search(len(d.Hunks), func(i int) bool { return d.Hunks[i].OldStart > line })
	if after == 0 {
		return line, line + 1
	}
	h := d.Hunks[after-1]
	if line < h.OldEnd && h.OldEnd-h.OldStart != h.NewEnd-h.NewStart {
		return h.NewStart, h.NewEnd
	}
	line += h.NewEnd - h.OldEnd
	return line, line + 1
}

// markChanged marks the notes whose lines differ between two proposals for the same file.
func markChanged(notes []event.Note, from, to File) []event.Note {
	if len(notes) == 0 || from.Shown().Equal(to.Shown()) {
		return notes
	}
	since := diff.Compare(from.between(from.Shown(), to.Shown()))
	proposal := sync.OnceValue(func() *diff.Diff { return diff.Compare(from.between(from.Change.Before, from.Shown())) })
	return mapNotes(notes, func(note event.Note) event.Note {
		start, end := span(note)
		if note.Old {
			start, end = project(proposal(), note)
		}
		touches := func(h diff.Hunk) bool {
			// Lines put in right beside the note's answer it as well as lines replaced.
			if h.OldStart == h.OldEnd || start == end {
				return h.OldStart <= end && start <= h.OldEnd
			}
			return h.OldStart < end && start < h.OldEnd
		}
		note.Changed = note.Changed || note.Line == 0 || slices.ContainsFunc(since.Hunks, touches)
		return note
	})
}
