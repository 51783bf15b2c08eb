//go:build unix

// Package termtest runs a program on a real pseudo-terminal, presses its keys
// and reads its screen, for tests.
package termtest

import (
	"image/color"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// Session is a program on a terminal. It is killed when the test ends.
type Session struct {
	t        testing.TB
	cmd      *exec.Cmd
	master   *os.File
	original term.State
	silent   bool
	exited   chan struct{}
	drained  chan struct{}

	mu       sync.Mutex
	emulator *vt.Emulator
	raw      strings.Builder
	modes    map[int]bool
	title    string
	screen   string // as of the last whole frame, like cursorX and cursorY
	cursorX  int
	cursorY  int
	changed  chan struct{} // closed and replaced after each piece of output
}

// Option changes what kind of terminal a Session is.
type Option func(*Session)

// Silent is a terminal that answers no query.
func Silent() Option { return func(s *Session) { s.silent = true } }

// Light is a terminal with a white background.
func Light() Option {
	return func(s *Session) {
		s.emulator.SetDefaultBackgroundColor(color.White)
		s.emulator.SetBackgroundColor(color.White)
	}
}

// Start runs cmd as the leader of a new terminal of the given size. Standard
// streams that cmd already has are kept. The environment is the caller's to set.
func Start(t testing.TB, cmd *exec.Cmd, width, height int, options ...Option) *Session {
	t.Helper()
	s := &Session{
		t: t, cmd: cmd, emulator: vt.NewEmulator(width, height), modes: map[int]bool{},
		exited: make(chan struct{}), drained: make(chan struct{}), changed: make(chan struct{}),
	}
	s.emulator.SetCallbacks(vt.Callbacks{
		EnableMode:  func(mode ansi.Mode) { s.modes[mode.Mode()] = true },
		DisableMode: func(mode ansi.Mode) { s.modes[mode.Mode()] = false },
		Title:       func(title string) { s.title = title },
	})
	for _, option := range options {
		option(s)
	}
	s.launch(width, height)
	go s.answer()
	go s.read()
	go func() {
		_ = cmd.Wait() // Wait reports the exit code
		close(s.exited)
	}()
	t.Cleanup(s.close)
	return s
}

func (s *Session) launch(width, height int) {
	s.t.Helper()
	master, slave, err := pty.Open()
	if err != nil {
		s.t.Skipf("this machine has no pseudo-terminals: %v", err)
	}
	defer slave.Close()
	s.master = master
	s.must(pty.Setsize(master, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}))
	s.original = s.termios()
	if s.cmd.Stdin == nil {
		s.cmd.Stdin = slave
	}
	if s.cmd.Stdout == nil {
		s.cmd.Stdout = slave
	}
	if s.cmd.Stderr == nil {
		s.cmd.Stderr = slave
	}
	if s.cmd.SysProcAttr == nil {
		s.cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	attributes := s.cmd.SysProcAttr
	attributes.Setsid, attributes.Setctty = true, true
	if s.cmd.Stdin != slave {
		attributes.Ctty = 2
	}
	s.must(s.cmd.Start())
}

func (s *Session) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("terminal: %v\n%s", err, s.Screen())
	}
}

func (s *Session) termios() term.State {
	s.t.Helper()
	state, err := term.GetState(s.master.Fd())
	s.must(err)
	return *state
}

// answer passes on the emulator's replies to queries. It must read on whatever
// happens to them, as the emulator blocks until a reply is taken.
func (s *Session) answer() {
	buffer := make([]byte, 4096)
	for {
		n, err := s.emulator.Read(buffer)
		if err != nil {
			return
		}
		if reply := string(buffer[:n]); !s.silent {
			go func() { _, _ = s.master.WriteString(reply) }() // the program may have gone
		}
	}
}

func (s *Session) read() {
	defer close(s.drained)
	buffer := make([]byte, 1<<16)
	for {
		n, err := s.master.Read(buffer)
		if err != nil {
			return
		}
		s.show(string(buffer[:n]))
	}
}

// show feeds the emulator. As on a terminal with synchronized output, a frame
// becomes visible only when it is whole.
func (s *Session) show(output string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.raw.WriteString(output)
	for piece := range strings.SplitAfterSeq(output, ansi.ResetModeSynchronizedOutput) {
		_, _ = s.emulator.WriteString(piece) // fails only once closed
		if !s.modes[ansi.ModeSynchronizedOutput.Mode()] {
			s.capture()
		}
	}
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *Session) capture() {
	lines := strings.Split(s.emulator.String(), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \r")
	}
	s.screen = strings.Join(lines, "\n")
	position := s.emulator.CursorPosition()
	s.cursorX, s.cursorY = position.X, position.Y
}

func (s *Session) close() {
	select {
	case <-s.exited:
	default:
		_ = syscall.Kill(-s.cmd.Process.Pid, syscall.SIGKILL) // it may have just ended
		<-s.exited
	}
	_ = s.master.Close()
	// The emulator's own Close races with its Read; closing its pipe does not.
	if replies, ok := s.emulator.InputPipe().(io.Closer); ok {
		_ = replies.Close()
	}
}

// Resize changes the terminal's size.
func (s *Session) Resize(width, height int) {
	s.t.Helper()
	s.mu.Lock()
	s.emulator.Resize(width, height)
	s.capture()
	s.mu.Unlock()
	s.must(pty.Setsize(s.master, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}))
}

// Signal sends a signal to the program.
func (s *Session) Signal(signal os.Signal) {
	s.t.Helper()
	s.must(s.cmd.Process.Signal(signal))
}
