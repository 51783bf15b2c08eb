package ui

import (
	"cmp"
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
	// verdict is the answer that was sent. The review stays up until the agent has acted on it.
	verdict *event.Verdict
	// again is set if the agent closed the review to show it anew, after the user saved one of its files.
	again bool
	// former is that review, which stays on the screen while the next is prepared.
	former *review.Pane
	guard  typing.Guard
	// saveDue is set while a timer runs for storing the user's work.
	saveDue bool
}

// pacing decides when a review may open by itself.
type pacing struct {
	// requested is set while the user expects a review, having asked for one.
	requested bool
	// lastKey is when the user last typed outside a review, and timed whether a look at that is due.
	lastKey time.Time
	timed   bool
}

// request sends a command that leads to a review, which may then open at once.
func (m *model) request(command event.Command) {
	m.pacing.requested = !m.state.Busy
	m.Agent.Send(command)
}

// showDiff opens the draft, or what the session changed.
func (m *model) showDiff() {
	if m.waiting.pane != nil && m.waiting.purpose == event.ForDraft {
		m.showReview()
		return
	}
	m.request(event.Inspect{})
}

func (m *model) onReview(r event.Review) {
	if r.Purpose == event.ForAnswer {
		m.onQuestion(r)
		return
	}
	options := review.Options{Theme: m.theme, Keys: m.Keys}
	if r.Purpose == event.ForViewing {
		pane, cmd := review.New(r, options)
		m.do(cmd)
		m.openOverlay(viewer{pane})
		return
	}
	before := m.waiting
	m.closeReview()
	if r.Purpose == event.ForEdits || r.Purpose == event.ForDraft {
		options.Said = m.said
	}
	options.View = m.reviewView
	pane, cmd := review.New(r, options)
	m.do(cmd)
	pane.SetSize(m.width, m.height)
	m.waiting = waiting{pane: pane, id: r.ID, purpose: r.Purpose, about: describe(r)}
	switch {
	case before.again && before.shown:
		m.waiting.former = before.pane
		m.showReview()
	case m.pacing.requested:
		m.pacing.lastKey = time.Time{}
	case m.Notify:
		m.do(m.Terminal.Notify("sayso: " + m.waiting.about))
		m.do(m.Terminal.SetTitle("sayso: review waits"))
	}
}

func (m *model) onReviewClose(closing event.ReviewClose) {
	w := &m.waiting
	switch {
	case closing.ID == m.asked.ID:
		m.closeQuestion()
	case closing.ID != w.id:
	case closing.Again:
		w.again = true
	default:
		m.closeReview()
	}
}

func describe(r event.Review) string {
	switch {
	case r.Purpose == event.ForCommand:
		return "A command waits for your review"
	case r.Purpose == event.ForDraft:
		return "The draft waits for your review"
	case r.Request != nil:
		return "A question waits for your review"
	case r.Purpose == event.ForUndo:
		return cmp.Or(r.Title, "Undo") + " waits for your review"
	case len(r.Files) == 1:
		return "1 file waits for your review"
	}
	return fmt.Sprintf("%d files wait for your review", len(r.Files))
}

// open reports whether there is a review that can be answered.
func (w *waiting) open() bool { return w.pane != nil && w.verdict == nil }

// considerReview opens a waiting review once that cannot take the keys from someone who is typing.
func (m *model) considerReview() {
	w := &m.waiting
	if w.former != nil && w.pane.Ready() {
		w.former = nil
	}
	defer m.considerSaving()
	if w.open() && w.pane.Ready() && !w.shown && !w.putOff && m.keyboardFree() {
		m.showReview()
	}
}

// keyboardFree reports whether the user is at no other work. If they have only just paused, it has that looked at again.
func (m *model) keyboardFree() bool {
	pace := &m.pacing
	if pace.timed || !m.composer.Empty() || m.overlay != nil || m.focus != onComposer && m.focus != overActivity {
		return false
	}
	if wait := typing.Pause - time.Since(pace.lastKey); wait > 0 {
		pace.timed = true
		m.after(wait, func(m *model) { m.pacing.timed = false })
		return false
	}
	return true
}

const saveWithin = 400 * time.Millisecond

// considerSaving has the work in a review stored soon after it changes. While nothing does, no timer runs.
func (m *model) considerSaving() {
	w := &m.waiting
	if !w.open() || w.saveDue || !w.pane.Unsaved(w.shown) {
		return
	}
	w.saveDue = true
	m.after(saveWithin, func(m *model) {
		m.waiting.saveDue = false
		m.saveWork()
	})
}

func (m *model) saveWork() {
	if !m.waiting.open() {
		return
	}
	if save, changed := m.waiting.pane.Save(); changed {
		m.Agent.Send(save)
	}
}

// showReview opens the review for a user who may not be expecting it.
func (m *model) showReview() {
	m.waiting.shown = true
	m.waiting.guard.Arm(m.waiting.pane.Keys())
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
	m.saveWork() // what the user does next may end the review
	m.waiting.shown = false
	for _, msg := range typed {
		m.pacing.lastKey = time.Now()
		m.updateComposer(msg)
	}
}

func (m *model) closeReview() {
	w := &m.waiting
	if w.pane == nil {
		return
	}
	m.stepBack(w.guard.Disarm())
	if view, ok := w.pane.Layout(); ok {
		m.reviewView = view
	}
	w.pane.Close()
	*w = waiting{}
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
		if typing.OtherLayout(msg) {
			m.flash(review.LayoutHint)
		}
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
		m.waiting.verdict = outcome.Verdict
		m.pacing.requested = false
		m.Agent.Send(*outcome.Verdict)
	case outcome.Leave && m.UndoOnly:
		m.Agent.Send(event.Interrupt{})
	case outcome.Leave:
		m.leaveReview()
	case outcome.Send != nil:
		m.Agent.Send(outcome.Send)
	case outcome.Edit != nil:
		m.do(m.Terminal.Exec(outcome.Edit.Cmd, outcome.Edit.Done))
	}
}
