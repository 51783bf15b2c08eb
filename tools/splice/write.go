package splice

import (
	"bytes"
	"iter"
	"strings"
	"unicode/utf8"

	"sayso/diffview/diff"
)

// Rewrite returns a file with the given text as its content, in its own encoding and with its own mark
// and line ends. Lines that stay keep their bytes. For a new file, data is nil.
func Rewrite(data []byte, charset, content string) ([]byte, error) {
	d := parse(data, charset)
	if len(d.codec.BOM()) > 0 {
		content = strings.TrimPrefix(content, mark)
	}
	return d.replace([]int{0}, d.text, split(content))
}

// origin ties a new line to the old line that it keeps, or else replaces or follows.
type origin struct {
	old  int
	kept bool
}

// align finds the origin of each new line.
func align(old, updated []draftLine) []origin {
	origins := make([]origin, 0, len(updated))
	next := 0
	keepUpTo := func(end int) {
		for ; len(origins) < end; next++ {
			origins = append(origins, origin{old: next, kept: true})
		}
	}
	// The empty lines after a final line end belong together, and are no blank line to be matched elsewhere.
	oldEnd, newEnd := len(old), len(updated)
	if old[oldEnd-1].body == "" && oldEnd > 1 && updated[newEnd-1].body == "" {
		oldEnd, newEnd = oldEnd-1, newEnd-1
	}
	for _, h := range hunks(old[:oldEnd], updated[:newEnd]) {
		keepUpTo(h.NewStart)
		for i := range h.NewEnd - h.NewStart {
			origins = append(origins, origin{old: max(0, min(h.OldStart+i, h.OldEnd-1))})
		}
		next = h.OldEnd
	}
	keepUpTo(len(updated))
	return origins
}

func hunks(old, updated []draftLine) []diff.Hunk {
	side := func(lines []draftLine) diff.File {
		var data []byte
		for _, line := range lines {
			// The first byte keeps a line that starts with U+FEFF from being read as a mark.
			data = append(append(append(data, ' '), line.body...), '\n')
		}
		return diff.File{Data: data, Exists: true}
	}
	d := diff.Compare(diff.Change{Before: side(old), After: side(updated)})
	if d.Binary {
		return []diff.Hunk{{OldEnd: len(old), NewEnd: len(updated)}}
	}
	return d.Hunks
}

// piece is the part of a line that a match covers.
type piece struct {
	line int
	raw  []byte
	text string
}

// cursor moves forward through a document, in its clean text and its bytes together.
type cursor struct {
	d                 *document
	line, offset, raw int
}

func (c *cursor) moveTo(offset int) error {
	if line := c.d.lineAt(offset); line != c.line {
		c.line, c.offset, c.raw = line, c.d.starts[line], c.d.rawStarts[line]
	}
	rest := c.d.lines[c.line].Body[c.raw-c.d.rawStarts[c.line]:]
	size, err := len(rest), error(nil)
	if offset < c.d.starts[c.line]+len(c.d.lineText(c.line)) {
		size, err = c.d.rawLength(rest, offset-c.offset)
	}
	c.offset, c.raw = offset, c.raw+size
	return err
}

// take moves over lines of the clean text and returns them as pieces.
func (c *cursor) take(lines []draftLine) ([]piece, error) {
	pieces := make([]piece, len(lines))
	for i, line := range lines {
		from := c.raw
		if err := c.moveTo(c.offset + len(line.body)); err != nil {
			return nil, err
		}
		pieces[i] = piece{line: c.line, raw: c.d.data[from:c.raw], text: line.body}
		if line.end != "" {
			c.line++
			c.offset, c.raw = c.d.starts[c.line], c.d.rawStarts[c.line]
		}
	}
	return pieces, nil
}

// replacement puts new lines in place of the old ones that stand at an offset of the clean text.
type replacement struct {
	offset       int
	old, updated []draftLine
	origins      []origin
}

func newReplacement(offset int, old string, updated []draftLine) replacement {
	lines := split(old)
	return replacement{offset: offset, old: lines, updated: updated, origins: align(lines, updated)}
}

// replace puts new lines in place of the clean text old, which stands at each of the rising offsets.
func (d *document) replace(offsets []int, old string, updated []draftLine) ([]byte, error) {
	r := newReplacement(0, old, updated)
	return d.write(func(yield func(replacement) bool) {
		for _, r.offset = range offsets {
			if !yield(r) {
				return
			}
		}
	})
}

// write returns the file with replacements made, which come in order and do not overlap.
func (d *document) write(replacements iter.Seq[replacement]) ([]byte, error) {
	out := make([]byte, 0, len(d.data))
	c, copied := &cursor{d: d, raw: d.rawStarts[0]}, 0
	for r := range replacements {
		if err := c.moveTo(r.offset); err != nil {
			return nil, err
		}
		out = append(out, d.data[copied:c.raw]...)
		pieces, err := c.take(r.old)
		if err != nil {
			return nil, err
		}
		for i, line := range r.updated {
			from := pieces[r.origins[i].old]
			body, err := d.body(from, line.body)
			if err != nil {
				return nil, err
			}
			out = append(out, body...)
			out = append(out, d.end(from, line.end, r.origins[i].kept, out)...)
		}
		copied = c.raw
	}
	return append(out, d.data[copied:]...), nil
}

// body encodes a line. What it shares at both ends with the old one keeps its bytes, which may be stray or one of two codes for a character.
func (d *document) body(old piece, updated string) ([]byte, error) {
	if updated == old.text {
		return old.raw, nil
	}
	prefix, suffix := sharedEnds(old.text, updated)
	head, err := d.rawLength(old.raw, prefix)
	if err != nil {
		return nil, err
	}
	gone, err := d.rawLength(old.raw[head:], len(old.text)-prefix-suffix)
	if err != nil {
		return nil, err
	}
	middle, err := d.encode(updated[prefix : len(updated)-suffix])
	return bytes.Join([][]byte{old.raw[:head], middle, old.raw[head+gone:]}, nil), err
}

// end chooses the line end that follows the bytes written so far.
func (d *document) end(from piece, sent string, kept bool, written []byte) []byte {
	own, near := d.lines[from.line].End, d.endNear(from.line)
	switch {
	case sent == "":
		return nil
	case bytes.HasSuffix(written, d.cr) && len(near) <= len(d.cr):
		return d.cr // An LF here would join the CR before it, and an empty line would be lost.
	case kept && len(own) > 0:
		return own
	case near != nil && sent != "\r":
		return near
	}
	raw, _ := d.codec.Encode(sent) // Every encoding has CR and LF.
	return raw
}

// sharedEnds returns the lengths of the whole characters that a and b start and end with.
func sharedEnds(a, b string) (prefix, suffix int) {
	shorter := min(len(a), len(b))
	for prefix < shorter && a[prefix] == b[prefix] {
		prefix++
	}
	for prefix < len(a) && !utf8.RuneStart(a[prefix]) {
		prefix--
	}
	for suffix < shorter-prefix && a[len(a)-1-suffix] == b[len(b)-1-suffix] {
		suffix++
	}
	for suffix > 0 && !utf8.RuneStart(a[len(a)-suffix]) {
		suffix--
	}
	return prefix, suffix
}
