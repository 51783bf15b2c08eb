package ui

import (
	"fmt"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
	"sayso/ui/review"
	"sayso/ui/typing"
)

// waiting is the review that the agent waits on, and whether it has the screen.
type waiting struct {
	pane      *review.Pane
	id, about string
	purpose   event.Purpose
	shown     bool
	// putOff is set once the user has left the review, after which it opens only when asked.
	putOff bool
	// requested is set while the user expects a review, having asked for one.
	requested bool
	// lastKey is when the user last typed outside a review, and timed whether a look at that is due.
	lastKey time.Time
	timed   bool
	guard   typing.Guard
}

// request sends a command that leads to a review, which may then open at once.
func (m *model) request(command event.Command) {
	m.waiting.requested = !m.state.Busy
	m.Agent.Send(command)
}

func (m *model) onReview(r event.Review) {
	pane, cmd := review.New(r, m.theme)
	m.do(cmd)
	if r.Purpose == event.ForViewing {
		m.openOverlay(viewer{pane})
		return
	}
	m.closeReview()
	pane.SetSize(m.width, m.height)
	w := &m.waiting
	w.pane, w.id, w.purpose, w.about = pane, r.ID, r.Purpose, describe(r)
	if w.requested {
		w.lastKey = time.Time{}
	}
	if m.Notify && !w.requested {
		m.do(m.Terminal.Notify("sayso: " + w.about))
		m.do(m.Terminal.SetTitle("sayso: review waits"))
	}
}

func describe(r event.Review) string {
	switch {
	case r.Purpose == event.ForCommand:
		return "A command waits for your review"
	case r.Request != nil:
		return "A question waits for your review"
	case r.Purpose == event.ForDraft:
		return "The draft waits for your review"
	case len(r.Files) == 1:
		return "1 file waits for your review"
	}
	return fmt.Sprintf("%d files wait for your review", len(r.Files))
}

// considerReview opens a waiting review once that cannot take the keys from someone who is typing.
func (m *model) considerReview() {
	w := &m.waiting
	if w.pane == nil || w.shown || w.putOff || w.timed || !m.composer.Empty() || m.overlay != nil || m.focus != onComposer {
		return
	}
	if wait := typing.Pause - time.Since(w.lastKey); wait > 0 {
		w.timed = true
		m.after(wait, func(m *model) { m.waiting.timed = false })
		return
	}
	w.shown = true
	w.guard.Arm(w.pane.Keys())
}

func (m *model) flipReview() {
	if m.waiting.shown {
		m.leaveReview()
	} else {
		m.waiting.shown = true
	}
}

func (m *model) leaveReview() {
	m.stepBack(m.waiting.guard.Disarm())
	m.waiting.putOff = true
}

// stepBack returns to the conversation with keys that were meant for the composer.
func (m *model) stepBack(typed []tea.KeyMsg) {
	m.waiting.shown = false
	for _, msg := range typed {
		m.waiting.lastKey = time.Now()
		m.updateComposer(msg)
	}
}

func (m *model) closeReview() {
	w := &m.waiting
	if w.pane == nil {
		return
	}
	m.stepBack(w.guard.Disarm())
	w.pane.Close()
	w.pane, w.id, w.putOff = nil, "", false
	if m.Notify {
		m.do(m.Terminal.SetTitle(""))
	}
}

func (m *model) onReviewKey(msg tea.KeyMsg) {
	w := &m.waiting
	if _, _, inField := w.pane.Cursor(); msg.Paste && !inField {
		m.stepBack(append(w.guard.Disarm(), msg))
		return
	}
	ruling := w.guard.Key(msg, time.Now())
	if ruling.Held {
		m.after(typing.Hold, func(m *model) {
			for _, msg := range m.waiting.guard.Release(time.Now()) {
				m.updateReview(msg)
			}
		})
	}
	if len(ruling.Typed) > 0 {
		m.stepBack(ruling.Typed)
	}
	for _, msg := range ruling.Meant {
		m.updateReview(msg)
	}
}

func (m *model) updateReview(msg tea.Msg) {
	if m.waiting.pane == nil {
		return
	}
	outcome, cmd := m.waiting.pane.Update(msg)
	m.do(cmd)
	switch {
	case outcome.Verdict != nil:
		// The review stays up until the agent closes it, so that one that must be shown again does not flicker.
		m.waiting.requested = false
		m.Agent.Send(*outcome.Verdict)
	case outcome.Leave && m.UndoOnly:
		m.Agent.Send(event.Interrupt{})
	case outcome.Leave:
		m.leaveReview()
	case outcome.Try != nil:
		m.Agent.Send(*outcome.Try)
	case outcome.Edit != nil:
		m.do(m.Terminal.Exec(outcome.Edit.Cmd, outcome.Edit.Done))
	}
}
