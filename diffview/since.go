package diffview

import (
	"slices"
	"strings"

	"sayso/diffview/diff"
)

// Since is how a change differs from an earlier proposal for the same file. A hunk that it does not name is new.
type Since struct {
	// Same lists the hunks that the earlier proposal had just as they are. SameRest says that of the file's Rest.
	Same      []int
	SameRest  bool
	Revisions []Revision
}

// Revision is a place that the earlier proposal changed in another way.
type Revision struct {
	// First and End bound the file's hunks there. If there are none, the earlier change was taken back.
	First, End int
	// Runs set the place against the earlier proposal's lines.
	Runs []*Run
}

// Since compares the change with an earlier one from the same Before. It takes time on a large file.
//
// Both are hunks on the lines of Before, so those that overlap or touch there form a place, whose two results can be compared.
// That can only err towards showing more, which a direct comparison of the two proposals could not promise.
func (f *File) Since(earlier diff.File) Since {
	var s Since
	if earlier.Equal(f.After) {
		for i := range f.Hunks {
			s.Same = append(s.Same, i)
		}
		s.SameRest = true
		return s
	}
	if f.Binary || f.Link() || earlier.Exists != f.After.Exists || earlier.Equal(f.Before) {
		return s
	}
	e := f.CompareWith(earlier)
	if e.Binary {
		return s
	}
	s.SameRest = len(f.Hunks) > 0 && len(e.Hunks) > 0 && describeRest(e) == f.Rest
	base := &Side{path: f.Path, lines: e.New}
	now, then := hunkCursor{hunks: f.Hunks}, hunkCursor{hunks: e.Hunks}
	for now.more() || then.more() {
		start := min(now.start(), then.start())
		first, firstThen := now.next, then.next
		place := diff.Hunk{OldStart: start + then.shift, NewStart: start + now.shift}
		end := start
		for grew := true; grew; {
			grew = now.take(&end) || then.take(&end)
		}
		place.OldEnd = end + then.shift
		place.NewEnd = end + now.shift
		switch {
		case firstThen == then.next:
		case slices.Equal(e.New[place.OldStart:place.OldEnd], f.New[place.NewStart:place.NewEnd]):
			for i := first; i < now.next; i++ {
				s.Same = append(s.Same, i)
			}
		default:
			revision := Revision{First: first, End: now.next}
			revision.Runs = f.against(base, place, revision)
			s.Revisions = append(s.Revisions, revision)
		}
	}
	return s
}

// hunkCursor walks through hunks. Adding shift to a line of Old before the next hunk gives the line of New.
type hunkCursor struct {
	hunks       []diff.Hunk
	next, shift int
}

func (c *hunkCursor) more() bool { return c.next < len(c.hunks) }

func (c *hunkCursor) start() int {
	if !c.more() {
		return WholeFile
	}
	return c.hunks[c.next].OldStart
}

// take passes the next hunk if it starts by end, and moves end past it.
func (c *hunkCursor) take(end *int) bool {
	if c.start() > *end {
		return false
	}
	h := c.hunks[c.next]
	*end = max(*end, h.OldEnd)
	c.shift = h.NewEnd - h.OldEnd
	c.next++
	return true
}

// against compares some lines of base with some of New.
func (f *File) against(base *Side, place diff.Hunk, r Revision) []*Run {
	index := -1
	if r.First < r.End {
		index = r.First
	}
	olds, news := base.lines[place.OldStart:place.OldEnd], f.New[place.NewStart:place.NewEnd]
	d := diff.Compare(diff.Change{Before: fileOf(olds), After: fileOf(news)})
	if !slices.Equal(d.Old, olds) || !slices.Equal(d.New, news) {
		// On their own the lines read differently, as when one begins like a byte-order mark.
		run := &Run{Hunk: place, Base: base, Index: index}
		for line := place.OldStart; line < place.OldEnd; line++ {
			run.Pairs = append(run.Pairs, diff.Pair{Old: line, New: -1})
		}
		for line := place.NewStart; line < place.NewEnd; line++ {
			run.Pairs = append(run.Pairs, diff.Pair{Old: -1, New: line})
		}
		return []*Run{run}
	}
	var runs []*Run
	for _, h := range d.Hunks {
		run := &Run{Pairs: pairsOf(d, h), Base: base, Index: index, Hunk: diff.Hunk{
			OldStart: h.OldStart + place.OldStart, OldEnd: h.OldEnd + place.OldStart,
			NewStart: h.NewStart + place.NewStart, NewEnd: h.NewEnd + place.NewStart,
		}}
		for i, pair := range run.Pairs {
			if pair.Old >= 0 {
				run.Pairs[i].Old += place.OldStart
			}
			if pair.New >= 0 {
				run.Pairs[i].New += place.NewStart
			}
		}
		runs = append(runs, run)
	}
	return runs
}

func fileOf(lines []diff.Line) diff.File {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.Text)
		text.WriteString(line.End)
	}
	return diff.File{Data: []byte(text.String()), Exists: true}
}
