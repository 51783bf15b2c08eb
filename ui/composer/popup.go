package composer

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"sayso/diffview/paint"
	"sayso/ui/picker"
	"sayso/ui/picker/fuzzy"
)

// accept puts the selected choice in place of the word at the cursor.
func (c *Composer) accept() {
	p := &c.completion
	if len(p.choices) == 0 {
		p.close()
		return
	}
	switch p.kind {
	case completePrompt:
		c.show(p.chosen())
	case completeCommand:
		c.replaceWord("/" + p.chosen())
	case completeFile:
		_, lines := splitRange(p.query)
		c.replaceWord(writeMention(p.chosen()) + lines)
	}
}

func (c *Composer) replaceWord(with string) {
	cursor := c.text.Cursor()
	rest := c.text.Slice(cursor, min(cursor+longestQuery, c.text.Len()))
	end := wordEnd(rest)
	if strings.HasPrefix(rest[end:], " ") {
		end++
	}
	c.text.DeleteTo(cursor + end)
	c.text.DeleteTo(c.completion.start)
	c.Insert(with + " ")
}

// acceptOnEnter takes the selected choice and reports whether the same key
// sends: it does for what was typed in full, and for a command that needs no more.
func (c *Composer) acceptOnEnter() (send bool) {
	p := &c.completion
	switch {
	case p.kind != completePrompt && p.search() == p.chosen():
		return true
	case p.kind == completeCommand:
		arguments := p.commands[p.choices[p.selected]].Arguments
		send = arguments == "" || arguments[0] == '['
	}
	c.accept()
	return send
}

// Popup draws the choices in at most maxRows rows, or none if there is no pop-up.
func (c *Composer) Popup(maxRows int) []string {
	p := &c.completion
	if maxRows < 1 || !c.Completing() {
		return nil
	}
	if len(p.choices) == 0 {
		return []string{picker.Row(c.theme, paint.Line{{Text: "No earlier prompt matches", Style: c.theme.Dim}}, c.width, false).Render()}
	}
	p.top = max(min(p.top, p.selected, len(p.choices)-maxRows), p.selected-maxRows+1, 0)
	shown := p.choices[p.top:min(p.top+maxRows, len(p.choices))]
	rows := make([]string, len(shown))
	for y, choice := range shown {
		rows[y] = picker.Row(c.theme, c.choiceLine(choice), c.width, p.top+y == p.selected).Render()
	}
	return rows
}

func (c *Composer) choiceLine(choice int) paint.Line {
	p := &c.completion
	label := paint.OneLine(p.source().labels[choice])
	// The end of a path says the most.
	if excess := paint.Width(label) + gutter - c.width; excess > 0 && p.kind == completeFile {
		label = ansi.TruncateLeft(label, excess+2, "…")
	}
	line := fuzzy.Highlight(p.search(), label, c.theme.Text, c.theme.Accent.Bold())
	if p.kind != completeCommand {
		return line
	}
	column := 0
	for _, i := range p.choices {
		column = max(column, paint.Width("/"+p.commands[i].Name+" "+p.commands[i].Arguments))
	}
	command := p.commands[choice]
	line = append(paint.Line{{Text: "/", Style: c.theme.Text}}, line...)
	line = append(line, paint.Span{Text: " " + paint.OneLine(command.Arguments), Style: c.theme.Dim})
	return append(line.Pad(min(column, c.width/2), c.theme.Text), paint.Span{Text: "  " + paint.OneLine(command.Description), Style: c.theme.Dim})
}
