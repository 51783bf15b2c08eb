package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"sayso/agent/event"
	"sayso/config"
	"sayso/diffview/paint"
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
	ticking    bool
}

// follow works out from the events what the agent is doing.
func (s *status) follow(e event.Event, now time.Time) {
	doing := s.doing
	switch e := e.(type) {
	case event.ModelStart:
		doing, s.since, s.until = "waiting for the model", now, time.Time{}
	case event.MessageUpdate:
		s.until = time.Time{}
		if doing = "answering"; e.Text == "" {
			doing = "thinking"
		}
	case event.ToolStart:
		doing = "running " + paint.OneLine(e.Name)
	case event.Doing:
		doing, s.until = paint.OneLine(e.Text), e.Until
	case event.ModelEnd, event.ReviewClose, event.RunEnd:
		doing, s.since, s.until = "", now, time.Time{}
	case event.State:
		if !e.Busy {
			doing, s.since = "", time.Time{}
		} else if s.since.IsZero() {
			s.since = now
		}
	}
	if doing != s.doing {
		s.doing, s.since = doing, now
	}
}

func (s *status) takeConfirmation() confirmation {
	confirming := s.confirming
	s.confirming, s.flash = nothing, ""
	return confirming
}

func (m *model) flash(text string) {
	s := &m.status
	s.flash, s.flashes = paint.OneLine(text), s.flashes+1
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

// keepTime turns the spinners while there is work. When there is none, nothing wakes up.
func (m *model) keepTime() {
	if m.status.ticking || !m.state.Busy || m.waiting.open() {
		return
	}
	m.status.ticking = true
	m.after(label.SpinnerStep, func(m *model) {
		m.status.ticking = false
		m.activity.SetNow(time.Now())
	})
}

// statusLines returns the status line or, wrapped in its place, a flash.
func (m *model) statusLines() (lines []string) {
	const most = 3
	if m.status.flash == "" {
		return []string{m.statusLine()}
	}
	rows := plain(m.status.flash, m.theme.Warning).Wrap(m.width - margin)
	for _, row := range rows[:min(len(rows), most)] {
		lines = append(lines, " "+row.Render())
	}
	return lines
}

// statusLine puts the standing facts on the left, and what is happening on the right.
func (m *model) statusLine() string {
	width := m.width - 2*margin
	now, hints := m.happening()
	facts := m.facts()
	// What matters least goes first: the general hints, then the facts from the end.
	const gap = 3
	fits := func() bool {
		return m.joined(facts).Width()+gap+now.Width()+paint.Width(strings.Join(hints, "  ")) <= width
	}
	for !fits() && len(hints) > 1 && !m.hasPaneKeys() {
		hints = hints[:len(hints)-1]
	}
	for !fits() && len(facts) > 1 {
		facts = facts[:len(facts)-1]
	}
	// A pane's own keys outlast the facts, and the last of them, the way out, stays.
	for !fits() && len(hints) > 1 {
		hints = slices.Delete(hints, len(hints)-2, len(hints)-1)
	}
	left := m.joined(facts)
	right := append(now, paint.Span{Text: strings.Join(hints, "  "), Style: m.theme.Dim}).Truncate(max(1, width-left.Width()-1))
	return " " + append(left.Pad(width-right.Width(), paint.Style{}), right...).Truncate(width).Render()
}

func (m *model) hasPaneKeys() bool { return m.focus == onActivity || m.focus == onFind }

func (m *model) joined(facts []paint.Span) (line paint.Line) {
	for i, fact := range facts {
		if i > 0 {
			line = append(line, paint.Span{Text: " · ", Style: m.theme.Faint})
		}
		line = append(line, fact)
	}
	return line
}

// facts returns the mode, model and tokens, the most important first.
func (m *model) facts() []paint.Span {
	s, dim := m.state, m.theme.Dim
	mode := paint.Span{Text: string(s.Mode), Style: m.theme.Accent.Bold()}
	if s.Mode == config.ModeEdit || s.Mode == config.ModeAuto {
		mode.Style = m.theme.Warning.Bold()
	}
	if d := s.Draft; d.Files > 0 {
		mode.Text += fmt.Sprintf(" (%s +%d -%d)", label.Count(d.Files, "file"), d.Added, d.Removed)
	}
	if s.Model == "" {
		return []paint.Span{mode, {Text: "no model", Style: dim}}
	}
	name := plain(paint.OneLine(strings.TrimSpace(s.Model+" "+s.Effort)), dim).Truncate(max(16, m.width/4)).Text()
	facts := []paint.Span{mode, {Text: name, Style: dim}, m.contextUse()}
	if u := s.Usage; u.InputTokens+u.OutputTokens > 0 {
		tokens := label.Tokens(u.InputTokens) + " in " + label.Tokens(u.OutputTokens) + " out"
		facts = append(facts, paint.Span{Text: tokens, Style: dim})
	}
	if s.Usage.Cost > 0 {
		facts = append(facts, paint.Span{Text: label.Cost(s.Usage.Cost), Style: dim})
	}
	if s.Usage.CachedTokens > 0 {
		facts = append(facts, paint.Span{Text: label.Tokens(s.Usage.CachedTokens) + " cached", Style: dim})
	}
	return facts
}

// contextUse marks an estimate with ~ and an assumed window with ?.
func (m *model) contextUse() paint.Span {
	use := m.state.Context
	percent := use.Tokens * 100 / max(1, use.Window)
	span := paint.Span{Text: fmt.Sprintf("%d%% of %s", percent, label.Tokens(use.Window)), Style: m.theme.Dim}
	if use.Estimated {
		span.Text = "~" + span.Text
	}
	if use.Assumed {
		span.Text += "?"
	}
	if percent >= 70 {
		span.Style = m.theme.Warning
	}
	return span
}

// happening returns what is going on, and the keys that bear on it, the most important first.
func (m *model) happening() (now paint.Line, hints []string) {
	hints = []string{"? help", "shift+tab mode", "ctrl+o events"}
	switch {
	case m.focus == onActivity:
		return nil, strings.Split(m.activity.Hints(), "  ")
	case m.focus == onFind:
		return nil, m.findHints()
	case m.waiting.open() && m.waiting.purpose == event.ForDraft:
		return nil, []string{"esc keep for later"}
	case m.waiting.open() && m.waiting.purpose == event.ForUndo:
		return nil, []string{"esc cancel"}
	case m.waiting.open():
		return nil, []string{"esc reject"}
	case !m.state.Busy:
		if m.state.Draft.Files > 0 {
			hints = slices.Insert(hints, 0, "/diff review")
		}
		return nil, hints
	}
	s, clock := m.status, time.Now()
	text := s.doing
	if text == "" {
		text = "working"
	}
	if left := s.until.Sub(clock); left > 0 {
		text += " in " + (left + time.Second - 1).Truncate(time.Second).String()
	} else if took := clock.Sub(s.since); took >= 2*time.Second {
		text += " " + took.Truncate(time.Second).String()
	}
	return plain(label.Spinner(clock.Sub(s.since))+" "+text+"  ", m.theme.Accent), append([]string{"esc stop"}, hints[1:]...)
}
