package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"sayso/agent/llm/scripted"
	"sayso/ui/terminal/termtest"
)

// soak is one long session on a real terminal, watched from outside.
type soak struct {
	*project
	user    user
	pid     int
	replies chan scripted.Reply
	// trace gets the runtime's reports: a line for each collection, and at the end every goroutine.
	trace string
	steps int
}

func startSoak(t *testing.T) *soak {
	s := &soak{replies: make(chan scripted.Reply, 100)}
	server, err := scripted.StartFunc(func(request scripted.Request) scripted.Reply {
		if len(request.Tools) == 0 {
			return says("A summary.")
		}
		return <-s.replies
	})
	must(t, err)
	s.project = projectOn(t, map[string]string{"count": "0\n", "big.go": strings.Repeat("var line = \"of a big file\"\n", 2000)}, server)
	s.env, s.trace = []string{"GODEBUG=gctrace=1", "GOGC=20"}, filepath.Join(s.home, "trace")
	trace, err := os.Create(s.trace)
	must(t, err)
	defer trace.Close()
	cmd := s.command("--context-window", "32000", "--allow", "bash(sleep *)", "--check", "grep edit count")
	cmd.Stderr = trace
	s.user, s.pid = user{termtest.Start(t, cmd, 160, 45)}, cmd.Process.Pid
	s.user.WaitFor(scripted.Model)
	return s
}

func (s *soak) script(replies ...scripted.Reply) {
	for _, reply := range replies {
		s.replies <- reply
	}
	s.steps += len(replies)
}

// decide answers the review that shows some text. The first key shows that the user is not typing.
func (s *soak) decide(text, footer string, keys ...string) {
	s.user.WaitUntil("the review of "+text, func(screen string) bool { return strings.Contains(screen, text) && strings.Contains(screen, footer) })
	s.user.Press(append([]string{"down"}, keys...)...)
}

// round is 50 steps: reads, sub-agents, edits that are checked and go through two rounds, commands, two cancels, an undo and a compaction.
func (s *soak) round() {
	const cycles = 8
	u, round := s.user, s.steps
	mark := func(what string, cycle int) string { return fmt.Sprintf("%s-%d-%d.", what, round, cycle) }
	for i := range cycles {
		s.script(
			scripted.Reply{Reasoning: "Where is it?", Text: "I'll **look**:\n\n```go\nvar line string\n```", Calls: []scripted.Call{
				scripted.With("read_file", "path", "big.go", "offset", fmt.Sprint(i+1), "limit", "200"), scripted.With("grep", "pattern", mark("edit", i)), read("count"), task("look"),
			}},
			says("Nothing found."),
			calls(write("count", mark("first", i)+"\n")),
			calls(write("count", mark("edit", i)+"\n")),
			calls(bash("echo "+mark("command", i)+" >>count; sleep 0.01 &")),
			calls(write("declined", mark("declined", i))))
	}
	s.script(scripted.Reply{Text: mark("stream", 0) + " goes on", Hold: make(chan struct{})})
	u.say("go on")
	for i := range cycles {
		s.decide(mark("first", i), editsOpen, "c", "n", "o", "enter", "n")
		u.WaitFor("changed since round")
		s.decide(mark("edit", i), editsOpen, "T")
		u.WaitFor("grep edit passed")
		u.Press("R", "y")
		s.decide(mark("command", i), runOpen, "y")
		s.decide(mark("declined", i), editsOpen, "r", "n", "o", "enter")
	}
	u.WaitFor(mark("stream", 0))
	u.Press("esc")
	u.WaitFor(idle)
	s.wantFile("count", mark("edit", cycles-1)+"\n"+mark("command", cycles-1)+"\n")

	s.script(calls(bash("sleep 600")))
	u.say("wait")
	s.await("the command to start", func() bool { return len(s.children()) > 0 })
	u.Press("esc")
	u.WaitGone("esc stop")

	u.say("/undo")
	s.decide("Undo", editsOpen, "y")
	u.WaitGone(editsOpen)
	u.WaitFor(idle)
	s.wantFile("count", "0\n")

	summaries := s.summaries()
	u.say("/compact")
	s.await("a summary", func() bool { return s.summaries() > summaries })
	u.WaitFor(idle)
	s.server.Forget()
}

// await waits for something that sayso's screen does not announce.
func (s *soak) await(what string, ready func() bool) {
	s.t.Helper()
	if !eventually(ready) {
		s.t.Fatalf("waited in vain for %s; descriptors %q, children %v\n%s", what, s.descriptors(), s.children(), s.user.Screen())
	}
}

func (s *soak) log() []byte {
	paths, _ := filepath.Glob(filepath.Join(s.home, ".local/share/sayso/sessions/*/*.jsonl"))
	data, err := os.ReadFile(paths[0])
	must(s.t, err)
	return data
}

func (s *soak) summaries() int { return bytes.Count(s.log(), []byte("A summary.")) }

func (s *soak) descriptors() (targets []string) {
	paths, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", s.pid))
	for _, path := range paths {
		if target, err := os.Readlink(path); err == nil {
			targets = append(targets, target)
		}
	}
	return targets
}

// children returns the other processes that work in the project, wherever they now hang in the tree.
func (s *soak) children() (pids []string) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, path := range paths {
		pid := filepath.Base(filepath.Dir(path))
		if folder, _ := os.Readlink(path); folder == s.root && pid != strconv.Itoa(s.pid) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// liveMB returns the least heap that the last few collections left, as the others caught work in flight.
func (s *soak) liveMB() int {
	trace, err := os.ReadFile(s.trace)
	must(s.t, err)
	found := regexp.MustCompile(`->(\d+) MB`).FindAllSubmatch(trace, -1)
	least := 1 << 30
	for _, match := range found[max(0, len(found)-10):] {
		size, _ := strconv.Atoi(string(match[1]))
		least = min(least, size)
	}
	return least
}

// goroutines ends sayso, and returns the stacks that it had of its own.
func (s *soak) goroutines() []string {
	s.user.Signal(syscall.SIGABRT)
	s.user.Wait()
	trace, err := os.ReadFile(s.trace)
	must(s.t, err)
	var stacks []string
	for stack := range strings.SplitSeq(string(trace), "\n\n") {
		timer := strings.Contains(stack, "bubbletea.Tick") // It ends by itself within seconds.
		if strings.Contains(stack, "\ncreated by ") && !strings.Contains(stack, "\ncreated by runtime.") && !timer {
			stacks = append(stacks, stack)
		}
	}
	return stacks
}

// TestSoak runs 100 steps, or 2,000 with SAYSO_SOAK=1.
func TestSoak(t *testing.T) {
	t.Parallel()
	steps := 100
	if os.Getenv("SAYSO_SOAK") != "" {
		steps = 2000
	}
	s := startSoak(t)
	s.round()
	descriptors, heap, logged := len(s.descriptors()), s.liveMB(), len(s.log())
	for s.steps < steps {
		s.round()
	}
	s.await("nothing left behind", func() bool { return len(s.children()) == 0 && len(s.descriptors()) <= descriptors })
	grown, logGrown := s.liveMB()-heap, float64(len(s.log())-logged)/(1<<20)
	t.Logf("%d steps: %d descriptors; the heap grew by %d MB from %d, the log by %.1f MB", s.steps, len(s.descriptors()), grown, heap, logGrown)
	// A small record takes more room as a value than as a line, and the trace is in whole megabytes.
	if float64(grown) > 1.5*logGrown+2 {
		t.Error("the heap outgrew the log")
	}
	const mostGoroutines = 20 // a leak in any kind of step would add one for each of its 8 cycles
	stacks := s.goroutines()
	if t.Logf("%d goroutines", len(stacks)); len(stacks) == 0 || len(stacks) > mostGoroutines {
		t.Error(strings.Join(stacks, "\n\n"))
	}
}
