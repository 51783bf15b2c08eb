//go:build unix

package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"sayso/agent/llm/scripted"
	"sayso/ui/terminal/termtest"
)

// watchChild returns a command that holds a pipe open, and a function that waits until it has ended.
func (p *project) watchChild() (command string, waitForEnd func()) {
	path := filepath.Join(p.home, "alive")
	must(p.t, syscall.Mkfifo(path, 0o600))
	ended := make(chan error, 1)
	go func() {
		pipe, err := os.Open(path)
		if err == nil {
			_, err = io.Copy(io.Discard, pipe)
			pipe.Close()
		}
		ended <- err
	}()
	return "exec 3>" + path + "; sleep 600", func() {
		p.t.Helper()
		select {
		case err := <-ended:
			must(p.t, err)
		case <-time.After(time.Minute):
			p.t.Fatal("the child is still running")
		}
	}
}

func TestEveryWayOutRestoresTheTerminalAndStopsChildren(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]func(user){
		"ctrl+d":       func(u user) { u.Press("ctrl+d") },
		"ctrl+c twice": func(u user) { u.Press("ctrl+c", "ctrl+c") },
		"SIGTERM":      func(u user) { u.Signal(syscall.SIGTERM) },
		"SIGHUP":       func(u user) { u.Signal(syscall.SIGHUP) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, nil)
			child, waitForEnd := p.watchChild()
			p.server.Add(calls(bash(child + " &")))
			u := p.open("--mode", "auto", "go")
			u.turnEnds("Done.")
			leave(u)
			u.Wait()
			if !u.Restored() {
				t.Error("the terminal was not restored")
			}
			waitForEnd()
		})
	}
}

func TestABackgroundJobIsListedAndStopped(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	child, waitForEnd := p.watchChild()
	p.server.Add(calls(bash(child + " &")))
	u := p.open("--mode", "auto", "go")
	u.turnEnds("Done.")
	u.say("/jobs")
	u.answer("stop the job", "enter")
	waitForEnd()
}

func TestATerminalThatAnswersNoQueryGetsNoQueryBeforeTheScreen(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	version := termtest.Start(t, p.bare("--version"), 80, 24, termtest.Silent())
	version.Wait()
	wantNotIn(t, version.Raw(), "\x1b")

	u := user{termtest.Start(t, p.command(), 80, 24, termtest.Silent())}
	u.Type("typed 早 ahead")
	u.WaitFor("> typed 早 ahead")
	u.WaitUntil("the cursor at the caret", func(string) bool {
		x, y := u.Cursor()
		return x == len(" > typed xx ahead") && y == 22
	})
}

func TestAResumedScreenEqualsTheLiveOne(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a.go": ten, "AGENTS.md": "Be brief."},
		scripted.Reply{Reasoning: "Hm.", Text: "# Plan\n\n| a | 表 |\n|---|---|\n| 1 | 2 |", Calls: []scripted.Call{read("a.go"), edit("a.go", "2", "two")}},
		calls(bash("touch b")), says("All *done*."))
	u := p.openAt(160, 45, "--mode", "auto", "go")
	u.turnEnds("3 steps")
	u.WaitFor(idle)
	live := u.Screen()
	u.quit()
	p.openAt(160, 45, "--mode", "auto", "-c").WaitUntil("the live screen:\n"+live, func(screen string) bool { return screen == live })
}

func TestAKillInAReviewOrACommandRunsNothingAgain(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil, calls(write("a", "a\n")), calls(bash("echo x >> runs; echo sta''rted; sleep 600")))
	u := p.open("go")
	u.WaitFor(editsOpen)
	u.Signal(syscall.SIGKILL)
	u.Wait()

	u = p.open("-c", "--mode", "auto", "go on")
	u.WaitFor("started")
	u.Signal(syscall.SIGKILL)
	u.Wait()

	p.run(0, "-c", "-p", "and again", "--mode", "auto")
	p.wantFile("a", absent)
	p.wantFile("runs", "x\n")
	if got := strings.Count(p.told(), "stopped before this call finished"); got != 2 {
		t.Errorf("told:\n%s", p.told())
	}
}

func TestTwoCopiesInOneFolderKeepApart(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	u := p.open("on the screen")
	u.turnEnds("Done.")
	wantIn(t, p.run(2, "-c", "-p", "intruding").stderr, "open in another sayso")
	p.run(0, "-p", "in a script")

	u.say("/resume")
	u.answer("in a script", "enter")
	u.WaitFor("> in a script")
	u.say("more")
	u.WaitFor("> more")
	u.WaitUntil("a second answer", func(screen string) bool { return strings.Count(screen, "Done.") == 2 })
	if got := p.told(); !strings.HasSuffix(got, "\n\nin a script\nDone.\nmore") {
		t.Errorf("told %q", got)
	}
}

func TestRewindReturnsThePromptToTheComposer(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil, says("One."), calls(write("a", "a\n")), says("Two."), says("Three."))
	u := p.open("--mode", "edit", "first")
	u.turnEnds("One.")
	u.say("second")
	u.turnEnds("Two.")
	u.say("/rewind")
	u.answer("which prompt", "enter")
	u.answer("Rewind what", "enter")
	u.answer(editsOpen, "y")
	u.WaitFor("> second")
	wantNotIn(t, u.Screen(), "Two.")
	p.wantFile("a", absent)
	u.say(" try")
	u.turnEnds("Three.")
	wantIn(t, p.told(), "One.", "second try")
}
