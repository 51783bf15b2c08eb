package splice

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Chunk is a run of context, removed and added lines, with no line numbers.
type Chunk struct {
	// Anchors are whole lines that come before the chunk, in order.
	Anchors []string
	Lines   []ChunkLine
	// AtEnd is set if the old lines are the file's last.
	AtEnd bool
}

// ChunkLine is a line whose Sign is ' ' for context, '-' or '+'.
type ChunkLine struct {
	Sign byte
	Text string
}

// ChunkError says which chunk, from 1, could not be placed. Err is a *MissError if its lines were not found.
type ChunkError struct {
	Number int
	Err    error
}

func (e *ChunkError) Error() string { return fmt.Sprintf("chunk %d: %v", e.Number, e.Err) }
func (e *ChunkError) Unwrap() error { return e.Err }

// Apply makes the changes of chunks, each at the first place after the one before. Context keeps the file's bytes.
func Apply(data []byte, charset string, chunks []Chunk) (Result, error) {
	p := &placer{d: parse(data, charset)}
	var places []placed
	for i, chunk := range chunks {
		at, err := p.place(chunk)
		if err != nil {
			return Result{}, &ChunkError{Number: i + 1, Err: err}
		}
		places = append(places, at)
	}
	slices.SortStableFunc(places, func(a, b placed) int { return a.first - b.first })
	r := Result{Loose: p.loose}
	var replacements []replacement
	for _, at := range places {
		r.Lines = append(r.Lines, at.first+1)
	}
	for _, run := range p.d.runs(places) {
		replacements = append(replacements, p.d.replacementOf(run))
	}
	var err error
	r.Data, err = p.d.write(slices.Values(replacements))
	return r, err
}

// placed is a chunk's lines, of which the old ones start at the index first.
type placed struct {
	first int
	lines []ChunkLine
}

// comparisons make lines comparable, from the strictest to the most forgiving.
var comparisons = [...]func(string) string{
	func(s string) string { return s },
	func(s string) string { return strings.TrimRight(s, blanks) },
	trim,
	func(s string) string { return trim(plainPunctuation(s)) },
}

// placer finds chunks from the top of a document down.
type placer struct {
	d *document
	// next is the index of the first line that no chunk has passed.
	next  int
	loose bool
	// indexes holds the document under each comparison, once that is needed.
	indexes [len(comparisons)]*lineIndex
}

// lineIndex is lines in one text, each after an LF, with the offset of each of those.
type lineIndex struct {
	text   string
	starts []int
}

func newLineIndex(n int, line func(int) string) *lineIndex {
	var text strings.Builder
	index := &lineIndex{}
	for i := range n {
		index.starts = append(index.starts, text.Len())
		text.WriteString("\n" + line(i))
	}
	index.starts = append(index.starts, text.Len())
	index.text = text.String() + "\n"
	return index
}

func (p *placer) place(chunk Chunk) (placed, error) {
	lines := chunk.Lines
	for _, anchor := range chunk.Anchors {
		at, found := p.find([]draftLine{{body: anchor}}, p.next)
		if !found {
			return placed{}, p.d.miss([]draftLine{{body: anchor}})
		}
		p.next = at + 1
	}
	// Empty lines at the end may only part this chunk from the next.
	for {
		old := oldLines(lines)
		if len(old) == 0 && len(chunk.Anchors) > 0 && !chunk.AtEnd {
			return placed{}, errors.New("it only adds lines, so their place is not known; give a line of context next to them")
		}
		if len(old) == 0 {
			return placed{p.d.lineCount(), lines}, nil
		}
		from := p.next
		if chunk.AtEnd {
			from = max(from, p.d.lineCount()-len(old))
		}
		at, found := p.find(old, from)
		if !found && len(chunk.Anchors) > 0 && from == p.next {
			at, found = p.find(old, from-1) // The anchor may be repeated as the first line.
		}
		if found {
			p.next = at + len(old)
			return placed{at, lines}, nil
		}
		if last := lines[len(lines)-1]; last.Text != "" || last.Sign == '+' {
			return placed{}, p.d.miss(old)
		}
		lines = lines[:len(lines)-1]
	}
}

func oldLines(lines []ChunkLine) (old []draftLine) {
	for _, line := range lines {
		if line.Sign != '+' {
			old = append(old, draftLine{body: line.Text})
		}
	}
	return old
}

// find returns the first place of wanted, from a line on, under the strictest comparison that gives one.
func (p *placer) find(wanted []draftLine, from int) (at int, found bool) {
	for pass, comparable := range comparisons {
		if p.indexes[pass] == nil {
			p.indexes[pass] = newLineIndex(p.d.lineCount(), func(i int) string { return comparable(p.d.lineText(i)) })
		}
		index := p.indexes[pass]
		part := newLineIndex(len(wanted), func(i int) string { return comparable(wanted[i].body) })
		if offset := strings.Index(index.text[index.starts[from]:], part.text); offset >= 0 {
			at, _ = slices.BinarySearch(index.starts, index.starts[from]+offset)
			p.loose = p.loose || pass > 0
			return at, true
		}
	}
	return 0, false
}

// run is the lines from first to before end, and what takes their place.
type run struct {
	first, end int
	added      []string
}

// runs returns the changes of placed chunks, with those that touch joined.
func (d *document) runs(places []placed) (runs []run) {
	for _, at := range places {
		next := at.first
		for _, line := range at.lines {
			if line.Sign != ' ' && (len(runs) == 0 || runs[len(runs)-1].end != next) {
				runs = append(runs, run{first: next, end: next})
			}
			switch line.Sign {
			case '+':
				runs[len(runs)-1].added = append(runs[len(runs)-1].added, line.Text)
			case '-':
				runs[len(runs)-1].end++
				next++
			default:
				next++
			}
		}
	}
	return runs
}

func (d *document) replacementOf(r run) replacement {
	added := ""
	if len(r.added) > 0 {
		added = strings.Join(r.added, "\n") + "\n"
	}
	if r.end < len(d.starts) {
		return newReplacement(d.starts[r.first], d.text[d.starts[r.first]:d.starts[r.end]], split(added))
	}
	// The file has no final line end and is to stay so: each line here brings the end before it, not its own.
	start := len(d.text) + 1
	if r.first < len(d.starts) {
		start = d.starts[r.first]
	}
	if start > 0 {
		start--
		added = "\n" + added
	}
	return newReplacement(start, d.text[start:], split(strings.TrimSuffix(added, "\n")))
}
