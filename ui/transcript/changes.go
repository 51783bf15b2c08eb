package transcript

import (
	"sayso/agent/event"
	"sayso/diffview"
	"sayso/diffview/diff/phrase"
	"sayso/diffview/paint"
	"sayso/ui/label"
)

const (
	maxFiles = 10
	// Only up to maxPreviews files get a diff, each of up to previewRows.
	maxPreviews = 4
	previewRows = 12
)

// A changes is files that changed on disk. Its parts are a heading, each listed file, and a footing.
type changes event.FilesChanged

func (f changes) listed() int { return min(len(f.Files), maxFiles) }
func (f changes) parts() int  { return f.listed() + 2 }

// filesAt returns the changes that a click on a part opens.
func (f changes) filesAt(part int) []event.FileChange {
	if part > 0 && part <= f.listed() {
		return f.Files[part-1 : part : part]
	}
	return f.Files
}

func (f changes) source(part int) string {
	switch {
	case part == 0:
		return f.heading()
	case part > f.listed():
		return some(f.Uncovered, "\n")
	}
	return f.Files[part-1].Path + "\n" + f.preview(part-1).Text
}

func (f changes) heading() string {
	switch f.Cause {
	case event.ByCommand:
		if f.MovedHead {
			return "changed while this command ran, which moved git's HEAD"
		}
		return "changed while this command ran"
	case event.ByDraft:
		return "applied from the draft"
	case event.ByUndo:
		return "undone"
	case event.ByRedo:
		return "redone"
	case event.ByRevert:
		return "put back"
	default:
		return ""
	}
}

func (f changes) draw(c canvas, part int) []paint.Line {
	switch {
	case part == 0:
		return c.paragraph(paint.Span{}, f.heading(), c.Dim)
	case part > f.listed():
		return f.footing(c)
	}
	file, preview := f.Files[part-1], f.preview(part-1)
	extent := label.Extent(c.Theme, file)
	title := append(paint.Line{label.Sign(c.Theme, file), {Text: " "}}, label.Path(c.Theme, file.Path, c.width-2-extent.Width()).On(c.Text.Bold())...)
	rows := append([]paint.Line{append(title, extent...)}, preview.Lines(c.Theme, c.width)...)
	if hidden := file.Added + file.Removed - preview.Changed; preview.Text != "" && hidden > 0 {
		rows = append(rows, paint.Line{{Text: "  … " + phrase.Count(hidden, "more changed line"), Style: c.Faint}})
	}
	return rows
}

func (f changes) footing(c canvas) []paint.Line {
	var rows []paint.Line
	if more := len(f.Files) - f.listed(); more > 0 {
		rows = append(rows, c.dim("… "+phrase.Count(more, "more file")))
	}
	if len(f.Uncovered) > 0 {
		sign := paint.Span{Text: "! ", Style: c.Warning.Bold()}
		rows = append(rows, c.paragraph(sign, "undo cannot restore:\n"+some(f.Uncovered, "\n"), c.Warning)...)
	}
	return rows
}

// preview returns the start of a file's diff, unless there are too many files for that.
func (f changes) preview(index int) diffview.Excerpt {
	if len(f.Files) > maxPreviews {
		return diffview.Excerpt{}
	}
	return diffview.NewExcerpt(f.Files[index].Path, f.Files[index].Preview, previewRows)
}
