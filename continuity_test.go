//go:build unix

package main

import (
	"fmt"
	"strings"
	"testing"

	"sayso/agent/llm/scripted"
)

func TestAReviewShowsWhatTheModelSaidAboveTheDiff(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a.txt": ten}, scripted.Reply{Text: "This one is **risky**.", Calls: []scripted.Call{edit("a.txt", "2", "two")}})
	u := p.open("go")
	u.answer(editsOpen)
	wantIn(t, u.Screen(), "This one is risky.", "+ two")
}

func TestAReviewShownAgainRemembersWhatWasSeen(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	var edits []scripted.Call
	for i := range 12 {
		fmt.Fprintf(&text, "old %d.\n%s", i, ten)
		edits = append(edits, edit("a.txt", fmt.Sprintf("old %d.", i), fmt.Sprintf("new%d.", i)))
	}
	p := newProject(t, map[string]string{"a.txt": text.String() + "end\n"}, calls(edits...))
	u := p.open("go")
	u.answer("to read")
	for i := 2; i <= 12; i++ {
		u.Press("]")
		u.WaitFor(fmt.Sprintf("hunk %d of 12", i))
	}
	p.write("a.txt", text.String()+"my end\n")
	u.Press("y")
	u.WaitFor("changed on disk")
	wantNotIn(t, u.Screen(), "to read")
}

func TestADraftThatIsPutOffKeepsItsTicksAndComments(t *testing.T) {
	p := twoHunks(t, says("Drafted."), calls(write("b.txt", "b\n")), says("Added."))
	u := p.open("--mode", "draft", "go")
	u.answer(editsOpen, "space", "c")
	u.say("not this one")
	u.Press("ctrl+t")
	u.say("add b too")
	u.WaitFor("2 of 3 hunks ticked · 1 folded · 1 comment")
	u.Press("y")
	u.turnEnds("Done.")
	p.wantFile("a.txt", tenWith("9", "nine"))
	wantIn(t, p.told(), "not this one")
}

func TestWhatSaysoAnswersDuringALongReplyIsInView(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil, scripted.Reply{Text: strings.Repeat("Words.\n\n", 50) + "So far", Hold: make(chan struct{})})
	u := p.open("go")
	u.WaitFor("So far")
	u.say("/undo")
	u.WaitFor("when this turn ends")
	u.say("/mcp")
	u.WaitFor("None is set up")
}

func TestTheDemoGoesOnAfterAnUndo(t *testing.T) {
	t.Parallel()
	u := newProject(t, nil).openBare("--demo", "--mode", "auto")
	u.answer("scripted, not an AI", "enter")
	u.turnEnds("All the tests pass")
	u.say("/undo")
	u.answer(editsOpen, "y")
	u.WaitFor(idle)
	u.WaitGone("All the tests pass")
	u.say("again")
	u.turnEnds("All the tests pass")
}

func TestSetUpKeepsThePromptAndAMistypedAddress(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	u := p.openBare()
	u.answer("No model is set up", "esc")
	u.WaitFor("no model")
	u.say("my prompt")
	u.WaitFor("Set up a model")
	u.say("A URL")
	u.WaitFor("address")
	u.say("f" + p.server.URL())
	u.answer("must start with http", "home", "ctrl+d", "enter")
	u.answer("Choose a model from "+p.server.URL(), "enter")
	u.WaitFor("> my prompt")
}
