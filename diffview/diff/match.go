package diff

import (
	"slices"
	"sort"
	"time"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

const (
	// searchTime bounds the search for the fewest changed lines. After it, hunks are right but coarse.
	searchTime = 400 * time.Millisecond
	// untimedLines is the size up to which the search is so short that no clock may sway its result.
	untimedLines = 1000
	// anchoredLines is the size from which the search is first cut up at lines that each side has once.
	anchoredLines = 4000
)

// track is one side of a comparison: a number for each line, equal for equal lines, and whether it changed.
type track struct {
	lines   []Line
	ids     []int32
	changed []bool
}

// hunksOf numbers the lines, finds those that stay, and slides the rest to where a person would put them.
func hunksOf(before, after []Line) []Hunk {
	numbers := make(map[Line]int32, len(before))
	a, b := newTrack(before, numbers), newTrack(after, numbers)
	m := matcher{a: a, b: b, distinct: len(numbers), deadline: time.Now().Add(searchTime)}
	m.run()
	slide(a, b)
	slide(b, a)

	var hunks []Hunk
	for i, j := 0, 0; i < len(before) || j < len(after); i, j = i+1, j+1 {
		h := Hunk{OldStart: i, OldEnd: a.runEnd(i), NewStart: j, NewEnd: b.runEnd(j)}
		if h.OldEnd > i || h.NewEnd > j {
			hunks = append(hunks, h)
		}
		i, j = h.OldEnd, h.NewEnd
	}
	return hunks
}

func newTrack(lines []Line, numbers map[Line]int32) track {
	t := track{lines: lines, ids: make([]int32, len(lines)), changed: slices.Repeat([]bool{true}, len(lines))}
	for i, line := range lines {
		id, seen := numbers[line]
		if !seen {
			id = int32(len(numbers))
			numbers[line] = id
		}
		t.ids[i] = id
	}
	return t
}

// runEnd returns the end of the run of changed lines that starts at i, which may be empty.
func (t track) runEnd(i int) int {
	for i < len(t.changed) && t.changed[i] {
		i++
	}
	return i
}

// matcher finds the lines that two tracks share. It works on lists of line indexes.
type matcher struct {
	a, b     track
	distinct int
	deadline time.Time
}

func (m matcher) keep(i, j int) { m.a.changed[i], m.b.changed[j] = false, false }

func (m matcher) run() {
	xs, ys := m.trim(indexes(len(m.a.ids)), indexes(len(m.b.ids)))
	// A line that only one side has cannot match. Without those, even a rewrite leaves little to search.
	inA, inB := m.count(m.a, xs), m.count(m.b, ys)
	xs = slices.DeleteFunc(xs, func(i int) bool { return inB[m.a.ids[i]] == 0 })
	ys = slices.DeleteFunc(ys, func(j int) bool { return inA[m.b.ids[j]] == 0 })
	if len(xs)+len(ys) < anchoredLines {
		m.search(xs, ys)
		return
	}

	place := make([]int, m.distinct)
	for y, j := range ys {
		place[m.b.ids[j]] = y
	}
	var unique []anchor
	for x, i := range xs {
		if id := m.a.ids[i]; inA[id] == 1 && inB[id] == 1 {
			unique = append(unique, anchor{x, place[id]})
		}
	}
	var from anchor
	for _, to := range longestRising(unique) {
		m.search(xs[from.x:to.x], ys[from.y:to.y])
		m.keep(xs[to.x], ys[to.y])
		from = anchor{to.x + 1, to.y + 1}
	}
	m.search(xs[from.x:], ys[from.y:])
}

func indexes(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

func (m matcher) count(t track, at []int) []int32 {
	counts := make([]int32, m.distinct)
	for _, i := range at {
		counts[t.ids[i]]++
	}
	return counts
}

// trim keeps the common start and end, and returns what lies between.
func (m matcher) trim(xs, ys []int) (restX, restY []int) {
	for len(xs) > 0 && len(ys) > 0 && m.a.ids[xs[0]] == m.b.ids[ys[0]] {
		m.keep(xs[0], ys[0])
		xs, ys = xs[1:], ys[1:]
	}
	for len(xs) > 0 && len(ys) > 0 && m.a.ids[xs[len(xs)-1]] == m.b.ids[ys[len(ys)-1]] {
		m.keep(xs[len(xs)-1], ys[len(ys)-1])
		xs, ys = xs[:len(xs)-1], ys[:len(ys)-1]
	}
	return xs, ys
}

// search runs Myers' algorithm, with one rune standing for each line.
func (m matcher) search(xs, ys []int) {
	if xs, ys = m.trim(xs, ys); len(xs) == 0 || len(ys) == 0 {
		return
	}
	engine := diffmatchpatch.New()
	// go-diff's own timeout turns on a step that is quadratic and ignores the deadline.
	engine.DiffTimeout = 0
	var edits []diffmatchpatch.Diff
	if len(xs)+len(ys) <= untimedLines || len(xs) < 2 || len(ys) < 2 {
		edits = engine.DiffMainRunes(m.a.runes(xs), m.b.runes(ys), false)
	} else {
		edits = engine.DiffBisect(string(m.a.runes(xs)), string(m.b.runes(ys)), m.deadline)
	}
	for _, edit := range edits {
		n := utf8.RuneCountInString(edit.Text)
		if edit.Type == diffmatchpatch.DiffEqual {
			for k := range n {
				// Beyond a million distinct lines, two can share a rune.
				if m.a.ids[xs[k]] == m.b.ids[ys[k]] {
					m.keep(xs[k], ys[k])
				}
			}
		}
		if edit.Type != diffmatchpatch.DiffInsert {
			xs = xs[n:]
		}
		if edit.Type != diffmatchpatch.DiffDelete {
			ys = ys[n:]
		}
	}
}

// runes avoids the surrogates, which would not survive go-diff's trip through a string.
func (t track) runes(at []int) []rune {
	const firstSurrogate, surrogates = 0xd800, 0x800
	runes := make([]rune, len(at))
	for k, i := range at {
		if runes[k] = t.ids[i] % (utf8.MaxRune + 1 - surrogates); runes[k] >= firstSurrogate {
			runes[k] += surrogates
		}
	}
	return runes
}

// anchor is a line's place on each side.
type anchor struct{ x, y int }

// longestRising returns the most anchors, given in order of x, that are in order of y too (patience sorting).
func longestRising(anchors []anchor) []anchor {
	var tops []int
	previous := make([]int, len(anchors))
	for i, a := range anchors {
		pile := sort.Search(len(tops), func(p int) bool { return anchors[tops[p]].y > a.y })
		if pile > 0 {
			previous[i] = tops[pile-1]
		}
		if pile == len(tops) {
			tops = append(tops, i)
		}
		tops[pile] = i
	}
	if len(tops) == 0 {
		return nil
	}
	rising := make([]anchor, len(tops))
	for k, i := len(tops)-1, tops[len(tops)-1]; k >= 0; k, i = k-1, previous[i] {
		rising[k] = anchors[i]
	}
	return rising
}
