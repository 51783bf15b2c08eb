//go:build unix

package main

import (
	"strings"
	"time"

	"sayso/agent/llm/scripted"
	"sayso/ui/terminal/termtest"
)

// user sits at sayso's screen.
type user struct{ *termtest.Session }

const (
	idle       = "? help"
	editsOpen  = "y apply"
	runOpen    = "y run"
	reviewWait = "ctrl+t opens it"
)

// open starts sayso on an 80x24 terminal.
func (p *project) open(args ...string) user { return p.openAt(80, 24, args...) }

func (p *project) openAt(width, height int, args ...string) user {
	p.t.Helper()
	u := user{termtest.Start(p.t, p.command(args...), width, height)}
	// A prompt among the arguments may lead to a review before the status line is ever drawn.
	u.WaitUntil("the screen", func(screen string) bool {
		return strings.Contains(screen, scripted.Model) || strings.Contains(screen, "all keys")
	})
	return u
}

// openBare starts sayso with no model set up.
func (p *project) openBare(args ...string) user {
	return user{termtest.Start(p.t, p.bare(args...), 80, 24)}
}

func (u user) say(text string) {
	u.Type(text)
	u.Press("enter")
}

// answer waits for a review with this footer, and presses keys in it.
func (u user) answer(footer string, keys ...string) {
	u.WaitFor(footer)
	u.WaitGone("Preparing")
	u.Press(keys...)
}

// turnEnds waits for a turn's last words, and for its end.
func (u user) turnEnds(words string) {
	u.WaitFor(words)
	u.WaitGone("esc stop")
}

// eventually waits for something that the screen does not announce, and reports whether it came.
func eventually(ready func() bool) bool {
	poll, timeout := time.Tick(5*time.Millisecond), time.After(time.Minute)
	for !ready() {
		select {
		case <-poll:
		case <-timeout:
			return false
		}
	}
	return true
}

func (u user) quit() {
	u.Press("ctrl+d")
	u.Wait()
}
