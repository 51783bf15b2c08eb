package ui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"sayso/diffview/paint"
	"sayso/ui/activity"
	"sayso/ui/composer"
	"sayso/ui/review"
)

// firstSteps stands in for an empty transcript.
func (m *model) firstSteps(width, height int) []string {
	lines := make([]string, height)
	hints := []key.Help{
		{Key: "@", Desc: "attach a file"}, {Key: "/", Desc: "commands"}, {Key: "!", Desc: "run a shell command yourself"}, {Key: "?", Desc: "all keys"},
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

// helpSection is a heading with a name and a meaning in each row.
type helpSection struct {
	title string
	rows  []key.Help
}

// helpPage lists the keys and commands, from the bindings themselves.
type helpPage struct {
	sections      []helpSection
	theme         *paint.Theme
	width, height int
	top           int
	lines         []string
}

func (m *model) showHelp() {
	section := func(title string, bindings ...[]key.Binding) helpSection {
		s := helpSection{title: title}
		for _, binding := range slices.Concat(bindings...) {
			s.rows = append(s.rows, binding.Help())
		}
		return s
	}
	commands := helpSection{title: "Commands", rows: []key.Help{
		{Key: "@PATH", Desc: "attach a file, a folder, an image, or lines as in @main.go:10-20"},
		{Key: "!COMMAND", Desc: "run a shell command yourself, and share its output"},
	}}
	for _, c := range m.offeredCommands() {
		commands.rows = append(commands.rows, key.Help{Key: strings.TrimSpace("/" + c.Name + " " + c.Arguments), Desc: c.Description})
	}
	m.openOverlay(&helpPage{theme: m.theme, sections: []helpSection{
		section("Conversation", composer.Keys(), Keys()),
		commands,
		section("Review", review.Keys()),
		section("Event pane", activity.Keys()),
		section("Editing text", composer.EditingKeys()),
	}})
}

// layOut sets the sections in as many columns as the width holds.
func (h *helpPage) layOut() {
	const nameWidth, columnWidth = 17, 78
	var rows []paint.Line
	columns := max(1, h.width/columnWidth)
	width := h.width/columns - 2*margin
	for _, section := range h.sections {
		rows = append(rows, plain(section.title, h.theme.Text.Bold()))
		for _, row := range section.rows {
			name := plain(paint.OneLine(row.Key), h.theme.Accent).Truncate(nameWidth - 1)
			for _, part := range plain(paint.OneLine(row.Desc), h.theme.Text).Wrap(width - nameWidth) {
				rows, name = append(rows, slices.Concat(name.Pad(nameWidth, h.theme.Text), part)), nil
			}
		}
		rows = append(rows, nil)
	}
	h.lines = make([]string, (len(rows)+columns-1)/columns)
	for i, row := range rows {
		h.lines[i%len(h.lines)] += " " + row.Pad(width+margin, h.theme.Text).Render()
	}
}

func (h *helpPage) update(m *model, msg tea.Msg) {
	var name string
	switch msg := msg.(type) {
	case tea.KeyMsg:
		name = msg.String()
	case tea.MouseMsg:
		h.scroll(wheel(msg))
	}
	moves := map[string]int{
		"up": -1, "k": -1, "down": 1, "j": 1,
		"pgup": 2 - h.height, "pgdown": h.height - 2, " ": h.height - 2, "g": -len(h.lines), "G": len(h.lines),
	}
	h.scroll(moves[name])
	if slices.Contains([]string{"esc", "q", "?", "enter", "ctrl+c"}, name) {
		m.closeOverlay()
	}
}

func (h *helpPage) scroll(lines int) { h.top = max(0, min(h.top+lines, len(h.lines)-h.height+1)) }

func (h *helpPage) resize(width, height int) {
	h.width, h.height = max(width, minWidth), max(height, minHeight)
	h.layOut()
	h.scroll(0)
}

func (h *helpPage) SetTheme(theme *paint.Theme) {
	h.theme = theme
	h.layOut()
}

func (h *helpPage) Close() {}

func (h *helpPage) frame() frame {
	lines := make([]string, h.height)
	footer := " esc close"
	if shown := copy(lines[:h.height-1], h.lines[h.top:]); h.top+shown < len(h.lines) {
		footer = " ↓ pgdown more  esc close"
	}
	lines[h.height-1] = h.theme.Dim.Render(footer)
	return frame{lines: lines}
}
