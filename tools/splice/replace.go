package splice

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxMatches is where counting the places of an ambiguous text stops.
const maxMatches = 1000

// ErrNoChange says that a replacement gives the same bytes.
var ErrNoChange = errors.New("the replacement changes nothing")

// AmbiguousError says that the text to replace stands in several places.
type AmbiguousError struct {
	// Lines holds the line, from 1, of each place. More is set if there are still others.
	Lines []int
	More  bool
	// Loose is set if the places match only apart from space at the ends of lines.
	Loose bool
}

func (e *AmbiguousError) Error() string { return fmt.Sprintf("the text is at lines %v", e.Lines) }

// Edit asks for Old, which is not empty, to become New: in its one place or, with All, in every place.
type Edit struct {
	Old, New string
	All      bool
	// Places, if positive, is how many places there have to be.
	Places int
	// MaxSize, if positive, refuses an edit that is sure to give more bytes before any are made.
	MaxSize int
}

// SizeError refuses an edit whose result would be over its MaxSize.
type SizeError struct{ Size int64 }

func (e *SizeError) Error() string { return fmt.Sprintf("the result would be %d bytes", e.Size) }

// Result is a file after an edit.
type Result struct {
	Data []byte
	// Lines holds the line, from 1, where each replaced text began.
	Lines []int
	// OldLines and NewLines count the lines of one replaced text and of its replacement.
	OldLines, NewLines int
	// Loose is set if the text matched only apart from space at the ends of lines, and the replacement was indented to fit.
	Loose bool
}

// Replace makes an edit. It looks for the exact text, then for the text with any line ends, then for whole
// lines apart from the space at their ends. Failing that, the error is a *MissError or an *AmbiguousError.
func Replace(data []byte, charset string, e Edit) (Result, error) {
	d := parse(data, charset)
	if len(d.codec.BOM()) > 0 && strings.HasPrefix(e.Old, mark) {
		e.Old, e.New = e.Old[len(mark):], strings.TrimPrefix(e.New, mark)
	}
	if e.Old == "" || !utf8.ValidString(e.Old) {
		return Result{}, &MissError{}
	}
	// A final CR that does not stand alone in the file is half of a CRLF, whose LF is not to be replaced.
	if strings.HasSuffix(e.Old, "\r") && len(d.exactly(split(e.Old))) == 0 {
		e.Old, e.New = e.Old+"\n", e.New+"\n"
	}
	oldLines, updated := split(e.Old), split(e.New)
	old := join(oldLines)
	offsets, err := d.find(oldLines, e.All)
	loose := err == nil && len(offsets) == 0
	if loose {
		offsets, old, updated, err = d.findLoosely(oldLines, updated)
	}
	if err != nil {
		return Result{}, err
	}
	if e.Places > 0 && len(offsets) != e.Places {
		return Result{}, fmt.Errorf("the number of places that have the text is %d, not %d as expected", len(offsets), e.Places)
	}
	if err := d.checkStarts(offsets, old, updated[0].body); err != nil {
		return Result{}, err
	}
	growth := int64(len(offsets)) * (d.size(join(updated)) - d.size(old))
	if size := int64(len(data)) + growth; e.MaxSize > 0 && size > int64(e.MaxSize) {
		return Result{}, &SizeError{Size: size}
	}
	r := Result{Lines: d.lineNumbers(offsets), OldLines: countLines(split(old)), NewLines: countLines(updated), Loose: loose}
	if r.Data, err = d.replace(offsets, old, updated); err != nil {
		return Result{}, err
	}
	if bytes.Equal(r.Data, data) {
		return Result{}, ErrNoChange
	}
	return r, nil
}

// size returns the bytes that clean text takes in the file.
func (d *document) size(clean string) int64 {
	size := len(clean)
	if raw, err := d.codec.Encode(clean); err == nil {
		size = len(raw)
	}
	return int64(size + strings.Count(clean, "\n")*max(0, len(d.usualEnd)-len(d.cr)))
}

// find returns where lines stand in the clean text.
func (d *document) find(lines []draftLine, all bool) ([]int, error) {
	old := join(lines)
	switch {
	case all && slices.ContainsFunc(lines, func(line draftLine) bool { return line.end == "\r" }):
		return d.exactly(lines), nil // Whoever replaces every lone CR does not mean the other line ends.
	case all:
		return occurrences(d.text, old, len(old), len(d.text)), nil
	}
	offsets := occurrences(d.text, old, 1, maxMatches+1)
	if len(offsets) < 2 {
		return offsets, nil
	}
	exact := slices.DeleteFunc(slices.Clone(offsets), func(offset int) bool { return !d.hasEnds(offset, lines) })
	if len(exact) == 1 && len(offsets) <= maxMatches {
		return exact, nil
	}
	return nil, ambiguous(d.lineNumbers(offsets), false)
}

// exactly returns the places, without overlaps, where lines stand with just the ends that they have.
func (d *document) exactly(lines []draftLine) []int {
	old := join(lines)
	return slices.DeleteFunc(occurrences(d.text, old, len(old), len(d.text)), func(offset int) bool { return !d.hasEnds(offset, lines) })
}

func ambiguous(lines []int, loose bool) error {
	return &AmbiguousError{Lines: lines[:min(len(lines), maxMatches)], More: len(lines) > maxMatches, Loose: loose}
}

// occurrences returns at most limit offsets of part, each at least step after the one before.
func occurrences(whole, part string, step, limit int) []int {
	var offsets []int
	for from := 0; len(offsets) < limit; {
		i := strings.Index(whole[from:], part)
		if i < 0 {
			break
		}
		offsets, from = append(offsets, from+i), from+i+step
	}
	return offsets
}

// hasEnds reports whether the file's lines from an offset end just as the given ones do.
func (d *document) hasEnds(offset int, lines []draftLine) bool {
	first := d.lineAt(offset)
	for i, line := range lines[:len(lines)-1] {
		if d.codec.Decode(d.lines[first+i].End) != line.end {
			return false
		}
	}
	return true
}

// checkStarts refuses to change what may be the second half of a character: GBK, Big5 and Shift JIS use ASCII letters for that.
func (d *document) checkStarts(offsets []int, old, updated string) error {
	if d.codec.Known() || old[0] < '@' || old[0] >= utf8.RuneSelf || strings.HasPrefix(updated, old[:1]) {
		return nil
	}
	for _, offset := range offsets {
		if strings.HasSuffix(d.text[:offset], stray) {
			return fmt.Errorf("on line %d the text follows a byte of an unknown encoding, and may be half of a character; "+
				"name the file's charset in .editorconfig, or start both texts with the %s before it", d.lineAt(offset)+1, stray)
		}
	}
	return nil
}

func (d *document) lineNumbers(offsets []int) []int {
	numbers := make([]int, len(offsets))
	for i, offset := range offsets {
		numbers[i] = d.lineAt(offset) + 1
	}
	return numbers
}

func countLines(lines []draftLine) int {
	if lines[len(lines)-1].body == "" {
		return len(lines) - 1
	}
	return len(lines)
}
