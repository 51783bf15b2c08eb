package transcript

import (
	"strings"

	"sayso/agent/event"
	"sayso/diffview/diff/phrase"
	"sayso/diffview/paint"
	"sayso/ui/label"
	"sayso/ui/markdown"
)

const (
	// Prompts and the user's commands fold beyond foldAbove lines, down to foldedRows.
	foldAbove  = 14
	foldedRows = 6
)

// A prompt is what the user typed.
type prompt struct {
	event.UserMessage
	text longText
}

func (p *prompt) parts() int             { return len(p.text.parts()) }
func (p *prompt) source(part int) string { return p.text.parts()[part] }
func (p *prompt) folds() bool            { return p.text.longerThan(foldAbove) }

func (p *prompt) draw(c canvas, part int) []paint.Line {
	sign := paint.Span{Text: "> ", Style: c.Accent.Bold()}
	if part > 0 {
		sign = indent
	}
	rows := c.paragraph(sign, p.source(part), c.Text.Bold())
	if len(rows) == 0 {
		rows = []paint.Line{{sign}}
	}
	if p.folds() && !c.open {
		rows = append(rows[:min(len(rows), foldedRows)], c.dim("  ▸ "+foldedSize(&p.text)))
	} else if part < p.parts()-1 {
		return rows
	}
	names := make([]string, len(p.Attachments))
	for i, attachment := range p.Attachments {
		names[i] = "@" + attachment.Name
	}
	return append(rows, c.paragraph(indent, strings.Join(names, "  "), c.Accent)...)
}

func foldedSize(t *longText) string {
	if lines := t.lines(); lines > foldAbove {
		return phrase.Count(lines, "line") + " in all"
	}
	return label.Tokens(len(t.whole)) + " bytes in all"
}

// A shell is the user's own command, as "$ command" and then its output.
type shell struct{ text longText }

func (s *shell) parts() int             { return len(s.text.parts()) }
func (s *shell) source(part int) string { return s.text.parts()[part] }
func (s *shell) folds() bool            { return s.text.longerThan(foldAbove) }

func (s *shell) draw(c canvas, part int) []paint.Line {
	if part > 0 {
		return c.paragraph(indent, s.source(part), c.Dim)
	}
	command, output, _ := strings.Cut(s.source(0), "\n")
	rows := c.paragraph(paint.Span{Text: "$ ", Style: c.Accent.Bold()}, strings.TrimPrefix(command, "$ "), c.Text.Bold())
	if c.open || !s.folds() {
		return append(rows, c.paragraph(indent, output, c.Dim)...)
	}
	// The end of the output is kept, as that is where a command says how it went.
	if last := s.parts() - 1; last > 0 {
		output = s.source(last)
		if last > 1 {
			output = s.source(last-1) + output
		}
	}
	end := c.paragraph(indent, output, c.Dim)
	rows = append(rows[:min(len(rows), foldedRows)], c.dim("  ▸ "+foldedSize(&s.text)))
	return append(rows, end[max(len(end)-foldAbove+2, 0):]...)
}

// An answer is the model's words.
type answer struct{ *markdown.Document }

func (a answer) parts() int { return a.Len() }

func (a answer) source(part int) string { return a.Source(part) }

func (a answer) version(part int) int { return a.Version(part) }

func (a answer) draw(c canvas, part int) []paint.Line {
	if part >= a.Len() {
		return nil
	}
	return a.Render(part, c.Theme, c.width)
}

// A reasoning is the model's thinking: a heading, and then the blocks of its text.
type reasoning struct {
	*markdown.Document
	live bool
}

// gistBytes is how much of the text the folded line looks at.
const gistBytes = 600

func (r *reasoning) parts() int  { return 1 + r.Len() }
func (r *reasoning) folds() bool { return true }

func (r *reasoning) source(part int) string {
	if part == 0 {
		return ""
	}
	return r.Source(part - 1)
}

func (r *reasoning) version(part int) int {
	if part == 0 {
		return len(r.Text())
	}
	return r.Version(part - 1)
}

func (r *reasoning) draw(c canvas, part int) []paint.Line {
	if part > 0 {
		rows := r.Render(part-1, c.Theme, c.width-2)
		for i, row := range rows {
			rows[i] = append(paint.Line{{Text: "┊ ", Style: c.Faint}}, row.On(c.Dim.Italic())...)
		}
		return rows
	}
	title := "Thought"
	if r.live {
		title = "Thinking…"
	}
	if c.open {
		return []paint.Line{c.dim("▾ " + title)}
	}
	return []paint.Line{append(c.dim("▸ "+title+"  "), paint.Span{Text: r.gist(), Style: c.Faint.Italic()})}
}

// gist returns the first line or, while the model thinks, the latest sentence that it has finished.
func (r *reasoning) gist() string {
	text := strings.TrimLeft(r.Text(), " \t\r\n")
	gist, _, _ := strings.Cut(phrase.Head(text, gistBytes), "\n")
	if r.live {
		recent := text[len(phrase.Head(text, max(len(text)-gistBytes, 0))):]
		sentences := strings.Split(strings.NewReplacer(". ", ".\n", "。", "。\n").Replace(recent), "\n")
		for _, sentence := range sentences[:len(sentences)-1] {
			if !isBlank(sentence) {
				gist = sentence
			}
		}
	}
	return strings.Trim(strings.ReplaceAll(paint.OneLine(gist), "**", ""), "# ")
}

// A printed is a local block of preformatted text.
type printed struct {
	title string
	text  longText
}

func (p *printed) parts() int             { return len(p.text.parts()) }
func (p *printed) source(part int) string { return p.text.parts()[part] }

func (p *printed) draw(c canvas, part int) []paint.Line {
	if p.title == "" {
		return c.paragraph(paint.Span{}, p.source(part), c.Text)
	}
	rows := c.paragraph(indent, p.source(part), c.Text)
	if part > 0 {
		return rows
	}
	return append(c.paragraph(paint.Span{}, p.title, c.Accent.Bold()), rows...)
}
