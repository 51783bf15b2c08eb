package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/diffview/paint"
	"sayso/ui/label"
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

type areas struct{ transcript, activity, overlay area }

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
	case m.waiting.shown: // it knows its own least size, under which it takes no answer
		f = m.reviewScreen()
	case m.width < minWidth || m.height < minHeight:
		f.lines = strings.Split(m.theme.Styles.Warning.Width(m.width).Render(fmt.Sprintf("Too small: sayso needs %dx%d.", minWidth, minHeight)), "\n")
	case m.overlay != nil:
		f = m.overlayScreen()
	default:
		f = m.conversation()
	}
	return m.Terminal.Frame(f.lines, f.x, f.y, f.caret)
}

// reviewScreen keeps the conversation in view above a short question, as it says why the model asks.
func (m *model) reviewScreen() frame {
	pane := cmp.Or(m.waiting.former, m.waiting.pane)
	lines := pane.ShortView()
	x, y, typing := pane.Cursor()
	return frame{append(m.backdrop(m.height-len(lines), true), lines...), x, y, typing}
}

func (m *model) overlayScreen() frame {
	f := m.overlay.frame()
	above := m.backdrop(m.height-len(f.lines), false)
	m.areas.overlay.y = len(above)
	return frame{append(above, f.lines...), f.x, f.y + len(above), f.caret}
}

// backdrop fills the rows above a dialog, with the conversation if they are enough for that.
func (m *model) backdrop(height int, ruled bool) []string {
	const least = 6
	switch {
	case height < least:
		m.areas = areas{}
		return make([]string, max(height, 0))
	case ruled:
		return m.panes(height)
	}
	return m.panes(height + 1)[:height]
}

func (m *model) hasSidebar() bool { return m.width >= wideFrom && !m.EventsHidden }

// panes returns the transcript and the event pane, above a rule.
func (m *model) panes(height int) []string {
	if !m.hasSidebar() {
		return append(m.narrowBody(height-1), m.rule("", 0))
	}
	body := m.wideBody(height - 1)
	return append(body, m.rule(m.theme.Border.Render("┴"), m.areas.activity.x-2))
}

// rule returns a line across the screen with a mark at a column.
func (m *model) rule(mark string, column int) string {
	return m.theme.Border.Render(strings.Repeat("─", column)) + mark + m.theme.Border.Render(strings.Repeat("─", m.width-column-paint.Width(mark)))
}

// conversation lays out from the bottom: the composer takes what it needs, and the panes the rest.
func (m *model) conversation() frame {
	status := m.statusLines()
	if m.focus == onActivity && (m.activity.Detail() || !m.hasSidebar()) {
		status = append(m.banner(), status...)
		m.areas = areas{activity: area{margin, 0, m.width - 2*margin, m.height - len(status)}}
		m.activity.SetSize(m.areas.activity.width, m.areas.activity.height)
		return frame{lines: append(indent(m.activity.View()), status...)}
	}
	input := m.input()
	notes := m.notes()
	const leastRoom = 3
	room := m.height - len(input.lines) - len(status)
	popup := indent(m.composer.Popup(min(8, m.height/3, room-leastRoom)))
	room -= len(popup)
	notes = notes[:min(len(notes), (room-1)/2)]
	lines := slices.Concat(m.panes(room-len(notes)), notes, popup)
	return frame{
		lines: slices.Concat(lines, input.lines, status),
		x:     input.x, y: len(lines) + input.y, caret: m.focus != onActivity,
	}
}

func (m *model) input() frame {
	if m.focus == onFind {
		const lead = " find: "
		line, x := m.find.View(m.width - len(lead) - margin)
		return frame{lines: []string{m.theme.Accent.Render(lead) + line}, x: len(lead) + x}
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
	var strip []string
	if !m.EventsHidden {
		strip = indent(m.activity.Strip(m.width-2*margin, min(3, height/6)))
	}
	if len(strip) > 0 {
		strip = slices.Insert(strip, 0, m.rule(m.theme.Faint.Render(" Events "), margin))
	}
	m.areas = areas{}
	return append(m.transcriptColumn(m.width, height-len(strip)), strip...)
}

func (m *model) wideBody(height int) []string {
	side := min(max(m.width*3/10, 36), 56)
	left := m.width - side - 3
	m.areas.activity = area{left + 2, 0, side, height}
	m.activity.SetSize(side, height)
	// Lip Gloss would measure and pad every row of both panes for each frame of a streaming answer.
	lines := m.transcriptColumn(left, height)
	for i, row := range m.sidebar.render(m.theme, m.activity.View()) {
		lines[i] = paint.Fit(lines[i], left) + row
	}
	return lines
}

// sidebar draws the event pane's border, again only when the pane has changed.
type sidebar struct {
	theme          *paint.Theme
	rows, rendered []string
}

func (s *sidebar) render(theme *paint.Theme, rows []string) []string {
	if theme != s.theme || !slices.Equal(rows, s.rows) {
		bordered := theme.Styles.Lines.BorderLeft(true).PaddingLeft(1).Render(strings.Join(rows, "\n"))
		*s = sidebar{theme, rows, strings.Split(bordered, "\n")}
	}
	return s.rendered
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
	tail := paint.Line{{Text: more, Style: m.theme.Accent}}
	room := width - margin - len(name) - tail.Width()
	folder := label.Path(m.theme, m.Folder, max(12, room-paint.Width(branch)))
	place := append(folder, paint.Span{Text: branch, Style: m.theme.Dim}).Truncate(room)
	return slices.Concat(plain(name, m.theme.Accent.Bold()), place, tail).Render()
}

// banner returns the line that says what waits for the user, if anything does.
func (m *model) banner() []string {
	var what, short, how string
	k := &m.Keys.Conversation
	style := m.theme.Warning
	switch {
	case m.waiting.open() && m.waiting.pane.Ready():
		what = m.waiting.about + "."
		short = "A review waits."
		how = k.Review.Help().Key + " opens it"
	case m.asked.waits():
		what = questionWaits + "."
		short = "A question waits."
		how = k.Review.Help().Key + " opens it"
	case m.planReady && m.composer.Empty() && m.focus == onComposer:
		what = "Happy with the plan?"
		short = "Happy?"
		how = k.Send.Help().Key + " goes on with it in ask mode"
		style = m.theme.Accent
	default:
		return nil
	}
	if paint.Width(" ● "+what+" "+how) > m.width-margin {
		what = short
	}
	return []string{paint.Line{{Text: " ● " + what + " ", Style: style.Bold()}, {Text: how, Style: style}}.Truncate(m.width - margin).Render()}
}

// notes returns what stands above the composer: the banner, and the queued messages.
func (m *model) notes() []string {
	lines := m.banner()
	for i, text := range slices.Backward(m.state.Queued) {
		lead := " queued: "
		if i == len(m.state.Queued)-1 {
			lead = " queued (" + m.Keys.Conversation.Up.Help().Key + " takes it back): "
		}
		start := strings.ToValidUTF8(text[:min(len(text), 4*m.width)], "")
		lines = append(lines, paint.Line{{Text: lead, Style: m.theme.Dim}, {Text: paint.OneLine(start)}}.Truncate(m.width-margin).Render())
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
