package ui

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
	"sayso/ui/review"
	"sayso/ui/terminal"
	"sayso/ui/typing"
)

// Confirm puts one question on the full screen, before there is an agent.
// It reports whether the user answered at all, and whether with yes.
func Confirm(term *terminal.Terminal, theme string, question event.Review) (answered, approved bool, err error) {
	c := &confirmer{term: term, theme: theme}
	c.pane, c.prepare = review.New(question, themeFor(theme, terminal.GuessDark()), review.Background{})
	err = term.Run(c)
	return c.verdict != nil, c.verdict != nil && c.verdict.Choice == event.Apply, err
}

// confirmer takes a letter only if it stands alone in time, so that a prompt typed ahead cannot answer.
type confirmer struct {
	term    *terminal.Terminal
	theme   string
	pane    *review.Pane
	prepare tea.Cmd
	last    time.Time
	verdict *event.Verdict
}

// loneKey is a key that came at a time, and counts if no other has come since.
type loneKey struct {
	tea.KeyMsg
	at time.Time
}

func (c *confirmer) Init() tea.Cmd { return c.prepare }

func (c *confirmer) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch typed := msg.(type) {
	case tea.WindowSizeMsg:
		c.pane.SetSize(typed.Width, typed.Height)
	case terminal.BackgroundMsg:
		c.pane.SetTheme(themeFor(c.theme, typed.Dark))
	case loneKey:
		if typed.at != c.last {
			return c, nil
		}
		msg = typed.KeyMsg
	case tea.KeyMsg:
		now, before := time.Now(), c.last
		c.last = now
		switch name := typed.String(); {
		case typed.Type == tea.KeyCtrlC:
			return c, tea.Quit
		case name != "y" && name != "n":
		case now.Sub(before) < typing.Hold:
			return c, nil
		default:
			return c, tea.Tick(typing.Hold, func(time.Time) tea.Msg { return loneKey{typed, now} })
		}
	}
	outcome, cmd := c.pane.Update(msg)
	if c.verdict == nil {
		c.verdict = outcome.Verdict
	}
	if outcome.Verdict != nil || outcome.Leave {
		return c, tea.Quit
	}
	return c, cmd
}

func (c *confirmer) View() string {
	f := reviewFrame(c.pane)
	return c.term.Frame(f.lines, f.x, f.y, f.caret)
}
