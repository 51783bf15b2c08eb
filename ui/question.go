package ui

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
	"sayso/ui/question"
)

// asked is the model's question that waits for an answer. The zero value is none.
type asked struct {
	event.Review
	// putOff is set once the user has left the question, after which it opens only when asked.
	putOff bool
}

func (a asked) waits() bool { return a.ID != "" }

func (m *model) onQuestion(review event.Review) {
	m.asked = asked{Review: review}
	if m.Notify {
		m.do(m.Terminal.Notify("sayso: " + questionWaits))
		m.do(m.Terminal.SetTitle("sayso: question waits"))
	}
}

const questionWaits = "A question waits for your answer"

// considerQuestion opens a waiting question once that cannot take the keys from someone who is typing.
func (m *model) considerQuestion() {
	if m.asked.waits() && !m.asked.putOff && m.keyboardFree() {
		m.showQuestion(false)
	}
}

func (m *model) showQuestion(expected bool) {
	request := m.asked.Request
	m.openOverlay(questionDialog{question.New(m.theme, request.Text, request.Options, expected)})
}

func (m *model) flipQuestion() {
	if _, shown := m.overlay.(questionDialog); shown {
		m.leaveQuestion()
	} else {
		m.showQuestion(true)
	}
}

// leaveQuestion closes the dialog, if it is open. What was typed in it goes to the composer.
func (m *model) leaveQuestion() {
	if dialog, shown := m.overlay.(questionDialog); shown {
		m.closeOverlay()
		m.asked.putOff = true
		if typed := dialog.Typed(); typed != "" {
			m.restore(typed)
		}
	}
}

func (m *model) closeQuestion() {
	m.leaveQuestion()
	m.asked = asked{}
	if m.Notify {
		m.do(m.Terminal.SetTitle(""))
	}
}

// questionDialog is the overlay of a question.
type questionDialog struct{ *question.Dialog }

func (d questionDialog) update(m *model, msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.MouseMsg:
		m.transcript.Scroll(wheel(msg))
	case tea.KeyMsg:
		if outcome := d.Press(msg, time.Now()); outcome.Left {
			m.leaveQuestion()
		} else if outcome.Answer != "" {
			m.Agent.Send(event.Verdict{ID: m.asked.ID, Choice: event.Apply, Message: outcome.Answer})
			m.closeOverlay()
			m.closeQuestion()
		}
	}
}

func (d questionDialog) resize(width, height int) { d.SetSize(width, height) }
func (d questionDialog) Close()                   {}

func (d questionDialog) frame() frame {
	lines := d.View()
	x, y, typing := d.Cursor()
	return frame{lines, x, y, typing}
}
