package diff

import (
	"slices"
	"sync"

	"sayso/diffview/diff/text"
)

// Diff is a change worked out line by line. It is never modified, so goroutines can share it.
type Diff struct {
	Change
	// Binary is set when the contents cannot be compared as lines. There are then no lines or hunks.
	Binary         bool
	Old, New       []Line
	Hunks          []Hunk
	Added, Removed int

	before, after side
	// alignments remembers the similar lines of each Hunk, so that ticking in a huge one stays quick.
	// pairs remembers its Pairs, which both drawing and folding need.
	alignments, pairs *sync.Map
}

// Line is a line decoded to UTF-8. End is "\n", "\r\n", "\r" or, on the last line, "".
type Line struct{ Text, End string }

// Hunk is one run of changed lines, as half-open ranges of indexes from 0.
type Hunk struct{ OldStart, OldEnd, NewStart, NewEnd int }

// side is a file's content as raw lines.
type side struct {
	codec text.Codec
	data  []byte
	lines []text.Line
}

func split(f File, charset string) side {
	if !f.Exists {
		return side{}
	}
	if f.IsLink() {
		charset = ""
	}
	s := side{codec: text.Detect(f.Data, charset), data: f.Data}
	if !s.codec.Binary() {
		s.lines = s.codec.Lines(f.Data)
	}
	return s
}

// raw returns the lines undecoded. They share one copy of the file.
func (s side) raw() []Line {
	rest := string(s.data[len(s.codec.BOM()):])
	lines := make([]Line, len(s.lines))
	for i, line := range s.lines {
		body, end := len(line.Body), len(line.Body)+len(line.End)
		lines[i], rest = Line{Text: rest[:body], End: rest[body:end]}, rest[end:]
	}
	return lines
}

func (s side) decoded() []Line {
	if s.codec.Verbatim() {
		return s.raw()
	}
	lines := make([]Line, len(s.lines))
	for i, line := range s.lines {
		lines[i] = Line{Text: s.codec.Decode(line.Body), End: s.codec.Decode(line.End)}
	}
	return lines
}

// Compare works out the hunks of a change. It is the heavy step, and belongs off the screen's goroutine.
func Compare(c Change) *Diff { return compare(c, split(c.Before, c.Charset), nil) }

// CompareWith is Compare for another change from the same Before, which need not be read again.
func (d *Diff) CompareWith(after File) *Diff {
	c := d.Change
	c.After = after
	if d.Binary || !c.Before.Exists {
		return Compare(c)
	}
	return compare(c, d.before, d.Old)
}

// compare decodes the old lines itself if they are nil.
func compare(c Change, before side, old []Line) *Diff {
	d := &Diff{Change: c, Old: old, before: before, after: split(c.After, c.Charset), alignments: new(sync.Map), pairs: new(sync.Map)}
	// An absent side has no encoding of its own to differ in.
	if !c.Before.Exists {
		d.before.codec = d.after.codec
	} else if old == nil {
		d.Old = d.before.decoded()
	}
	if !c.After.Exists {
		d.after.codec = d.before.codec
	} else {
		d.New = d.after.decoded()
	}
	from, to := d.before.codec, d.after.codec
	switch {
	case from.Binary() || to.Binary(), !from.Compatible(to) && (!holds(from, d.New) || !holds(to, d.Old)):
		return &Diff{Change: c, Binary: true}
	case from.Compatible(to) && !from.Verbatim() && c.Before.Exists && c.After.Exists:
		// Some charsets spell one character in two ways, and that is a change too.
		d.Hunks = hunksOf(d.before.raw(), d.after.raw())
	default:
		d.Hunks = hunksOf(d.Old, d.New)
	}
	for _, h := range d.Hunks {
		d.Removed += h.OldEnd - h.OldStart
		d.Added += h.NewEnd - h.NewStart
	}
	return d
}

// holds reports whether codec can write all the lines, which Pick needs when a change converts a file.
func holds(codec text.Codec, lines []Line) bool {
	return !slices.ContainsFunc(lines, func(line Line) bool {
		_, err := codec.Encode(line.Text)
		return err != nil
	})
}
