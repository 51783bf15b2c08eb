package diffview

import (
	"slices"
	"unicode/utf8"

	"sayso/diffview/diff"
)

// All of these are in bytes.
const (
	// longLine is the length from which the unchanged stretches of a line are left out.
	longLine = 512
	// partSize is the most of a line that one row holds.
	partSize = 1024
	// keptRound is what stays of an unchanged stretch next to a change, and leastLeftOut the least that is worth a mark.
	keptRound, leastLeftOut = 80, 200
)

// part is one row's share of a line, with the number of bytes that are left out before and after it.
type part struct {
	diff.Range
	before, after int
}

// rowParts holds nil for a side that has no more to show.
type rowParts struct{ old, new *part }

// cut shares out a row's lines among several rows, or returns nil if they are short.
func (f *File) cut(row Row, whole bool) []rowParts {
	var oldText, newText string
	if row.New >= 0 {
		newText = f.New[row.New].Text
	}
	if row.Kind == Context {
		oldText = newText
	} else if row.Old >= 0 {
		oldText = row.Run.Base.lines[row.Old].Text
	}
	if max(len(oldText), len(newText)) < longLine {
		return nil
	}
	oldShown, newShown := []diff.Range{{End: len(oldText)}}, []diff.Range{{End: len(newText)}}
	switch {
	case whole:
	case row.Kind == Context:
		oldShown = []diff.Range{{End: keptRound}}
		newShown = oldShown
	case row.pair != nil:
		oldSpan, newSpan := differing(row.Run.Base.lines[row.pair.Old].Text, f.New[row.pair.New].Text)
		oldShown = clip(row.pair.OldWords, oldSpan)
		newShown = clip(row.pair.NewWords, newSpan)
	}
	olds, news := partsOf(oldText, oldShown), partsOf(newText, newShown)
	parts := make([]rowParts, max(len(olds), len(news)))
	for i := range olds {
		parts[i].old = &olds[i]
	}
	for i := range news {
		parts[i].new = &news[i]
	}
	return parts
}

// differing returns what lies between the common start and the common end of two lines.
func differing(a, b string) (inA, inB diff.Range) {
	start := 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	start = min(runeStart(a, start), runeStart(b, start))
	end := 0
	for start+end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	for end > 0 && !utf8.RuneStart(a[len(a)-end]) {
		end--
	}
	return diff.Range{Start: start, End: len(a) - end}, diff.Range{Start: start, End: len(b) - end}
}

// clip returns the words as far as they lie in a span, between its two ends.
func clip(words []diff.Range, span diff.Range) []diff.Range {
	clipped := []diff.Range{{Start: span.Start, End: span.Start}}
	for _, word := range words {
		if word.End > span.Start && word.Start < span.End {
			clipped = append(clipped, diff.Range{Start: max(word.Start, span.Start), End: min(word.End, span.End)})
		}
	}
	return append(clipped, diff.Range{Start: span.End, End: span.End})
}

// partsOf cuts a line into parts that hold the given ranges, which are in order, and a little round each.
func partsOf(text string, shown []diff.Range) []part {
	if len(text) < longLine {
		return []part{{Range: diff.Range{End: len(text)}}}
	}
	stretches := []diff.Range{{}}
	for _, r := range append(slices.Clip(shown), diff.Range{Start: len(text) + keptRound, End: len(text)}) {
		start, end := runeStart(text, max(0, r.Start-keptRound)), runeStart(text, r.End+keptRound)
		if last := &stretches[len(stretches)-1]; start-last.End < leastLeftOut {
			last.End = max(last.End, end)
		} else {
			stretches = append(stretches, diff.Range{Start: start, End: end})
		}
	}
	var parts []part
	done := 0
	for _, stretch := range stretches {
		for start := stretch.Start; start < stretch.End; start = done {
			p := part{Range: diff.Range{Start: start, End: min(stretch.End, runeStart(text, start+partSize))}, before: start - done}
			parts = append(parts, p)
			done = p.End
		}
	}
	parts[len(parts)-1].after = len(text) - done
	return parts
}

// runeStart returns the start of the character that holds a byte.
func runeStart(text string, at int) int {
	if at >= len(text) {
		return len(text)
	}
	for back := 0; back < utf8.UTFMax && back <= at; back++ {
		if utf8.RuneStart(text[at-back]) {
			return at - back
		}
	}
	return at
}

// pairsOf is Diff.Pairs, but also pairs a long line with the one that replaces it if they share no whole word.
func pairsOf(d *diff.Diff, h diff.Hunk) []diff.Pair {
	all := d.Pairs(h)
	pairs := make([]diff.Pair, 0, len(all))
	for _, pair := range all {
		if n := len(pairs) - 1; n >= 0 && pairs[n].New < 0 && pair.Old < 0 {
			if a, b := d.Old[pairs[n].Old].Text, d.New[pair.New].Text; min(len(a), len(b)) >= longLine {
				if inA, inB := differing(a, b); inA.End-inA.Start < len(a)/2 {
					pairs[n] = diff.Pair{Old: pairs[n].Old, New: pair.New, OldWords: []diff.Range{inA}, NewWords: []diff.Range{inB}}
					continue
				}
			}
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

// part returns the row's share of its line on one side, if it has any.
func (r Row) part(old bool, text string) (part, bool) {
	if r.parts == nil {
		return part{Range: diff.Range{End: len(text)}}, true
	}
	share := r.parts.new
	if old {
		share = r.parts.old
	}
	if share == nil {
		return part{}, false
	}
	return *share, true
}
