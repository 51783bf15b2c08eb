//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"sayso/agent/llm/scripted"
)

func task(prompt string) scripted.Call { return scripted.With("task", "prompt", prompt) }

func isSubAgent(r scripted.Request) bool { return strings.HasPrefix(r.System, "You are a sub-agent") }

// delegating returns a project whose main agent follows a script, and whose sub-agents go by their prompt and results.
func delegating(t *testing.T, files map[string]string, sub func(prompt string, results []string) scripted.Reply, script ...scripted.Reply) *project {
	t.Helper()
	var next atomic.Int32
	server, err := scripted.StartFunc(func(r scripted.Request) (reply scripted.Reply) {
		if isSubAgent(r) {
			first := r.Messages[0].Text
			reply = sub(first[strings.LastIndexByte(first, '\n')+1:], r.Results())
			reply.InputTokens = 100
			return reply
		}
		reply = says("Done.")
		if at := int(next.Add(1)) - 1; at < len(script) {
			reply = script[at]
		}
		reply.InputTokens = 7
		return reply
	})
	must(t, err)
	return projectOn(t, files, server)
}

// reporting is a sub-agent that makes some calls, and answers with their results.
func reporting(made ...scripted.Call) func(string, []string) scripted.Reply {
	return func(_ string, results []string) scripted.Reply {
		if len(results) == 0 {
			return calls(made...)
		}
		return says("Found: " + strings.Join(results, "\n"))
	}
}

func (p *project) subAgentRequests() []scripted.Request {
	return slices.DeleteFunc(p.server.Requests(), func(r scripted.Request) bool { return !isSubAgent(r) })
}

func TestASubAgentHasItsOwnContextAndItsTokensCount(t *testing.T) {
	t.Parallel()
	p := delegating(t, map[string]string{"a": "needle\n", "AGENTS.md": "Use tabs."}, func(_ string, results []string) scripted.Reply {
		if len(results) == 0 {
			return calls(read("a"))
		}
		return says("It is in a.")
	}, calls(task("find it")), says("All done."))
	r := p.run(0, "-p", "my own words", "--json")

	sub := p.subAgentRequests()[1]
	wantIn(t, string(sub.Body), "find it", "needle", "Use tabs.", p.root)
	wantNotIn(t, string(sub.Body), "my own words")
	if !slices.Equal(sub.Tools, []string{"read_file", "list_files", "glob", "grep"}) {
		t.Errorf("it is offered %q", sub.Tools)
	}
	if got := p.request().Results(); !slices.Equal(got, []string{"It is in a."}) {
		t.Errorf("the main agent got %q", got)
	}
	lines := strings.Split(strings.TrimSpace(r.stdout), "\n")
	wantIn(t, lines[len(lines)-1], `"run_end"`, `"steps":2`, `"input_tokens":214`)
	wantIn(t, r.stdout, `{"type":"task_step","id":"call00001","text":"read_file a`)
	if got := strings.Count(r.stdout, `"type":"tool_start"`); got != 1 {
		t.Errorf("%d calls are reported:\n%s", got, r.stdout)
	}
}

func TestASubAgentCanOnlyReadWhatNeedsNoApproval(t *testing.T) {
	t.Parallel()
	p := delegating(t, map[string]string{"a": "plain\n", ".env": "PASSWORD=hunter2\n", "private": "diary\n", "../outside": "far\n"},
		reporting(write("b", "b\n"), bash("touch c"), task("again"), scripted.With("ask_user", "question", "Well?"),
			read(".env"), read("private"), read("../outside"), read("a")),
		calls(task("try")))
	r := p.run(0, "-p", "go", "--mode", "edit", "--deny", "read(private)")
	results := p.subAgentRequests()[1].Results()
	for _, result := range results[:4] {
		wantIn(t, result, "There is no tool")
	}
	wantIn(t, results[4], "[permission]", "a sub-agent cannot ask")
	wantIn(t, results[5], "[permission]")
	wantIn(t, results[6], "[permission]")
	wantIn(t, results[7], "1: plain")
	wantIn(t, r.stderr, "read_file .env · refused")
	p.wantFile("b", absent)
	p.wantFile("c", absent)
}

func TestSubAgentsWorkFourAtATime(t *testing.T) {
	t.Parallel()
	var working atomic.Int32
	var early atomic.Bool
	four := make(chan struct{})
	var tasks []scripted.Call
	var want []string
	for i := range 6 {
		tasks = append(tasks, task(fmt.Sprint(i)))
		want = append(want, fmt.Sprint("Answer ", i))
	}
	p := delegating(t, nil, func(prompt string, _ []string) scripted.Reply {
		select {
		case <-four:
		default:
			early.CompareAndSwap(false, prompt > "3")
		}
		if working.Add(1) == 4 {
			close(four)
		}
		return scripted.Reply{Text: "Answer " + prompt, Hold: four}
	}, calls(tasks...))
	p.run(0, "-p", "go")
	if got := p.request().Results(); early.Load() || !slices.Equal(got, want) {
		t.Errorf("results %q; a fifth began early: %v", got, early.Load())
	}
}

func TestASubAgentThatFailsSpoilsNoOther(t *testing.T) {
	t.Parallel()
	p := delegating(t, map[string]string{"a": ten}, func(prompt string, results []string) scripted.Reply {
		switch prompt {
		case "refused":
			return scripted.Reply{Status: 401, Text: "bad key"}
		case "endless":
			return calls(scripted.With("read_file", "path", "a", "offset", fmt.Sprint(len(results)+1)))
		}
		return says("Fine.")
	}, calls(task("refused"), task("endless"), task(" "), task("fine")))
	p.run(0, "-p", "go", "--max-steps", "3")
	for i, want := range []string{"bad key", "no answer after 3 steps", "prompt is empty", "Fine."} {
		wantIn(t, p.request().Results()[i], want)
	}
}

func TestASubAgentSeesTheDraftAndTheEditsBeforeIt(t *testing.T) {
	t.Parallel()
	p := delegating(t, map[string]string{"a": ten}, reporting(read("a")), calls(edit("a", "2", "two"), task("look"), task("look too")))
	p.run(0, "-p", "go", "--mode", "draft", "--patch", "../out.patch")
	wantIn(t, p.request().Results()[1], "2: two")
	wantIn(t, p.request().Results()[2], "2: two")
	wantIn(t, p.read("../out.patch"), "+two")
	p.wantFile("a", ten)
}

func TestANamedSubAgentGetsItsPromptAndOnlyItsTools(t *testing.T) {
	t.Parallel()
	as := func(name string) scripted.Call { return scripted.With("task", "prompt", "look", "subagent_type", name) }
	p := delegating(t, map[string]string{
		"../.claude/agents/r.md": "---\nname: Code Reviewer\ndescription: Finds faults\ntools: Read, Grep, Bash, Write\ndisallowedTools: Grep\n---\nBe stern.\n",
	}, func(string, []string) scripted.Reply { return says("Seen.") }, calls(as("code-reviewer")), calls(as("Explore"), as("poet")))
	p.run(0, "-p", "go")
	wantIn(t, p.request().System, "code-reviewer: Finds faults")
	wantNotIn(t, p.request().System, "Be stern.")
	named, plain := p.subAgentRequests()[0], p.subAgentRequests()[1]
	wantIn(t, named.System, "Be stern.")
	wantNotIn(t, plain.System, "Be stern.")
	if !slices.Equal(named.Tools, []string{"read_file"}) {
		t.Errorf("it is offered %q", named.Tools)
	}
	wantIn(t, p.request().Results()[2], `no sub-agent "poet"`, "code-reviewer")
}

func TestASubAgentOfYourOwnMayBeCalledGeneral(t *testing.T) {
	t.Parallel()
	p := delegating(t, map[string]string{"../.claude/agents/g.md": "---\nname: general\ndescription: Mine\n---\nBe stern.\n"},
		func(string, []string) scripted.Reply { return says("Seen.") },
		calls(scripted.With("task", "prompt", "look", "subagent_type", "general")), calls(task("look")))
	p.run(0, "-p", "go")
	wantIn(t, p.subAgentRequests()[0].System, "Be stern.")
	wantNotIn(t, p.subAgentRequests()[1].System, "Be stern.")
}

func TestADeniedSubAgentIsNotStarted(t *testing.T) {
	t.Parallel()
	p := delegating(t, map[string]string{projectClaude: `{"permissions": {"deny": ["Agent(Explore)"]}}`},
		func(string, []string) scripted.Reply { return says("Seen.") },
		calls(scripted.With("task", "prompt", "look", "subagent_type", "explore")), calls(task("look")))
	p.run(0, "-p", "go")
	wantIn(t, p.request().Results()[0], "task(explore) forbids")
	wantIn(t, p.request().Results()[1], "Seen.")
}

func TestASubAgentRunsOnlyTheHooksOfItsCalls(t *testing.T) {
	t.Parallel()
	note := func(word string) string { return "echo " + word + " >> ../hooks.log" }
	p := delegating(t, map[string]string{"a": ten, "../.claude/settings.json": hooks(
		"SessionStart", "", note("session"), "UserPromptSubmit", "", note("prompt"), "Stop", "", note("stop"),
		"PreToolUse", "Task", note("task"), "PreToolUse", "Read", note("read")+"; echo Not that >&2; exit 2",
	)}, reporting(read("a")), calls(task("look")))
	p.finish(p.bare("trust", "--user"), 0)
	p.run(0, "-p", "go")
	p.wantFile("../hooks.log", "session\nprompt\ntask\nread\nstop\n")
	wantIn(t, p.request().Results()[0], "Not that")
}

// stalling returns a project with a sub-agent that answers, and five that read a file and then never do.
func stalling(t *testing.T) *project {
	return delegating(t, map[string]string{"a": ten}, func(prompt string, results []string) scripted.Reply {
		switch {
		case prompt == "quick":
			return says("The quick answer.")
		case len(results) == 0:
			return calls(read("a"))
		}
		return scripted.Reply{Hold: make(chan struct{})}
	}, calls(task("quick"), task("slow 1"), task("slow 2"), task("slow 3"), task("slow 4"), task("slow 5")))
}

func TestEveryTaskHasOneResultAfterAStopOrAKill(t *testing.T) {
	t.Parallel()
	for ending, told := range map[string]string{"esc": "the user interrupted", "kill": "stopped before this call finished"} {
		t.Run(ending, func(t *testing.T) {
			t.Parallel()
			p := stalling(t)
			u := p.openAt(80, 45, "go")
			u.WaitUntil("each step under its call", func(screen string) bool { return strings.Count(screen, "┊ read_file a") == 4 })
			if ending == "esc" {
				u.Press("esc")
				u.turnEnds("stopped · 1 step · 507 in")
				u.quit()
			} else {
				u.Signal(syscall.SIGKILL)
				u.Wait()
			}

			u = p.openAt(160, 45, "-c", "go on")
			u.turnEnds("Done.")
			results := p.request().Results()
			if len(results) != 6 || results[0] != "The quick answer." || strings.Count(p.told(), told) != 5 {
				t.Errorf("results %q", results)
			}
			u.WaitFor("514 in")
			u.Press("alt+o")
			u.WaitFor("┊ read_file a")
			u.WaitFor("┊ The quick answer.")
		})
	}
}

func TestAPromptTypedDuringATaskGoesToTheMainAgent(t *testing.T) {
	t.Parallel()
	hold := make(chan struct{})
	p := delegating(t, map[string]string{"a": ten}, func(_ string, results []string) scripted.Reply {
		if len(results) == 0 {
			return scripted.Reply{Hold: hold, Calls: []scripted.Call{read("a")}}
		}
		return says("Ten lines.")
	}, calls(task("count")))
	u := p.open("go")
	u.WaitFor("waiting for sub-agents")
	u.say("and hurry")
	u.WaitFor("queued")
	close(hold)
	u.turnEnds("Done.")
	wantIn(t, p.told(), "Ten lines.", "and hurry")
	body, _ := json.Marshal(p.subAgentRequests()[1].Messages)
	wantNotIn(t, string(body), "and hurry")
}
