//go:build unix

package terminal

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"golang.org/x/sys/unix"

	"sayso/ui/terminal/input"
)

const (
	// Kitty's protocol and xterm's modifyOtherKeys both make shift+enter a key of
	// its own. Some terminals take the latter for a style, hence the reset.
	keysOn   = ansi.SetModeBracketedPaste + "\x1b[>5u\x1b[>4;1m" + ansi.ResetStyle
	keysOff  = ansi.ResetModeBracketedPaste + "\x1b[<u\x1b[>4m"
	mouseOn  = ansi.SetModeMouseButtonEvent + ansi.SetModeMouseExtSgr
	mouseOff = ansi.ResetModeMouseButtonEvent + ansi.ResetModeMouseExtSgr

	canSuspend = true
)

func watchedSignals() []os.Signal {
	return []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGWINCH, syscall.SIGCONT}
}

func backgroundQuery() string {
	if os.Getenv("TERM") == "linux" {
		return "" // the console would print it
	}
	return ansi.RequestBackgroundColor
}

// console holds the line settings and reads the keys. Bubble Tea reads nothing.
type console struct {
	terminal *Terminal
	saved    *term.State
	stop     *os.File // closing it ends the reader
	stopped  chan struct{}
}

func newConsole(t *Terminal) console { return console{terminal: t} }

func teaInput() io.Reader { return nil }

// These have work to do only where Bubble Tea reads the keys.

func (*console) tidy(key tea.KeyMsg) tea.Msg { return key }
func (*console) attach(*tea.Program)         {}
func (*console) pause()                      {}
func (*console) resume() error               { return nil }
func mouseCommand(bool) tea.Cmd              { return nil }

func (c *console) acquire() error {
	// The settings are read once, so that an editor that dies in raw mode does not change what is restored.
	saved, err := term.MakeRaw(os.Stdin.Fd())
	if err != nil {
		return err
	}
	if c.saved == nil {
		c.saved = saved
	}
	wake, stop, err := os.Pipe()
	if err != nil {
		return errors.Join(err, term.Restore(os.Stdin.Fd(), c.saved))
	}
	stopped := make(chan struct{})
	c.stop, c.stopped = stop, stopped
	c.terminal.Go(func() {
		defer close(stopped)
		defer wake.Close()
		if err := c.read(int(os.Stdin.Fd()), int(wake.Fd())); err != nil {
			c.terminal.fail(&SignalError{syscall.SIGHUP})
		}
	})
	return nil
}

func (c *console) release() {
	_ = c.stop.Close()
	select {
	case <-c.stopped:
	case <-time.After(grace): // another reader of the terminal took the bytes that ours woke for
	}
	_ = term.Restore(os.Stdin.Fd(), c.saved) // fails only if the terminal has gone
}

// read delivers the terminal's input until wake is closed or the terminal goes.
// It uses select because poll does not work on terminals under macOS.
func (c *console) read(terminal, wake int) error {
	var decoder input.Decoder
	buffer := make([]byte, 1<<14)
	for {
		var ready unix.FdSet
		ready.Set(terminal)
		ready.Set(wake)
		var timeout *unix.Timeval
		if wait := decoder.Timeout(); wait > 0 {
			timeout = new(unix.NsecToTimeval(wait.Nanoseconds()))
		}
		switch count, err := unix.Select(max(terminal, wake)+1, &ready, nil, nil, timeout); {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return err
		case count == 0:
			c.terminal.inbox.put(decoder.Flush()...)
		case ready.IsSet(wake):
			return nil
		default:
			n, err := os.Stdin.Read(buffer)
			if err != nil && !errors.Is(err, unix.EAGAIN) {
				return err
			}
			c.terminal.inbox.put(decoder.Feed(buffer[:n])...)
		}
	}
}

// suspend stops the process group, as ctrl+z does on a cooked terminal.
func suspend() {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	_ = syscall.Kill(0, syscall.SIGTSTP)
	select {
	case <-continued:
	case <-time.After(signalLag): // with no shell to return to, the kernel drops the signal
	}
}
