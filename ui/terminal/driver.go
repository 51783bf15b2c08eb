package terminal

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// frameInterval is the least time between frames, except for the echo of a key.
const frameInterval = time.Second / 60

type (
	// drawMsg comes when a frame that was put off is due.
	drawMsg struct{}
	// resizedMsg asks for the size to be read again and for every row to be drawn.
	resizedMsg struct{}
	// requestMsg is work on the terminal that must not overlap a frame. Its result, if any, goes to the model.
	requestMsg func() tea.Msg
)

// driver stands between Bubble Tea and the model. It draws when something has
// happened and never otherwise, and asks for a View only when it will draw it.
type driver struct {
	terminal *Terminal
	model    tea.Model

	stale   bool // the model has had a message since the last frame
	typed   bool // and one of those was a key
	drawnAt time.Time
	waiting bool // a drawMsg is on its way
}

func (d *driver) Init() tea.Cmd {
	start := d.terminal.guard(d.model.Init())
	_, sized := d.Update(resizedMsg{})
	return tea.Batch(start, sized, mouseCommand(d.terminal.screen.mouse))
}

func (d *driver) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch own := msg.(type) {
	case drawMsg:
		d.waiting = false
		return d, nil
	case requestMsg:
		if msg = own(); msg == nil {
			return d, nil
		}
		return d.Update(msg)
	case resizedMsg, tea.WindowSizeMsg:
		msg = d.terminal.screen.measure()
	case tea.KeyMsg:
		if msg = d.terminal.screen.console.tidy(own); msg == nil {
			return d, nil
		}
		d.typed = true
	}
	var cmd tea.Cmd
	d.model, cmd = d.model.Update(msg)
	d.stale = true
	return d, d.terminal.guard(cmd)
}

// View is Bubble Tea's call after every message. Nothing reads its result.
func (d *driver) View() string {
	wait := frameInterval - time.Since(d.drawnAt)
	switch {
	case !d.stale:
	case wait <= 0 || d.typed && d.terminal.inbox.empty():
		d.terminal.screen.draw(d.model.View())
		d.stale, d.typed, d.drawnAt = false, false, time.Now()
	case !d.waiting:
		d.waiting = true
		time.AfterFunc(wait, func() { d.terminal.Send(drawMsg{}) })
	}
	return ""
}
