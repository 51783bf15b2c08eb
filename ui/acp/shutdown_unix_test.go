//go:build unix

package acp_test

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	sdk "github.com/coder/acp-go-sdk"
)

func TestEndingStopsCommandsAndWritesNothingUnanswered(t *testing.T) {
	for name, ending := range map[string]struct {
		end  func(*editor) error
		code int
	}{
		"end of input": {func(e *editor) error { return e.stdin.Close() }, 0},
		"SIGTERM":      {func(e *editor) error { return e.process.Process.Signal(syscall.SIGTERM) }, 130},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, nil, calls(bash("echo $$ > pid; echo $((6*7)) so far; exec sleep 100")), calls(write("a.txt", "x\n")))
			e := p.open()
			running, turn := e.session, e.prompt("run")
			e.choose(e.question(), "allow")
			e.until("live output", func() bool { return strings.Contains(e.shown(), "42 so far") })
			e.newSession()
			e.prompt("write")
			e.question()

			p.check(ending.end(e))
			if code := e.exit(); code != ending.code {
				t.Errorf("the exit code is %d, want %d", code, ending.code)
			}
			data, err := os.ReadFile(p.path("pid"))
			p.check(err)
			pid, err := strconv.Atoi(strings.TrimSpace(string(data)))
			p.check(err)
			if syscall.Kill(pid, 0) == nil {
				t.Error("the command outlived sayso")
			}
			e.session = running
			e.wantStop(turn, sdk.StopReasonCancelled)
			e.wantFile("a.txt", absent)

			e = p.launch()
			e.result(e.requestLoad(running), new(sdk.LoadSessionResponse))
			e.wantIn(e.shown(), "user: run", "execute failed", "interrupted")
		})
	}
}
