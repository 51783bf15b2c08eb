package ui

import (
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
	"sayso/config"
	"sayso/ui/activity"
	"sayso/ui/composer"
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
	case key.Matches(msg, m.keys.redraw):
		m.Terminal.Redraw()
	case key.Matches(msg, m.keys.suspend):
		m.do(m.Terminal.Suspend())
	case key.Matches(msg, m.keys.mouse):
		m.toggleMouse()
	case key.Matches(msg, m.keys.flip) && m.waiting.open():
		m.flipReview()
	case m.waiting.shown && key.Matches(msg, m.keys.cancel):
		m.leaveReview()
		m.stop(confirming)
	case m.waiting.shown:
		m.onReviewKey(msg)
	default:
		m.pacing.lastKey = time.Now()
		m.onConversationKey(msg, confirming)
	}
}

func (m *model) onConversationKey(msg tea.KeyMsg, confirming confirmation) {
	switch {
	case m.overlay != nil:
		m.updateOverlay(msg)
	case m.focus != onComposer && key.Matches(msg, m.keys.cancel, m.keys.events):
		m.leaveFocus()
	case m.focus == onActivity && isText(msg) && !key.Matches(msg, activity.Keys()...):
		m.leaveFocus()
		m.onConversationKey(msg, confirming)
	case m.focus == onActivity:
		m.updateActivity(msg)
	case m.scroll(msg):
	case m.focus == onFind:
		m.onFindKey(msg)
	case m.composer.Empty() && m.onEmptyComposerKey(msg):
	case key.Matches(msg, m.keys.stop) && !m.composer.Completing():
		m.stop(confirming)
	case key.Matches(msg, m.keys.cancel):
		m.cancel(confirming)
	case key.Matches(msg, m.keys.nextMode) && !m.composer.Completing():
		m.setMode(m.state.Mode.Next())
	case key.Matches(msg, m.keys.events):
		m.focus = onActivity
		m.activity.Focus()
	case key.Matches(msg, m.keys.editor):
		m.editPrompt()
	default:
		m.updateComposer(msg)
	}
}

func isText(msg tea.KeyMsg) bool { return msg.Type == tea.KeyRunes && !msg.Alt }

// onEmptyComposerKey handles the keys that mean something else once there is text.
func (m *model) onEmptyComposerKey(msg tea.KeyMsg) bool {
	switch {
	case key.Matches(msg, m.keys.quit):
		m.do(tea.Quit)
	case key.Matches(msg, m.keys.help):
		m.showHelp()
	case key.Matches(msg, m.keys.takeBack) && len(m.state.Queued) > 0:
		m.Agent.Send(event.TakeBack{})
	case msg.Type == tea.KeyEnter && !msg.Alt && m.planReady:
		m.setMode(config.ModeAsk)
		m.submit(composer.Submission{Text: "Go ahead with the plan."})
	default:
		return false
	}
	return true
}

func (m *model) scroll(msg tea.KeyMsg) bool {
	page := max(1, m.areas.transcript.height-2)
	switch {
	case key.Matches(msg, m.keys.pageUp):
		m.transcript.Scroll(-page)
	case key.Matches(msg, m.keys.pageDown):
		m.transcript.Scroll(page)
	case key.Matches(msg, m.keys.lineUp):
		m.transcript.Scroll(-1)
	case key.Matches(msg, m.keys.lineDown):
		m.transcript.Scroll(1)
	case key.Matches(msg, m.keys.top):
		m.transcript.Top()
	case key.Matches(msg, m.keys.bottom):
		m.transcript.Bottom()
	case key.Matches(msg, m.keys.folds):
		m.transcript.ToggleFolds()
	default:
		return false
	}
	return true
}

// stop interrupts the run, asking first if that would lose the user's work in a review.
func (m *model) stop(confirming confirmation) {
	if w := &m.waiting; w.open() && w.pane.HasWork() {
		if confirming != toStop {
			m.confirm(toStop, "The review holds your comments or edits. esc again drops them; ctrl+t goes back.")
			return
		}
		m.closeReview()
	}
	m.planReady = false
	m.Agent.Send(event.Interrupt{})
}

func (m *model) cancel(confirming confirmation) {
	switch {
	case !m.composer.Empty():
		m.composer.Clear()
	case m.state.Busy:
		m.stop(confirming)
	case confirming == toQuit:
		m.do(tea.Quit)
	default:
		m.confirm(toQuit, "ctrl+c again to quit")
	}
}

// setMode shows the mode at once, so that quick presses each step on from the last.
func (m *model) setMode(mode config.Mode) {
	m.state.Mode, m.planReady = mode, false
	m.Agent.Send(event.SetMode{Mode: mode})
}

func (m *model) toggleMouse() {
	m.Mouse = !m.Mouse
	m.do(m.Terminal.SetMouse(m.Mouse))
	if m.Mouse {
		m.flash("The mouse scrolls and clicks again.")
	} else {
		m.flash("The mouse is free to select text. alt+m takes it back.")
	}
}

func (m *model) editPrompt() {
	cmd, done, err := m.composer.EditOutside()
	if err != nil {
		m.warn(err.Error())
		return
	}
	m.do(m.Terminal.Exec(cmd, done))
}

func (m *model) updateComposer(msg tea.Msg) {
	outcome, cmd := m.composer.Update(msg)
	m.do(cmd)
	if outcome.Err != nil {
		m.warn(outcome.Err.Error())
	}
	if outcome.Submit != nil {
		m.remember(outcome.Submit.Text)
		m.submit(*outcome.Submit)
	}
}

func (m *model) submit(s composer.Submission) {
	m.transcript.Bottom()
	switch {
	case s.Command != "":
		m.runCommand(s)
	case s.Shell != "":
		m.Agent.Send(event.Shell{Command: s.Shell})
	case m.state.Model == "" && m.state.Mode != "":
		m.composer.SetText(s.Text)
		m.openSetup("")
	default:
		m.Agent.Send(event.Prompt{Text: s.Text, Mentions: s.Mentions})
	}
}

func (m *model) remember(prompt string) {
	remember := m.Services.Remember
	m.later(func() doMsg {
		err := remember(prompt)
		return func(m *model) {
			if err != nil {
				m.flash("The prompt history could not be saved: " + err.Error())
			}
		}
	})
}

func (m *model) updateActivity(msg tea.Msg) {
	outcome := m.activity.Update(msg)
	if outcome.Leave {
		m.leaveFocus()
	}
	if len(outcome.Inspect) > 0 {
		m.leaveFocus()
		m.request(event.Inspect{Files: outcome.Inspect})
	}
}

func (m *model) leaveFocus() {
	m.focus = onComposer
	m.activity.Blur()
	m.transcript.ClearFind()
}
