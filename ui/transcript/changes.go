package transcript

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"sayso/agent/event"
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
	var text strings.Builder
	text.WriteString(f.Files[part-1].Path)
	for _, line := range f.preview(part - 1) {
		text.WriteString("\n" + line.text)
	}
	return text.String()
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
	file, lines := f.Files[part-1], f.preview(part-1)
	extent := label.Extent(c.Theme, file)
	title := append(paint.Line{label.Sign(c.Theme, file), {Text: " "}}, label.Path(c.Theme, file.Path, c.width-2-extent.Width()).On(c.Text.Bold())...)
	rows := append([]paint.Line{append(title, extent...)}, drawPreview(c, file.Path, lines)...)
	hidden := file.Added + file.Removed
	for _, line := range lines {
		if line.sign == '+' || line.sign == '-' {
			hidden--
		}
	}
	if len(lines) > 0 && hidden > 0 {
		rows = append(rows, paint.Line{{Text: "  … " + label.Count(hidden, "more changed line"), Style: c.Faint}})
	}
	return rows
}

func (f changes) footing(c canvas) []paint.Line {
	var rows []paint.Line
	if more := len(f.Files) - f.listed(); more > 0 {
		rows = append(rows, c.dim("… "+label.Count(more, "more file")))
	}
	if len(f.Uncovered) > 0 {
		sign := paint.Span{Text: "! ", Style: c.Warning.Bold()}
		rows = append(rows, c.paragraph(sign, "undo cannot restore:\n"+some(f.Uncovered, "\n"), c.Warning)...)
	}
	return rows
}

// A diffLine is a line of a preview. The sign '@' stands for a gap between hunks.
type diffLine struct {
	sign   byte
	number int
	text   string
}

var hunkHeader = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^@@ -(\d+)\S* \+(\d+)`) })

// preview reads the start of a file's unified hunks.
func (f changes) preview(index int) []diffLine {
	if len(f.Files) > maxPreviews {
		return nil
	}
	var lines []diffLine
	var before, after int
	for text := range strings.Lines(f.Files[index].Preview) {
		line := diffLine{sign: text[0], number: after, text: clip(strings.TrimRight(text[1:], "\r\n"), gistBytes)}
		switch header := hunkHeader().FindStringSubmatch(text); {
		case header != nil:
			before, _ = strconv.Atoi(header[1]) // Only a number too large can fail.
			after, _ = strconv.Atoi(header[2])
			if len(lines) > 0 && len(lines) < previewRows-1 {
				lines = append(lines, diffLine{sign: '@'})
			} else if len(lines) > 0 {
				return lines
			}
			continue
		case line.sign == '-':
			line.number = before
			before++
		case line.sign == '+':
			after++
		case line.sign == ' ':
			before, after = before+1, after+1
		default:
			continue
		}
		if lines = append(lines, line); len(lines) == previewRows {
			break
		}
	}
	return lines
}

func drawPreview(c canvas, path string, lines []diffLine) []paint.Line {
	texts, digits := make([]string, len(lines)), 0
	for i, line := range lines {
		texts[i], digits = line.text, max(digits, len(strconv.Itoa(line.number)))
	}
	tokens := paint.Highlight(path, texts)
	if tokens == nil {
		tokens = make([][]paint.Token, len(lines))
	}
	rows := make([]paint.Line, len(lines))
	for i, line := range lines {
		number, sign, background := strconv.Itoa(line.number), c.Text, c.Text
		switch line.sign {
		case '@':
			rows[i] = paint.Line{{Text: paint.Spaces(digits+1) + "┆", Style: c.Faint}}
			continue
		case '+':
			sign, background = c.Added, c.AddedLine
		case '-':
			sign, background = c.Removed, c.RemovedLine
		}
		room := c.width - digits - 3
		code := append(paint.Line{{Text: string(line.sign) + " ", Style: sign}}, c.Reveal(c.Colour(line.text, tokens[i]))...)
		gutter := paint.Span{Text: paint.Spaces(2+digits-len(number)) + number + " ", Style: c.Faint}
		rows[i] = append(paint.Line{gutter}, code.Truncate(room).Pad(room, c.Text).On(background)...)
	}
	return rows
}
