package text

import "bytes"

// Line is one line as raw bytes in the file's encoding. End is LF, CRLF, CR or, on the last line, empty.
type Line struct{ Body, End []byte }

// Lines splits a whole file. The mark and every Body and End, in order, make up data, whose memory they share.
func (c Codec) Lines(data []byte) []Line {
	data = bytes.TrimPrefix(data, c.BOM())
	if len(data) == 0 {
		return nil
	}
	unit := 1
	if c.wide() {
		unit = 2
	}
	// next finds b at or after from, or else the end.
	next := func(from int, b byte) int {
		if i := c.index(data[from:], b); i >= 0 {
			return from + i
		}
		return len(data)
	}
	lines := make([]Line, 0, bytes.Count(data, []byte{'\n'})+1)
	lf, cr := -1, -1
	for start := 0; start < len(data); {
		if lf < start {
			lf = next(start, '\n')
		}
		if cr < start {
			cr = next(start, '\r')
		}
		body := min(lf, cr)
		end := min(body+unit, len(data))
		if end == lf && lf < len(data) {
			end += unit
		}
		lines = append(lines, Line{Body: data[start:body:body], End: data[body:end:end]})
		start = end
	}
	return lines
}

// index finds the control character b. No supported charset uses one inside another character.
func (c Codec) index(data []byte, b byte) int {
	if !c.wide() {
		return bytes.IndexByte(data, b)
	}
	for i := 0; i+1 < len(data); i += 2 {
		if c.unit(data[i:]) == rune(b) {
			return i
		}
	}
	return -1
}
