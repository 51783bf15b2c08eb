package diff

import (
	"cmp"
	"fmt"
	"slices"
)

// maker says which side made an edit.
type maker uint8

const (
	us maker = 1 << iota
	them
)

// edit replaces a range of the base's lines.
type edit struct {
	start, end int
	lines      []Line
	by         maker
	// near is the index of its first line in its maker's version.
	near int
}

func editsOf(base, changed []Line, by maker) []edit {
	var edits []edit
	for _, h := range hunksOf(base, changed) {
		edits = append(edits, edit{h.OldStart, h.OldEnd, changed[h.NewStart:h.NewEnd], by, h.NewStart})
	}
	return edits
}

func (e edit) inserts() bool { return e.start == e.end }
func (e edit) deletes() bool { return len(e.lines) == 0 }

func (e edit) same(f edit) bool {
	return e.start == f.start && e.end == f.end && slices.Equal(e.lines, f.lines)
}

// mergeLines makes all their edits, and those of ours that do not clash with one. If any does, the error says where.
func mergeLines(base []Line, ours, theirs []edit) (merged []Line, err error) {
	var kept []edit
	for _, e := range inOrder(ours, theirs) {
		kept = append(kept, e)
		for n := len(kept); n > 1 && clash(base, kept[n-2], kept[n-1]); n-- {
			if kept[n-1].by == them {
				kept[n-2] = kept[n-1]
			}
			if kept = kept[:n-1]; err == nil {
				err = fmt.Errorf("%w near line %d", ErrOverlap, kept[n-2].near+1)
			}
		}
	}
	done := 0
	for _, e := range kept {
		merged, done = append(append(merged, base[done:e.start]...), e.lines...), e.end
	}
	return append(merged, base[done:]...), err
}

// inOrder sorts both sides' edits, and joins those that are the same.
func inOrder(ours, theirs []edit) []edit {
	all := slices.Concat(ours, theirs)
	slices.SortStableFunc(all, func(a, b edit) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	var edits []edit
	for _, e := range all {
		if n := len(edits); n > 0 && edits[n-1].same(e) {
			edits[n-1].by |= e.by
		} else {
			edits = append(edits, e)
		}
	}
	return edits
}

// clash reports whether two edits, a before b, are in doubt: they overlap, insert at one place, or may be in
// part the same edit, which would then be made twice. Unlike in git, edits may touch where their order is certain.
func clash(base []Line, a, b edit) bool {
	if a.by&b.by != 0 {
		return false
	}
	if b.start < a.end || a.inserts() && b.inserts() && a.start == b.start {
		return true
	}
	// Among repeated lines, an insertion or a deletion could as well have been placed elsewhere.
	a = a.lowered(base, b.start)
	b = b.raised(base, a.end)
	if a.end < b.start {
		return false
	}
	removedA, removedB := base[a.start:a.end], base[b.start:b.end]
	shrinks := func(e edit) bool { return len(e.lines) < e.end-e.start }
	return repeats(a.lines, b.lines) || shrinks(a) && shrinks(b) && repeats(removedA, removedB)
}

// lowered moves an edit down as far as it means the same, ending at limit at most.
func (e edit) lowered(base []Line, limit int) edit {
	for ; e.end < limit; e.start, e.end = e.start+1, e.end+1 {
		switch {
		case e.deletes() && base[e.start] == base[e.end]:
		case e.inserts() && e.lines[0] == base[e.end]:
			e.lines = append(slices.Clip(e.lines[1:]), base[e.end])
		default:
			return e
		}
	}
	return e
}

// raised moves an edit up as far as it means the same, starting at limit at least.
func (e edit) raised(base []Line, limit int) edit {
	for ; e.start > limit; e.start, e.end = e.start-1, e.end-1 {
		switch last := len(e.lines) - 1; {
		case e.deletes() && base[e.start-1] == base[e.end-1]:
		case e.inserts() && e.lines[last] == base[e.start-1]:
			e.lines = slices.Concat(base[e.start-1:e.start], e.lines[:last])
		default:
			return e
		}
	}
	return e
}

// repeats reports whether b starts with lines that a ends with.
func repeats(a, b []Line) bool {
	for n := 1; n <= min(len(a), len(b)); n++ {
		if slices.Equal(a[len(a)-n:], b[:n]) {
			return true
		}
	}
	return false
}
