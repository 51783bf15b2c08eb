package review

import (
	"strings"

	"sayso/diffview"
	"sayso/diffview/paint"
)

// block returns the screen lines of a row, with the warnings and comments that go with it.
func (d *document) block(s spot) []shownLine {
	f, row, theme, width := d.files[s.file], d.row(s), d.look.Theme, d.look.Width
	var lines []shownLine
	remark := func(remarks []paint.Line) {
		for _, line := range remarks {
			lines = append(lines, shownLine{spot: s, text: " " + line.Render()})
		}
	}
	if s == (spot{}) {
		remark(warningLines(d.warnings, theme, width))
		for _, c := range d.strays {
			remark(commentLines("you, on "+c.Path, c.Text, theme, width))
		}
	}
	if row.Kind == diffview.Title && (s.file > 0 || len(lines) > 0) && d.height >= roomyHeight {
		remark([]paint.Line{nil})
	}
	if s == (spot{}) && d.height >= roomyHeight {
		remark(d.preface.view(theme, width))
	}

	first, last := d.selection()
	active := s.file == d.cursor.file && first <= s.row && s.row <= last
	drawn := d.renderer.Render(d.look, f.File, row, d.state(f, row, active))
	for i, text := range drawn {
		pointer := " "
		switch {
		case s == d.cursor && i == 0:
			pointer = theme.Accent.Bold().Render("▸")
		case active && d.ranging:
			pointer = theme.Accent.Render("┃")
		}
		lines = append(lines, shownLine{spot: s, text: pointer + text, first: i == 0, last: i == len(drawn)-1})
	}

	if row.Kind == diffview.Title {
		remark(warningLines(f.warnings, theme, width))
	}
	for _, c := range f.comments {
		if standsUnder(c, row) {
			remark(commentLines(author(c, row), c.Text, theme, width))
		}
	}
	return lines
}

func (d *document) state(f *file, row diffview.Row, active bool) diffview.State {
	state := diffview.State{Active: active}
	if row.Kind == diffview.Title && f.proposal != nil {
		state.Label = "edited by you"
	}
	if !d.tickable {
		return state
	}
	switch row.Kind {
	case diffview.Title:
		state.Box = f.tick()
	case diffview.Rest:
		state.Box = f.rest().tick()
	case diffview.Head:
		state.Box = f.hunks[row.Hunk].tick()
	case diffview.Changed:
		state.Old, state.New = f.lineTick(f.ticks.Old, row.Old, row.Hunk), f.lineTick(f.ticks.New, row.New, row.Hunk)
	}
	return state
}

// author heads a comment, and names its lines where the row above does not make them plain.
func author(c comment, row diffview.Row) string {
	if c.Line != c.EndLine || c.Old && row.Split {
		return "you, on " + place(c)
	}
	return "you"
}

func commentLines(author, text string, theme *paint.Theme, width int) []paint.Line {
	lead := "↳ "
	if width >= narrowWidth {
		lead = "        ↳ "
	}
	line := paint.Line{{Text: paint.OneLine(author) + ": ", Style: theme.Accent.Bold()}, {Text: paint.OneLine(text), Style: theme.Accent}}
	return hang(paint.Span{Text: lead, Style: theme.Accent}, line.Wrap(width-paint.Width(lead)))
}

func warningLines(warnings []string, theme *paint.Theme, width int) []paint.Line {
	var lines []paint.Line
	for _, warning := range warnings {
		lines = append(lines, hang(paint.Span{Text: "! ", Style: theme.Warning.Bold()}, prose(warning, theme.Warning, width-2))...)
	}
	return lines
}

// prose wraps outside text at words.
func prose(text string, style paint.Style, width int) []paint.Line {
	var lines []paint.Line
	for paragraph := range strings.SplitSeq(text, "\n") {
		lines = append(lines, paint.Line{{Text: paint.OneLine(paragraph), Style: style}}.Wrap(width)...)
	}
	return lines
}

// hang puts lead before the first line, and as many spaces before the others.
func hang(lead paint.Span, lines []paint.Line) []paint.Line {
	for i, line := range lines {
		lines[i] = append(paint.Line{lead}, line...)
		lead = paint.Span{Text: paint.Spaces(paint.Width(lead.Text))}
	}
	return lines
}

func indent(spaces string, lines []paint.Line) []paint.Line {
	return hang(paint.Span{Text: spaces}, lines)
}

// view draws the window, and records which changes have now been seen.
func (d *document) view() []string {
	window := d.window()
	lines := make([]string, len(window))
	for i, line := range window {
		lines[i] = line.text
		rows := d.rows(line.file)
		if line.last && (line.row+1 == len(rows) || rows[line.row+1].Part == 0) {
			d.files[line.file].see(rows[line.row])
		}
	}
	return lines
}
