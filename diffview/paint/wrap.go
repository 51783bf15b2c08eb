package paint

import "strings"

// Wrap splits the line into rows of at most width columns, at spaces and between
// wide characters, and inside a word only if it is longer than a row. The spaces at
// a break are dropped. There is always one row, and a row holds at least one character.
func (l Line) Wrap(width int) []Line {
	var (
		rows       = cutter{rest: l}
		start      int  // of the row
		used       int  // columns since start
		textEnd    int  // of the last character that is not a space
		cut        int  // where the row would end at the latest chance to break
		resume     int  // where the next row would then start
		sinceBreak int  // columns since resume
		mayBreak   bool // before this character
	)
	for c := range l.cells {
		if c.space {
			used += c.columns
			mayBreak = true
			continue
		}
		if mayBreak || c.columns > 1 {
			cut, resume, sinceBreak = textEnd, c.start, 0
		}
		if used+c.columns > width && cut > start {
			rows.take(start, cut)
			start, used = resume, sinceBreak
		}
		if used+c.columns > width && c.start > start {
			if textEnd > start {
				rows.take(start, textEnd)
			}
			start, used = c.start, 0
		}
		used += c.columns
		sinceBreak += c.columns
		textEnd, mayBreak = c.end, c.columns > 1
	}
	if start == 0 && used <= width {
		return []Line{l}
	}
	rows.take(start, textEnd)
	return rows.taken
}

// Break splits the line into rows of at most width columns at the edge, dropping nothing.
// There is always one row, and a row holds at least one character.
func (l Line) Break(width int) []Line {
	rows := cutter{rest: l}
	start, end, used := 0, 0, 0
	for c := range l.cells {
		if used+c.columns > width && c.start > start {
			rows.take(start, c.start)
			start, used = c.start, 0
		}
		used += c.columns
		end = c.end
	}
	if start == 0 {
		return []Line{l}
	}
	rows.take(start, end)
	return rows.taken
}

// A cutter takes rows from a line, left to right, without going over its start again.
type cutter struct {
	rest   Line
	offset int // of rest in the whole line
	taken  []Line
}

func (c *cutter) take(start, end int) {
	for len(c.rest) > 0 && c.offset+len(c.rest[0].Text) <= start {
		c.offset += len(c.rest[0].Text)
		c.rest = c.rest[1:]
	}
	c.taken = append(c.taken, c.rest.Slice(start-c.offset, end-c.offset))
}

// WrapText cleans outside text and wraps it into plain rows. Lip Gloss would also break at the dashes of a --flag.
func WrapText(text string, width int) []string {
	var rows []string
	for line := range strings.Lines(Clean(text)) {
		for _, row := range (Line{{Text: ExpandTabs(strings.TrimSuffix(line, "\n"))}}).Wrap(width) {
			rows = append(rows, row.Text())
		}
	}
	return rows
}
