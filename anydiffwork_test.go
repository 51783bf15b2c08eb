//go:build unix

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// killOnceStored waits until a comment is on disk, and kills sayso.
func (p *project) killOnceStored(u user, comment string) {
	p.t.Helper()
	stored := func() bool {
		indexes, _ := filepath.Glob(filepath.Join(p.home, ".local/share/sayso/sessions/*/reviews/*/reviews.json"))
		return slices.ContainsFunc(indexes, func(path string) bool {
			data, _ := os.ReadFile(path)
			return strings.Contains(string(data), comment)
		})
	}
	if !eventually(stored) {
		p.t.Fatalf("%q was never stored", comment)
	}
	u.Signal(syscall.SIGKILL)
	u.Wait()
}

func TestWorkInAReviewWithNoSessionOutlivesAKill(t *testing.T) {
	t.Parallel()
	p := uncommitted(t)
	u, _ := p.review("")
	u.Press("space")
	u.comment("why?")
	p.killOnceStored(u, "why?")

	u, stdout := p.review("")
	wantIn(t, u.Screen(), "your work in it is back", "why?", "2 of 3")
	u.Press("ctrl+c")
	u.WaitFor("ctrl+c again drops it")
	u.Press("ctrl+c")
	wantIn(t, stdout(), "why?")

	u, stdout = p.review("")
	wantNotIn(t, u.Screen(), "why?")
	u.Press("q")
	stdout()
}

func TestOtherReviewsLeaveStoredWorkAlone(t *testing.T) {
	t.Parallel()
	p := uncommitted(t)
	first, _ := p.review("")
	first.comment("why?")
	beside, stdout := p.review("")
	wantIn(t, beside.Screen(), "open in another")
	beside.Press("q")
	stdout()
	p.killOnceStored(first, "why?")

	changed := p.read("a")
	p.write("a", ten)
	without, stdout := p.review("")
	without.Press("q")
	wantNotIn(t, stdout(), "why?")

	p.write("a", changed)
	last, stdout := p.review("")
	last.Press("q")
	wantIn(t, stdout(), "why?")
}

func TestCommentsOnACommitOutliveAKill(t *testing.T) {
	t.Parallel()
	p := uncommitted(t)
	u, _ := p.review("", "HEAD")
	u.comment("too late")
	p.killOnceStored(u, "too late")
	u, stdout := p.review("", "HEAD")
	u.Press("q")
	wantIn(t, stdout(), "too late")
}

func TestWorkInADiffBeforeAnyPromptOutlivesAKill(t *testing.T) {
	t.Parallel()
	p := uncommitted(t)
	u := p.open()
	u.say("/diff .")
	u.answer("already on disk", "down")
	u.comment("why?")
	p.killOnceStored(u, "why?")
	u = p.open("-c")
	u.say("/reopen")
	u.WaitFor("why?")
}

func TestCancellingADiffSendsNoComment(t *testing.T) {
	t.Parallel()
	p := uncommitted(t)
	u := p.open()
	u.say("/diff HEAD")
	u.answer("read-only")
	u.comment("why?")
	u.Press("ctrl+c")
	u.WaitFor("ctrl+c again drops it")
	u.Press("ctrl+c")
	u.WaitFor(idle)
	u.say("hello")
	u.turnEnds("Done.")
	wantNotIn(t, p.told(), "why?")
}
