package diff

import "slices"

// order returns the lines that stand in a hunk's place under a selection.
func (d *Diff) order(h Hunk, s Selection) []source {
	switch some, all := s.Taken(h); {
	case all:
		return appendRange(nil, true, h.NewStart, h.NewEnd)
	case !some:
		return appendRange(nil, false, h.OldStart, h.OldEnd)
	}
	return weave(h, d.similar(h), s)
}

// weave orders a partly taken hunk, given its similar lines. Putting all kept lines before all added
// ones would move a replaced line past its neighbours, so an addition takes the place of the line it
// replaces. Where both versions of several lines stay, each version stays in one piece.
func weave(h Hunk, similar []anchor, s Selection) []source {
	w := weaver{Selection: s}
	gap := h
	for _, pair := range similar {
		gap.OldEnd, gap.NewEnd = pair.x, pair.y
		w.unlike(gap)
		w.pair(pair.x, pair.y)
		gap.OldStart, gap.NewStart = pair.x+1, pair.y+1
	}
	gap.OldEnd, gap.NewEnd = h.OldEnd, h.NewEnd
	w.unlike(gap)
	w.flush()
	return w.lines
}

type weaver struct {
	Selection
	lines []source
	// waiting holds additions that follow the run of kept lines that they would have replaced.
	waiting []source
}

func (w *weaver) flush() { w.lines, w.waiting = append(w.lines, w.waiting...), w.waiting[:0] }

func (w *weaver) pair(i, j int) {
	if w.Old[i] || !w.New[j] {
		w.flush()
	}
	if !w.Old[i] {
		w.lines = append(w.lines, source{false, i})
	}
	if w.New[j] {
		w.waiting = append(w.waiting, source{true, j})
	}
	if w.Old[i] {
		w.flush()
	}
}

// unlike orders lines that have no partners. The additions replace the taken removals one for one
// if they are as many, and else stand together at the last one.
func (w *weaver) unlike(gap Hunk) {
	additions := slices.DeleteFunc(appendRange(nil, true, gap.NewStart, gap.NewEnd), func(s source) bool { return !w.New[s.index] })
	removals := 0
	for _, taken := range w.Old[gap.OldStart:gap.OldEnd] {
		if taken {
			removals++
		}
	}
	for i := gap.OldStart; i < gap.OldEnd; i++ {
		if !w.Old[i] {
			w.lines = append(w.lines, source{false, i})
			continue
		}
		w.flush()
		if removals == 1 {
			w.lines, additions = append(w.lines, additions...), nil
		} else if removals == len(additions) {
			w.lines, additions = append(w.lines, additions[0]), additions[1:]
		}
		removals--
	}
	if len(w.waiting) > 0 {
		w.waiting = append(w.waiting, additions...)
	} else {
		w.lines = append(w.lines, additions...)
	}
}
