package agent_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sayso/agent/event"
	"sayso/config"
)

func TestOneReviewForAReplyAndTheModelIsToldWhatWasWritten(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten},
		calls(edit("a", "2\n", "two\n"), edit("a", "9\n", "nine\n"), write("sub/b", "new\n"), bash("touch ran"))).start()
	r.prompt("go")
	review := r.review()
	if len(review.Files) != 2 || len(review.Calls) != 3 || string(review.Files[0].Change.After.Data) != tenWith("2", "two", "9", "nine") {
		t.Fatalf("want the net change to two files: %+v", review)
	}
	r.wantFile("a", ten)
	r.wantFile("sub", absent)

	verdict := taking(review, tenWith("2", "two"))
	verdict.Notes = []event.Note{{Path: "a", Line: 9, EndLine: 9, Quote: "nine", Text: "leave it"}}
	r.answer(verdict)

	r.wantFile("a", tenWith("2", "two"))
	r.wantFile("sub/b", "new\n")
	r.wantFile("ran", absent)
	r.wantStatuses("amended amended done skipped")
	results := r.request().Results()
	wantIn(t, results[0], "as a whole")
	wantIn(t, results[1], "-nine\n+9", "a:9", "> nine\nleave it")
	wantIn(t, results[2], "Created")
	wantIn(t, results[3], "a differs from the proposal")
	ends := all[event.ToolEnd](r)
	if ends[0].Diff != "" || !strings.Contains(ends[1].Diff, "+two") || strings.Contains(ends[1].Diff, "nine") {
		t.Errorf("the patch of what was written belongs on the file's last call: %q, %q", ends[0].Diff, ends[1].Diff)
	}
	if got := last[event.ReviewClose](r).Decision; got != event.PartlyTaken {
		t.Errorf("decision %s", got)
	}
}

func TestARejectionEndsTheTurnUnlessItCarriesWords(t *testing.T) {
	for name, c := range map[string]struct {
		verdict  event.Verdict
		requests int
		told     string
	}{
		"silent":  {event.Verdict{Choice: event.Discard}, 1, ""},
		"note":    {event.Verdict{Choice: event.SendBack, Message: "use a table"}, 2, "The user says: use a table"},
		"comment": {event.Verdict{Choice: event.SendBack, Work: event.Work{Notes: []event.Note{{Path: "a", Line: 2, Old: true, Quote: "2", Text: "keep"}}}}, 2, "> 2\nkeep"},
		"nobody":  {event.Verdict{Choice: event.Unattended}, 2, "nobody to approve"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, map[string]string{"a": ten}, calls(edit("a", "2", "two"), bash("touch ran"))).start()
			r.prompt("go")
			c.verdict.ID = r.review().ID
			r.answer(c.verdict)
			r.wantFile("a", ten)
			r.wantStatuses("rejected skipped")
			if got := len(r.server.Requests()); got != c.requests {
				t.Fatalf("%d requests, want %d", got, c.requests)
			}
			r.turn("and now?")
			wantIn(t, r.request().Results()[0], "[permission]", c.told)
		})
	}
}

func TestCommentsAloneSkipNothing(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten}, calls(edit("a", "2", "two"), bash("cat a"))).start()
	r.prompt("go")
	verdict := r.review().Answer(event.Apply)
	verdict.Notes = []event.Note{{Path: "a", Line: 2, Quote: "two", Text: "nice"}}
	r.answer(verdict)
	r.wantStatuses("done done")
	wantIn(t, r.request().Results()[0], "nice")
	wantIn(t, r.request().Results()[1], "1\ntwo\n")
}

func TestReadsAheadOfEditsSeeTheOldFileAndReadsAmongThemTheNew(t *testing.T) {
	r := newRig(t, map[string]string{"a": "old\n"}, calls(read("a"), edit("a", "old", "new"), read("a"), write("b", "b\n"))).start()
	r.prompt("go")
	review := r.review()
	if len(review.Files) != 2 {
		t.Fatalf("a read must not split the review: %+v", review)
	}
	r.answer(review.Answer(event.Apply))
	results := r.request().Results()
	wantIn(t, results[0], "1: old")
	wantIn(t, results[2], "1: new")
}

func TestACommandSplitsAReplysReviews(t *testing.T) {
	r := newRig(t, map[string]string{"a": "x\n"}, calls(edit("a", "x", "y"), bash("cat a"), edit("a", "y", "z"))).start()
	r.prompt("go")
	r.send(r.review().Answer(event.Apply))
	second := r.review()
	r.wantFile("a", "y\n")
	r.answer(second.Answer(event.Apply))
	r.wantFile("a", "z\n")
	wantIn(t, r.request().Results()[1], "y")
}

func TestAFailedEditSkipsTheCommandsButAFailedReadDoesNot(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten},
		calls(read("missing"), bash("echo ran")),
		calls(edit("a", "not there", "x"), edit("a", "2", "two"), bash("touch ran")),
		calls(tool("apply_patch"), bash("touch ran")),
	).in(config.ModeAuto)
	r.turn("go")
	r.wantStatuses("failed done failed done skipped failed skipped")
	r.wantFile("ran", absent)
}

func TestASaveDuringTheReviewIsKeptAndTheReviewShownAgain(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten}, calls(edit("a", "2\n", "two\n"), edit("a", "5\n", "five\n"))).start()
	r.prompt("go")
	first := r.review()
	r.write("a", tenWith("ten", "mine"))
	verdict := taking(first, tenWith("2", "two"))
	verdict.Notes = []event.Note{{Path: "a", Line: 5, Quote: "five", Text: "no"}}
	r.send(verdict)

	second := r.review()
	r.wantFile("a", tenWith("ten", "mine"))
	wantIn(t, strings.Join(second.Warnings, " "), "a changed on disk")
	file := second.Files[0]
	if string(file.Change.After.Data) != tenWith("2", "two", "5", "five", "ten", "mine") || len(second.Notes) != 1 {
		t.Fatalf("the proposal and the comments must be carried over: %+v", second)
	}
	r.send(first.Answer(event.Apply)) // too late: that review is closed
	r.answer(second.Answer(event.Apply))
	r.wantFile("a", tenWith("2", "two", "ten", "mine"))
	wantIn(t, r.request().Results()[1], "-five\n+5", "saved changes of their own")
}

func TestASaveOverAnUntickedHunkDoesNotStopTheRest(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten}, calls(edit("a", "2\n", "two\n"), edit("a", "9\n", "nine\n"))).start()
	r.prompt("go")
	review := r.review()
	r.write("a", tenWith("9", "mine"))
	r.send(taking(review, tenWith("2", "two")))
	r.answer(r.review().Answer(event.Apply))
	r.wantFile("a", tenWith("2", "two", "9", "mine"))
	r.wantStatuses("amended amended")
	wantIn(t, r.request().Results()[1], "-nine\n+mine")
}

func TestAnOverlappingSaveLeavesThatFileAloneAndTellsBoth(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten}, calls(edit("a", "2", "two"), write("b", "b\n"), bash("touch ran"))).start()
	r.prompt("go")
	review := r.review()
	r.write("a", tenWith("2", "mine"))
	r.answer(review.Answer(event.Apply))
	r.wantFile("a", tenWith("2", "mine"))
	r.wantFile("b", "b\n")
	r.wantStatuses("stale done skipped")
	wantIn(t, r.notices(), "a changed on disk")
	wantIn(t, r.request().Results()[0], "[tool]", "Read it again")
}

func TestAFileThatTheUserCreatesDuringTheReviewIsNotReplaced(t *testing.T) {
	r := newRig(t, nil, calls(write("b", "model's\n"))).start()
	r.prompt("go")
	review := r.review()
	r.write("b", "mine\n")
	r.answer(review.Answer(event.Apply))
	r.wantFile("b", "mine\n")
	r.wantStatuses("stale")
}

func TestAWriteNeedsTheModelToKnowTheFileAsItIs(t *testing.T) {
	r := newRig(t, map[string]string{"a": "one\n"},
		calls(write("a", "blind\n")), calls(read("a")), says("read"),
		calls(write("a", "stale\n")), calls(read("a")), says("read again"),
		calls(write("a", "fresh\n")), calls(write("a", "again\n")),
	).in(config.ModeEdit)
	r.turn("look")
	r.write("a", "one\nmine\n")
	r.turn("write")
	r.wantStatuses("failed done failed done")
	r.wantFile("a", "one\nmine\n")
	r.restart()
	r.turn("what was read is still known")
	r.wantFile("a", "again\n")
}

func TestASuspectRewriteAsksInEditModeAndIsReportedInAuto(t *testing.T) {
	var long strings.Builder
	for i := range 200 {
		fmt.Fprintf(&long, "line%d()\n", i)
	}
	rewrite := func() *rig {
		return newRig(t, map[string]string{"a.go": long.String()}, calls(read("a.go")), calls(write("a.go", "line0()\n// ... rest unchanged\n")))
	}
	r := rewrite().in(config.ModeEdit)
	r.prompt("go")
	if review := r.review(); len(review.Files[0].Warnings) == 0 {
		t.Errorf("no warning in %+v", review)
	}

	r = rewrite().in(config.ModeAuto)
	r.turn("go")
	wantIn(t, r.notices(), "a.go: ")
	wantIn(t, r.request().Results()[1], "Warning: ")
}

func TestEditsThroughTwoHardLinksAreOneChange(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten}, calls(edit("a", "2", "two"), edit("b", "9", "nine"))).start()
	must(t, os.Link(filepath.Join(r.root, "a"), filepath.Join(r.root, "b")))
	r.prompt("go")
	r.answer(event.Verdict{ID: r.review().ID, Choice: event.SendBack, Message: "no"})
	r.wantStatuses("rejected rejected")
}

func TestAnInterruptInAReviewWritesNothing(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten}, calls(edit("a", "2", "two"), read("a"), bash("touch ran"))).start()
	r.prompt("go")
	review := r.review()
	r.send(event.Interrupt{})
	r.answer(review.Answer(event.Apply))
	r.wantFile("a", ten)
	r.wantStatuses("interrupted interrupted interrupted")
	if closed := last[event.ReviewClose](r); closed.Decision != event.TurnedDown {
		t.Errorf("closed as %+v", closed)
	}
	r.turn("the history is still valid")
}
