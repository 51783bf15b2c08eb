package review_test

import (
	"reflect"
	"strings"
	"testing"

	"sayso/agent/event"
	"sayso/ui/review"
)

// commented is secondRound with a comment on the hunk that changed, and one on the hunk that did not.
func commented() event.Review {
	r := secondRound()
	r.Notes = []event.Note{
		{Number: 1, Path: "f", Line: 10, EndLine: 10, Quote: "kept 10.", Text: "rename this"},
		{Number: 2, Path: "f", Line: 30, EndLine: 30, Old: true, Quote: "line 30.", Text: "try again", Changed: true,
			Replies: []event.Reply{{Text: "Done.\nIt is better now.", Model: true, Sent: true}}},
	}
	return r
}

func TestAThreadTellsWhatCameOfIt(t *testing.T) {
	open(t, commented(), 80, 45).sees("2 comments",
		"+ kept 10.\n         ↳ you: rename this\n         ! No answer, and no change here.\n",
		"+ second try 30.\n         ↳ you: try again\n         ↳ model: Done.\n           It is better now.\n         · these lines were changed\n")
}

func TestReplyingAndResolving(t *testing.T) {
	u := open(t, commented(), 80, 45).press("R").sees("✓ resolved: rename this", "1 comment").press("R").sees("2 comments").press("R")
	u.press("]").sees("c reply").comment("not yet").press("c").sees("Reply on old line 30: not yet").types("!").press("enter").sees("you: not yet!")
	want := commented().Notes
	want[0].Resolved = true
	want[1].Replies = append(want[1].Replies, event.Reply{Text: "not yet!"})
	if v := u.press("n").decided(); v.Choice != event.SendBack || !reflect.DeepEqual(v.Notes, want) {
		t.Errorf("verdict %s, notes %+v", v.Choice, v.Notes)
	}

	if v := open(t, commented(), 80, 45).press("R ] R").sees("n reject").press("n").decided(); v.Choice != event.Discard {
		t.Errorf("with every comment resolved: %s", v.Choice)
	}
	r := commented()
	r.Notes = want
	open(t, r, 80, 45).misses("kept 10.", "rename this").press("G z").sees("resolved: rename this")
}

func TestACommentOnALineOfTheLastRoundGoesToTheOneInItsPlace(t *testing.T) {
	notes := open(t, secondRound(), 80, 45).isOn("first try").comment("this was better").pane.Work().Notes
	if want := []event.Note{{Path: "f", Line: 30, EndLine: 30, Quote: "second try 30.", Text: "this was better"}}; !reflect.DeepEqual(notes, want) {
		t.Errorf("notes %+v", notes)
	}
}

func TestACommentInALongHunkShowsOnlyItsOwnLinesAgain(t *testing.T) {
	r := edits(created("f", numbered(100)))
	r.Files[0].Earlier = &r.Files[0].Change.After
	r.Notes = []event.Note{{Number: 1, Path: "f", Line: 60, EndLine: 60, Quote: "line 60.", Text: "why?"}}
	open(t, r, 80, 24).isOn("line 60.").sees("line 57.", "line 63.", "you: why?").misses("line 56.", "line 64.")
}

func answer(text string) event.AnswerUpdate { return event.AnswerUpdate{Review: "r1", Text: text} }

func TestAskingAboutALine(t *testing.T) {
	u := open(t, shop(), 80, 24).press("] j A").types("why 85?").press("enter").sees("you asked: why 85?", "model: …", "esc stop")
	question := event.Note{Kind: event.Question, Path: "cart.go", Line: 25, EndLine: 25, Quote: "\treturn total * 85 / 100", Text: "why 85?"}
	if want := []event.Ask{{Review: "r1", Question: question}}; !reflect.DeepEqual(u.asks, want) {
		t.Fatalf("asked %+v", u.asks)
	}
	u.send(answer("You asked ")).send(event.AnswerUpdate{Review: "r0", Text: "stray"}).send(answer("for\x1b[2J it.\n" + numbered(8)))
	u.sees("model: You asked for it.", "line 8.", "85 / 100").send(event.AnswerUpdate{Review: "r1", Done: true}).misses("esc stop", "comment ·").undecided()
	v := u.press("n").decided()
	if v.Choice != event.Discard || len(v.Notes) != 1 || len(v.Notes[0].Replies) != 1 || !v.Notes[0].Replies[0].Model {
		t.Errorf("verdict %s, notes %+v", v.Choice, v.Notes)
	}
}

func TestAQuestionThatWasStoppedOrFailedCanBeSentAgain(t *testing.T) {
	u := open(t, shop(), 80, 24).press("A").types("why?").press("enter").send(answer("Because"))
	u.press("A").sees("One question at a time").types("why").press("esc esc").send(answer(" late")).sees("model: Because\n", "stopped. A asks again")
	if len(u.asks) != 2 || u.asks[1].Question.Text != "" || u.left {
		t.Fatalf("asked %+v", u.asks)
	}
	u.press("A").sees("line 11: why?").press("enter").misses("Because").send(event.AnswerUpdate{Review: "r1", Done: true, Error: "the server is down"})
	u.sees("you asked: why?", "Not answered: the server is down.").press("A enter")
	if last := u.asks[len(u.asks)-1]; len(u.asks) != 4 || last.Question.Text != "why?" || len(u.pane.Work().Notes) != 1 {
		t.Errorf("asked %+v", u.asks)
	}
}

func TestAnAnswerToACommentIsNotShownTwice(t *testing.T) {
	said := review.Options{Said: "[c2] Done.\nIt is better now.\n\nI also tidied up."}
	if u := openWith(t, commented(), 80, 60, said).sees("│ I also tidied up."); strings.Count(u.screen(), "better now") != 1 {
		t.Errorf("got\n%s", u.screen())
	}
}
