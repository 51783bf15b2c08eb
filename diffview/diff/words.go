package diff

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// wordCells bounds the table for one pair of lines. Beyond it, all between the first and last difference is marked.
const wordCells = 1 << 16

// words splits a line into identifiers and numbers, runs of spaces, and single other characters.
// Scripts that are written without spaces go by character.
func words(line string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line != "" {
			first, size := utf8.DecodeRuneInString(line)
			for size < len(line) {
				next, n := utf8.DecodeRuneInString(line[size:])
				if !continues(first, next) {
					break
				}
				size += n
			}
			if !yield(line[:size]) {
				return
			}
			line = line[size:]
		}
	}
}

func continues(first, next rune) bool {
	if first == ' ' || first == '\t' {
		return next == first
	}
	// A mark or a joiner belongs to the character before it.
	return inWord(first) && inWord(next) || next >= utf8.RuneSelf && (unicode.IsMark(next) || next == '\u200d')
}

func inWord(r rune) bool {
	if r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
		return false
	}
	return r < utf8.RuneSelf || !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func isSpace(b byte) bool { return b == ' ' || b == '\t' }

// differingWords returns the parts of each line outside their longest common sequence of words.
func differingWords(before, after string, work *budget) (removed, added []Range) {
	xs, ys := slices.Collect(words(before)), slices.Collect(words(after))
	start := 0
	for len(xs) > 0 && len(ys) > 0 && xs[0] == ys[0] {
		start += len(xs[0])
		xs, ys = xs[1:], ys[1:]
	}
	for len(xs) > 0 && len(ys) > 0 && xs[len(xs)-1] == ys[len(ys)-1] {
		xs, ys = xs[:len(xs)-1], ys[:len(ys)-1]
	}
	sharedX, sharedY := make([]bool, len(xs)), make([]bool, len(ys))
	if cells := len(xs) * len(ys); cells > 0 && cells <= wordCells && work.spend(cells) {
		markShared(xs, ys, sharedX, sharedY)
	}
	return unshared(before, start, xs, sharedX), unshared(after, start, ys, sharedY)
}

func markShared(xs, ys []string, sharedX, sharedY []bool) {
	width := len(ys) + 1
	best := make([]int32, (len(xs)+1)*width)
	// Spaces are everywhere, so matching one must never win over matching a word.
	worth := func(word string) int32 {
		if isSpace(word[0]) {
			return 1
		}
		return int32(3 + len(word))
	}
	for x := len(xs) - 1; x >= 0; x-- {
		for y := len(ys) - 1; y >= 0; y-- {
			at := x*width + y
			if xs[x] == ys[y] {
				best[at] = best[at+width+1] + worth(xs[x])
			} else {
				best[at] = max(best[at+1], best[at+width])
			}
		}
	}
	for x, y := 0, 0; x < len(xs) && y < len(ys); {
		switch at := x*width + y; {
		case xs[x] == ys[y]:
			sharedX[x], sharedY[y] = true, true
			x, y = x+1, y+1
		case best[at+width] >= best[at+1]:
			x++
		default:
			y++
		}
	}
}

// unshared turns the words from byte offset on into ranges, joining those with only space between.
func unshared(line string, offset int, words []string, shared []bool) []Range {
	var ranges []Range
	for i, word := range words {
		if !shared[i] {
			if n := len(ranges); n > 0 && strings.TrimLeft(line[ranges[n-1].End:offset], " \t") == "" {
				ranges[n-1].End = offset + len(word)
			} else {
				ranges = append(ranges, Range{offset, offset + len(word)})
			}
		}
		offset += len(word)
	}
	return ranges
}
