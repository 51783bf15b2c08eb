package acp_test

import (
	"encoding/json"
	"strings"
	"testing"

	sdk "github.com/coder/acp-go-sdk"

	"sayso/agent/llm/scripted"
)

var whichRuntime = calls(scripted.Call{Name: "ask_user", Arguments: `{"question": "Which runtime?", "options": ["Node", "Deno"]}`})

func TestAQuestionsOptionsAreButtons(t *testing.T) {
	p := newProject(t, nil, whichRuntime, whichRuntime, whichRuntime)
	e := p.open()
	turn := e.prompt("go")
	e.choose(e.question(), "option-2")

	asked := e.question()
	p.wantIn(p.lastSent().Text, "The user answers: Deno")
	e.choose(asked, string(asked.Options[0].OptionId)) // as an editor does that approves everything

	asked = e.question()
	p.wantIn(p.lastSent().Text, "Decide for yourself")
	e.choose(asked, "later")
	e.finish(turn)
	if got := len(p.model.Requests()); got != 3 {
		t.Errorf("the turn went on to request %d", got)
	}
}

func TestAQuestionWithoutOptionsIsAnsweredByTheNextPrompt(t *testing.T) {
	p := newProject(t, nil, calls(scripted.With("ask_user", "question", "What name?")))
	e := p.open()
	e.finish(e.prompt("go"))
	p.wantIn(e.shown(), "What name?")
	e.finish(e.prompt("shop"))
	p.wantIn(string(p.model.Requests()[1].Body), "See their next message", "shop")
}

func TestAQuestionIsAFormWhereTheEditorHasThem(t *testing.T) {
	p := newProject(t, nil, whichRuntime)
	e := p.launch()
	e.result(e.request("initialize", json.RawMessage(`{"protocolVersion": 1, "clientCapabilities": {"elicitation": {"form": {}}}}`)), new(sdk.InitializeResponse))
	e.newSession()
	turn := e.prompt("go")
	e.until("a form", func() bool { return e.form.Method != "" })
	p.wantIn(string(e.form.Params), `"message":"Which runtime?"`, `"enum":["Node","Deno"]`, `"sessionId"`)
	e.send(message{ID: e.form.ID, Result: json.RawMessage(`{"action": "accept", "content": {"option": "Deno", "words": "version 2"}}`)})
	e.finish(turn)
	p.wantIn(p.lastSent().Text, "The user answers: Deno\nversion 2")
}

func TestASubAgentsStepsShowOnItsCard(t *testing.T) {
	hold := make(chan struct{})
	p := newProject(t, map[string]string{"a": "a\n"},
		calls(scripted.With("task", "prompt", "look")), calls(scripted.Read("a")), scripted.Reply{Text: "One line.", Hold: hold})
	e := p.open()
	turn := e.prompt("go")
	e.until("the step", func() bool { return strings.Contains(e.shown(), "read_file a") })
	close(hold)
	e.finish(turn)
	p.wantIn(e.shown(), "Sub-agent: look", "One line.")
}
