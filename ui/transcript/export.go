package transcript

import (
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/diffview/paint"
	"sayso/ui/label"
	"sayso/ui/markdown"
)

// LastAnswer returns the source of the model's latest words, or "" if it has said none.
func (m *Model) LastAnswer() string { return m.lastAnswer().Text() }

// CodeBlocks returns the source of each code block in the last answer.
func (m *Model) CodeBlocks() []string { return m.lastAnswer().CodeBlocks() }

func (m *Model) lastAnswer() *markdown.Document {
	for _, it := range slices.Backward(m.items) {
		if a, ok := it.entry.(answer); ok {
			return a.Document
		}
	}
	return markdown.New("")
}

// Changes returns every change to files, oldest first.
func (m *Model) Changes() []event.FilesChanged {
	var all []event.FilesChanged
	for _, it := range m.items {
		if files, ok := it.entry.(changes); ok {
			all = append(all, event.FilesChanged(files))
		}
	}
	return all
}

// Prompts returns what the user typed, oldest first.
func (m *Model) Prompts() []event.UserMessage {
	var all []event.UserMessage
	for _, it := range m.items {
		if p, ok := it.entry.(*prompt); ok {
			all = append(all, p.UserMessage)
		}
	}
	return all
}

// Markdown returns the conversation as a document, without reasoning or what Print added.
func (m *Model) Markdown() string {
	var document strings.Builder
	for _, it := range m.items {
		if text := strings.TrimRight(m.export(it.entry), "\n"); text != "" {
			if document.Len() > 0 {
				document.WriteByte('\n')
			}
			document.WriteString(text + "\n")
		}
	}
	// The file may well be printed to a terminal.
	return paint.Clean(document.String())
}

func (m *Model) export(e entry) string {
	switch e := e.(type) {
	case *prompt:
		text := "## You\n\n" + quoted(e.Text)
		for _, attachment := range e.Attachments {
			text += "\nAttached: " + attachment.Name + "\n"
		}
		return text
	case *shell:
		return fenced("console", e.text.whole)
	case answer:
		return e.Text() + "\n" + e.OpenFence()
	case changes:
		return m.exportChanges(e)
	case *call:
		if e.end == nil {
			return ""
		}
		sign, words := label.Outcome(m.theme, *e.end)
		return fenced("text", sign.Text+" "+e.end.Name+" "+e.target+"  "+words)
	case compaction:
		return quoted(compacted)
	case verdict, notice, interruption, turnEnd:
		const unwrapped = 1 << 20
		return quoted(joinRows(e.draw(canvas{Theme: m.theme, width: unwrapped}, 0)))
	default:
		return ""
	}
}

func (m *Model) exportChanges(f changes) string {
	var sections []string
	if heading := f.heading(); heading != "" {
		sections = append(sections, quoted(heading))
	}
	for _, file := range f.Files {
		title := label.Sign(m.theme, file).Text + " " + file.Path + label.Extent(m.theme, file).Text()
		sections = append(sections, "`"+title+"`\n")
		if file.Preview != "" {
			sections = append(sections, fenced("diff", file.Preview))
		}
	}
	if len(f.Uncovered) > 0 {
		sections = append(sections, quoted("undo cannot restore:\n"+strings.Join(f.Uncovered, "\n")))
	}
	return strings.Join(sections, "\n")
}

func quoted(text string) string {
	return "> " + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n> ") + "\n"
}

// fenced uses a fence longer than any run of backticks in the text.
func fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + language + "\n" + strings.TrimRight(text, " \n") + "\n" + fence + "\n"
}
