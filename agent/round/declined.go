package round

import (
	"crypto/sha256"
	"fmt"

	"sayso/agent/event"
	"sayso/diffview/diff"
)

// Declined holds the hunks that a reviewer has turned down, by a hash of their file's name and their content.
type Declined map[string]bool

// key names a hunk wherever it stands. Lines that are only added are told apart by the line above them.
func key(d *diff.Diff, h diff.Hunk) string {
	first := h.OldStart
	if first == h.OldEnd {
		first = max(0, first-1)
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%s", d.Path, join(d.Old[first:h.OldEnd]), join(d.New[h.NewStart:h.NewEnd])))
	return fmt.Sprintf("%x", sum[:12])
}

// record notes which of a file's hunks were left out of the content that it ends with, and forgets those that were not.
func (declined Declined) record(f File, final diff.File) {
	if f.Conflict || len(declined) == 0 && final.Equal(f.Shown()) {
		return
	}
	d := diff.Compare(f.between(f.Change.Before, f.Shown()))
	ticks, ok := d.SelectionOf(final)
	if !ok {
		return
	}
	for _, h := range d.Hunks {
		if some, _ := ticks.Taken(h); some {
			delete(declined, key(d, h))
		} else {
			declined[key(d, h)] = true
		}
	}
}

// mark unticks the hunks that were declined before, and says so beside each. One that the reviewer has seen since keeps its tick.
func (declined Declined) mark(f File) File {
	if len(declined) == 0 {
		return f
	}
	d := diff.Compare(f.between(f.Change.Before, f.Shown()))
	ticks, ok := d.SelectionOf(f.Final())
	if !ok {
		return f
	}
	var seen map[hunk]bool
	if f.Seen != nil {
		seen = hunksOf(diff.Compare(f.between(f.Change.Before, *f.Seen)))
	}
	for _, h := range d.Hunks {
		if !declined[key(d, h)] || seen[hunkAt(d, h)] {
			continue
		}
		ticks.Set(h, false)
		note := event.Note{Kind: event.Warning, Path: f.Path(), Line: h.NewEnd, Text: "You declined this earlier, so it starts unticked."}
		if h.NewStart == h.NewEnd {
			note.Line = h.OldEnd
			note.Old = true
		}
		note.EndLine = note.Line
		f.Notes = append(f.Notes, note)
	}
	f.setTicked(d.Pick(ticks))
	return f
}
