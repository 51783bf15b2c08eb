package agent_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"sayso/agent/event"
	"sayso/agent/llm/scripted"
	"sayso/config"
)

func (r *rig) logPath() string {
	paths, err := filepath.Glob(filepath.Join(r.dirs.Data, "sessions", "*", "*.jsonl"))
	if err != nil || len(paths) != 1 {
		r.t.Fatalf("logs: %v, %v", paths, err)
	}
	return paths[0]
}

func TestAKillAtAnyPointOfTheLogLeavesASessionThatGoesOn(t *testing.T) {
	for _, api := range []string{"chat", "anthropic", "responses"} {
		t.Run(api, func(t *testing.T) {
			r := newRig(t, map[string]string{"a": ten},
				scripted.Reply{Reasoning: "hm", Text: "Looking.", Calls: []scripted.Call{read("a"), edit("a", "2", "two"), bash("echo x >> runs")}})
			r.api = api
			r.in(config.ModeAuto).turn("go")
			r.quit()
			path := r.logPath()
			whole, err := os.ReadFile(path)
			must(t, err)

			end := 0
			for line := range bytes.Lines(whole) {
				end += len(line)
				for _, cut := range []int{end - len(line)/2, end - 1, end} {
					must(t, os.WriteFile(path, whole[:cut], 0o600))
					r.restart()
					r.turn("after the kill")
					if got := last[event.RunEnd](r); got.Status != event.Completed {
						t.Fatalf("cut at %d: %+v", cut, got)
					}
					if damaged := cut < end-1; damaged {
						wantIn(t, r.notices(), "could not be read")
					}
					// What was added after the cut must load too.
					r.restart()
					r.turn("again")
					wantIn(t, r.told(), "after the kill")
					r.quit()
				}
			}
			r.wantFile("runs", "x\n")
		})
	}
}

func TestAResumedRequestExtendsTheLastOne(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten, "AGENTS.md": "old rules"},
		scripted.Reply{Reasoning: "hm", Calls: []scripted.Call{{Name: "read_file", Arguments: `{ "path" : "a" }`}}}).start()
	r.turn("one")
	before := r.request()
	r.write("AGENTS.md", "new rules")
	r.restart()
	r.turn("two")
	after := r.request()
	same := func(a, b scripted.Message) bool {
		return a.Text == b.Text && a.Reasoning == b.Reasoning && slices.Equal(a.Calls, b.Calls)
	}
	if before.System != after.System || !slices.EqualFunc(before.Messages, after.Messages[:len(before.Messages)], same) {
		t.Fatalf("the prefix changed:\n%s\n%s", before.Body, after.Body)
	}
}

func TestSwitchingSessions(t *testing.T) {
	r := newRig(t, nil).start()
	r.turn("in the first")
	first := last[event.RunStart](r).Session
	r.send(event.Open{})
	r.idle()
	r.turn("in the second")
	wantNotIn(t, r.told(), "in the first")

	r.send(event.Open{Session: "no-such"})
	r.idle()
	wantIn(t, r.notices(), `no session "no-such"`)
	r.send(event.Open{Session: first})
	r.idle()
	r.turn("back")
	wantIn(t, r.told(), "in the first")
	wantNotIn(t, r.told(), "in the second")
}

func TestAPromptBehindANewSessionWaitsForThatSession(t *testing.T) {
	r := newRig(t, nil, calls(bash("touch a"))).start()
	r.prompt("the first task")
	review := r.review()
	r.send(event.Open{})
	r.prompt("the second task")
	r.answer(review.Answer(event.Apply))
	wantIn(t, r.told(), "the second task")
	wantNotIn(t, r.told(), "the first task")
}
