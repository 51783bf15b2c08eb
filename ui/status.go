package ui

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/spinner"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"sayso/agent/event"
	"sayso/agent/llm"
	"sayso/config"
	"sayso/diffview/diff/phrase"
	"sayso/diffview/paint"
	"sayso/ui/keymap"
	"sayso/ui/label"
)

// A flash stays for flashTime, and a long one for as long as it takes to read.
const (
	flashTime  = 3 * time.Second
	letterTime = 50 * time.Millisecond
)

// confirmation is what the next key would confirm, if it is the same one.
type confirmation int

const (
	nothing confirmation = iota
	toStop
	toQuit
)

// status is what the bottom line knows beyond the agent's State.
type status struct {
	doing        string
	since, until time.Time
	// flash replaces the line until the next key, or for a moment. flashes tells one from the next.
	flash      string
	flashes    int
	confirming confirmation
	spinner    spinner.Model
	spinning   bool
	// line is the status line as it was last drawn.
	line     string
	drawnFor statusInputs
}

// follow works out from the events what the agent is doing.
func (s *status) follow(e event.Event, now time.Time) {
	doing := s.doing
	switch e := e.(type) {
	case event.ModelStart:
		doing = "waiting for the model"
		s.since = now
		s.until = time.Time{}
	case event.MessageUpdate:
		s.until = time.Time{}
		if doing = "answering"; e.Text == "" {
			doing = "thinking"
		}
	case event.ToolStart:
		doing = "running " + paint.OneLine(e.Name)
	case event.Doing:
		doing = paint.OneLine(e.Text)
		s.until = e.Until
	case event.ModelEnd, event.ReviewClose, event.RunEnd:
		doing = ""
		s.since = now
		s.until = time.Time{}
	case event.State:
		if !e.Busy {
			doing = ""
			s.since = time.Time{}
		} else if s.since.IsZero() {
			s.since = now
		}
	}
	if doing != s.doing {
		s.doing = doing
		s.since = now
	}
}

func (s *status) takeConfirmation() confirmation {
	confirming := s.confirming
	s.confirming = nothing
	s.flash = ""
	return confirming
}

func (m *model) flash(text string) {
	s := &m.status
	s.flash = paint.OneLine(text)
	s.flashes++
	this := s.flashes
	m.after(max(flashTime, time.Duration(len(text))*letterTime), func(m *model) {
		if m.status.flashes == this {
			m.status.takeConfirmation()
		}
	})
}

func (m *model) confirm(what confirmation, question string) {
	m.flash(question)
	m.status.confirming = what
}

// keepSpinning starts the spinner when there is work. When there is none, nothing wakes up.
func (m *model) keepSpinning() {
	if !m.status.spinning && m.working() {
		m.status.spinning = true
		m.do(m.status.spinner.Tick)
	}
}

func (m *model) working() bool { return m.state.Busy && !m.waiting.open() && !m.asked.waits() }

func (m *model) spin(tick spinner.TickMsg) {
	var next tea.Cmd
	m.status.spinner, next = m.status.spinner.Update(tick)
	if m.status.spinning = m.working(); m.status.spinning {
		m.do(next)
	}
}

// statusLines returns the status line or, wrapped in its place, a flash.
func (m *model) statusLines() []string {
	const most = 3
	if m.status.flash == "" {
		return []string{m.cachedStatusLine()}
	}
	text := strings.Join(paint.WrapText(m.status.flash, m.width-margin), "\n")
	return strings.Split(m.theme.Styles.Warning.PaddingLeft(margin).MaxHeight(most).Render(text), "\n")
}

// statusInputs is all that the status line depends on.
type statusInputs struct {
	theme         *paint.Theme
	width         int
	now, hints    string
	mode          config.Mode
	model, effort string
	context       event.ContextUse
	usage         llm.Usage
	draft         event.DraftSize
}

// cachedStatusLine spares most frames of a streaming answer a sixth of their cost.
func (m *model) cachedStatusLine() string {
	state := &m.state
	hints := m.hints()
	inputs := statusInputs{m.theme, m.width, m.happening(), "", state.Mode, state.Model, state.Effort, state.Context, state.Usage, state.Draft}
	for _, hint := range hints {
		if hint.Enabled() {
			inputs.hints += hint.Help().Desc
		}
	}
	if inputs != m.status.drawnFor {
		m.status.drawnFor = inputs
		m.status.line = m.statusLine(inputs.now, hints)
	}
	return m.status.line
}

// statusLine puts the standing facts on the left, and on the right what is happening and the keys that bear on it.
func (m *model) statusLine(now string, hints []key.Binding) string {
	const gap = 3
	s := m.theme.Styles
	width := m.width - 2*margin
	if now != "" {
		now = s.Accent.PaddingRight(2).Render(now)
	}
	// The facts give way, from the end, to a pane's own keys, but to only one of the general ones.
	kept := hints
	if m.focus != onActivity && m.focus != onFind {
		kept = hints[len(hints)-1:]
	}
	room := width - gap - lipgloss.Width(now+keymap.Footer(m.theme, width, kept...))
	facts := m.facts()
	separator := s.Faint.Render(" · ")
	for len(facts) > 1 && lipgloss.Width(strings.Join(facts, separator)) > room {
		facts = facts[:len(facts)-1]
	}
	left := strings.Join(facts, separator) + " "
	room = width - lipgloss.Width(left)
	right := now + keymap.Footer(m.theme, room-gap+1-lipgloss.Width(now), hints...)
	return s.Text.PaddingLeft(margin).MaxWidth(m.width - margin).Render(left + lipgloss.PlaceHorizontal(room, lipgloss.Right, right))
}

// facts returns the mode, model and tokens, the most important first.
func (m *model) facts() []string {
	state := m.state
	dim := m.theme.Styles.Dim.Render
	mode := string(state.Mode)
	style := m.theme.Styles.Accent
	if state.Mode == config.ModeEdit || state.Mode == config.ModeAuto {
		style = m.theme.Styles.Warning
	}
	if d := state.Draft; d.Files > 0 {
		mode += fmt.Sprintf(" (%s +%d -%d)", phrase.Count(d.Files, "file"), d.Added, d.Removed)
	}
	facts := []string{style.Bold(true).Render(mode)}
	if state.Model == "" {
		return append(facts, dim("no model"))
	}
	name := paint.OneLine(strings.TrimSpace(state.Model + " " + state.Effort))
	facts = append(facts, dim(ansi.Truncate(name, max(16, m.width/4), "…")), m.contextUse())
	if u := state.Usage; u.InputTokens+u.OutputTokens > 0 {
		facts = append(facts, dim(label.Tokens(u.InputTokens), "in", label.Tokens(u.OutputTokens), "out"))
	}
	if state.Usage.Cost > 0 {
		facts = append(facts, dim(label.Cost(state.Usage.Cost)))
	}
	if state.Usage.CachedTokens > 0 {
		facts = append(facts, dim(label.Tokens(state.Usage.CachedTokens), "cached"))
	}
	return facts
}

// contextUse marks an estimate with ~ and an assumed window with ?.
func (m *model) contextUse() string {
	use := m.state.Context
	percent := use.Tokens * 100 / max(1, use.Window)
	text := fmt.Sprintf("%d%% of %s", percent, label.Tokens(use.Window))
	if use.Estimated {
		text = "~" + text
	}
	if use.Assumed {
		text += "?"
	}
	if percent >= 70 {
		return m.theme.Styles.Warning.Render(text)
	}
	return m.theme.Styles.Dim.Render(text)
}

// hints returns the keys that matter now. The last is the one to keep.
func (m *model) hints() []key.Binding {
	k := &m.Keys.Conversation
	general := []key.Binding{keymap.Hint("mode", k.NextMode), keymap.Hint("events", k.Events)}
	switch {
	case m.focus == onActivity:
		return m.activity.Hints()
	case m.focus == onFind:
		return m.findHints()
	case m.waiting.open() && m.waiting.purpose == event.ForDraft:
		return []key.Binding{keymap.Hint("keep for later", k.Stop)}
	case m.waiting.open() && m.waiting.purpose == event.ForUndo:
		return []key.Binding{keymap.Hint("cancel", k.Stop)}
	case m.waiting.open():
		return []key.Binding{keymap.Hint("reject", k.Stop)}
	case m.state.Busy:
		return append(general, keymap.Hint("stop", k.Stop))
	case m.state.Draft.Files > 0:
		return []key.Binding{keymap.Hint("help", k.Help), keymap.Fixed("/diff", "review")}
	}
	return append(general, keymap.Hint("help", k.Help))
}

// happening says what is going on.
func (m *model) happening() string {
	if m.focus == onFind {
		return m.findStatus()
	}
	if m.focus == onActivity || !m.working() {
		return ""
	}
	s := &m.status
	text := cmp.Or(s.doing, "working")
	if left := time.Until(s.until); left > 0 {
		text += " in " + (left + time.Second - 1).Truncate(time.Second).String()
	} else if took := time.Since(s.since); took >= 2*time.Second {
		text += " " + took.Truncate(time.Second).String()
	}
	return s.spinner.View() + " " + text
}
