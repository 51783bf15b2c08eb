package ui

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/diffview/paint"
)

const (
	minWidth, minHeight = 40, 10
	// wideFrom is the width from which the event pane stands beside the transcript.
	wideFrom = 100
	margin   = 1
)

// frame is a screenful of rendered lines, and the caret if there is one.
type frame struct {
	lines []string
	x, y  int
	caret bool
}

// area is a rectangle of the screen.
type area struct{ x, y, width, height int }

type areas struct{ transcript, activity area }

func (a area) holds(msg tea.MouseMsg) bool {
	return msg.X >= a.x && msg.X < a.x+a.width && msg.Y >= a.y && msg.Y < a.y+a.height
}

func (a area) relative(msg tea.MouseMsg) tea.MouseMsg {
	msg.X, msg.Y = msg.X-a.x, msg.Y-a.y
	return msg
}

// View implements tea.Model.
func (m *model) View() string {
	var f frame
	switch {
	case m.width == 0:
	case m.width < minWidth || m.height < minHeight:
		for _, row := range plain(fmt.Sprintf("Too small: sayso needs %dx%d.", minWidth, minHeight), m.theme.Warning).Wrap(m.width) {
			f.lines = append(f.lines, row.Render())
		}
	case m.waiting.shown:
		f = m.reviewScreen()
	case m.overlay != nil:
		f = m.overlay.frame()
	default:
		f = m.conversation()
	}
	return m.Terminal.Frame(f.lines, f.x, f.y, f.caret)
}

// reviewScreen keeps the conversation in view above a short question, as it says why the model asks.
func (m *model) reviewScreen() frame {
	const leastRoom = 6
	pane := m.waiting.pane
	lines := pane.ShortView()
	room := m.height - len(lines)
	if room >= leastRoom {
		lines = append(m.panes(room), lines...)
	} else {
		m.areas, lines = areas{}, append(make([]string, room), lines...)
	}
	x, y, typing := pane.Cursor()
	return frame{lines, x, y, typing}
}

// panes returns the transcript and the event pane, above a rule.
func (m *model) panes(height int) []string {
	if m.width < wideFrom {
		return append(m.narrowBody(height-1), m.rule("", 0))
	}
	body := m.wideBody(height - 1)
	return append(body, m.rule("┴", m.areas.activity.x-2))
}

// rule returns a line across the screen with a mark at a column.
func (m *model) rule(mark string, column int) string {
	return m.theme.Border.Render(strings.Repeat("─", column) + mark + strings.Repeat("─", m.width-column-paint.Width(mark)))
}

// conversation lays out from the bottom: the composer takes what it needs, and the panes the rest.
func (m *model) conversation() frame {
	if m.focus == onActivity && (m.activity.Detail() || m.width < wideFrom) {
		m.areas = areas{activity: area{margin, 0, m.width - 2*margin, m.height - 1}}
		m.activity.SetSize(m.areas.activity.width, m.areas.activity.height)
		return frame{lines: append(indent(m.activity.View()), m.statusLine())}
	}
	input := m.input()
	notes := m.notes()
	popup := indent(m.composer.Popup(min(8, m.height/3)))
	room := m.height - len(input.lines) - len(popup) - 1
	notes = notes[:min(len(notes), (room-1)/2)]
	lines := slices.Concat(m.panes(room-len(notes)), notes, popup)
	return frame{
		lines: slices.Concat(lines, input.lines, []string{m.statusLine()}),
		x:     input.x, y: len(lines) + input.y, caret: m.focus != onActivity,
	}
}

func (m *model) input() frame {
	if m.focus == onFind {
		const label = " find: "
		line, x := m.find.View(m.width - len(label) - margin)
		return frame{lines: []string{m.theme.Accent.Render(label) + line}, x: len(label) + x}
	}
	m.composer.SetPlaceholder(m.placeholder())
	lines := indent(m.composer.View(m.height / 3))
	x, y := m.composer.Cursor()
	return frame{lines: lines, x: margin + x, y: y}
}

func (m *model) placeholder() string {
	if m.state.Busy && m.waiting.pane == nil {
		return "Type to queue a message"
	}
	return "Ask for a change"
}

func (m *model) narrowBody(height int) []string {
	strip := indent(m.activity.Strip(m.width-2*margin, min(3, height/6)))
	if len(strip) > 0 {
		strip = slices.Insert(strip, 0, m.rule(" Events ", margin))
	}
	m.areas = areas{}
	return append(m.transcriptColumn(m.width, height-len(strip)), strip...)
}

func (m *model) wideBody(height int) []string {
	side := min(max(m.width*3/10, 36), 56)
	left := m.width - side - 3
	m.areas.activity = area{left + 2, 0, side, height}
	m.activity.SetSize(side, height)
	divider := m.theme.Border.Render("│") + " "
	lines := m.transcriptColumn(left, height)
	for i, row := range m.activity.View() {
		lines[i] = paint.Fit(lines[i], left) + divider + row
	}
	return lines
}

// transcriptColumn returns the header above the transcript.
func (m *model) transcriptColumn(width, height int) []string {
	top := []string{m.header(width)}
	if height > minHeight {
		top = append(top, "")
	}
	m.areas.transcript = area{margin, len(top), width - 2*margin, height - len(top)}
	m.transcript.SetSize(m.areas.transcript.width, m.areas.transcript.height)
	if m.transcript.Empty() && m.state.Mode != "" {
		return append(top, indent(m.firstSteps(m.areas.transcript.width, m.areas.transcript.height))...)
	}
	return append(top, indent(m.transcript.View())...)
}

func (m *model) header(width int) string {
	branch, more := "", ""
	if m.branch != "" {
		branch = "  " + paint.OneLine(m.branch)
	}
	if !m.transcript.AtBottom() {
		more = "  ↓ more below"
	}
	const name = " sayso  "
	// The end of a path says most, so it is the start that goes.
	folder := []rune(paint.OneLine(m.Folder))
	if room := max(12, width-len(name)-paint.Width(branch+more)-margin); len(folder) > room {
		folder = append([]rune("…"), folder[len(folder)-room+1:]...)
	}
	return paint.Line{
		{Text: name, Style: m.theme.Accent.Bold()},
		{Text: string(folder)},
		{Text: branch, Style: m.theme.Dim},
		{Text: more, Style: m.theme.Accent},
	}.Truncate(width - margin).Render()
}

// notes returns what stands above the composer: a banner, and the queued messages.
func (m *model) notes() (lines []string) {
	add := func(line paint.Line) { lines = append(lines, line.Truncate(m.width-margin).Render()) }
	switch {
	case m.waiting.pane != nil:
		add(paint.Line{{Text: " ● " + m.waiting.about + ".", Style: m.theme.Warning.Bold()}, {Text: " ctrl+t opens it", Style: m.theme.Warning}})
	case m.planReady && m.composer.Empty():
		add(paint.Line{{Text: " ● Happy with the plan?", Style: m.theme.Accent.Bold()}, {Text: " enter goes on with it in ask mode", Style: m.theme.Accent}})
	}
	for i, text := range slices.Backward(m.state.Queued) {
		label := " queued: "
		if i == len(m.state.Queued)-1 {
			label = " queued (↑ takes it back): "
		}
		start := strings.ToValidUTF8(text[:min(len(text), 4*m.width)], "")
		add(paint.Line{{Text: label, Style: m.theme.Dim}, {Text: paint.OneLine(start)}})
	}
	return lines
}

func indent(lines []string) []string {
	indented := make([]string, len(lines))
	for i, line := range lines {
		if line != "" {
			indented[i] = paint.Spaces(margin) + line
		}
	}
	return indented
}

func plain(text string, style paint.Style) paint.Line { return paint.Line{{Text: text, Style: style}} }
