package diffview

import (
	"math"
	"slices"
	"sort"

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
	// Head stands above each run and its context.
	Head
	// Gap stands for lines that are left out, and that no Head accounts for.
	Gap
	// Context is a line of New that is not shown as changed. If it has no Old, its change is folded.
	Context
	// Changed is a removed line, an added line or, side by side, both.
	Changed
	// Fold stands for changes that are left out. A Layout has none: the caller adds them.
	Fold
)

// Run is some changed lines that show together: a hunk, a part of one, or its difference from other lines than the file's own.
type Run struct {
	// Hunk is where the lines lie, in Base and in the file's New.
	diff.Hunk
	// Pairs holds each line that shows, once and in order.
	Pairs []diff.Pair
	Base  *Side
	// Index is the first of the file's hunks that the run is about, or -1.
	Index int
	// Label is added to the run's Head.
	Label string
}

// Row is one item of a diff, which may wrap over several screen lines.
type Row struct {
	Kind Kind
	// Split is set when the row has a left and a right half.
	Split bool
	// mixed is set if the lines that are left out may hold changes.
	mixed bool
	// Run is what the row is part of or context to, if anything.
	Run *Run
	// Old and New are the indexes of the lines shown, or -1. A Changed row's Old is a line of its run's Base.
	Old, New int
	// Part counts the rows of a very long line, which is cut up to bound the cost of any one row. It also tells Folds apart.
	Part int
	// Hidden is the number of lines left out just above a Head, or at a Gap.
	Hidden int

	pair *diff.Pair
	// parts is nil if the row holds its lines whole.
	parts *rowParts
}

// WholeFile is the context that hides nothing.
const WholeFile = math.MaxInt32

// headContext is the most context that stands between a run and its Head.
const headContext = 3

// Layout says which rows to show.
type Layout struct {
	// Split puts old and new side by side, unless the file has only one side.
	Split bool
	// Context is the number of lines on each side of a run.
	Context int
	// Pinned lists, in order, lines to show whatever the context, by index in New.
	Pinned []int
	// NoBoxes leaves out a Head that would be there only for its tick.
	NoBoxes bool
	// Folded shows only Runs, which are in the order of New, in place of the file's own.
	Folded bool
	Runs   []*Run
}

// Rows lists the file's rows.
func (f *File) Rows(l Layout) []Row {
	if !l.Folded {
		l.Runs = f.Runs
	}
	b := newRowBuilder(f, l)
	b.mark(Title, nil, 0)
	if f.Rest != "" {
		b.mark(Rest, nil, 0)
	}
	var previous *Run
	for _, run := range l.Runs {
		b.between(previous, run)
		b.run(run)
		previous = run
	}
	if previous != nil || len(l.Pinned) > 0 {
		b.between(previous, nil)
	}
	return b.rows
}

// RowsOf lists the rows of one run, with no Head and no context.
func (f *File) RowsOf(run *Run, split bool) []Row {
	b := newRowBuilder(f, Layout{Split: split, Runs: []*Run{run}})
	b.run(run)
	return b.rows
}

// oldOf returns the line of Old that an unchanged line of New is, or -1 for an added line.
func (f *File) oldOf(line int) int {
	after := sort.Search(len(f.Hunks), func(i int) bool { return f.Hunks[i].NewStart > line })
	if after == 0 {
		return line
	}
	if h := f.Hunks[after-1]; line >= h.NewEnd {
		return line + h.OldEnd - h.NewEnd
	}
	return -1
}

type rowBuilder struct {
	file *File
	Layout
	rows []Row
}

func newRowBuilder(f *File, l Layout) *rowBuilder {
	l.Split = l.Split && !f.OneSided()
	rows := 2
	for _, run := range l.Runs {
		rows += 2*len(run.Pairs) + 8
	}
	return &rowBuilder{file: f, Layout: l, rows: make([]Row, 0, rows)}
}

func (b *rowBuilder) mark(kind Kind, run *Run, hidden int) {
	b.rows = append(b.rows, Row{Kind: kind, mixed: b.Folded, Run: run, Old: -1, New: -1, Hidden: hidden})
}

func (b *rowBuilder) context(run *Run, line int) {
	b.code(Row{Kind: Context, Run: run, Old: b.file.oldOf(line), New: line})
}

func (b *rowBuilder) code(row Row) {
	row.Split = b.Split
	parts := b.file.cut(row, b.Context == WholeFile)
	if parts == nil {
		b.rows = append(b.rows, row)
	}
	for i := range parts {
		row.Part = i
		row.parts = &parts[i]
		b.rows = append(b.rows, row)
	}
}

// between adds the context between two runs, and the second's Head. Either may be nil, at an end of the file.
func (b *rowBuilder) between(previous, next *Run) {
	from, to := 0, len(b.file.New)
	shownTo, shownFrom, headAt := from, to, to
	owner := next
	if previous != nil {
		from = previous.NewEnd
		shownTo = from + min(b.Context, to-from)
		owner = previous
	}
	if next != nil {
		to = next.NewStart
		shownFrom = to - b.Context
		headAt = max(from, to-min(b.Context, headContext))
		for headAt > max(from, to-headContext) && b.pinned(headAt-1) {
			headAt--
		}
	}
	if previous != nil && next != nil {
		headAt = max(headAt, to-(to-from)/2)
	}
	hidden := 0
	for line := from; line < headAt; line++ {
		if line >= shownTo && line < shownFrom && !b.pinned(line) {
			hidden++
			continue
		}
		if hidden > 0 {
			b.mark(Gap, nil, hidden)
			hidden = 0
		}
		b.context(owner, line)
	}
	switch {
	case next == nil && hidden > 0:
		b.mark(Gap, nil, hidden)
	case next == nil, b.file.OneSided() && !b.Folded:
	case hidden > 0 || previous == nil || next.Label != previous.Label || !b.NoBoxes && (next.Index < 0 || previous.Index != next.Index):
		b.mark(Head, next, hidden)
	}
	for line := headAt; line < to; line++ {
		b.context(next, line)
	}
}

func (b *rowBuilder) pinned(line int) bool {
	_, found := slices.BinarySearch(b.Pinned, line)
	return found
}

func (b *rowBuilder) run(run *Run) {
	changed := func(oldLine, newLine int, pair *diff.Pair) {
		if pair != nil && (pair.Old < 0 || pair.New < 0) {
			pair = nil
		}
		b.code(Row{Kind: Changed, Run: run, Old: oldLine, New: newLine, pair: pair})
	}
	if !b.Split {
		for i, pair := range run.Pairs {
			if pair.Old >= 0 {
				changed(pair.Old, -1, &run.Pairs[i])
			}
		}
		for i, pair := range run.Pairs {
			if pair.New >= 0 {
				changed(-1, pair.New, &run.Pairs[i])
			}
		}
		return
	}
	// Similar lines face each other; those between two such pairs share rows, to save room.
	var olds, news []int
	flush := func() {
		for len(olds)+len(news) > 0 {
			changed(shift(&olds), shift(&news), nil)
		}
	}
	for i, pair := range run.Pairs {
		switch {
		case pair.New < 0:
			olds = append(olds, pair.Old)
		case pair.Old < 0:
			news = append(news, pair.New)
		default:
			flush()
			changed(pair.Old, pair.New, &run.Pairs[i])
		}
	}
	flush()
}

// shift takes the first of some lines, or returns -1 if there is none.
func shift(lines *[]int) int {
	if len(*lines) == 0 {
		return -1
	}
	first := (*lines)[0]
	*lines = (*lines)[1:]
	return first
}
