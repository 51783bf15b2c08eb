package ui

import (
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
)

// onKey gives a key to whatever is in front.
func (m *model) onKey(msg tea.KeyMsg) {
	confirming := m.status.takeConfirmation()
	if m.focus == overActivity {
		m.leaveFocus()
	}
	if !m.waiting.open() {
		m.waiting.shown = false // what follows an answer is for the composer
	}
	switch {
	case key.Matches(msg, m.Keys.Conversation.Redraw):
		m.Terminal.Redraw()
	case key.Matches(msg, m.Keys.Conversation.Suspend):
		m.do(m.Terminal.Suspend())
	case key.Matches(msg, m.Keys.Conversation.Mouse):
		m.toggleMouse()
	case key.Matches(msg, m.Keys.Conversation.Review) && m.waiting.open():
		m.flipReview()
	case key.Matches(msg, m.Keys.Conversation.Review) && m.asked.waits():
		m.flipQuestion()
	case m.waiting.shown && key.Matches(msg, m.Keys.Conversation.Cancel):
		m.leaveReview()
		m.stop(confirming)
	case m.waiting.shown:
		m.onReviewKey(msg)
	default:
		m.pacing.lastKey = time.Now()
		m.onConversationKey(msg, confirming)
	}
}

// stop interrupts the run, asking first if that would lose the user's work in a review.
func (m *model) stop(confirming confirmation) {
	if w := &m.waiting; w.open() && w.pane.HasWork() && confirming != toStop {
		k := &m.Keys.Conversation
		m.confirm(toStop, "The review holds your work. "+k.Stop.Help().Key+" again drops it; "+k.Review.Help().Key+" goes back.")
		return
	}
	m.planReady = false
	m.Agent.Send(event.Interrupt{})
}

// quit leaves sayso, asking first if a review holds the user's work.
func (m *model) quit(confirming confirmation) {
	if w := &m.waiting; w.open() && w.pane.HasWork() && confirming != toQuit {
		k := &m.Keys.Conversation
		m.confirm(toQuit, "A review holds your work. "+k.Quit.Help().Key+" quits all the same; "+k.Review.Help().Key+" goes back.")
		return
	}
	m.do(tea.Quit)
}
