package review

import (
	"slices"
	"strings"

	"sayso/diffview"
	"sayso/diffview/paint"
)

// block returns the screen lines of a row, with the warnings and notes that go with it.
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
	}
	// Files that are folded whole stand close together, as a list.
	listed := s.file == 0 || f.layout.shut && d.layoutOf(d.files[s.file-1]).shut
	if row.Kind == diffview.Title && d.height >= roomyHeight && (len(lines) > 0 || !listed) {
		remark([]paint.Line{nil})
	}
	if s == (spot{}) && d.height >= roomyHeight {
		remark(d.preface.view(theme, width))
	}

	first, last := d.selection()
	drawn := d.renderer.Render(d.look, f.File, row, d.state(s, s.file == d.cursor.file && first <= s.row && s.row <= last))
	for i, text := range drawn {
		pointer := " "
		switch {
		case s == d.cursor && i == 0:
			pointer = theme.Accent.Bold().Render("▸")
		case d.ranging && s.file == d.cursor.file && first <= s.row && s.row <= last:
			pointer = theme.Accent.Render("┃")
		}
		lines = append(lines, shownLine{spot: s, text: pointer + text, first: i == 0, last: i == len(drawn)-1})
	}

	if row.Kind == diffview.Title {
		remark(warningLines(f.source.Warnings, theme, width))
	}
	for _, n := range f.layout.notes[s.row] {
		remark(d.noteLines(n, row))
		lines[len(lines)-1].ends = n
	}
	return lines
}

func (d *document) state(s spot, active bool) diffview.State {
	f, row := d.files[s.file], d.row(s)
	state := diffview.State{Active: active}
	switch r := d.revisionAt(s); {
	case row.Kind == diffview.Fold:
		state = d.foldState(f.folds[row.Part], active)
	case row.Kind == diffview.Title:
		state.Box = f.hunks.tick()
		state.Label = d.labels(f)
		state.Renamed = f.renamed()
		state.Aside = d.shutAside(f)
	case r != nil && r.takenBack():
	case row.Kind == diffview.Rest || row.Kind == diffview.Head:
		state.Box = d.hunksAt(s).tick()
	case row.Kind == diffview.Changed && r != nil:
		state.Old = r.hunks.tick()
		state.New = state.Old
	case row.Kind == diffview.Changed:
		removed, added := d.sidesAt(s)
		if removed != nil {
			state.Old = removed.tick()
		}
		if added != nil {
			state.New = added.tick()
		}
	}
	if !d.tickable || f.outside {
		state.Box = diffview.NoBox
		state.Old = diffview.NoBox
		state.New = diffview.NoBox
	}
	return state
}

func (d *document) foldState(o *fold, active bool) diffview.State {
	state := diffview.State{Active: active, Box: o.tick(), Label: o.text(), Aside: d.foldKey + " opens"}
	if o.open {
		state.Aside = d.foldKey + " closes"
	}
	return state
}

// labels says what the review knows of a file beside its diff.
func (d *document) labels(f *file) string {
	var labels []string
	if f.renamed() {
		labels = append(labels, "renamed")
	}
	if f.outside {
		labels = append(labels, "a check points here")
	}
	if f.source.Conflict {
		labels = append(labels, "conflicts with the disk")
	}
	if f.proposal != nil {
		labels = append(labels, "edited by you")
	}
	return strings.Join(labels, " · ")
}

// shutAside says why only a file's title shows, if so.
func (d *document) shutAside(f *file) string {
	switch {
	case !f.layout.shut:
		return ""
	case f.read != nil && len(f.read.hunks) == len(f.hunks):
		return diffview.FoldMark + " seen"
	case f.folds[0].Fold != nil && len(f.folds) == 1:
		gist, _, _ := strings.Cut(f.folds[0].Summary, " · ")
		return diffview.FoldMark + " " + gist
	}
	return diffview.FoldMark + " folded"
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

// view draws the window, and records what has now been seen.
func (d *document) view() []string {
	d.drawn = true
	window := d.window()
	lines := make([]string, len(window))
	for i, line := range window {
		lines[i] = line.text
		if line.last {
			d.see(line.spot)
		}
		if line.ends != nil {
			line.ends.unread = false
		}
	}
	return lines
}

// showsUnread reports whether drawing the window may mark something as seen.
func (d *document) showsUnread() bool {
	return slices.ContainsFunc(d.window(), func(l shownLine) bool { return l.last && d.unread(l.spot) })
}
