package diffview

import (
	"fmt"
	"strconv"
	"strings"

	"sayso/diffview/diff"
	"sayso/diffview/paint"
)

// Excerpt is the start of a change of which only the unified hunks are at hand.
type Excerpt struct {
	path  string
	hunks []excerptHunk
	// Text is its lines, and Changed counts those that are added or removed.
	Text    string
	Changed int
}

type excerptHunk struct {
	oldStart, newStart int
	before, after      string
}

// NewExcerpt reads as much of unified hunks, without file headers, as fills some rows.
func NewExcerpt(path, unified string, rows int) Excerpt {
	e := Excerpt{path: path}
	for line := range strings.Lines(unified) {
		if line[0] == '@' {
			var h excerptHunk
			oldRange, newRange, _ := strings.Cut(strings.TrimPrefix(line, "@@ -"), " +")
			h.oldStart, h.newStart = leadingNumber(oldRange), leadingNumber(newRange)
			rows -= min(len(e.hunks), 1) // for the mark between hunks
			e.hunks = append(e.hunks, h)
			continue
		}
		if rows <= 0 || len(e.hunks) == 0 {
			continue
		}
		h := &e.hunks[len(e.hunks)-1]
		text := strings.TrimRight(line[1:], "\r\n")
		end := runeStart(text, partSize)
		text = strings.ToValidUTF8(strings.ReplaceAll(text[:end], "\x00", "␀"), "\uFFFD") + "\n" // or it would count as binary
		switch line[0] {
		case '-':
			h.before += text
			e.Changed++
		case '+':
			h.after += text
			e.Changed++
		case ' ':
			h.before += text
			h.after += text
		default:
			continue
		}
		e.Text += text
		rows--
	}
	return e
}

func leadingNumber(s string) int {
	n, _ := strconv.Atoi(s[:len(s)-len(strings.TrimLeft(s, "0123456789"))])
	return n
}

// Lines draws the excerpt as a review would, but cuts each line to one row.
func (e Excerpt) Lines(theme *paint.Theme, width int) []paint.Line {
	var lines []paint.Line
	digits := 0
	for _, h := range e.hunks {
		last := max(h.oldStart+strings.Count(h.before, "\n"), h.newStart+strings.Count(h.after, "\n")) - 1
		digits = max(digits, len(strconv.Itoa(last)))
	}
	for _, h := range e.hunks {
		if len(lines) > 0 && h.before+h.after != "" {
			lines = append(lines, paint.Line{{Text: paint.Spaces(digits+1) + "┆", Style: theme.Faint}})
		}
		f := Prepare(diff.Change{Path: e.path, Before: diff.File{Exists: true, Data: []byte(h.before)}, After: diff.File{Exists: true, Data: []byte(h.after)}})
		rows := f.Rows(Layout{Context: WholeFile})
		for job := f.Highlight(rows); job != nil; job = f.Highlight(rows) {
			job().Apply()
		}
		for _, row := range rows {
			if row.Kind != Changed && row.Kind != Context || row.Part > 0 {
				continue
			}
			p := painter{Look: Look{Theme: theme, Width: width}, file: f, row: row}
			code := p.added
			number := h.newStart + row.New
			if row.New < 0 {
				code = p.removed
				number = h.oldStart + row.Old
			}
			pieces := p.column(code(), NoBox, fmt.Sprintf(" %*d ", digits, number), width)
			if len(pieces) > 1 {
				pieces[0] = append(pieces[0], paint.Span{Text: " "}).Truncate(width) // which ends it with …
			}
			lines = append(lines, pieces[0])
		}
	}
	return lines
}
