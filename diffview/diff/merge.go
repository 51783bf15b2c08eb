package diff

import (
	"cmp"
	"fmt"
	"slices"
)

// edit replaces a range of the base's lines.
type edit struct {
	start, end int
	lines      []Line
	theirs     bool
}

func editsOf(base, changed []Line, theirs bool) []edit {
	var edits []edit
	for _, h := range hunksOf(base, changed) {
		edits = append(edits, edit{h.OldStart, h.OldEnd, changed[h.NewStart:h.NewEnd], theirs})
	}
	return edits
}

func (e edit) inserts() bool { return e.start == e.end }
func (e edit) deletes() bool { return len(e.lines) == 0 }

func (e edit) same(f edit) bool {
	return e.start == f.start && e.end == f.end && slices.Equal(e.lines, f.lines)
}

// mergeLines makes both sides' edits. Unlike git, it lets edits touch where their order is certain.
func mergeLines(base []Line, ours, theirs []edit) ([]Line, error) {
	edits := slices.Concat(ours, theirs)
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	merged := make([]Line, 0, len(base))
	done, shared, theirShift := 0, false, 0
	for i, e := range edits {
		if i > 0 && e.same(edits[i-1]) {
			shared = true
		} else {
			// Two edits that one side made together cannot clash, whether or not the other made one of them too.
			together := i == 0 || shared || e.theirs == edits[i-1].theirs || i+1 < len(edits) && e.same(edits[i+1])
			if e.start < done || !together && clash(base, edits[i-1], e) {
				return nil, fmt.Errorf("%w near line %d", ErrOverlap, max(1, e.start+theirShift+1))
			}
			merged = append(append(merged, base[done:e.start]...), e.lines...)
			done, shared = e.end, false
		}
		if e.theirs {
			theirShift += len(e.lines) - (e.end - e.start)
		}
	}
	return append(merged, base[done:]...), nil
}

// clash reports whether two edits from different sides, a before b, are in doubt though they do not
// overlap: they insert at one place, or may be in part the same edit, which would then be made twice.
func clash(base []Line, a, b edit) bool {
	if a.inserts() && b.inserts() && a.start == b.start {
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
