package diff

import (
	"hash/fnv"
	"slices"
	"sync"
)

const (
	// alike is the share of their text that two lines must have in common to be paired.
	alike = 0.4
	// pairedCells bounds the pairs of lines weighed at once. A larger hunk is taken in windows.
	pairedCells = 1 << 14
	// Those windows are narrow while the lines pair off in step, and wide where they do not.
	narrow, wide = 8, 64
	// pairingWork bounds the words compared for one hunk. Lines beyond it stay unpaired.
	pairingWork = 20_000_000
)

// Range is a range of bytes in a Line's Text.
type Range struct{ Start, End int }

// Pair is a removed line with the added line that is most like it. An index is -1 where there is none.
type Pair struct {
	Old, New int
	// OldWords and NewWords are the parts that differ, when both lines are there.
	OldWords, NewWords []Range
}

// Pairs returns every line of the hunk once, in order, with similar lines side by side.
// Between two such pairs, removed lines come before added ones. The caller must not change them.
func (d *Diff) Pairs(h Hunk) []Pair {
	found, known := d.pairs.Load(h)
	if !known {
		found, _ = d.pairs.LoadOrStore(h, slices.Clip(d.pairHunk(h)))
	}
	return found.([]Pair)
}

func (d *Diff) pairHunk(h Hunk) []Pair {
	pairs := make([]Pair, 0, max(h.OldEnd-h.OldStart, h.NewEnd-h.NewStart))
	i, j := h.OldStart, h.NewStart
	work := budget(pairingWork)
	for _, a := range append(d.similar(h), anchor{h.OldEnd, h.NewEnd}) {
		for ; i < a.x; i++ {
			pairs = append(pairs, Pair{Old: i, New: -1})
		}
		for ; j < a.y; j++ {
			pairs = append(pairs, Pair{Old: -1, New: j})
		}
		if i < h.OldEnd {
			pair := Pair{Old: i, New: j}
			pair.OldWords, pair.NewWords = differingWords(d.Old[i].Text, d.New[j].Text, &work)
			pairs = append(pairs, pair)
			i, j = i+1, j+1
		}
	}
	return pairs
}

// PairLines is Pairs for lines that are not of one Diff, such as the two ends of a moved block.
func PairLines(before, after []Line, h Hunk) []Pair {
	return (&Diff{Old: before, New: after, alignments: new(sync.Map)}).pairHunk(h)
}

// budget counts the work that is left. Unlike a clock, it gives the same result every time.
type budget int

func (b *budget) spend(n int) bool {
	*b -= budget(n)
	return *b >= 0
}

// similar returns the indexes of the hunk's lines that belong side by side.
func (d *Diff) similar(h Hunk) []anchor {
	found, known := d.alignments.Load(h)
	if !known {
		found, _ = d.alignments.LoadOrStore(h, slices.Clip(d.alignHunk(h)))
	}
	return found.([]anchor)
}

func (d *Diff) alignHunk(h Hunk) []anchor {
	var found []anchor
	work := budget(pairingWork)
	for i, j := h.OldStart, h.NewStart; i < h.OldEnd && j < h.NewEnd && work > 0; {
		olds, news := d.Old[i:h.OldEnd], d.New[j:h.NewEnd]
		if len(olds)*len(news) > pairedCells {
			if len(align(olds[:min(len(olds), narrow)], news[:min(len(news), narrow)], &work)) == narrow {
				for range narrow {
					found = append(found, anchor{i, j})
					i, j = i+1, j+1
				}
				continue
			}
			olds, news = olds[:min(len(olds), wide)], news[:min(len(news), wide)]
		}
		window := align(olds, news, &work)
		next := anchor{len(olds), len(news)}
		if whole := i+next.x == h.OldEnd && j+next.y == h.NewEnd; !whole && len(window) > 0 {
			// Pairs near a window's edge may have better partners just beyond it.
			window = window[:len(window)-len(window)/4]
			next = anchor{window[len(window)-1].x + 1, window[len(window)-1].y + 1}
		}
		for _, a := range window {
			found = append(found, anchor{i + a.x, j + a.y})
		}
		i, j = i+next.x, j+next.y
	}
	return found
}

// align chooses, by dynamic programming, the pairs in order that are most alike in sum.
func align(olds, news []Line, work *budget) []anchor {
	xs, ys := bagsOf(olds), bagsOf(news)
	width := len(ys) + 1
	best := make([]float32, (len(xs)+1)*width)
	paired := make([]bool, len(best))
	for x := len(xs) - 1; x >= 0; x-- {
		for y := len(ys) - 1; y >= 0; y-- {
			at := x*width + y
			best[at] = max(best[at+1], best[at+width])
			if !work.spend(1 + len(xs[x].words) + len(ys[y].words)) {
				continue
			}
			if share := xs[x].share(ys[y]); share >= alike && share+best[at+width+1] >= best[at] {
				best[at], paired[at] = share+best[at+width+1], true
			}
		}
	}
	var pairs []anchor
	for x, y := 0, 0; x < len(xs) && y < len(ys); {
		switch at := x*width + y; {
		case paired[at]:
			pairs = append(pairs, anchor{x, y})
			x, y = x+1, y+1
		case best[at+width] >= best[at+1]:
			x++
		default:
			y++
		}
	}
	return pairs
}

// bag is a line's words without their order or the space between them.
type bag struct {
	// words is sorted. Each holds a word's hash above its weight, which takes the low byte.
	words  []uint64
	weight uint64
}

func bagsOf(lines []Line) []bag {
	// A long word counts for more than a comma, but not so much that one renamed word parts two lines.
	const heaviest = 3
	bags := make([]bag, len(lines))
	hash := fnv.New32a()
	for i, line := range lines {
		b := &bags[i]
		for word := range words(line.Text) {
			if isSpace(word[0]) {
				continue
			}
			hash.Reset()
			hash.Write([]byte(word))
			weight := uint64(min(len(word), heaviest))
			b.words = append(b.words, uint64(hash.Sum32())<<8|weight)
			b.weight += weight
		}
		slices.Sort(b.words)
	}
	return bags
}

// share is the part of two lines' weight that they have in common.
func (b bag) share(c bag) float32 {
	if b.weight+c.weight == 0 {
		// Two blank lines pair, but never at the cost of a pair that says something.
		return alike
	}
	var common uint64
	for x, y := b.words, c.words; len(x) > 0 && len(y) > 0; {
		switch {
		case x[0] < y[0]:
			x = x[1:]
		case x[0] > y[0]:
			y = y[1:]
		default:
			common += x[0] & 0xff
			x, y = x[1:], y[1:]
		}
	}
	return float32(2*common) / float32(b.weight+c.weight)
}
