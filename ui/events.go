package ui

import (
	"runtime/debug"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
	"sayso/config"
)

func (m *model) onEvent(e event.Event) {
	m.transcript.Apply(e)
	m.activity.Apply(e)
	m.status.follow(e, time.Now())
	if _, again := e.(event.ReviewOpen); m.waiting.again && !again {
		m.closeReview()
	}
	switch e := e.(type) {
	case event.State:
		m.onState(e)
	case event.Loaded:
		m.onLoaded(e)
	case event.ReviewOpen:
		m.onReview(e.Review)
	case event.ReviewClose:
		m.onReviewClose(e)
	case event.ModelEnd:
		m.said = e.Message.Text()
	case event.TrialOutput, event.AnswerUpdate, event.CheckUpdate:
		m.updateReview(e)
	case event.Restore:
		m.restore(e.Text)
	case event.FilesChanged:
		m.result.Changed = append(m.result.Changed, e)
	case event.RunStart:
		m.planReady = false
	case event.RunEnd:
		m.planReady = e.Status == event.Completed && m.state.Mode == config.ModePlan
		m.refreshBranch()
	case event.Notice:
		if m.UndoOnly {
			m.result.Notices = append(m.result.Notices, e)
		}
	}
}

func (m *model) onState(state event.State) {
	finished := m.state.Busy && !state.Busy
	m.state = state
	if state.Mode != config.ModePlan {
		m.planReady = false
	}
	if finished {
		m.pacing.requested = false
		m.releaseMemory()
		if m.UndoOnly {
			m.do(tea.Quit)
		}
	}
}

func (m *model) onLoaded(loaded event.Loaded) {
	m.session, m.planReady = loaded.Session, false
	m.said = ""
	m.leaveFocus()
	if len(loaded.History) == 0 && m.Welcome != "" {
		m.transcript.Print("Welcome", m.Welcome)
	}
	for _, warning := range m.Warnings {
		m.warn(warning)
	}
	m.Warnings = nil
	if len(loaded.History) > 0 {
		m.after(time.Second, (*model).releaseMemory)
	}
}

// releaseMemory hands back what a turn, or reading the log, took. An idle program would never collect it.
func (m *model) releaseMemory() { m.Terminal.Go(debug.FreeOSMemory) }

// restore puts a prompt back into the composer, ahead of whatever has been typed since.
func (m *model) restore(text string) {
	if !m.composer.Empty() {
		text += "\n" + m.composer.Text()
	}
	m.composer.SetText(text)
}
