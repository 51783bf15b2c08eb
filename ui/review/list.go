package review

import (
	"path"
	"slices"
	"strings"

	"sayso/diffview"
	"sayso/diffview/diff/phrase"
	"sayso/diffview/paint"
)

// folder is a heading of the file tree. Each names its whole path, so that files need no deep indentation.
type folder struct {
	path string
	// files are indexes into the document, in the order of their names.
	files []int
}

func foldersOf(files []*file) []folder {
	order := make([]int, len(files))
	for i := range order {
		order[i] = i
	}
	dir := func(i int) string {
		dir, _ := path.Split(files[i].Path)
		return dir
	}
	slices.SortStableFunc(order, func(i, j int) int {
		if byFolder := strings.Compare(dir(i), dir(j)); byFolder != 0 {
			return byFolder
		}
		return strings.Compare(files[i].Path, files[j].Path)
	})
	var folders []folder
	for _, i := range order {
		if len(folders) == 0 || folders[len(folders)-1].path != dir(i) {
			folders = append(folders, folder{path: dir(i)})
		}
		last := &folders[len(folders)-1]
		last.files = append(last.files, i)
	}
	return folders
}

// marksWidth is the room for a file's marks.
const marksWidth = 4

// treeWidth is the width at which no name wraps. It does not depend on ticks, notes or edits, so the diff never shifts sideways.
func treeWidth(files []*file) int {
	const roundName = len("  [x]  +99 -99") + marksWidth
	widest := 0
	for _, f := range files {
		dir, name := path.Split(paint.OneLine(f.Path))
		widest = max(widest, paint.Width(name)+roundName, paint.Width(dir)+2)
	}
	return widest
}

// listWidth is a quarter of the screen at most, or a third if the diff's lines leave that free.
func (p *Pane) listWidth() int {
	const secondNumber = 8
	free := p.width - p.doc.splitWidth/2 - secondNumber
	return min(p.doc.treeWidth, max(p.width/4, min(p.width/3, free)))
}

// listLine is a line of the tree, with the file that it leads to.
type listLine struct {
	text paint.Line
	file int
	// box is set if the line starts with the file's tick.
	box bool
}

// list returns the lines of the tree that are in view, with the cursor's file in the middle if they do not all fit.
func (p *Pane) list() []listLine {
	d, height := p.doc, p.areas.list.height
	// Each item takes a line at least, so only those within a screen of the cursor's are drawn.
	var items []func() []listLine
	current := 0
	for _, dir := range d.folders {
		shut := dir.path != "" && len(dir.files) > 1 && !slices.ContainsFunc(dir.files, func(i int) bool { return i == d.cursor.file || !d.quiet(d.files[i]) })
		if dir.path != "" {
			items = append(items, func() []listLine { return p.folderLines(dir, shut) })
		}
		for _, i := range dir.files {
			if i == d.cursor.file {
				current = len(items)
			}
			if !shut {
				items = append(items, func() []listLine { return p.fileLines(i, dir.path != "") })
			}
		}
	}
	var lines []listLine
	at := 0
	for i := max(0, current-height); i < min(len(items), current+height); i++ {
		if i == current {
			at = len(lines)
		}
		lines = append(lines, items[i]()...)
	}
	first := max(0, min(at-height/2, len(lines)-height))
	return lines[first:min(len(lines), first+height)]
}

// quiet reports whether all of a file is folded and ticked, with nothing said about it.
func (d *document) quiet(f *file) bool {
	return d.allFolded(f) && f.hunks.tick() == diffview.Ticked && len(f.source.Warnings) == 0
}

// allFolded reports whether a file has nothing to show but folds.
func (d *document) allFolded(f *file) bool {
	return len(f.folds) > 0 && (d.whole || len(f.revisions) == 0) && !slices.ContainsFunc(f.notes, (*note).pins) &&
		!slices.ContainsFunc(f.hunks, func(h *hunk) bool { return !d.folded(h) && !d.leftFor(h) })
}

func (p *Pane) folderLines(dir folder, shut bool) []listLine {
	text := paint.Line{{Text: paint.OneLine(dir.path), Style: p.theme.Dim.Bold()}}
	if shut {
		text = append(text, paint.Span{Text: " " + phrase.Count(len(dir.files), "file") + " " + diffview.FoldMark, Style: p.theme.Dim})
	}
	var lines []listLine
	for _, line := range indent(" ", diffview.Wrap(text, p.areas.list.width-1)) {
		lines = append(lines, listLine{text: line, file: dir.files[0]})
	}
	return lines
}

// fileLines gives up the counts for a name that does not fit, and then wraps it.
func (p *Pane) fileLines(i int, nested bool) []listLine {
	f, width := p.doc.files[i], p.areas.list.width
	lead, name := p.entry(i)
	if nested {
		lead = slices.Insert(lead, 0, paint.Span{Text: " "})
	}
	tail := p.marks(f).Pad(marksWidth, paint.Style{})
	counts := p.theme.Counts(f.Added, f.Removed)
	if f.renamed() {
		counts = paint.Line{{Text: " renamed", Style: p.theme.Dim}}
	} else if f.OneSided() {
		counts = slices.Insert(counts, 0, paint.Span{Text: " " + f.Labels()[0][:len("new")], Style: p.theme.Dim})
	}
	if lead.Width()+name.Width()+counts.Width()+marksWidth <= width {
		tail = append(counts, tail...)
	}
	var lines []listLine
	for n, piece := range name.Break(max(1, width-lead.Width()-tail.Width())) {
		text := slices.Concat(lead, piece)
		if n == 0 {
			text = append(text.Pad(width-tail.Width(), paint.Style{}), tail...)
		}
		lines = append(lines, listLine{text, i, n == 0})
		lead = paint.Line{{Text: paint.Spaces(lead.Width())}}
	}
	return lines
}

// entry draws a file's pointer and tick, and its name.
func (p *Pane) entry(i int) (lead, name paint.Line) {
	f := p.doc.files[i]
	lead = paint.Line{{Text: " "}}
	name = paint.Line{{Text: path.Base(paint.OneLine(f.Path)), Style: p.theme.Text}}
	if i == p.doc.cursor.file {
		lead[0] = paint.Span{Text: "▸", Style: p.theme.Accent}
		name[0].Style = p.theme.Accent.Bold()
	}
	if p.doc.tickable && !f.outside {
		lead = append(lead, f.hunks.tick().Box(p.theme))
	}
	return lead, name
}

// marks tells whether a file is still to be read, has been, or is folded; and whether it has comments or warnings.
func (p *Pane) marks(f *file) paint.Line {
	line := paint.Line{{Text: " ✓", Style: p.theme.Dim}}
	switch {
	case p.doc.allFolded(f):
		line[0].Text = " " + diffview.FoldMark
	case p.doc.toRead(f) > 0:
		line[0] = paint.Span{Text: " ●", Style: p.theme.Warning}
	}
	if slices.ContainsFunc(f.notes, (*note).Open) {
		line = append(line, paint.Span{Text: "↳", Style: p.theme.Accent})
	}
	if len(f.source.Warnings) > 0 || f.source.Conflict || slices.ContainsFunc(f.notes, (*note).warns) {
		line = append(line, paint.Span{Text: "!", Style: p.theme.Warning.Bold()})
	}
	return line
}
