package diffview

import (
	"math"
	"slices"

	"sayso/diffview/diff"
)

// Kind says what a row shows.
type Kind uint8

// The kinds of row.
const (
	// Title names the file. It is always the first row.
	Title Kind = iota
	// Rest shows File.Rest.
	Rest
	// Head stands above each hunk and its context.
	Head
	// Fold stands for unchanged lines that no Head accounts for.
	Fold
	// Unchanged is a line of context.
	Unchanged
	// Changed is a removed line, an added line or, side by side, both.
	Changed
)

// Row is one item of a diff, which may wrap over several screen lines.
type Row struct {
	Kind Kind
	// Split is set when the row has a left and a right half.
	Split bool
	// Hunk is the hunk that the row is part of or context to, or -1.
	Hunk int
	// Old and New are the indexes of the lines shown, or -1.
	Old, New int
	// Part counts the rows of a very long line, which is cut up to bound the cost of any one row.
	Part int
	// Hidden is the number of unchanged lines left out just above a Head, or at a Fold.
	Hidden int
}

// partSize is the number of bytes of a line in one row.
const partSize = 1024

// WholeFile is the context that hides nothing.
const WholeFile = math.MaxInt32

// headContext is the most context that stands between a hunk and its Head.
const headContext = 3

// Layout says which rows to show.
type Layout struct {
	// Split puts old and new side by side, unless the file has only one side.
	Split bool
	// Context is the number of unchanged lines on each side of a hunk.
	Context int
	// Pinned lists, in order, unchanged lines to show whatever the context, by index in New.
	Pinned []int
}

// Rows lists the file's rows.
func (f *File) Rows(l Layout) []Row {
	l.Split = l.Split && !f.OneSided()
	b := rowBuilder{File: f, Layout: l, rows: make([]Row, 0, f.Added+f.Removed+8*len(f.Hunks)+2)}
	b.mark(Title, -1, 0)
	if f.Rest != "" {
		b.mark(Rest, -1, 0)
	}
	from, shift := 0, 0
	for i, hunk := range f.Hunks {
		b.between(i, from, hunk.NewStart, shift)
		b.hunk(i, hunk)
		from, shift = hunk.NewEnd, hunk.OldEnd-hunk.NewEnd
	}
	if len(f.Hunks) > 0 {
		b.between(len(f.Hunks), from, len(f.New), shift)
	}
	return b.rows
}

type rowBuilder struct {
	*File
	Layout
	rows []Row
}

func (b *rowBuilder) mark(kind Kind, hunk, hidden int) {
	b.rows = append(b.rows, Row{Kind: kind, Hunk: hunk, Old: -1, New: -1, Hidden: hidden})
}

func (b *rowBuilder) code(kind Kind, hunk, oldLine, newLine int) {
	longest := 1
	if oldLine >= 0 {
		longest = max(longest, len(b.Old[oldLine].Text))
	}
	if newLine >= 0 {
		longest = max(longest, len(b.New[newLine].Text))
	}
	for part := 0; part*partSize < longest; part++ {
		b.rows = append(b.rows, Row{Kind: kind, Split: b.Split, Hunk: hunk, Old: oldLine, New: newLine, Part: part})
	}
}

// between adds the unchanged lines from..to of New, which come before the hunk next, and that
// hunk's Head. Adding shift to an index in New gives the index in Old.
func (b *rowBuilder) between(next, from, to, shift int) {
	first, last := next == 0, next == len(b.Hunks)
	shownTo, shownFrom, headAt := from+min(b.Context, to-from), to-b.Context, to
	if first {
		shownTo = from
	}
	switch {
	case last:
		shownFrom = to
	case first:
		headAt = max(from, to-min(b.Context, headContext))
	default:
		headAt = to - min(b.Context, headContext, (to-from)/2)
	}
	hidden := 0
	for line := from; line < headAt; line++ {
		if _, pinned := slices.BinarySearch(b.Pinned, line); line >= shownTo && line < shownFrom && !pinned {
			hidden++
			continue
		}
		if hidden > 0 {
			b.mark(Fold, -1, hidden)
			hidden = 0
		}
		b.code(Unchanged, max(next-1, 0), line+shift, line)
	}
	switch {
	case last && hidden > 0:
		b.mark(Fold, -1, hidden)
	case !last && !b.OneSided():
		b.mark(Head, next, hidden)
	}
	for line := headAt; line < to; line++ {
		b.code(Unchanged, next, line+shift, line)
	}
}

func (b *rowBuilder) hunk(i int, h diff.Hunk) {
	if !b.Split {
		for line := h.OldStart; line < h.OldEnd; line++ {
			b.code(Changed, i, line, -1)
		}
		for line := h.NewStart; line < h.NewEnd; line++ {
			b.code(Changed, i, -1, line)
		}
		return
	}
	// Similar lines face each other; those between two such pairs share rows, to save room.
	oldLine, newLine := h.OldStart, h.NewStart
	advance := func(oldEnd, newEnd int) {
		for oldLine < oldEnd || newLine < newEnd {
			b.code(Changed, i, take(&oldLine, oldEnd), take(&newLine, newEnd))
		}
	}
	for _, pair := range b.pairs[i] {
		if pair.Old >= 0 && pair.New >= 0 {
			advance(pair.Old, pair.New)
			advance(pair.Old+1, pair.New+1)
		}
	}
	advance(h.OldEnd, h.NewEnd)
}

// take returns *next and moves it on, or -1 once it has reached end.
func take(next *int, end int) int {
	if *next >= end {
		return -1
	}
	*next++
	return *next - 1
}
