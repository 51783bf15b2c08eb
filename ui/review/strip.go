package review

import (
	"path"
	"slices"
	"strconv"

	"sayso/diffview/paint"
)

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
		lead, name := p.entry(i)
		if base := path.Base(files[i].Path); slices.ContainsFunc(files, func(f *file) bool { return f != files[i] && path.Base(f.Path) == base }) {
			name = slices.Insert(name, 0, paint.Span{Text: paint.OneLine(path.Base(path.Dir(files[i].Path))) + "/", Style: p.theme.Dim})
		}
		tail := append(p.marks(files[i]), paint.Span{Text: " "})
		return tab{file: i, line: slices.Concat(lead, name.Truncate(p.width-2*moreWidth-lead.Width()-tail.Width()), tail)}
	}
	var tabs []tab
	add := func(file, at int) bool {
		if file < 0 || file == len(files) {
			return false
		}
		t := draw(file)
		if t.line.Width() > room {
			return false
		}
		tabs = slices.Insert(tabs, at, t)
		room -= t.line.Width()
		return true
	}
	for grew := add(p.doc.cursor.file, 0); grew; {
		grew = add(tabs[len(tabs)-1].file+1, len(tabs))
		grew = add(tabs[0].file-1, 0) || grew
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
