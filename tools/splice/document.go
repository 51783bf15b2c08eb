// Package splice changes the text of a file and no other byte. A model sees and writes clean text:
// UTF-8 with LF line ends, no byte-order mark, and U+FFFD for a stray byte. The file keeps its own form.
package splice

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"sayso/diffview/diff/text"
)

const (
	mark  = "\ufeff"
	stray = "\ufffd"
)

// document is a file as raw lines and as the clean text that a model sees.
type document struct {
	data  []byte
	codec text.Codec
	lines []text.Line
	text  string
	// starts and rawStarts hold where each line begins in text and in data. After a
	// final line end there is one more, empty line, so that every offset has a line.
	starts, rawStarts []int
	// usualEnd is the most common line end, or nil if the file has none. cr is a lone CR.
	usualEnd, cr []byte
	hasStrays    bool
}

func parse(data []byte, charset string) *document {
	d := &document{data: data, codec: text.Detect(data, charset)}
	d.cr, _ = d.codec.Encode("\r") // Every encoding has it.
	d.lines = d.codec.Lines(data)
	if len(d.lines) == 0 || len(d.lines[len(d.lines)-1].End) > 0 {
		d.lines = append(d.lines, text.Line{})
	}
	var clean strings.Builder
	clean.Grow(len(data))
	ends := map[string]int{}
	raw := len(d.codec.BOM())
	for _, line := range d.lines {
		d.starts, d.rawStarts = append(d.starts, clean.Len()), append(d.rawStarts, raw)
		body, hasStrays := d.decode(line.Body)
		d.hasStrays = d.hasStrays || hasStrays
		clean.WriteString(body)
		if raw += len(line.Body) + len(line.End); len(line.End) > 0 {
			clean.WriteByte('\n')
			if ends[string(line.End)]++; ends[string(line.End)] > ends[string(d.usualEnd)] {
				d.usualEnd = line.End
			}
		}
	}
	d.text = clean.String()
	return d
}

// decode returns the clean text of a part of one line.
func (d *document) decode(raw []byte) (clean string, hasStrays bool) {
	s := d.codec.Decode(raw)
	// Half of a broken UTF-16 character can look like a line end.
	if utf8.ValidString(s) && (d.codec.Verbatim() || !strings.ContainsAny(s, "\r\n")) {
		return s, false
	}
	return strings.Map(func(r rune) rune {
		if r == '\r' || r == '\n' {
			return utf8.RuneError
		}
		return r
	}, s), true
}

// lineAt returns the index of the line that holds an offset of the clean text.
func (d *document) lineAt(offset int) int {
	i, isStart := slices.BinarySearch(d.starts, offset)
	if isStart {
		return i
	}
	return i - 1
}

// lineText returns a line's clean text without its end.
func (d *document) lineText(i int) string {
	if i == len(d.starts)-1 {
		return d.text[d.starts[i]:]
	}
	return d.text[d.starts[i] : d.starts[i+1]-1]
}

// lineCount leaves out the empty line after a final line end.
func (d *document) lineCount() int {
	if last := len(d.lines) - 1; len(d.lines[last].Body) == 0 {
		return last
	}
	return len(d.lines)
}

// endNear returns the line end for a new line next to line i. A lone CR in a file of other ends is no example to follow.
func (d *document) endNear(i int) []byte {
	if len(d.lines[i].End) == 0 && i > 0 {
		i--
	}
	if end := d.lines[i].End; len(end) > 0 && !bytes.Equal(end, d.cr) {
		return end
	}
	return d.usualEnd
}

// rawLength returns how many bytes at the start of raw make up n bytes of its clean text.
func (d *document) rawLength(raw []byte, n int) (int, error) {
	if d.codec.Verbatim() && !d.hasStrays {
		return n, nil
	}
	at := 0
	for n > 0 && at < len(raw) {
		size, cleanSize := d.firstChar(raw[at:])
		at, n = at+size, n-cleanSize
	}
	if n != 0 {
		return 0, errors.New("the change would split a character of the file's encoding; take in a little more text on both sides")
	}
	return at, nil
}

// firstChar measures the first character or stray unit of raw, as it is and as clean text.
func (d *document) firstChar(raw []byte) (size, cleanSize int) {
	unit := len(d.cr)
	if unit == 1 && raw[0] < utf8.RuneSelf {
		return 1, 1
	}
	for size := unit; size <= min(utf8.UTFMax, len(raw)); size += unit {
		if char, isStray := d.decode(raw[:size]); !isStray {
			return size, len(char)
		}
	}
	size = min(unit, len(raw))
	char, _ := d.decode(raw[:size])
	return size, len(char)
}

// encode turns new text into the file's bytes.
func (d *document) encode(s string) ([]byte, error) {
	if d.hasStrays && strings.Contains(s, stray) {
		return nil, errors.New("the new text has " + stray + " where the file has bytes that are not text in its encoding (" + d.codec.Name() +
			"), and writing it would destroy them; make smaller edits around them, or name the charset in .editorconfig")
	}
	return d.codec.Encode(s)
}

// draftLine is a line of a model's text, with the end it was sent with.
type draftLine struct{ body, end string }

// split cuts text at every kind of line end. The last line has none, and may be empty.
func split(s string) []draftLine {
	var lines []draftLine
	for {
		i := strings.IndexAny(s, "\r\n")
		if i < 0 {
			return append(lines, draftLine{body: s})
		}
		next := i + 1
		if strings.HasPrefix(s[i:], "\r\n") {
			next++
		}
		lines, s = append(lines, draftLine{s[:i], s[i:next]}), s[next:]
	}
}

// join makes clean text of lines.
func join(lines []draftLine) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(line.body)
		if line.end != "" {
			out.WriteByte('\n')
		}
	}
	return out.String()
}
