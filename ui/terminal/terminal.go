// Package terminal runs a Bubble Tea model on the full screen and holds every
// workaround for Bubble Tea v1. Bubble Tea keeps the event loop. Input, drawing,
// signals and panics are handled here, since its own reader splits sequences,
// its renderer polls, and neither restores the terminal on every way out.
//
// A model uses the commands of Terminal in place of Bubble Tea's commands for
// the screen, the mouse, the title, suspending and running programs. Importing
// this package also stops Bubble Tea's start-up query: see package noquery.
package terminal

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/term"

	"sayso/config/crash"
	"sayso/ui/terminal/noquery"
)

// This runs after Bubble Tea's init, and before that of any package that imports this one.
func init() { noquery.End() }

// grace is how long an Update that is under way may hold up a signal or a crash.
const grace = time.Second

// ErrNotTerminal is returned by New when there is no screen to draw on.
var ErrNotTerminal = errors.New("the full screen needs a terminal")

// SignalError is returned by Run when a signal ended it. A terminal that goes away counts as SIGHUP.
type SignalError struct{ Signal syscall.Signal }

func (e *SignalError) Error() string { return "ended by a signal: " + e.Signal.String() }

// ExitCode is the code that a shell gives for the signal.
func (e *SignalError) ExitCode() int { return 128 + int(e.Signal) }

// Options configure a Terminal.
type Options struct {
	// Mouse asks for the wheel and clicks, at the cost of the terminal's own selection.
	Mouse bool
	// CrashDir is where the trace of a panic is kept. It is made when needed.
	CrashDir string
}

// Terminal is the screen and keyboard on standard output and input.
type Terminal struct {
	crashDir string
	screen   *screen
	inbox    inbox
	title    atomic.Pointer[string]

	mu      sync.Mutex
	failure chan error // takes the first cause that ends the current Run; nil outside one
}

// New checks that there is a terminal. It changes nothing yet.
func New(o Options) (*Terminal, error) {
	switch {
	case !term.IsTerminal(os.Stdin.Fd()):
		return nil, fmt.Errorf("%w, and standard input is not one", ErrNotTerminal)
	case !term.IsTerminal(os.Stdout.Fd()):
		return nil, fmt.Errorf("%w, and standard output is not one", ErrNotTerminal)
	case os.Getenv("TERM") == "dumb":
		return nil, fmt.Errorf("%w that can move its cursor, and TERM is dumb", ErrNotTerminal)
	}
	t := &Terminal{crashDir: o.CrashDir, inbox: inbox{filled: make(chan struct{}, 1)}}
	t.screen = &screen{mouse: o.Mouse, console: newConsole(t)}
	return t, nil
}

// Run shows m until it quits, a signal comes (*SignalError) or something panics
// (*PanicError), and restores the terminal. The model's first message is its
// size. Run may be called again when it has returned.
func (t *Terminal) Run(m tea.Model) error {
	failure := make(chan error, 1)
	t.setFailure(failure)
	defer t.setFailure(nil)
	defer crash.Handle(t.crashed)()
	done := make(chan struct{})
	defer close(done)

	// Signals are caught from before the terminal is changed until after it is restored.
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, watchedSignals()...)
	defer signal.Stop(signals)
	if err := t.screen.open(); err != nil {
		return fmt.Errorf("setting up the terminal: %w", err)
	}
	defer t.screen.close()

	program := tea.NewProgram(&driver{terminal: t, model: m},
		tea.WithInput(teaInput()), tea.WithoutRenderer(), tea.WithoutSignalHandler(), tea.WithoutCatchPanics())
	ended := make(chan error, 1)
	t.screen.console.attach(program)
	t.Go(func() { t.inbox.forward(program, done) })
	t.Go(func() { t.watch(signals, done) })
	t.Go(func() {
		_, err := program.Run()
		ended <- err
	})

	select {
	case err := <-ended:
		if len(failure) > 0 {
			return <-failure
		}
		return err
	case err := <-failure:
		program.Kill()
		t.screen.stopGuest()
		select {
		case <-ended:
		case <-time.After(grace):
		}
		return err
	}
}

func (t *Terminal) watch(signals <-chan os.Signal, done <-chan struct{}) {
	for {
		select {
		case <-done:
			return
		case received := <-signals:
			switch number, _ := received.(syscall.Signal); number {
			case syscall.SIGINT, syscall.SIGQUIT:
				// While an editor has the terminal, its keys signal this process too.
				if !t.screen.lentLately() {
					t.fail(&SignalError{number})
				}
			case syscall.SIGTERM, syscall.SIGHUP:
				t.fail(&SignalError{number})
			default:
				t.Send(resizedMsg{})
			}
		}
	}
}

func (t *Terminal) setFailure(failure chan error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.failure = failure
}

// fail ends the current Run with err, if there is one and it is not ending already.
func (t *Terminal) fail(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	select {
	case t.failure <- err:
	default:
	}
}

// Send gives the model a message. It never blocks and keeps the order, so it may
// be called from Update, and before Run.
func (t *Terminal) Send(msg tea.Msg) { t.inbox.put(msg) }
