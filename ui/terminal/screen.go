package terminal

import (
	"errors"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
)

const (
	// Without wrapping, a row that the terminal finds wider than we do cannot spill into the next.
	enterScreen = ansi.SetModeAltScreenSaveCursor + ansi.ResetModeAutoWrap + ansi.HideCursor
	leaveScreen = ansi.ResetStyle + ansi.SetModeAutoWrap + ansi.ResetModeAltScreenSaveCursor + ansi.ShowCursor
	saveTitle   = "\x1b[22;2t"
	putTitle    = "\x1b[23;2t"

	// signalLag is how late the signal from a key pressed in another program may be noticed.
	signalLag = 250 * time.Millisecond
)

// screen owns the terminal's state. The event loop does most of the calling,
// but Run must be able to restore the terminal while that loop is stuck.
type screen struct {
	console console

	mu       sync.Mutex
	opened   bool // between open and close
	held     bool // opened, and not lent to another program
	returned time.Time
	guest    *os.Process // the program that it is lent to
	mouse    bool
	title    string
	canvas   canvas
}

func (s *screen) open() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.opened = true
	return s.take()
}

func (s *screen) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.release()
	s.opened = false
}

func (s *screen) take() error {
	if err := s.console.acquire(); err != nil {
		return err
	}
	s.held, s.canvas.rows = true, nil
	sequences := enterScreen + keysOn + backgroundQuery()
	if s.mouse {
		sequences += mouseOn
	}
	if s.title != "" {
		sequences += saveTitle + ansi.SetWindowTitle(s.title)
	}
	s.write(sequences)
	return nil
}

func (s *screen) release() {
	if !s.held {
		return
	}
	sequences := mouseOff + keysOff + leaveScreen
	if s.title != "" {
		// On a terminal that cannot save a title, an empty one brings back its default.
		sequences += ansi.SetWindowTitle("") + putTitle
	}
	s.write(sequences)
	s.held = false
	s.console.release()
}

// write ignores failure: a terminal that has gone is noticed by its input.
func (s *screen) write(sequences string) {
	if s.held {
		_, _ = os.Stdout.WriteString(sequences)
	}
}

func (s *screen) send(sequences string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.write(sequences)
}

func (s *screen) draw(view string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if output := s.canvas.update(view); s.held && output != nil {
		_, _ = os.Stdout.Write(output)
	}
}

// measure reads the size, and has the next frame draw every row.
func (s *screen) measure() tea.WindowSizeMsg {
	width, height, err := term.GetSize(os.Stdout.Fd())
	if err != nil || width < 1 || height < 1 {
		width, height = 80, 24 // serial lines and some containers tell no size
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.canvas = canvas{width: width, height: height}
	return tea.WindowSizeMsg{Width: width, Height: height}
}

func (s *screen) setMouse(on bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.mouse = on; on {
		s.write(mouseOn)
	} else {
		s.write(mouseOff)
	}
}

func (s *screen) setTitle(title string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case title == s.title:
	case title == "":
		s.write(ansi.SetWindowTitle("") + putTitle)
	case s.title == "":
		s.write(saveTitle + ansi.SetWindowTitle(title))
	default:
		s.write(ansi.SetWindowTitle(title))
	}
	s.title = title
}

// lend restores the terminal for as long as use runs, and then takes it again.
func (s *screen) lend(use func()) error {
	s.mu.Lock()
	s.console.pause()
	s.release()
	s.mu.Unlock()

	use()

	s.mu.Lock()
	defer s.mu.Unlock()
	s.guest, s.returned = nil, time.Now()
	if !s.opened {
		return nil
	}
	return errors.Join(s.take(), s.console.resume())
}

func (s *screen) lentLately() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.held || time.Since(s.returned) < signalLag
}

// host runs cmd on the lent terminal.
func (s *screen) host(cmd *exec.Cmd) error {
	if cmd.Stdin == nil {
		cmd.Stdin = os.Stdin
	}
	if cmd.Stdout == nil {
		cmd.Stdout = os.Stdout
	}
	if cmd.Stderr == nil {
		cmd.Stderr = os.Stderr
	}
	s.mu.Lock()
	err := cmd.Start()
	s.guest = cmd.Process
	s.mu.Unlock()
	if err != nil {
		return err
	}
	return cmd.Wait()
}

// stopGuest asks the hosted program to end, which lets an editor keep its recovery file.
func (s *screen) stopGuest() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.guest != nil {
		_ = s.guest.Signal(syscall.SIGTERM) // it may have just ended
	}
}
