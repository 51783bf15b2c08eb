//go:build unix

package main

import (
	"strings"
	"testing"

	"sayso/agent/llm/scripted"
)

var whichRuntime = scripted.Call{Name: "ask_user", Arguments: `{"question": "Which runtime?", "options": ["Node", "Deno"]}`}

const questionOpen = "The model asks"

func TestAQuestionIsAnsweredWithAnOptionAndHoldsBackWhatWasSentWithIt(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil, calls(whichRuntime, write("a", "node\n"), bash("touch b")))
	u := p.open("--mode", "auto")
	u.say("go")
	u.answer(questionOpen, "enter", "enter", "down", "down", "enter")
	u.turnEnds("Done.")
	wantIn(t, u.Screen(), "? Which runtime?", "you: Deno")
	wantIn(t, p.request().Results()[0], "The user answers: Deno")
	wantIn(t, p.request().Results()[1], "before the user had answered")
	p.wantFile("a", absent)
	p.wantFile("b", absent)
}

func TestTypingDoesNotAnswerAQuestionByAccident(t *testing.T) {
	t.Parallel()
	hold := make(chan struct{})
	p := newProject(t, nil, scripted.Reply{Text: "Hm.", Hold: hold, Calls: []scripted.Call{whichRuntime}})
	u := p.open("--mode", "draft", "go")
	u.WaitFor("Hm.")
	u.Type("also add")
	u.WaitFor("> also add")
	close(hold)
	u.WaitFor("A question waits")
	u.say(" tests")

	// It opens once the prompt is sent, and the user types on without looking.
	u.WaitFor(questionOpen)
	u.say("and docs")
	u.answer("enter again", "esc")
	u.WaitGone(questionOpen)
	u.WaitFor("> and docs")

	u.Press("ctrl+t")
	u.WaitFor(questionOpen)
	u.say("no")
	u.turnEnds("Done.")
	wantIn(t, u.Screen(), "> and docs")
	wantIn(t, p.told(), "The user answers: no\n", "also add tests")
}

func TestAQuestionThatIsLeftCanBeStopped(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil, calls(scripted.With("ask_user", "question", "What \x1b[2Jname?")))
	u := p.open()
	u.say("go")
	u.answer("What name?", "esc")
	u.answer("A question waits", "esc")
	u.turnEnds("stopped")
	u.WaitGone("A question waits")
	u.say("call it shop")
	u.turnEnds("Done.")
	wantIn(t, p.told(), "interrupted", "call it shop")
}

func TestWithNobodyToAskTheModelDecides(t *testing.T) {
	t.Parallel()
	tooMany := scripted.Call{Name: "ask_user", Arguments: `{"question": "Which?", "options": [` + strings.Repeat(`"a",`, 10) + `"b"]}`}
	p := newProject(t, nil, calls(whichRuntime, tooMany, write("a", "a\n")))
	r := p.run(0, "-p", "go", "--json", "--mode", "edit")
	wantIn(t, r.stdout, `"question":"Which runtime?","options":["Node","Deno"]`)
	wantNotIn(t, r.stderr, "refused")
	wantIn(t, p.told(), "Decide for yourself", "may have 10 options")
	p.wantFile("a", "a\n")
}
