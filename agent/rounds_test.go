package agent_test

import (
	"strings"
	"testing"

	"sayso/agent/event"
	"sayso/agent/llm/scripted"
	"sayso/config"
	"sayso/diffview/diff"
)

func file(content string) diff.File {
	return diff.File{Data: []byte(content), Mode: 0o644, Exists: true}
}

// having returns the verdict of a reviewer who has read everything, with the first file as its ticks give it.
func having(review event.Review, choice event.Choice, ticked string) event.Verdict {
	verdict := review.Answer(choice)
	for _, f := range review.Files {
		verdict.Seen[f.Change.Path] = f.Change.After
	}
	verdict.Files[review.Files[0].Change.Path] = file(ticked)
	return verdict
}

func editedTo(review event.Review, choice event.Choice, content string) event.Verdict {
	verdict := having(review, choice, content)
	verdict.Edited["a"] = file(content)
	verdict.Seen["a"] = file(content)
	return verdict
}

func on(line int, text string) event.Note {
	return event.Note{Path: "a", Line: line, EndLine: line, Text: text}
}

func wantContent(t *testing.T, what string, got *diff.File, want string) {
	t.Helper()
	if got == nil || string(got.Data) != want {
		t.Fatalf("%s is %+v, want %q", what, got, want)
	}
}

var twoAndNine = calls(edit("a", "2", "two"), edit("a", "9", "nine"))

func TestASecondRoundKnowsWhatWasReadAndAnswered(t *testing.T) {
	again := calls(edit("a", "1\n", "0\n1\n"), edit("a", "2", "TWO"), edit("a", "5", "five"), edit("a", "9", "nine"))
	again.Text = "[c1] Now in capitals.\n\nThe rest is as it was."
	r := newRig(t, map[string]string{"a": ten}, calls(edit("a", "2", "two"), edit("a", "5", "five"), edit("a", "9", "nine")), again).start()
	r.prompt("go")
	verdict := having(r.review(), event.SendBack, tenWith("2", "two", "9", "nine"))
	verdict.Notes = []event.Note{on(2, "louder"), on(9, "why?")}
	r.send(verdict)

	second := r.review()
	wantIn(t, r.told(), "[c1] The user commented on a:2", "[c2]", "send again")
	wantNotIn(t, r.told(), "Do not try it again")
	wantContent(t, "what was read", second.Files[0].Earlier, tenWith("2", "two", "5", "five", "9", "nine"))
	wantContent(t, "what counts as read", second.Files[0].Seen, tenWith("5", "five", "9", "nine"))
	wantContent(t, "what is ticked", second.Files[0].Ticked, "0\n"+tenWith("2", "TWO", "9", "nine"))
	louder, why := second.Notes[0], second.Notes[1]
	if second.Round != 2 || louder.Line != 3 || !louder.Changed || louder.Replies[0].Text != "Now in capitals." || why.Line != 10 || !why.Ignored() {
		t.Fatalf("round %d, notes %+v", second.Round, second.Notes)
	}

	verdict = second.Answer(event.SendBack)
	verdict.Notes = []event.Note{louder, why}
	verdict.Notes[0].Resolved = true
	r.answer(verdict)
	results := r.request().Results()
	wantIn(t, results[len(results)-1], "[c2] The user commented on a:10")
	wantNotIn(t, results[len(results)-1], "louder")
}

func TestAHandEditStaysWhenEditsAreSentBack(t *testing.T) {
	for name, c := range map[string]struct {
		again scripted.Reply
		want  string
	}{
		"proposed as before": {twoAndNine, tenWith("2", "mine", "9", "nine")},
		"left out":           {calls(edit("a", "9", "NINE")), tenWith("2", "mine", "9", "NINE")},
		"changed anew":       {calls(edit("a", "2", "TWO")), tenWith("2", "TWO")},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, map[string]string{"a": ten}, twoAndNine, c.again).start()
			r.prompt("go")
			r.send(editedTo(r.review(), event.SendBack, tenWith("2", "mine", "9", "nine")))
			second := r.review()
			wantIn(t, r.told(), "-two\n+mine")
			wantContent(t, "what was read", second.Files[0].Earlier, tenWith("2", "mine", "9", "nine"))
			r.answer(second.Answer(event.Apply))
			r.wantFile("a", c.want)
		})
	}
}

func TestAHandEditGoesIntoTheDraftThatIsSentBack(t *testing.T) {
	r, review := drafted(t, calls(read("a")))
	r.send(editedTo(review, event.SendBack, tenWith("2", "mine")))
	review = r.review()
	wantIn(t, r.request().Results()[1], "2: mine")
	r.answer(review.Answer(event.Apply))
	r.wantFile("a", tenWith("2", "mine"))
}

func TestWhatWasUntickedInADraftStaysSo(t *testing.T) {
	r := newRig(t, nil, calls(write("a", "a\n"), write("b", "b\n")), says("ok"), calls(write("c", "c\n"))).in(config.ModeDraft)
	r.prompt("go")
	verdict := having(r.review(), event.SendBack, "a\n")
	delete(verdict.Files, "b")
	verdict.Notes = []event.Note{on(1, "add c")}
	r.send(verdict)
	second := r.review()
	if len(second.Notes) != 1 || second.Notes[0].Number != 1 {
		t.Errorf("the sent comment must still be there to read: %+v", second.Notes)
	}
	r.answer(second.Answer(event.Apply))
	r.wantFile("b", absent)
	r.wantFile("c", "c\n")
}

func TestAHandEditOutlivesASaveOverAnotherHunk(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten}, twoAndNine).start()
	r.prompt("go")
	review := r.review()
	r.write("a", tenWith("9", "saved"))
	r.send(editedTo(review, event.Apply, tenWith("2", "mine", "9", "nine")))
	r.answer(r.review().Answer(event.Apply))
	r.wantFile("a", tenWith("2", "mine", "9", "saved"))
}

func TestADeclinedHunkComesBackUntickedAndMarked(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten}, twoAndNine, says("ok"), calls(edit("a", "1\n", "0\n1\n"), edit("a", "9", "nine"))).start()
	r.prompt("go")
	r.answer(having(r.review(), event.Apply, tenWith("2", "two")))
	r.restart()
	r.prompt("more")
	review := r.review()
	wantContent(t, "what is ticked", review.Files[0].Ticked, "0\n"+tenWith("2", "two"))
	if note := review.Notes[0]; note.Kind != event.Warning || note.Line != 10 || review.Round != 1 {
		t.Errorf("round %d, %+v", review.Round, note)
	}
}

func TestWorkInAReviewComesBackAfterAQuit(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten}, twoAndNine).start()
	r.prompt("go")
	review := r.review()
	work := editedTo(review, event.Later, tenWith("2", "mine", "9", "nine")).Work
	work.Files["a"] = file(tenWith("2", "mine"))
	work.Notes = []event.Note{on(9, "not this")}
	r.send(event.SaveWork{Review: review.ID, Work: work})
	r.restart()
	wantIn(t, r.notices(), "/reopen")

	r.write("a", "saved\n"+ten)
	r.send(event.Reopen{})
	review = r.review()
	wantContent(t, "what was read", review.Files[0].Seen, "saved\n"+tenWith("2", "mine", "9", "nine"))
	r.answer(review.Answer(event.Apply))
	r.wantFile("a", "saved\n"+tenWith("2", "mine"))
	wantIn(t, r.told(), "a:10", "not this")
}

func TestADiscardedDraftCanBeReopenedAndSentBack(t *testing.T) {
	r, review := drafted(t, calls(edit("a", "two", "TWO")))
	r.answer(review.Answer(event.Discard))
	r.restart()
	r.send(event.Reopen{})
	verdict := r.review().Answer(event.SendBack)
	verdict.Message = "louder"
	r.send(verdict)
	r.answer(r.review().Answer(event.Apply))
	r.wantFile("a", tenWith("2", "TWO"))
	r.send(event.Reopen{})
	r.idle()
	wantIn(t, r.notices(), "No review was rejected")
}

func TestAQuestionIsAnsweredWhileTheReviewStaysOpen(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten}, calls(edit("a", "2", "two")),
		scripted.Reply{Status: 401, Text: "no"}, scripted.Reply{Text: "It reads better.", Calls: []scripted.Call{bash("touch ran")}}).start()
	r.prompt("go")
	review := r.review()
	before := r.request()
	question := on(2, "why a word?")
	question.Kind = event.Question
	ask := func() (answer, failure string) {
		r.send(event.Ask{Review: review.ID, Question: question})
		end := r.until("the answer's end", func(e event.Event) bool {
			update, _ := e.(event.AnswerUpdate)
			answer += update.Text
			return update.Done
		})
		return answer, end.(event.AnswerUpdate).Error
	}
	if _, failure := ask(); failure == "" {
		t.Fatal("the failure was not reported")
	}
	answer, _ := ask()
	if asked := r.request(); answer != "It reads better." || asked.System != before.System || len(asked.Tools) != len(before.Tools) {
		t.Fatalf("%q, after a request that must start as the last one did: %+v", answer, asked)
	}
	r.wantFile("a", ten)

	verdict := review.Answer(event.Apply)
	question.Replies = []event.Reply{{Text: answer, Model: true}}
	verdict.Notes = []event.Note{question}
	r.answer(verdict)
	r.wantFile("ran", absent)
	wantIn(t, r.told(), "why a word?", "You answered: It reads better.")
}

func TestGoingOnInADraftGivesOneReviewAndThenTheModeAsBefore(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten}, calls(edit("a", "2", "two")), calls(edit("a", "9", "nine")), calls(write("b", "b\n"))).start()
	r.prompt("go")
	r.send(having(r.review(), event.InDraft, tenWith("2", "two")))
	review := r.review()
	r.wantFile("a", ten)
	if review.Purpose != event.ForDraft || len(review.Files) != 2 {
		t.Fatalf("%+v", review)
	}
	wantContent(t, "what counts as read", review.Files[0].Seen, tenWith("2", "two"))
	r.answer(review.Answer(event.Apply))
	r.wantFile("a", tenWith("2", "two", "9", "nine"))
	if mode := last[event.State](r).Mode; mode != config.ModeAsk {
		t.Errorf("mode %s", mode)
	}
}

func TestADraftIsSuggestedOnceAndGivesADiffBeforeACommand(t *testing.T) {
	needSandbox(t)
	r := newRig(t, map[string]string{"a": ten}, calls(bash("touch 1"), bash("touch 2"), bash("touch 3"), bash("rm a"))).start()
	r.prompt("go")
	var suggested []string
	for _, choice := range []event.Choice{event.Apply, event.Apply, event.Apply, event.InDraft} {
		review := r.review()
		if review.SuggestsDraft {
			suggested = append(suggested, review.Request.Text)
		}
		r.send(review.Answer(choice))
	}
	if review := r.review(); review.Files[0].Change.After.Exists || strings.Join(suggested, ",") != "touch 3" {
		t.Errorf("suggested at %q; %+v", suggested, review)
	}
	r.wantFile("a", ten)
}

func TestCallsAreSkippedIfTheDraftThatTheyExpectedIsDiscarded(t *testing.T) {
	hold := make(chan struct{})
	r := newRig(t, map[string]string{"a": ten}, calls(edit("a", "2", "two")),
		scripted.Reply{Text: "Next", Calls: []scripted.Call{bash("touch ran")}, Hold: hold})
	r.allow = []string{"bash(touch *)"}
	r.in(config.ModeDraft).prompt("go")
	waitFor[event.MessageUpdate](r)
	r.send(event.SetMode{Mode: config.ModeAsk})
	r.until("the new mode", func(e event.Event) bool {
		state, _ := e.(event.State)
		return state.Mode == config.ModeAsk
	})
	close(hold)
	r.answer(r.review().Answer(event.Discard))
	r.wantFile("ran", absent)
	r.wantStatuses("done skipped")
	wantIn(t, last[event.ToolEnd](r).Output, "left draft mode")
}

func TestASessionsGrantEndsWhenTheSessionIsLeft(t *testing.T) {
	r := newRig(t, nil, calls(bash("touch a")), says("ok"), calls(bash("touch a"))).start()
	r.prompt("go")
	verdict := r.review().Answer(event.Apply)
	verdict.Grant = event.ThisSession
	r.answer(verdict)
	r.send(event.Open{})
	r.idle()
	r.prompt("again")
	if review := r.review(); review.Purpose != event.ForCommand {
		t.Errorf("%+v", review)
	}
}

func TestACommandAfterAnUnknownToolIsSkippedForThatReason(t *testing.T) {
	r := newRig(t, nil, calls(tool("todo_write"), bash("echo ran"))).in(config.ModeAuto)
	r.turn("go")
	wantIn(t, r.request().Results()[1], "a tool that does not exist")
}

func TestWhatWasSentBackAndNeverProposedAgainCanBeReopened(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten}, twoAndNine, says("[c1] It reads better.")).start()
	r.prompt("go")
	verdict := editedTo(r.review(), event.SendBack, tenWith("2", "mine", "9", "nine"))
	verdict.Notes = []event.Note{on(9, "why?")}
	r.answer(verdict)
	r.send(event.Reopen{})
	review := r.review()
	wantIn(t, review.Notes[0].Replies[0].Text, "It reads better.")
	r.answer(review.Answer(event.Apply))
	r.wantFile("a", tenWith("2", "mine", "9", "nine"))
}

// stopWith stops the turn while its review holds some work.
func (r *rig) stopWith(verdict event.Verdict) {
	r.send(event.SaveWork{Review: verdict.ID, Work: verdict.Work})
	r.send(event.Interrupt{})
	r.idle()
}

func TestReopenDoesNotPutAnOlderRejectionOverAHandEdit(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten}, calls(edit("a", "5", "five")), twoAndNine).start()
	r.prompt("go")
	r.answer(r.review().Answer(event.Discard))
	r.prompt("another way")
	r.stopWith(editedTo(r.review(), event.Later, tenWith("2", "mine")))
	r.turn("something else")
	r.send(event.Reopen{})
	wantContent(t, "the hand edit", r.review().Files[0].Edited, tenWith("2", "mine"))
}

func TestAnUnsentCommentOutlivesAReviewOfOtherFiles(t *testing.T) {
	for _, choice := range []event.Choice{event.Apply, event.Discard} {
		r := newRig(t, map[string]string{"a": ten}, twoAndNine, calls(write("b", "b\n"))).start()
		r.prompt("go")
		verdict := r.review().Answer(event.Later)
		verdict.Notes = []event.Note{on(2, "a long thought")}
		r.stopWith(verdict)
		r.prompt("first make b")
		r.answer(r.review().Answer(choice))
		r.turn("thanks")
		r.send(event.Reopen{})
		wantIn(t, r.review().Notes[0].Text, "a long thought")
	}
}

func TestAReopenedConflictStartsUnticked(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten}, calls(edit("a", "2", "two")), says("ok")).in(config.ModeDraft)
	r.prompt("go")
	r.answer(r.review().Answer(event.Later))
	r.write("a", tenWith("2", "saved"))
	r.send(event.Inspect{})
	r.answer(r.review().Answer(event.Discard))
	r.send(event.Reopen{})
	r.answer(r.review().Answer(event.Apply))
	r.wantFile("a", tenWith("2", "saved"))
}

func TestADraftThatIsSentBackOnTheWayToAnUndoReachesTheModel(t *testing.T) {
	r, review := drafted(t, calls(edit("a", "two", "TWO")))
	r.answer(review.Answer(event.Later))
	r.send(event.Undo{})
	verdict := r.review().Answer(event.SendBack)
	verdict.Message = "louder"
	r.send(verdict)
	r.answer(r.review().Answer(event.Apply))
	r.wantFile("a", tenWith("2", "TWO"))
}

func TestAnUntickAsksAgainInAutoAndSaysWhy(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten}, twoAndNine, twoAndNine).start()
	r.prompt("go")
	review := r.review()
	r.send(event.SetMode{Mode: config.ModeAuto})
	r.send(having(review, event.SendBack, tenWith("2", "two")))
	wantIn(t, strings.Join(r.review().Warnings, " "), "You unticked or edited a part of a")
}

func TestNoDraftIsOfferedForACommit(t *testing.T) {
	r := newRig(t, nil, calls(bash("git commit -m x"))).start()
	r.prompt("go")
	if r.review().OffersDraft {
		t.Error("the commit would be lost in it")
	}
}

func TestWorkInTheSessionsDiffOutlivesAPromptAndAQuit(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten}, twoAndNine).in(config.ModeAuto)
	r.turn("go")
	r.send(event.Inspect{})
	review := r.review()
	work := having(review, event.Later, tenWith("2", "two")).Work
	work.Notes = []event.Note{on(2, "a long thought")}
	r.send(event.SaveWork{Review: review.ID, Work: work})
	r.turn("something else")
	wantIn(t, r.notices(), "/reopen")

	r.send(event.Inspect{})
	r.answer(r.review().Answer(event.Discard)) // just looking
	r.restart()
	wantIn(t, r.notices(), "/reopen")
	r.send(event.Reopen{})
	r.answer(r.review().Answer(event.Apply))
	r.wantFile("a", tenWith("2", "two"))
	wantIn(t, r.told(), "a:2 (in your proposal)", "a long thought")

	r.send(event.Reopen{})
	r.idle()
	wantIn(t, r.notices(), "No review was rejected")
}

func TestAnUntickOnTheWayToADraftIsNoAnswerToAComment(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten}, twoAndNine).start()
	r.prompt("go")
	verdict := having(r.review(), event.InDraft, tenWith("9", "nine"))
	verdict.Notes = []event.Note{on(2, "another way")}
	r.send(verdict)
	if note := r.review().Notes[0]; !note.Ignored() {
		t.Errorf("%+v", note)
	}
}
