package agent_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"sayso/agent/event"
	"sayso/agent/llm/scripted"
	"sayso/config"
)

// smallServer refuses what does not fit its window, as a real one does.
func smallServer(t *testing.T, window int, work func(step int) scripted.Reply) (server *scripted.Server, overflows *atomic.Int32) {
	var steps atomic.Int32
	overflows = new(atomic.Int32)
	server, err := scripted.StartFunc(func(request scripted.Request) scripted.Reply {
		switch {
		case len(request.Body)/4 > window:
			overflows.Add(1)
			return scripted.Reply{Status: 400, Text: fmt.Sprintf("This model's maximum context length is %d tokens.", window)}
		case len(request.Tools) == 0:
			return says("SUMMARY of the work")
		}
		return work(int(steps.Add(1)))
	})
	must(t, err)
	return server, overflows
}

func TestALongTaskRunsToItsEndInAnEightKWindow(t *testing.T) {
	for name, told := range map[string]int{"known": 8192, "learned from an overflow": 0} {
		for _, api := range []string{"chat", "anthropic", "responses"} {
			t.Run(name+"/"+api, func(t *testing.T) {
				server, overflows := smallServer(t, 8192, func(step int) scripted.Reply {
					if step == 1 || step == 40 {
						return says("Finished.")
					}
					offset := tool("read_file", "path", "big", "offset", fmt.Sprint(step))
					return scripted.Reply{Reasoning: "hm", Text: strings.Repeat("Reading on. ", 80), Calls: []scripted.Call{offset}}
				})
				r := rigOn(t, map[string]string{"big": strings.Repeat("a line of the big file\n", 3000)}, server)
				r.window, r.api = told, api
				r.start().turn("RULE: never touch vendor/")
				r.turn("TASK: read everything")

				if end := last[event.RunEnd](r); end.Status != event.Completed || end.Steps != 39 {
					t.Fatalf("%+v", end)
				}
				wantIn(t, r.told(), "RULE: never touch vendor/", "TASK: read everything", "SUMMARY")
				if got := overflows.Load(); (told == 0) != (got == 1) || got > 1 {
					t.Errorf("%d overflows", got)
				}
			})
		}
	}
}

func TestOldToolOutputGoesBeforeAnythingIsSummarised(t *testing.T) {
	server, _ := smallServer(t, 20_000, func(step int) scripted.Reply {
		if step == 12 {
			return says("Finished.")
		}
		return calls(tool("read_file", "path", "big", "offset", fmt.Sprint(step)))
	})
	r := rigOn(t, map[string]string{"big": strings.Repeat("a line of the big file\n", 3000)}, server)
	r.window = 20_000
	r.start().turn("go")
	wantIn(t, r.told(), "Old output dropped")
	wantNotIn(t, r.told(), "SUMMARY")
	wantIn(t, r.request().Results()[10], "a line of the big file")
}

func TestAFileMayBeReplacedOnlyIfItsReadingSurvivedTheCompaction(t *testing.T) {
	var r *rig
	server, _ := smallServer(t, 20_000, func(step int) scripted.Reply {
		switch told := r.told(); {
		case step == 1:
			return calls(read("early"))
		case strings.Contains(told, "Replaced "):
			return says("Finished.")
		case strings.Contains(told, "Old output dropped"):
			return calls(write("late", "new\n"), write("early", "new\n"))
		}
		return calls(tool("read_file", "path", "big", "offset", fmt.Sprint(step)), tool("read_file", "path", "late", "limit", fmt.Sprint(step)))
	})
	r = rigOn(t, map[string]string{"big": strings.Repeat("a line of the big file\n", 3000), "early": "old\n", "late": "old\n"}, server)
	r.window = 20_000
	r.in(config.ModeEdit).turn("go")
	r.wantFile("late", "new\n")
	r.wantFile("early", "old\n")
}

func TestCompactKeepsTheUsersWordsAndRefusesAnEmptySummary(t *testing.T) {
	r := newRig(t, nil, says("a long answer"), says(" "), says("still here"), says("SUMMARY")).start()
	r.turn("always use tabs")
	r.send(event.Compact{})
	r.idle()
	wantIn(t, r.notices(), "summary was empty")
	r.turn("second")
	wantIn(t, r.told(), "a long answer")

	r.send(event.Compact{})
	r.idle()
	r.restart()
	r.turn("third")
	wantIn(t, r.told(), "always use tabs", "second", "SUMMARY", "third")
	wantNotIn(t, r.told(), "a long answer")
}

func TestAPromptLargerThanTheWindowFailsClearlyAndComesBack(t *testing.T) {
	server, _ := smallServer(t, 8192, func(int) scripted.Reply { return says("ok") })
	r := rigOn(t, nil, server).start()
	huge := strings.Repeat("word ", 20_000)
	r.turn(huge)
	wantIn(t, last[event.RunEnd](r).Error, "shorten the prompt")
	if last[event.Restore](r).Text != huge {
		t.Error("the prompt was lost")
	}
	r.turn("short")
	if end := last[event.RunEnd](r); end.Status != event.Completed {
		t.Errorf("%+v", end)
	}
}

func TestASummaryIsPaidForAndCutShortIfItNeverEnds(t *testing.T) {
	endless := scripted.Reply{Text: "SUMMARY " + strings.Repeat("and again ", 5000), Hold: make(chan struct{})}
	r := newRig(t, nil, scripted.Reply{Text: "one", InputTokens: 10}, scripted.Reply{Text: "short", InputTokens: 500}, says("two"), endless)
	r.window = 8192
	r.start().turn("first")
	r.send(event.Compact{})
	r.idle()
	r.restart()
	if got := last[event.State](r).Usage.InputTokens; got != 510 {
		t.Errorf("%d input tokens, want 510", got)
	}

	r.turn("second")
	r.send(event.Compact{})
	r.idle()
	r.turn("third")
	if wantIn(t, r.told(), "SUMMARY and again"); len(r.told()) > 5000 {
		t.Errorf("the summary takes %d bytes", len(r.told()))
	}
}

func TestTextThatIsDenseInTokensStillFindsRoom(t *testing.T) {
	// As in real tokenizers, each digit is a token.
	server, err := scripted.StartFunc(func(request scripted.Request) scripted.Reply {
		digits := strings.Count(string(request.Body), "7")
		if tokens := digits + (len(request.Body)-digits)/4; tokens <= 8192 {
			return scripted.Reply{Text: "Seen.", InputTokens: tokens}
		}
		return scripted.Reply{Status: 400, Text: "This model's maximum context length is 8192 tokens."}
	})
	must(t, err)
	r := rigOn(t, nil, server)
	r.window = 8192
	r.start().turn("RULE: be brief")
	r.turn("first " + strings.Repeat("7", 4500))
	r.turn("second " + strings.Repeat("7", 4500))
	if end := last[event.RunEnd](r); end.Status != event.Completed || strings.Count(r.told(), "second") != 1 {
		t.Fatalf("%+v\n%s", end, r.told())
	}
	wantIn(t, r.told(), "RULE: be brief")
	wantIn(t, r.notices(), "its middle was cut")
}
