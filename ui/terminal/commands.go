package terminal

import (
	"fmt"
	"os"
	"os/exec"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/diffview/paint"
	"sayso/ui/terminal/input"
)

// BackgroundMsg tells the model the terminal's background. It may come after
// the first frame, again after Exec or Suspend, or never.
type BackgroundMsg = input.BackgroundMsg

// GuessDark tells from COLORFGBG whether the background is dark, for use until a BackgroundMsg comes.
func GuessDark() bool {
	colours := os.Getenv("COLORFGBG")
	background := colours[strings.LastIndexByte(colours, ';')+1:]
	return background != "7" && background != "15"
}

func request(work requestMsg) tea.Cmd {
	return func() tea.Msg { return work }
}

// Exec gives the terminal to cmd, such as an editor, and waits for it. The
// model then gets done's message, if there is one, and its size again.
func (t *Terminal) Exec(cmd *exec.Cmd, done func(error) tea.Msg) tea.Cmd {
	return request(func() tea.Msg {
		var err error
		t.lend(func() { err = t.screen.host(cmd) })
		if done == nil {
			return nil
		}
		return done(err)
	})
}

// Suspend returns to the shell, as ctrl+z does, where the system has job
// control. The model gets a tea.ResumeMsg afterwards.
func (t *Terminal) Suspend() tea.Cmd {
	if !canSuspend {
		return nil
	}
	return request(func() tea.Msg {
		t.lend(suspend)
		return tea.ResumeMsg{}
	})
}

func (t *Terminal) lend(use func()) {
	if err := t.screen.lend(use); err != nil {
		t.fail(fmt.Errorf("taking the terminal back: %w", err))
	}
	t.Send(resizedMsg{})
}

// Redraw writes every row again, as after another program has printed over them.
func (t *Terminal) Redraw() { t.Send(resizedMsg{}) }

// SetMouse takes the mouse, or leaves it to the terminal for selecting text.
func (t *Terminal) SetMouse(on bool) tea.Cmd {
	return tea.Batch(mouseCommand(on), request(func() tea.Msg {
		t.screen.setMouse(on)
		return nil
	}))
}

// SetTitle sets the window's title. An empty one, or the end of Run, brings back the title from before.
func (t *Terminal) SetTitle(title string) tea.Cmd {
	// Commands run in no order, so each applies the newest title.
	t.title.Store(new(paint.OneLine(title)))
	return request(func() tea.Msg {
		t.screen.setTitle(*t.title.Load())
		return nil
	})
}

// Notify calls for the user's attention: with a desktop notification on a
// terminal that is known to have them, and otherwise with the bell.
func (t *Terminal) Notify(text string) tea.Cmd {
	return request(func() tea.Msg {
		t.screen.send(notification(text, os.Getenv))
		return nil
	})
}

func notification(text string, getenv func(string) string) string {
	// A semicolon would start another field.
	text = strings.ReplaceAll(paint.OneLine(text), ";", ",")
	name, program := getenv("TERM"), getenv("TERM_PROGRAM")
	switch {
	case getenv("TMUX") != "" || getenv("STY") != "":
		// A multiplexer passes on only the bell, whatever terminal it inherited its variables from.
	case program == "iTerm.app" || program == "WezTerm" || name == "xterm-ghostty" || name == "xterm-kitty":
		return "\x1b]9;" + text + "\a"
	case strings.HasPrefix(name, "foot"):
		return "\x1b]777;notify;" + text + ";\a"
	}
	return "\a"
}
