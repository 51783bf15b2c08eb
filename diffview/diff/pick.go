package diff

import (
	"bytes"
	"slices"

	"sayso/diffview/diff/text"
)

// Selection says which parts of a change are taken.
type Selection struct {
	// Old and New say, by line index, that a removal or an addition is taken. Lines outside hunks do not count.
	Old, New []bool
	// Rest takes what is not a line. It counts only if the diff HasRest.
	Rest bool
}

// None returns the selection that gives Before.
func (d *Diff) None() Selection {
	return Selection{Old: make([]bool, len(d.Old)), New: make([]bool, len(d.New))}
}

// All returns the selection that gives After.
func (d *Diff) All() Selection {
	s := d.None()
	s.Rest = d.HasRest()
	for _, h := range d.Hunks {
		s.Set(h, true)
	}
	return s
}

// Set takes or leaves all the lines of a hunk.
func (s Selection) Set(h Hunk, taken bool) {
	for i := h.OldStart; i < h.OldEnd; i++ {
		s.Old[i] = taken
	}
	for j := h.NewStart; j < h.NewEnd; j++ {
		s.New[j] = taken
	}
}

// Taken reports whether any of the hunk's lines are taken, and whether all are.
func (s Selection) Taken(h Hunk) (some, all bool) {
	olds, news := s.Old[h.OldStart:h.OldEnd], s.New[h.NewStart:h.NewEnd]
	return slices.Contains(olds, true) || slices.Contains(news, true),
		!slices.Contains(olds, false) && !slices.Contains(news, false)
}

// HasRest reports whether something changes that no line stands for: the mode, the encoding or its mark,
// binary content, or the existence of an empty file. A file that has lines comes and goes with them.
func (d *Diff) HasRest() bool {
	switch {
	case d.Empty():
		return false
	case len(d.Hunks) == 0:
		return true
	case !d.Before.Exists || !d.After.Exists:
		return false
	}
	from, to := d.before.codec, d.after.codec
	return d.Before.Mode != d.After.Mode || !from.Compatible(to) || !bytes.Equal(from.BOM(), to.BOM())
}

// Pick returns the file with the selected parts of the change made. Part of a new file creates it, and
// part of a deletion keeps it. A symbolic link has no parts: anything less than all of it is nothing.
func (d *Diff) Pick(s Selection) File {
	some, all := d.HasRest() && s.Rest, !d.HasRest() || s.Rest
	for _, h := range d.Hunks {
		someLines, allLines := s.Taken(h)
		some, all = some || someLines, all && allLines
	}
	switch {
	case all:
		return d.After
	case !some, d.Before.IsLink(), d.After.IsLink():
		return d.Before
	}

	// The frame is the side that gives the mode, the encoding and the unchanged lines.
	frame, framedByNew := d.Before, !d.Before.Exists || d.HasRest() && s.Rest
	if framedByNew {
		frame = d.After
	}
	var picked []source
	var done Hunk
	for _, h := range append(slices.Clip(d.Hunks), Hunk{len(d.Old), len(d.Old), len(d.New), len(d.New)}) {
		if framedByNew {
			picked = appendRange(picked, true, done.NewEnd, h.NewStart)
		} else {
			picked = appendRange(picked, false, done.OldEnd, h.OldStart)
		}
		picked, done = append(picked, d.order(h, s)...), h
	}
	frame.Data = d.join(picked, d.side(framedByNew).codec)
	return frame
}

// source names a line of Old or New.
type source struct {
	added bool
	index int
}

func appendRange(lines []source, added bool, start, end int) []source {
	for i := start; i < end; i++ {
		lines = append(lines, source{added, i})
	}
	return lines
}

func (d *Diff) side(added bool) *side {
	if added {
		return &d.after
	}
	return &d.before
}

func (d *Diff) line(s source) Line {
	if s.added {
		return d.New[s.index]
	}
	return d.Old[s.index]
}

func (d *Diff) join(lines []source, codec text.Codec) []byte {
	data := append(make([]byte, 0, max(len(d.Before.Data), len(d.After.Data))), codec.BOM()...)
	for n, s := range lines {
		if from := d.side(s.added); from.codec.Compatible(codec) {
			data = append(append(data, from.lines[s.index].Body...), from.lines[s.index].End...)
		} else {
			data = append(data, encode(codec, d.line(s).Text+d.line(s).End)...)
		}
		if d.line(s).End == "" && n < len(lines)-1 {
			// What was a last line is one no longer.
			data = append(data, encode(codec, lastEnd("\n", d.New, d.Old))...)
		}
	}
	return data
}

// encode is for line ends and for lines that Compare found codec to hold, which cannot fail.
func encode(codec text.Codec, s string) []byte {
	raw, _ := codec.Encode(s)
	return raw
}

// lastEnd returns the last line end of the first file that has one.
func lastEnd(otherwise string, files ...[]Line) string {
	for _, lines := range files {
		for _, line := range slices.Backward(lines) {
			if line.End != "" {
				return line.End
			}
		}
	}
	return otherwise
}
