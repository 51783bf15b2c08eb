package ui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
	"sayso/ui/review"
)

// diffCommand is /diff: with a word, the diff that `sayso review` would show for it.
func (m *model) diffCommand(word string) {
	if word == "" {
		m.showDiff()
		return
	}
	load := m.Services.Diff
	m.later(func() doMsg {
		r, err := load(word)
		return func(m *model) {
			switch {
			case err != nil:
				m.warn(err.Error())
			case len(r.Files) == 0:
				m.warn(r.Title + ": there are no changes to review.")
			case r.Purpose != event.ForViewing && !m.state.Busy:
				m.request(event.Offer{Review: r})
			default:
				m.viewAndComment(r)
			}
		}
	})
}

func (m *model) viewAndComment(r event.Review) {
	if r.Purpose != event.ForViewing {
		r.Purpose = event.ForViewing
		r.Warnings = append(r.Warnings, "While sayso is at work, this can be read and commented on, but not written.")
	}
	pane, cmd := review.New(r, review.Options{Theme: m.theme, Keys: m.Keys, Comments: true})
	m.do(cmd)
	m.openOverlay(commenter{viewer{pane}, r})
}

// commenter is a viewer whose comments go to the model when it is closed.
type commenter struct {
	viewer
	review event.Review
}

func (c commenter) update(m *model, msg tea.Msg) {
	if c.viewer.update(m, msg); m.overlay != nil || isCancel(msg) {
		return
	}
	if work := c.Work(); slices.ContainsFunc(work.Notes, event.Note.Open) {
		m.Agent.Send(event.Offer{Review: c.review, Answer: &event.Verdict{Choice: event.SendBack, Work: work}})
	}
}
