package review

import (
	"path"
	"strconv"

	"sayso/diffview/paint"
)

// listWidth fits the longest entry, within a quarter of the screen. It does not depend on
// ticks, comments or edits, so the diff never shifts sideways.
func (p *Pane) listWidth() int {
	const aroundName = len(" [x]  +99 -99 ! ")
	longest := 0
	for _, f := range p.doc.files {
		longest = max(longest, len(f.Path))
	}
	return min(longest+aroundName, p.width/4)
}

// firstListed keeps the cursor's file in the middle of a list that is too long.
func (p *Pane) firstListed() int {
	height := p.areas.list.height
	return max(0, min(p.doc.cursor.file-height/2, len(p.doc.files)-height))
}

func (p *Pane) list() []string {
	var lines []string
	for i := p.firstListed(); i < len(p.doc.files) && len(lines) < p.areas.list.height; i++ {
		f, width := p.doc.files[i], p.areas.list.width-1
		tail := append(p.flags(f), f.Counts(p.theme)...)
		line := p.entry(i, f.Path, width-tail.Width())
		line = append(line.Pad(width-tail.Width(), paint.Style{}), tail...)
		lines = append(lines, line.Render())
	}
	return lines
}

// entry draws a file's tick and name in at most width columns.
func (p *Pane) entry(i int, name string, width int) paint.Line {
	f := p.doc.files[i]
	line, style := paint.Line{{Text: " "}}, p.theme.Text
	if i == p.doc.cursor.file {
		line, style = paint.Line{{Text: "▸", Style: p.theme.Accent}}, p.theme.Accent.Bold()
	}
	if p.doc.tickable {
		line = append(line, f.tick().Box(p.theme))
	}
	return append(line, paint.Span{Text: shorten(paint.OneLine(name), width-line.Width()), Style: style})
}

// shorten cuts a path from the left, where it says least.
func shorten(name string, width int) string {
	if paint.Width(name) <= width {
		return name
	}
	runes := []rune(name)
	for runes = runes[max(0, len(runes)-max(width, 0)):]; len(runes) > 0 && paint.Width(string(runes)) >= width; {
		runes = runes[1:]
	}
	return "…" + string(runes)
}

// flags marks a file that has warnings, and names a change that has no lines to count.
func (p *Pane) flags(f *file) paint.Line {
	var line paint.Line
	if len(f.warnings) > 0 {
		line = append(line, paint.Span{Text: " !", Style: p.theme.Warning.Bold()})
	}
	if labels := f.Labels(); len(labels) > 0 && (f.OneSided() || len(f.Hunks) == 0) {
		label := labels[0]
		if label == "deleted" {
			label = "del"
		}
		line = append(line, paint.Span{Text: " " + label, Style: p.theme.Dim})
	}
	return line
}

// tab is a file's place in the one-line list.
type tab struct {
	file, x int
	line    paint.Line
}

// moreWidth is the room kept at each end of the one-line list for the count of files left out.
const moreWidth = 5

// tabs lays out as many files round the cursor's as fit in one line.
func (p *Pane) tabs() []tab {
	files, room := p.doc.files, p.width-2*moreWidth
	draw := func(i int) tab {
		tail := append(append(p.flags(files[i]), files[i].Counts(p.theme)...), paint.Span{Text: " "})
		return tab{file: i, line: append(p.entry(i, path.Base(files[i].Path), room-tail.Width()), tail...)}
	}
	tabs := []tab{draw(p.doc.cursor.file)}
	room -= tabs[0].line.Width()
	for grew := true; grew; {
		grew = false
		if i := tabs[len(tabs)-1].file + 1; i < len(files) {
			if t := draw(i); t.line.Width() <= room {
				tabs, room, grew = append(tabs, t), room-t.line.Width(), true
			}
		}
		if i := tabs[0].file - 1; i >= 0 {
			if t := draw(i); t.line.Width() <= room {
				tabs, room, grew = append([]tab{t}, tabs...), room-t.line.Width(), true
			}
		}
	}
	x := 0
	if tabs[0].file > 0 {
		x = moreWidth
	}
	for i := range tabs {
		tabs[i].x = x
		x += tabs[i].line.Width()
	}
	return tabs
}

func (p *Pane) strip() paint.Line {
	tabs := p.tabs()
	var line paint.Line
	if before := tabs[0].file; before > 0 {
		line = paint.Line{{Text: " ‹" + strconv.Itoa(before), Style: p.theme.Dim}}.Pad(moreWidth, paint.Style{})
	}
	for _, t := range tabs {
		line = append(line, t.line...)
	}
	if after := len(p.doc.files) - 1 - tabs[len(tabs)-1].file; after > 0 {
		line = append(line, paint.Span{Text: " " + strconv.Itoa(after) + "›", Style: p.theme.Dim})
	}
	return line.Truncate(p.width)
}
