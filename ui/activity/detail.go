package activity

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"sayso/diffview/paint"
)

// A detail shows one call's arguments and output in full. Only the lines on screen are
// laid out, as an argument can be a whole file.
type detail struct {
	call *call
	// lines holds the arguments, and from outputStart on the output.
	lines       []detailLine
	outputStart int
	// printed and ended say which state of the call the output shows.
	printed int
	ended   bool

	top place
	// following keeps the end in view as output arrives.
	following bool
}

type detailLine struct {
	text  string
	title bool
	// note marks sayso's own words.
	note bool
}

// A place is one of the rows of a line.
type place struct{ line, row int }

// headRows is the height of the call's own row and the rule under it.
const headRows = 2

func newDetail(c *call) *detail {
	d := &detail{call: c, printed: -1, following: c.end == nil && c.printed > 0}
	d.addArguments(c.Arguments)
	d.outputStart = len(d.lines)
	return d
}

// addArguments lists an object's fields in their order, with strings unescaped.
func (d *detail) addArguments(raw json.RawMessage) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	if token, err := decoder.Token(); err != nil || token != json.Delim('{') {
		d.lines = append(d.lines, detailLine{text: "The model's arguments were not a JSON object.", note: true}, detailLine{})
		return
	}
	for decoder.More() {
		var value json.RawMessage
		name, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			return
		}
		d.addSection(fmt.Sprint(name), readable(value))
		d.lines = append(d.lines, detailLine{})
	}
}

func readable(value json.RawMessage) string {
	var text string
	if value[0] == '"' && json.Unmarshal(value, &text) == nil {
		return text
	}
	var indented bytes.Buffer
	if json.Indent(&indented, value, "", "  ") != nil {
		return string(value)
	}
	return indented.String()
}

func (d *detail) addSection(title, text string) {
	const maxLine = 8 << 10
	d.lines = append(d.lines, detailLine{text: title, title: true})
	if text == "" {
		d.lines = append(d.lines, detailLine{text: "(empty)", note: true})
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		// A huge line is cut between characters, so that a frame never lays out all of it.
		start := 0
		for i := range line {
			if i-start >= maxLine {
				d.lines, start = append(d.lines, detailLine{text: line[start:i]}), i
			}
		}
		d.lines = append(d.lines, detailLine{text: line[start:]})
	}
}

// refresh brings the output up to date.
func (d *detail) refresh() {
	c := d.call
	if d.printed == c.printed && d.ended == (c.end != nil) {
		return
	}
	d.printed, d.ended, d.lines = c.printed, c.end != nil, d.lines[:d.outputStart]
	switch {
	case d.ended:
		d.addSection("output", c.end.Output)
	case c.printed > len(c.output):
		_, whole, _ := bytes.Cut(c.output, []byte("\n"))
		if len(whole) == 0 {
			whole = c.output
		}
		d.addSection("latest output", paint.Clean(string(whole)))
	default:
		d.addSection("output so far", paint.Clean(string(c.output)))
	}
}

func (m *Model) detailRows(line int) []paint.Line {
	t, l := m.theme, m.detail.lines[line]
	margin, style := paint.Span{Text: "  "}, t.Text
	if l.title {
		margin, style = paint.Span{}, t.Accent.Bold()
	} else if l.note {
		style = t.Dim
	}
	rows := t.Reveal(paint.Line{{Text: l.text, Style: style}}).Wrap(m.width - 2)
	for i, row := range rows {
		rows[i] = append(paint.Line{margin}, row...)
		margin = paint.Span{Text: "↳ ", Style: t.Faint}
	}
	return rows
}

// step returns the place that many rows from p, stopping at the first and last lines.
func (m *Model) step(p place, rows int) place {
	for p.row += rows; p.row < 0 && p.line > 0; {
		p.line--
		p.row += len(m.detailRows(p.line))
	}
	for ; p.line < len(m.detail.lines)-1; p.line++ {
		height := len(m.detailRows(p.line))
		if p.row < height {
			break
		}
		p.row -= height
	}
	return place{p.line, max(p.row, 0)}
}

// settleDetail keeps the view within the text, and reports whether it shows the end.
func (m *Model) settleDetail() bool {
	d := m.detail
	d.refresh()
	last := len(d.lines) - 1
	lowest := m.step(place{last, len(m.detailRows(last))}, -max(m.height-headRows, 1))
	if d.following || d.top.line > lowest.line || d.top.line == lowest.line && d.top.row > lowest.row {
		d.top = lowest
	}
	return d.top == lowest
}

func (m *Model) scrollDetail(rows int) {
	d := m.detail
	m.settleDetail()
	// A jump to either end need not lay out what lies between.
	switch rows {
	case -allTheWay:
		d.top = place{}
	case allTheWay:
		d.top = place{line: len(d.lines)}
	default:
		d.top = m.step(d.top, rows)
	}
	d.following = false
	d.following = m.settleDetail() && !d.ended
}

func (m *Model) detailLines() []paint.Line {
	d := m.detail
	atEnd := m.settleDetail()
	d.following = atEnd && !d.ended
	d.top = m.step(d.top, 0)
	lines := []paint.Line{m.callRow(d.call, m.width), nil}
	next := d.top.line
	for skip := d.top.row; next < len(d.lines) && len(lines) < m.height; next, skip = next+1, 0 {
		rows := m.detailRows(next)
		lines = append(lines, rows[min(skip, len(rows)):]...)
	}
	shown := ""
	if !atEnd || d.top != (place{}) {
		shown = fmt.Sprintf(" %d-%d of %d", d.top.line+1, next, len(d.lines))
	}
	rule := strings.Repeat("─", max(m.width-len(shown), 0))
	lines[1] = paint.Line{{Text: rule, Style: m.theme.Border}, {Text: shown, Style: m.theme.Faint}}
	return lines[:min(len(lines), m.height)]
}
