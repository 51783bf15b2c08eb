package diff

import (
	"iter"
	"slices"
)

// solvingWork bounds the lines compared by one SelectionOf.
const solvingWork = 10_000_000

// SelectionOf returns ticks for which Pick gives f. It reports false if there are none, as after a
// hand edit, or if a bounded search finds none.
func (d *Diff) SelectionOf(f File) (Selection, bool) {
	switch {
	case f.Equal(d.After):
		return d.All(), true
	case f.Equal(d.Before):
		return d.None(), true
	case !f.Exists || d.Binary:
		return d.None(), false
	}
	s := solver{Diff: d, want: split(f, d.Charset).decoded(), ticks: d.None(), dead: map[anchor]bool{}, work: solvingWork}
	if s.from(0, 0) {
		for _, rest := range []bool{false, d.HasRest()} {
			if s.ticks.Rest = rest; d.Pick(s.ticks).Equal(f) {
				return s.ticks, true
			}
		}
	}
	return d.None(), false
}

// solver searches depth first for the ticks that give the wanted lines.
type solver struct {
	*Diff
	want  []Line
	ticks Selection
	// dead holds the hunks and places in want from which there is no way on.
	dead map[anchor]bool
	work budget
}

// common counts how many of lines stand in want[at:end]. A last line may have been given an end.
func (s *solver) common(lines []Line, at, end int) int {
	n := 0
	for n < len(lines) && at+n < end && s.fits(lines[n], at+n) {
		n++
	}
	s.work.spend(n + 1)
	return n
}

func (s *solver) fits(line Line, at int) bool {
	if line.End == "" && at < len(s.want)-1 {
		line.End = lastEnd("\n", s.New, s.Old)
	}
	return line == s.want[at]
}

func (s *solver) stands(lines []Line, at int) bool {
	return s.common(lines, at, len(s.want)) == len(lines)
}

// before returns the unchanged lines before hunk k, or after the last one.
func (s *solver) before(k int) []Line {
	start, end := 0, len(s.Old)
	if k > 0 {
		start = s.Hunks[k-1].OldEnd
	}
	if k < len(s.Hunks) {
		end = s.Hunks[k].OldStart
	}
	return s.Old[start:end]
}

// from explains want[at:] by hunk k, the unchanged lines before it, and all that follows.
func (s *solver) from(k, at int) bool {
	key := anchor{k, at}
	if s.dead[key] || s.work < 0 || !s.stands(s.before(k), at) {
		return false
	}
	if at += len(s.before(k)); k == len(s.Hunks) {
		return at == len(s.want)
	}
	h := s.Hunks[k]
	olds, news := s.Old[h.OldStart:h.OldEnd], s.New[h.NewStart:h.NewEnd]
	if s.stands(news, at) && s.from(k+1, at+len(news)) {
		s.ticks.Set(h, true)
		return true
	}
	if s.stands(olds, at) && s.from(k+1, at+len(olds)) {
		s.ticks.Set(h, false)
		return true
	}
	for end := at; end <= min(at+len(olds)+len(news), len(s.want)); end++ {
		if s.from(k+1, end) && s.part(h, at, end) {
			return true
		}
	}
	s.dead[key] = true
	return false
}

// part ticks single lines of a hunk so that it gives want[start:end].
func (s *solver) part(h Hunk, start, end int) bool {
	// Start from every line removed and none added, and give back the lines that are wanted.
	s.ticks.Set(h, false)
	s.ticks.Set(Hunk{OldStart: h.OldStart, OldEnd: h.OldEnd}, true)
	similar := s.similar(h)
	gives := func() bool {
		s.work.spend(h.OldEnd - h.OldStart + h.NewEnd - h.NewStart)
		for n, line := range weave(h, similar, s.ticks) {
			if !s.fits(s.line(line), start+n) {
				return false
			}
		}
		return true
	}
	var place func(rest Hunk, at int) bool
	place = func(rest Hunk, at int) bool {
		if at == end || s.work < 0 {
			return at == end && gives()
		}
		for c := range s.candidates(rest, at, end) {
			next, tick := rest, &s.ticks.Old
			if c.added {
				next.NewStart, tick = c.index+1, &s.ticks.New
			} else {
				next.OldStart = c.index + 1
			}
			if (*tick)[c.index] = c.added; place(next, at+1) {
				return true
			}
			if (*tick)[c.index] = !c.added; s.work < 0 {
				break
			}
		}
		return false
	}
	return place(h, start)
}

// candidates yields the lines of rest that fit want[at]. People tick ranges,
// so the likeliest is one after which the following lines fit too.
func (s *solver) candidates(rest Hunk, at, end int) iter.Seq[source] {
	const lookAhead = 8
	end = min(end, at+lookAhead)
	olds, news := s.Old[:rest.OldEnd], s.New[:rest.NewEnd]
	return func(yield func(source) bool) {
		var byRun [lookAhead][]source
		offer := func(lines []Line, line source) bool {
			if line.index >= len(lines) {
				return true
			}
			run := s.common(lines[line.index:], at, end)
			if at+run == end {
				return yield(line)
			}
			if run > 0 {
				byRun[run] = append(byRun[run], line)
			}
			return true
		}
		for i, j := rest.OldStart, rest.NewStart; i < len(olds) || j < len(news); i, j = i+1, j+1 {
			if !offer(olds, source{false, i}) || !offer(news, source{true, j}) {
				return
			}
		}
		for _, lines := range slices.Backward(byRun[:]) {
			for _, line := range lines {
				if !yield(line) {
					return
				}
			}
		}
	}
}
