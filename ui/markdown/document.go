// Package markdown draws GitHub-flavoured markdown as styled rows, while it streams.
//
// A cheap scan cuts the source into small blocks, and goldmark parses a block only when
// it is drawn. The cuts depend on the text alone, not on how it arrived, so a streamed
// document equals one given at once, and a frame costs the same however long it grows.
//
// It departs from CommonMark where a model's words would be lost: line breaks are kept,
// and HTML, link reference definitions and names like __init__ are printed as they were written.
package markdown

import (
	"strings"

	"sayso/diffview/paint"
)

// Document is markdown source that can grow. It is not safe for concurrent use.
type Document struct {
	text  string
	grown strings.Builder
	// scan has read every complete line, and tail holds the blocks that can still change.
	scan    scanner
	tail    []block
	scanned bool
	// growing has a place for the last block of streaming code, and one for the block before it.
	growing [2]growingCode
}

// New returns a document that starts with text. It does no work until it is asked for blocks.
func New(text string) *Document { return &Document{text: text} }

// Append adds text to the end.
func (d *Document) Append(text string) {
	if d.grown.Len() == 0 {
		d.grown.WriteString(d.text)
	}
	d.grown.WriteString(text)
	d.text, d.scanned = d.grown.String(), false
}

// Text returns the whole source.
func (d *Document) Text() string { return d.text }

// Len returns the number of blocks.
func (d *Document) Len() int {
	if !d.scanned {
		d.scan.readLines(d.text)
		d.tail, d.scanned = d.scan.trailing(d.text), true
	}
	return len(d.scan.closed) + len(d.tail)
}

// Version returns a number that differs whenever block i may draw differently.
func (d *Document) Version(i int) int {
	switch {
	case i >= d.Len()-len(d.tail):
		return len(d.text)
	case d.streamsCode(i):
		return -1
	}
	return 0
}

// streamsCode reports whether block i is part of a fence that is still arriving.
// Most of a long one scrolls away before it ends, and so is never highlighted a second time.
func (d *Document) streamsCode(i int) bool {
	b := d.block(i)
	inOpenFence := d.scan.fence.mark != "" && b.head == d.scan.open.head
	return b.kind == code && d.grown.Len() > 0 && (i >= len(d.scan.closed) || inOpenFence)
}

// Source returns the text of block i.
func (d *Document) Source(i int) string { return d.block(i).of(d.text) }

// Render returns the rows of block i, the first of them empty if it stands apart from the block before.
func (d *Document) Render(i int, theme *paint.Theme, width int) []paint.Line {
	b := d.block(i)
	indent := min(b.indent, width/2)
	r := renderer{theme: theme, firstNumber: b.number, depth: b.depth}
	source := dedent(b.of(d.text), b.strip)
	var rows []paint.Line
	switch {
	case d.streamsCode(i):
		rows = d.growing[i%len(d.growing)].render(&r, b.start, b.head.of(d.text), source, width-indent)
	case b.kind == code:
		rows = r.code(b.head.of(d.text), source, width-indent)
	default:
		rows = r.prose(dedent(b.head.of(d.text), b.strip)+source, width-indent)
	}
	if indent > 0 {
		margin := paint.Span{Text: paint.Spaces(indent)}
		rows = hang(rows, margin, margin)
	}
	if b.apart && i > 0 {
		rows = append([]paint.Line{nil}, rows...)
	}
	return rows
}

// CodeBlocks returns the source of each fenced code block that is not in a quote.
func (d *Document) CodeBlocks() []string {
	var fences []block
	for i := range d.Len() {
		b, last := d.block(i), len(fences)-1
		switch {
		case b.kind != code:
		case last >= 0 && fences[last].head == b.head:
			fences[last].end = b.end
		default:
			fences = append(fences, b)
		}
	}
	sources := make([]string, len(fences))
	for i, b := range fences {
		sources[i] = dedent(b.of(d.text), b.strip)
	}
	return sources
}

// OpenFence returns the mark that would close the code block in which the text breaks off, if it does.
func (d *Document) OpenFence() string {
	var whole scanner
	whole.readLines(d.text + "\n")
	if whole.fence.mark == "" {
		return ""
	}
	return paint.Spaces(whole.open.strip) + whole.fence.mark
}

func (d *Document) block(i int) block {
	if closed := d.Len() - len(d.tail); i >= closed {
		return d.tail[i-closed]
	}
	return d.scan.closed[i]
}
