package agent_test

import (
	"strings"
	"testing"

	"sayso/agent/event"
	"sayso/agent/llm/scripted"
	"sayso/config"
	"sayso/tools/sandbox"
)

func needSandbox(t testing.TB) {
	t.Helper()
	if err := sandbox.Probe(); err != nil {
		t.Skipf("commands cannot be confined here: %v", err)
	}
}

// drafted returns a rig whose first turn has ended in the review of a draft that edits a.
func drafted(t *testing.T, later ...scripted.Reply) (*rig, event.Review) {
	t.Helper()
	r := newRig(t, map[string]string{"a": ten}, append([]scripted.Reply{calls(edit("a", "2", "two")), says("ok")}, later...)...).in(config.ModeDraft)
	r.prompt("go")
	review := r.review()
	if review.Purpose != event.ForDraft || len(all[event.RunEnd](r)) != 1 {
		t.Fatalf("want the draft's review after the turn: %+v", review)
	}
	r.wantFile("a", ten)
	return r, review
}

func TestToolsAndCommandsShareADraftThatIsAppliedInOneReview(t *testing.T) {
	needSandbox(t)
	r := newRig(t, map[string]string{"a": ten, "old": "old\n"},
		calls(edit("a", "nope", "x"), edit("a", "2", "two"), bash("head -2 a > copy; rm old"), read("copy"))).in(config.ModeDraft)
	r.prompt("go")
	review := r.review()
	r.wantStatuses("failed done done done")
	wantIn(t, r.request().Results()[3], "2: two")
	r.wantFile("a", ten)
	r.wantFile("copy", absent)
	if size := last[event.State](r).Draft; size != (event.DraftSize{Files: 3, Added: 3, Removed: 2}) {
		t.Errorf("size %+v", size)
	}

	verdict := review.Answer(event.Apply)
	delete(verdict.Files, "old")
	r.answer(verdict)
	r.wantFile("a", tenWith("2", "two"))
	r.wantFile("copy", "1\ntwo\n")
	r.wantFile("old", "old\n")
	r.turn("and?")
	wantIn(t, r.told(), "a: applied", "old: rejected")

	r.accept(event.Undo{})
	r.wantFile("a", ten)
	r.wantFile("copy", absent)
}

func TestANoteSendsTheModelBackToTheSameDraft(t *testing.T) {
	r, review := drafted(t, calls(edit("a", "two", "TWO")))
	r.send(event.Verdict{ID: review.ID, Choice: event.SendBack, Message: "louder"})
	review = r.review()
	wantIn(t, r.told(), "louder")
	r.answer(review.Answer(event.Apply))
	r.wantFile("a", tenWith("2", "TWO"))
}

func TestARejectedDraftIsGone(t *testing.T) {
	r, review := drafted(t, calls(read("a")))
	r.answer(event.Verdict{ID: review.ID, Choice: event.Discard})
	r.turn("look")
	wantIn(t, r.told(), "a: rejected", "2: 2\n")
}

func TestADraftIsKeptOverARestartAndRebasedOnTheUsersSave(t *testing.T) {
	r, _ := drafted(t)
	r.write("a", tenWith("ten", "mine"))
	r.mode = config.ModeAsk
	r.restart()
	if state := last[event.State](r); state.Mode != config.ModeDraft || state.Draft.Files != 1 {
		t.Fatalf("%+v", state)
	}
	r.accept(event.Inspect{})
	r.wantFile("a", tenWith("2", "two", "ten", "mine"))
}

func TestLeavingDraftModeOpensTheReviewFirst(t *testing.T) {
	r, _ := drafted(t)
	r.send(event.Interrupt{})
	r.idle()
	r.send(event.SetMode{Mode: config.ModeEdit})
	r.review()
	r.send(event.Interrupt{})
	r.idle()
	if mode := last[event.State](r).Mode; mode != config.ModeDraft {
		t.Fatalf("a kept draft must keep the mode, not %s", mode)
	}
	r.accept(event.SetMode{Mode: config.ModeEdit})
	r.wantFile("a", tenWith("2", "two"))
	if mode := last[event.State](r).Mode; mode != config.ModeEdit {
		t.Fatalf("mode %s", mode)
	}
}

func TestAStoppedTurnStillOpensItsDraft(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten}, calls(edit("a", "2", "two")), scripted.Reply{Text: "More", Hold: make(chan struct{})}).in(config.ModeDraft)
	r.prompt("go")
	waitFor[event.MessageUpdate](r)
	r.send(event.Interrupt{})
	r.answer(r.review().Answer(event.Apply))
	r.wantFile("a", tenWith("2", "two"))
}

func TestTheNetworkAsksAndADeniedFileIsNeverApplied(t *testing.T) {
	needSandbox(t)
	r := newRig(t, nil, calls(tool("bash", "command", "n=lock; touch a ${n}ed", "network", "true")))
	r.deny = []string{"edit(locked)"}
	r.in(config.ModeDraft).prompt("go")
	r.send(r.review().Answer(event.Apply))
	review := r.review()
	r.wantFile("a", absent)
	wantIn(t, strings.Join(review.Warnings, " "), "locked will not be applied")
	r.answer(review.Answer(event.Apply))
	r.wantFile("a", "")
	r.wantFile("locked", absent)
}

func TestATrialSeesWhatIsTickedAndLeavesTheDiskAlone(t *testing.T) {
	needSandbox(t)
	r := newRig(t, map[string]string{"a": ten}, calls(bash("test -f a")), calls(edit("a", "2", "two"), edit("a", "9", "nine"))).start()
	r.prompt("go")
	review := r.review()
	if review.Trial != "test -f a" {
		t.Errorf("offered %q", review.Trial)
	}
	r.write("a", tenWith("5", "mine"))
	r.send(event.Try{Review: review.ID, Command: "cat a; rm a; exit 3", Files: taking(review, tenWith("9", "nine")).Files})
	var output string
	end := r.until("the trial's end", func(e event.Event) bool {
		piece, _ := e.(event.TrialOutput)
		output += piece.Text
		return piece.Summary != ""
	})
	wantIn(t, output, tenWith("5", "mine", "9", "nine"))
	wantIn(t, end.(event.TrialOutput).Summary, "exit 3")
	r.wantFile("a", tenWith("5", "mine"))
}

func TestTheModelIsToldWhatWasNotApplied(t *testing.T) {
	r := newRig(t, map[string]string{".gitignore": "*.log\n"},
		calls(scripted.Write("one.log", "x")), says("ok"), calls(scripted.Write("two.log", "x"), scripted.Write("a", "x")), says("ok")).in(config.ModeDraft)
	r.turn("first")
	r.accept(event.Prompt{Text: "second"})
	r.turn("and?")
	wantIn(t, r.told(), "Not applied: one.log", "Not applied: two.log")
}

func TestASaveCostsOnlyTheHunksThatItOverlaps(t *testing.T) {
	hold := make(chan struct{})
	r := newRig(t, map[string]string{"a": ten}, calls(edit("a", "2", "two"), edit("a", "9", "nine")), scripted.Reply{Text: "Done", Hold: hold}).in(config.ModeDraft)
	r.prompt("go")
	waitFor[event.MessageUpdate](r)
	r.write("a", tenWith("2", "mine"))
	close(hold)
	review := r.review()
	wantIn(t, strings.Join(review.Warnings, " "), "a changed on disk")
	r.answer(review.Answer(event.Apply))
	r.wantFile("a", tenWith("2", "mine", "9", "nine"))

	r.prompt("and?")
	review = r.review()
	wantIn(t, r.told(), "stays in the draft")
	if file := review.Files[0]; !file.Conflict || !file.Final().Equal(file.Change.Before) {
		t.Fatalf("the conflict must be marked, and unticked: %+v", file)
	}
	r.answer(taking(review, string(review.Files[0].Change.After.Data)))
	r.wantFile("a", tenWith("2", "two", "9", "nine"))
	if size := last[event.State](r).Draft; size.Files != 0 {
		t.Errorf("the draft still holds %+v", size)
	}
}

func TestPlanModeReadsAKeptDraftAndAddsNothingToIt(t *testing.T) {
	needSandbox(t)
	r := newRig(t, nil, calls(write("a", "drafted\n")), says("Done."), calls(bash("cat a"), write("b", ""), bash("touch b"))).in(config.ModeDraft)
	r.prompt("go")
	r.answer(event.Verdict{ID: r.review().ID, Choice: event.Unattended})
	r.mode = config.ModePlan
	r.restart()
	r.prompt("think")
	if review := r.review(); len(review.Files) != 1 {
		t.Errorf("%+v", review)
	}
	r.wantStatuses("done failed failed")
	wantIn(t, r.request().Results()[1], "drafted")
}
