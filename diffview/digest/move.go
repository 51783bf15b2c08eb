package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sayso/diffview/diff"
	"sayso/diffview/diff/phrase"
)

// A move starts from a seed: a run of removed lines that were added elsewhere, but for their indentation.
// Seeds are taken longest first, and each grows at both ends across short gaps where its lines differ.
const (
	// A move needs this many lines with words, and this many letters: less turns up by chance, and reads faster than a row.
	minMoveLines, minMoveLetters = 3, 40
	// A block that stands apart from its neighbours at both ends, such as a short function, needs less.
	minBlockLines, minBlockLetters = 2, 20
	// maxGap is the most lines in a row, on either side, that may differ inside a move.
	maxGap = 6
	// maxCopies is the most times that a line may have been removed and still start a seed.
	maxCopies = 16
)

// block is some old lines of one file and some new lines of the same or another.
type block struct {
	from, to *side
	diff.Hunk
}

// cell is a line of a side.
type cell struct {
	side *side
	line int
}

func trimmed(line diff.Line) string { return strings.Trim(line.Text, " \t") }

// alike reports whether two free lines are the same but for the space around them.
func (k block) alike(i, j int) bool {
	return k.from.free(i) && k.to.free(j) && trimmed(k.from.lines[i]) == trimmed(k.to.lines[j])
}

// run counts the alike lines from i and j on, in the direction +1 or -1.
func (k block) run(i, j, direction int) int {
	n := 0
	for k.alike(i+n*direction, j+n*direction) {
		n++
	}
	return n
}

func (b *builder) findMoves() {
	for _, seed := range b.seeds() {
		// A longer seed may have taken some of its lines since.
		for i, j := seed.OldStart, seed.NewStart; i < seed.OldEnd; i, j = i+1, j+1 {
			if n := seed.run(i, j, +1); n > 0 {
				b.move(block{seed.from, seed.to, diff.Hunk{OldStart: i, OldEnd: i + n, NewStart: j, NewEnd: j + n}})
				i, j = i+n, j+n
			}
		}
	}
}

func (b *builder) seeds() []block {
	removed := map[string][]cell{}
	for _, s := range b.old {
		for i, line := range s.lines {
			if s.free(i) && letters(line.Text) > 0 && !b.files[s.file].Before.IsLink() {
				removed[trimmed(line)] = append(removed[trimmed(line)], cell{s, i})
			}
		}
	}
	var seeds []block
	for _, s := range b.new {
		// reached says how far the last seed on each diagonal went, so that no run is walked twice.
		reached := map[cell]int{}
		for j, line := range s.lines {
			if !s.free(j) || len(removed[trimmed(line)]) > maxCopies || b.files[s.file].After.IsLink() {
				continue
			}
			copies := removed[trimmed(line)]
			for _, old := range copies {
				if diagonal := (cell{old.side, old.line - j}); j >= reached[diagonal] {
					k := block{from: old.side, to: s}
					up, down := k.run(old.line-1, j-1, -1), k.run(old.line, j, +1)
					if up+down == 1 && len(copies) > 1 {
						continue // one common line points nowhere
					}
					k.Hunk = diff.Hunk{OldStart: old.line - up, OldEnd: old.line + down, NewStart: j - up, NewEnd: j + down}
					reached[diagonal] = k.NewEnd
					seeds = append(seeds, k)
				}
			}
		}
	}
	slices.SortStableFunc(seeds, func(x, y block) int { return cmp.Compare(y.NewEnd-y.NewStart, x.NewEnd-x.NewStart) })
	return seeds
}

// move grows a seed, and folds it if it comes to enough.
func (b *builder) move(k block) {
	first := slices.IndexFunc(k.from.lines[k.OldStart:k.OldEnd], func(line diff.Line) bool { return letters(line.Text) > 0 })
	if first < 0 {
		return
	}
	t := &transfer{from: k.from, to: k.to, shift: shiftBetween(k.from.lines[k.OldStart+first].Text, k.to.lines[k.NewStart+first].Text)}
	if b.inPlace(k) {
		return
	}
	runs := []diff.Hunk{k.Hunk}
	for run, ok := k.across(-1); ok; run, ok = k.across(-1) {
		k.OldStart, k.NewStart = run.OldStart, run.NewStart
		runs = append(runs, run)
	}
	slices.Reverse(runs)
	for run, ok := k.across(+1); ok; run, ok = k.across(+1) {
		k.OldEnd, k.NewEnd = run.OldEnd, run.NewEnd
		runs = append(runs, run)
	}
	if !k.enough(runs) {
		return
	}

	size := k.OldEnd - k.OldStart
	way := fromTo(fmt.Sprint(b.files[k.from.file].Path, ":", k.OldStart+1), fmt.Sprint(b.files[k.to.file].Path, ":", k.NewStart+1))
	// The blank lines that go and come with a block must tick with it, or turning it down would leave them astray.
	k.OldStart, k.OldEnd = k.from.withBlanks(k.OldStart, k.OldEnd)
	k.NewStart, k.NewEnd = k.to.withBlanks(k.NewStart, k.NewEnd)
	t.Fold = &Fold{
		Kind:    Move,
		Summary: way + " · " + phrase.Count(size, "line") + " moved",
		Spans:   []Span{{k.from.file, diff.Hunk{OldStart: k.OldStart, OldEnd: k.OldEnd}}, {k.to.file, diff.Hunk{NewStart: k.NewStart, NewEnd: k.NewEnd}}},
	}
	if t.shift.count != 0 {
		t.Summary += " · " + t.shift.String()
	}
	t.claim(k, runs)
	b.transfers = append(b.transfers, t)
	b.Folds = append(b.Folds, t.Fold)
}

// withBlanks widens a range, at either end, over changed lines that are blank as far as the change goes.
func (s *side) withBlanks(start, end int) (int, int) {
	edge := func(from, direction int) int {
		at := from
		for n := 0; n < maxGap && s.free(at+direction) && isBlank(s.lines[at+direction].Text); n++ {
			at += direction
		}
		if s.free(at + direction) {
			return from
		}
		return at
	}
	return edge(start, -1), edge(end-1, +1) + 1
}

// across returns the nearest run of alike lines beyond one end of the block, if it is worth the gap before it.
func (k block) across(direction int) (diff.Hunk, bool) {
	i, j := k.OldEnd, k.NewEnd
	if direction < 0 {
		i, j = k.OldStart-1, k.NewStart-1
	}
	room := func(s *side, line int) (n int) {
		for n <= maxGap && s.free(line+n*direction) {
			n++
		}
		return n
	}
	olds, news := room(k.from, i), room(k.to, j)
	for gap := 1; gap <= olds+news-2; gap++ {
		for x := max(0, gap-news+1); x <= min(gap, olds-1); x++ {
			oldLine, newLine := i+x*direction, j+(gap-x)*direction
			n := k.run(oldLine, newLine, direction)
			if direction < 0 {
				oldLine, newLine = oldLine-n+1, newLine-n+1
			}
			if n == 0 {
				continue
			}
			lines, _ := weigh(k.to.lines[newLine : newLine+n])
			// A closing brace is enough after one changed line, which is then seen beside what it was.
			if 3*lines >= gap || gap == 2 && x == 1 && !isBlank(k.to.lines[newLine].Text) {
				return diff.Hunk{OldStart: oldLine, OldEnd: oldLine + n, NewStart: newLine, NewEnd: newLine + n}, true
			}
		}
	}
	return diff.Hunk{}, false
}

// weigh counts the lines that have words, and their letters.
func weigh(lines []diff.Line) (wordy, total int) {
	for _, line := range lines {
		if n := letters(line.Text); n > 0 {
			wordy++
			total += n
		}
	}
	return wordy, total
}

func (k block) enough(runs []diff.Hunk) bool {
	lines, size := 0, 0
	for _, run := range runs {
		wordy, total := weigh(k.to.lines[run.NewStart:run.NewEnd])
		lines += wordy
		size += total
	}
	apart := k.from.standsApart(k.OldStart, k.OldEnd) && k.to.standsApart(k.NewStart, k.NewEnd)
	return lines >= minMoveLines && size >= minMoveLetters || apart && lines >= minBlockLines && size >= minBlockLetters
}

// standsApart reports whether a blank or an unchanged line parts the range from what is above, and from what is below.
func (s *side) standsApart(start, end int) bool {
	parted := func(inner, outer int) bool {
		return outer < 0 || outer == len(s.lines) || !s.changed[outer] || isBlank(s.lines[outer].Text) || isBlank(s.lines[inner].Text)
	}
	return parted(start, start-1) && parted(end-1, end)
}

// inPlace reports whether a seed has only been indented anew, which must not pass for a move:
// between its ends stand too few lines that stay. A diff can match one or two such lines by chance.
func (b *builder) inPlace(k block) bool {
	if rename := b.Files[k.from.file].Rest.Fold; k.from.file != k.to.file && (rename == nil || rename.Spans[1].File != k.to.file) {
		return false
	}
	if slices.Equal(k.from.lines[k.OldStart:k.OldEnd], k.to.lines[k.NewStart:k.NewEnd]) {
		return false
	}
	passed := k.from.stayingAbove(k.OldStart) - k.to.stayingAbove(k.NewStart)
	return max(passed, -passed) < minMoveLines
}

// stayingAbove counts the lines with words above one that the change leaves in their file, renamed or not.
func (s *side) stayingAbove(line int) int {
	if s.staying == nil {
		s.staying = make([]int, len(s.lines)+1)
		for i, m := range s.marks {
			s.staying[i+1] = s.staying[i]
			if (!s.changed[i] || m.Fold != nil && m.Fold.Kind == Rename) && letters(s.lines[i].Text) > 0 {
				s.staying[i+1]++
			}
		}
	}
	return s.staying[line]
}

// claim marks the block's lines, and notes as gaps all but those that the shift alone explains.
func (t *transfer) claim(k block, runs []diff.Hunk) {
	gap := diff.Hunk{OldStart: k.OldStart, NewStart: k.NewStart}
	endGap := func(i, j int) {
		if gap.OldEnd, gap.NewEnd = i, j; i > gap.OldStart || j > gap.NewStart {
			t.gaps = append(t.gaps, gap)
		}
		gap = diff.Hunk{OldStart: i + 1, NewStart: j + 1}
	}
	for _, run := range runs {
		for i, j := run.OldStart, run.NewStart; i < run.OldEnd; i, j = i+1, j+1 {
			if e := (edit{Pair: diff.Pair{Old: i, New: j}, from: t.from, to: t.to, in: t}); e.before() == e.after() {
				endGap(i, j)
			}
		}
	}
	endGap(k.OldEnd, k.NewEnd)
	for i := k.OldStart; i < k.OldEnd; i++ {
		t.from.mark(i, Mark{t.Fold, true})
	}
	for j := k.NewStart; j < k.NewEnd; j++ {
		t.to.mark(j, Mark{t.Fold, true})
	}
}
