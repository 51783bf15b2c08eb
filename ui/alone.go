package ui

import (
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
	"sayso/ui/keymap"
	"sayso/ui/review"
	"sayso/ui/terminal"
	"sayso/ui/typing"
)

// Confirm puts one question on the full screen, before there is an agent.
// It reports whether the user answered at all, and whether with yes.
func Confirm(term *terminal.Terminal, theme string, keys *keymap.Map, question event.Review) (answered, approved bool, err error) {
	s := newLoneReview(term, theme, question, review.Options{Keys: keys})
	// The user may be typing their first prompt ahead.
	s.guard.Permanent = true
	s.guard.Arm(s.pane.Keys())
	verdict, err := s.run()
	return verdict.Choice != event.Later, verdict.Choice == event.Apply, err
}

// ReviewAlone shows a review on the full screen, with no model behind it.
// If the user leaves without an answer, the verdict is Later, and still holds their comments.
// send takes the commands about the review's checks, whose updates are to be sent to the terminal.
func ReviewAlone(term *terminal.Terminal, theme string, keys *keymap.Map, r event.Review, send func(event.Command)) (event.Verdict, error) {
	s := newLoneReview(term, theme, r, review.Options{Keys: keys, Standalone: true})
	s.send = send
	return s.run()
}

// loneReview is a Bubble Tea model with nothing but a review.
type loneReview struct {
	term    *terminal.Terminal
	theme   string
	keys    *keymap.Map
	pane    *review.Pane
	prepare tea.Cmd
	guard   typing.Guard
	verdict *event.Verdict
	// send is nil if nothing runs beside the review. saveDue is set while a timer runs for telling it of the ticks.
	send    func(event.Command)
	saveDue bool
}

// saveMsg says that the time has come to pass on the user's work.
type saveMsg struct{}

// releaseMsg says that a key which the guard holds has waited its time.
type releaseMsg struct{}

func newLoneReview(term *terminal.Terminal, theme string, r event.Review, o review.Options) *loneReview {
	s := &loneReview{term: term, theme: theme, keys: o.Keys}
	o.Theme = themeFor(theme, terminal.GuessDark())
	s.pane, s.prepare = review.New(r, o)
	return s
}

func (s *loneReview) run() (event.Verdict, error) {
	defer s.pane.Close()
	err := s.term.Run(s)
	if s.verdict == nil {
		return event.Verdict{Choice: event.Later, Work: s.pane.Work()}, err
	}
	return *s.verdict, err
}

func (s *loneReview) Init() tea.Cmd { return s.prepare }

func (s *loneReview) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		s.pane.SetSize(msg.Width, msg.Height)
	case terminal.BackgroundMsg:
		s.pane.SetTheme(themeFor(s.theme, msg.Dark))
	case releaseMsg:
		cmd = s.press(s.guard.Release(time.Now()))
	case saveMsg:
		s.saveDue = false
		if save, changed := s.pane.Save(); changed {
			s.send(save)
		}
	case tea.KeyMsg:
		cmd = s.onKey(msg)
	default:
		cmd = s.update(msg)
	}
	if s.send != nil && !s.saveDue && s.pane.Unsaved(false) {
		s.saveDue = true
		cmd = tea.Batch(cmd, tea.Tick(saveWithin, func(time.Time) tea.Msg { return saveMsg{} }))
	}
	return s, cmd
}

func (s *loneReview) onKey(msg tea.KeyMsg) tea.Cmd {
	switch k := &s.keys.Conversation; {
	case key.Matches(msg, k.Cancel):
		if s.pane.Cancel(msg.String()) {
			return tea.Quit
		}
		return nil
	case key.Matches(msg, k.Suspend):
		return s.term.Suspend()
	case key.Matches(msg, k.Redraw):
		s.term.Redraw()
		return nil
	}
	switch ruling := s.guard.Key(msg, time.Now()); {
	case ruling.Held:
		return tea.Tick(typing.Hold, func(time.Time) tea.Msg { return releaseMsg{} })
	case len(ruling.Typed) > 0 && typing.OtherLayout(msg):
		return s.update(msg) // for the hint
	default:
		return s.press(ruling.Meant)
	}
}

func (s *loneReview) press(keys []tea.KeyMsg) tea.Cmd {
	var cmds []tea.Cmd
	for _, msg := range keys {
		cmds = append(cmds, s.update(msg))
	}
	return tea.Batch(cmds...)
}

func (s *loneReview) update(msg tea.Msg) tea.Cmd {
	outcome, cmd := s.pane.Update(msg)
	switch {
	case outcome.Verdict != nil:
		s.verdict = outcome.Verdict
		return tea.Quit
	case outcome.Leave:
		return tea.Quit
	case outcome.Send != nil && s.send != nil:
		s.send(outcome.Send)
	case outcome.Edit != nil:
		return tea.Batch(cmd, s.term.Exec(outcome.Edit.Cmd, outcome.Edit.Done))
	}
	return cmd
}

func (s *loneReview) View() string {
	f := reviewFrame(s.pane)
	return s.term.Frame(f.lines, f.x, f.y, f.caret)
}
