package ui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"

	"sayso/diffview/paint"
	"sayso/ui/keymap"
)

// firstSteps stands in for an empty transcript.
func (m *model) firstSteps(width, height int) []string {
	lines := make([]string, height)
	hints := []key.Help{
		{Key: "@", Desc: "attach a file"}, {Key: "/", Desc: "commands"}, {Key: "!", Desc: "run a shell command yourself"},
		{Key: m.Keys.Conversation.Help.Help().Key, Desc: "all keys"},
	}
	rows := []paint.Line{{{Text: string(m.state.Mode) + " mode: ", Style: m.theme.Text.Bold()}, {Text: m.state.Mode.Summary()}}, nil}
	for _, hint := range hints {
		rows = append(rows, paint.Line{{Text: hint.Key + "  ", Style: m.theme.Accent}, {Text: hint.Desc, Style: m.theme.Dim}})
	}
	for i, row := range rows[:min(len(rows), height)] {
		lines[i] = row.Truncate(width).Render()
	}
	return lines
}

// showHelp lists the keys that are in force, and the commands.
func (m *model) showHelp() {
	var sections []keymap.Section
	for _, group := range m.Keys.Groups() {
		if group.Table == "review" {
			group.Title = "Review: " + strings.ToLower(group.Title)
		}
		sections = append(sections, keymap.Section{Title: group.Title, Entries: group.Bindings()})
	}
	commands := keymap.Section{Title: "Commands", Entries: []key.Binding{
		keymap.Fixed("@PATH", "attach a file, a folder, an image, or lines as in @main.go:10-20"),
		keymap.Fixed("!COMMAND", "run a shell command yourself, and share its output"),
	}}
	for _, c := range m.offeredCommands() {
		commands.Entries = append(commands.Entries, keymap.Fixed(strings.TrimSpace("/"+c.Name+" "+c.Arguments), c.Description))
	}
	sections = slices.Insert(sections, len(m.Keys.Conversation.Groups()), commands)
	m.openPage(func(theme *paint.Theme, width int) string { return keymap.Help(theme, width, sections...) })
}
