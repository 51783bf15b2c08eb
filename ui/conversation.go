package ui

import (
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
	"sayso/config"
	"sayso/ui/composer"
)

func (m *model) onConversationKey(msg tea.KeyMsg, confirming confirmation) {
	k := &m.Keys.Conversation
	switch {
	case m.overlay != nil:
		m.updateOverlay(msg)
	case key.Matches(msg, k.HideEvents):
		m.toggleEvents()
	case m.focus != onComposer && key.Matches(msg, k.Cancel, k.Events):
		m.leaveFocus()
	case m.focus == onActivity && isText(msg) && !key.Matches(msg, m.Keys.List.Groups()[0].Bindings()...):
		m.leaveFocus()
		m.onConversationKey(msg, confirming)
	case m.focus == onActivity:
		m.updateActivity(msg)
	case m.scroll(msg):
	case m.focus == onFind:
		m.onFindKey(msg)
	case m.composer.Empty() && m.onEmptyComposerKey(msg, confirming):
	case key.Matches(msg, k.Stop) && !m.composer.Completing():
		m.stop(confirming)
	case key.Matches(msg, k.Cancel):
		m.cancel(confirming)
	case key.Matches(msg, k.NextMode) && !m.composer.Completing():
		m.setMode(m.state.Mode.Next())
	case key.Matches(msg, k.Events):
		m.focus = onActivity
		m.activity.Focus()
	case key.Matches(msg, k.Editor):
		m.editPrompt()
	default:
		m.updateComposer(msg)
	}
}

func isText(msg tea.KeyMsg) bool { return msg.Type == tea.KeyRunes && !msg.Alt }

// onEmptyComposerKey handles the keys that mean something else once there is text.
func (m *model) onEmptyComposerKey(msg tea.KeyMsg, confirming confirmation) bool {
	k := &m.Keys.Conversation
	switch {
	case key.Matches(msg, k.Quit):
		m.quit(confirming)
	case key.Matches(msg, k.Help):
		m.showHelp()
	case key.Matches(msg, k.Up) && len(m.state.Queued) > 0:
		m.Agent.Send(event.TakeBack{})
	case key.Matches(msg, k.Send) && m.planReady:
		m.setMode(config.ModeAsk)
		m.submit(composer.Submission{Text: "Go ahead with the plan."})
	default:
		return false
	}
	return true
}

func (m *model) scroll(msg tea.KeyMsg) bool {
	k := &m.Keys.Conversation
	page := max(1, m.areas.transcript.height-2)
	switch {
	case key.Matches(msg, k.PageUp):
		m.transcript.Scroll(-page)
	case key.Matches(msg, k.PageDown):
		m.transcript.Scroll(page)
	case key.Matches(msg, k.LineUp):
		m.transcript.Scroll(-1)
	case key.Matches(msg, k.LineDown):
		m.transcript.Scroll(1)
	case key.Matches(msg, k.Top):
		m.transcript.Top()
	case key.Matches(msg, k.Bottom):
		m.transcript.Bottom()
	case key.Matches(msg, k.Folds):
		m.transcript.ToggleFolds()
	default:
		return false
	}
	return true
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
		m.confirm(toQuit, m.Keys.Conversation.Cancel.Help().Key+" again to quit")
	}
}

// setMode shows the mode at once, so that quick presses each step on from the last.
func (m *model) setMode(mode config.Mode) {
	m.state.Mode = mode
	m.planReady = false
	m.Agent.Send(event.SetMode{Mode: mode})
}

func (m *model) toggleMouse() {
	m.Mouse = !m.Mouse
	m.do(m.Terminal.SetMouse(m.Mouse))
	if m.Mouse {
		m.flash("The mouse scrolls and clicks again.")
	} else {
		m.flash("The mouse is free to select text. " + m.Keys.Conversation.Mouse.Help().Key + " takes it back.")
	}
}

func (m *model) toggleEvents() {
	m.EventsHidden = !m.EventsHidden
	m.leaveFocus()
	if m.EventsHidden {
		k := &m.Keys.Conversation
		m.flash("The event pane is hidden. " + k.HideEvents.Help().Key + " shows it again; " + k.Events.Help().Key + " still opens it.")
	}
	remember := m.Services.RememberEvents
	hidden := m.EventsHidden
	m.later(func() doMsg {
		err := remember(hidden)
		return func(m *model) {
			if err != nil {
				m.flash("The choice holds for this run only: " + err.Error())
			}
		}
	})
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
