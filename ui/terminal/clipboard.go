package terminal

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

const (
	clipboardTimeout = 3 * time.Second
	// Terminals drop a longer OSC 52 without a word; this is 1 MB once encoded.
	largestTerminalCopy = 750_000
)

// CopiedMsg is the result of Copy.
type CopiedMsg struct {
	// Via is the program that took the text, or "the terminal", which does not say whether it did.
	Via string
	Err error
}

// Copy puts text on the clipboard with a local program, or else by asking the terminal (OSC 52).
func (t *Terminal) Copy(text string) tea.Cmd {
	return func() tea.Msg {
		for _, program := range clipboardPrograms(os.Getenv) {
			if pipeTo(program, text) == nil {
				return CopiedMsg{Via: program[0]}
			}
		}
		if len(text) > largestTerminalCopy {
			return CopiedMsg{Err: fmt.Errorf("no clipboard program worked, and %d KB is more than the %d KB that a terminal takes", len(text)/1000, largestTerminalCopy/1000)}
		}
		return requestMsg(func() tea.Msg {
			t.screen.send(ansi.SetSystemClipboard(text))
			return CopiedMsg{Via: "the terminal"}
		})
	}
}

// clipboardPrograms lists, best first, the commands that could reach the clipboard in front of the user.
func clipboardPrograms(getenv func(string) string) [][]string {
	var programs [][]string
	local := getenv("SSH_CONNECTION") == "" && getenv("SSH_TTY") == ""
	if local && runtime.GOOS == "darwin" {
		programs = append(programs, []string{"pbcopy"})
	}
	if local && getenv("WAYLAND_DISPLAY") != "" {
		programs = append(programs, []string{"wl-copy"})
	}
	if local && getenv("DISPLAY") != "" {
		programs = append(programs, []string{"xclip", "-selection", "clipboard"}, []string{"xsel", "--clipboard", "--input"})
	}
	// By default tmux ignores OSC 52 from a program, but sends it for its own buffer.
	if getenv("TMUX") != "" {
		programs = append(programs, []string{"tmux", "load-buffer", "-w", "-"})
	}
	return programs
}

func pipeTo(program []string, text string) error {
	ctx, cancel := context.WithTimeout(context.Background(), clipboardTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program[0], program[1:]...)
	cmd.Stdin = strings.NewReader(text)
	cmd.WaitDelay = grace
	return cmd.Run()
}
