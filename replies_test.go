//go:build unix

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"sayso/agent/llm/scripted"
)

const writeAsText = `{"name": "write_file", "arguments": {"path": "x", "content": "hi"}}`

func TestACallWrittenAsTextRunsOrIsAskedForAgain(t *testing.T) {
	t.Parallel()
	fenced := says("```json\n" + writeAsText + "\n```")
	p := newProject(t, nil, says("Writing it. <tool_call>"+writeAsText+"</tool_call>"))
	p.run(0, "-p", "go", "--mode", "edit")
	p.wantFile("x", "hi")

	p = newProject(t, nil, fenced, calls(scripted.Write("x", "hi")))
	if got := p.run(0, "-p", "go", "--mode", "edit").stdout; got != "Done.\n" {
		t.Errorf("the answer is %q", got)
	}
	wantIn(t, p.told(), "written as text")
	p.wantFile("x", "hi")

	p = newProject(t, nil, fenced, fenced, fenced, fenced)
	wantIn(t, p.run(1, "-p", "go", "--mode", "edit").stderr, "tool call as text")
	p.wantFile("x", absent)
}

func TestAReplyThatIsNoAnswerDoesNotEndTheTurn(t *testing.T) {
	t.Parallel()
	thought, step := scripted.Reply{Reasoning: "Hm."}, calls(read("a"))
	p := newProject(t, map[string]string{"a": ten}, thought, thought, step, thought, thought)
	wantIn(t, p.run(0, "-p", "go").stdout, "Done.")

	p.server.Add(step, thought, thought, thought, thought)
	wantIn(t, p.run(1, "-p", "go").stderr, "only reasoning")

	p.server.Add(scripted.Reply{Text: "First half.", Finish: "pause_turn"})
	wantIn(t, p.run(0, "-p", "go", "--api", "anthropic").stdout, "First half.", "Done.")

	p.server.Add(scripted.Reply{Text: "It goes on and", Truncated: true})
	cut := p.run(1, "-p", "go")
	wantIn(t, cut.stdout, "It goes on and")
	wantIn(t, cut.stderr, "output limit", "incomplete")

	p.server.Add(scripted.Reply{Text: "Half", Finish: "content_filter: RECITATION"})
	wantIn(t, p.run(1, "-p", "go").stderr, "RECITATION")
}

func TestAReplyThatNeverStopsFailsAndIsNotKept(t *testing.T) {
	t.Parallel()
	chunk := fmt.Sprintf("data: {\"choices\":[{\"delta\":{\"content\":%q}}]}\n\n", strings.Repeat("again ", 100_000))
	endless := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for err := error(nil); err == nil && r.Method == http.MethodPost; {
			_, err = fmt.Fprint(w, chunk)
		}
	}))
	defer endless.Close()
	p := newProject(t, nil)
	r := p.run(1, "-p", "go", "--base-url", endless.URL+"/v1")
	wantIn(t, r.stderr, "limit of 32 MB")
	p.run(0, "-c", "-p", "more")
	if size := len(r.stdout) + len(r.stderr) + len(p.told()); size > 10_000 {
		t.Errorf("%d bytes were printed or sent again", size)
	}
}

func TestEarlierImagesMakeWayAtAServerWithASizeLimit(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"shot.png": "\x89PNG\r\n\x1a\n" + strings.Repeat("\x00", 270_000)}, says("A cat."))
	p.run(0, "-p", "what is in @shot.png")
	small := p.front(func(r *http.Request) int {
		if r.ContentLength > 200_000 {
			return http.StatusRequestEntityTooLarge
		}
		return 0
	})
	wantIn(t, p.run(0, "-c", "-p", "and its colour?", "--base-url", small).stderr, "Earlier images are left out")
	wantIn(t, p.told(), "A cat.", "and its colour?")
}

// longSession is about 150,000 tokens, which is more than is assumed of an unknown model.
func longSession(t *testing.T) *project {
	p := newProject(t, nil)
	for i := range 13 {
		name := fmt.Sprint("f", i)
		p.write(name, strings.Repeat(strings.Repeat("word ", 20)+"\n", 420)+"the last line\n")
		p.server.Add(calls(read(name)))
	}
	return p
}

func (p *project) wantWholeSession() {
	p.t.Helper()
	if kept := strings.Count(p.told(), "the last line"); kept != 13 {
		p.t.Errorf("the model has %d of 13 results", kept)
	}
}

func TestTheServersWindowOutlivesAResumeAndAChangeOfEffort(t *testing.T) {
	t.Parallel()
	p := longSession(t)
	p.server.SetWindow(1_000_000)
	p.run(0, "-p", "go")
	p.run(0, "-c", "-p", "again")
	p.wantWholeSession()

	p.server.Add(says("First."), says("Second."))
	u := p.open("-c")
	u.say("one")
	u.turnEnds("First.")
	u.say("/effort high")
	u.say("two")
	u.turnEnds("Second.")
	p.wantWholeSession()
}

func TestAFamilysWindowCountsWhereTheServerDoesNotTell(t *testing.T) {
	t.Parallel()
	p := longSession(t)
	p.run(0, "-p", "go", "--api", "responses", "-m", "gpt-6.1-sol")
	p.wantWholeSession()
}

func TestALongWriteNamesItsFileOnTheScreen(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil, scripted.Reply{Pace: time.Hour, Calls: []scripted.Call{{Name: "write_file", Arguments: `{"path":"big.txt","content":"` + ten + `"}`}}})
	u := p.open()
	u.say("go")
	u.WaitFor("preparing write_file big.txt")
}

func TestALimitOfTokensAMinuteIsNotBlamedOnTheWindow(t *testing.T) {
	t.Parallel()
	limit := scripted.Reply{Status: 413, Text: "Request too large for model `m` on tokens per minute (TPM): Limit 8000, Requested 14137"}
	p := newProject(t, nil, limit)
	r := p.run(1, "-p", "go")
	wantIn(t, r.stderr, "limit of tokens a minute", "Raise that limit")
	wantNotIn(t, r.stderr, "window")
	if sent := len(p.server.Requests()); sent != 1 {
		t.Errorf("it was sent %d times", sent)
	}

	limit.Status = 429
	p.write("a", strings.Repeat(ten, 100))
	p.server.Add(calls(read("a")), calls(read("a")), calls(read("a")), limit)
	wantIn(t, p.run(0, "-p", "go").stderr, "to make room")
}
