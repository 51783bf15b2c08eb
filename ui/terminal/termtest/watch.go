//go:build unix

package termtest

import (
	"fmt"
	"strings"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// timeLimit is spent only by a test that fails, so it allows for a very busy machine.
const timeLimit = 30 * time.Second

// Screen is the text in view, a line for each row, without trailing spaces.
func (s *Session) Screen() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.screen
}

// Cursor is the cursor's column and row, from 0.
func (s *Session) Cursor() (x, y int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.cursorX, s.cursorY
}

// Raw is every byte that the program has written.
func (s *Session) Raw() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.raw.String()
}

// Title is the last window title that was set.
func (s *Session) Title() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.title
}

// Mode reports whether the program has turned a mode on.
func (s *Session) Mode(mode ansi.DECMode) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.modes[mode.Mode()]
}

// WaitFor waits until text is on the screen.
func (s *Session) WaitFor(text string) {
	s.t.Helper()
	s.WaitUntil(fmt.Sprintf("%q", text), func(screen string) bool { return strings.Contains(screen, text) })
}

// WaitGone waits until text is not on the screen.
func (s *Session) WaitGone(text string) {
	s.t.Helper()
	s.WaitUntil(fmt.Sprintf("%q to go", text), func(screen string) bool { return !strings.Contains(screen, text) })
}

// WaitUntil tries ready now and after each piece of output. If the program ends
// first, or takes too long, the test fails and shows the screen.
func (s *Session) WaitUntil(what string, ready func(screen string) bool) {
	s.t.Helper()
	timeout := time.After(timeLimit)
	for {
		s.mu.Lock()
		screen, changed := s.screen, s.changed
		s.mu.Unlock()
		if ready(screen) {
			return
		}
		select {
		case <-changed:
		case <-s.drained:
			if !ready(s.Screen()) {
				s.t.Fatalf("the program ended while waiting for %s; the screen:\n%s", what, s.Screen())
			}
			return
		case <-timeout:
			s.t.Fatalf("waited %v for %s; the screen:\n%s", timeLimit, what, screen)
		}
	}
}

// Wait waits for the program to end and for the last of its output. As in a
// shell, death by a signal gives 128 plus its number.
func (s *Session) Wait() (exitCode int) {
	s.t.Helper()
	timeout := time.After(timeLimit)
	for _, done := range []chan struct{}{s.exited, s.drained} {
		select {
		case <-done:
		case <-timeout:
			s.t.Fatalf("waited %v for the program and its children to leave the terminal; the screen:\n%s", timeLimit, s.Screen())
		}
	}
	if status, ok := s.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return s.cmd.ProcessState.ExitCode()
}

// Restored reports whether the line settings, modes, key reporting and title
// are as the program found them, and logs what is not.
func (s *Session) Restored() bool {
	s.t.Helper()
	var left []string
	if s.termios() != s.original {
		left = append(left, "line settings")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for mode, on := range s.modes {
		if atFirst := mode == ansi.ModeAutoWrap.Mode() || mode == ansi.ModeTextCursorEnable.Mode(); on != atFirst {
			left = append(left, fmt.Sprint("mode ", mode))
		}
	}
	for _, pair := range []struct{ name, set, reset string }{
		{"kitty keys", "\x1b[>5u", "\x1b[<u"},
		{"modifyOtherKeys", "\x1b[>4;1m", "\x1b[>4m"},
		{"title", "\x1b]2;", "\x1b[23;2t"},
	} {
		if strings.LastIndex(s.raw.String(), pair.set) > strings.LastIndex(s.raw.String(), pair.reset) {
			left = append(left, pair.name)
		}
	}
	if len(left) > 0 {
		s.t.Logf("not restored: %s", strings.Join(left, ", "))
	}
	return len(left) == 0
}
