package agent_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sayso/agent/event"
	"sayso/config"
	"sayso/diffview/diff"
	"sayso/tools/draft"
)

// lint blames each line that says "bad", in the way of a compiler. It ends with the time, which tells one run from another.
const lint = `sh lint.sh`

func linted(files map[string]string) map[string]string {
	files["lint.sh"] = `out=$(grep -Hn bad *.txt | sed 's/:bad/: bad/'); echo "$out"; date +%N; test -z "$out"` + "\n"
	return files
}

func (r *rig) checking(commands ...string) *rig {
	r.checks = commands
	return r
}

// checked waits until no check of the open review is running.
func (r *rig) checked() event.CheckUpdate {
	r.t.Helper()
	return r.until("the checks' results", func(e event.Event) bool {
		update, ok := e.(event.CheckUpdate)
		return ok && !slices.ContainsFunc(update.Checks, func(c event.Check) bool { return c.State == event.CheckRunning })
	}).(event.CheckUpdate)
}

func (r *rig) wantChecks(update event.CheckUpdate, want string) {
	r.t.Helper()
	var got []string
	for _, c := range update.Checks {
		got = append(got, string(c.State)+map[bool]string{true: " as before"}[c.Old])
		for _, f := range c.Findings {
			got = append(got, fmt.Sprintf("%s:%d %s%s", f.Path, f.Line, f.Text, map[bool]string{true: " (before)"}[f.Before]))
		}
	}
	if strings.Join(got, "; ") != want {
		r.t.Fatalf("got %q, want %q\n%+v", strings.Join(got, "; "), want, update.Checks)
	}
}

// tick tells the agent that the ticks give this content for a file, and returns that work.
func (r *rig) tick(review event.Review, content string) event.Work {
	work := taking(review, content).Work
	r.send(event.SaveWork{Review: review.ID, Work: work})
	return work
}

func TestChecksFollowTheTicksAndGoToTheModel(t *testing.T) {
	needSandbox(t)
	r := newRig(t, linted(map[string]string{"a.txt": ten}), calls(edit("a.txt", "2", "two"), edit("a.txt", "9", "bad nine"))).checking(lint, "true").start()
	r.prompt("go")
	review := r.review()
	first := r.checked()
	r.wantChecks(first, "failed; a.txt:9 bad nine; passed")
	r.wantFile("a.txt", ten)

	r.tick(review, tenWith("2", "two"))
	r.wantChecks(r.checked(), "passed; passed")

	work := r.tick(review, tenWith("2", "two", "9", "bad nine"))
	if again := r.checked(); again.Checks[0].Output != first.Checks[0].Output {
		t.Error("the same content was checked twice")
	}
	r.send(event.RunChecks{Review: review.ID, Files: work.Files})
	if asked := r.checked(); asked.Checks[0].Output == first.Checks[0].Output {
		t.Error("T did not run the check again")
	}

	r.send(event.Try{Review: review.ID, Command: "echo tried $((6*7))", Files: work.Files})
	r.until("the trial's end", func(e event.Event) bool {
		output, ok := e.(event.TrialOutput)
		return ok && output.Summary != ""
	})
	r.answer(event.Verdict{ID: review.ID, Choice: event.SendBack, Work: work, Message: "fix it"})
	wantIn(t, r.told(), "`sh lint.sh` failed (exit 1).\na.txt:9: bad nine", "`true` passed.", "tried 42")
	wantNotIn(t, r.told(), "changed their ticks")
}

func TestASaveMakesARememberedResultVoid(t *testing.T) {
	needSandbox(t)
	r := newRig(t, linted(map[string]string{"a.txt": ten, "b.txt": "fine\n"}), calls(edit("a.txt", "2", "two"))).checking(lint).start()
	r.prompt("go")
	review := r.review()
	r.wantChecks(r.checked(), "passed")
	r.write("b.txt", "bad save\n")
	r.tick(review, ten)
	r.checked()
	r.tick(review, tenWith("2", "two"))
	r.wantChecks(r.checked(), "failed as before; b.txt:1 bad save (before)")
}

func TestOnlyNewFindingsAreLaidOnTheChange(t *testing.T) {
	needSandbox(t)
	caller := `grep -q two a.txt && echo 'caller.txt:2: a has changed'; sh lint.sh`
	r := newRig(t, linted(map[string]string{"a.txt": ten, "old.txt": "bad old\n", "caller.txt": ten}), calls(edit("a.txt", "2", "two"))).checking(lint, caller).start()
	r.prompt("go")
	review := r.review()
	update := r.checked()
	r.wantChecks(update, "failed as before; old.txt:1 bad old (before); failed; caller.txt:2 a has changed; old.txt:1 bad old (before)")
	if len(update.Outside) != 1 || string(update.Outside["caller.txt"].Data) != ten {
		t.Errorf("outside: %v", update.Outside)
	}
	r.answer(review.Answer(event.Apply))
	wantIn(t, r.told(), "in the same way as without the change", "caller.txt:2: a has changed")
	wantNotIn(t, r.told(), "bad old")
}

func TestAHangingCheckHoldsUpNeitherTicksNorTheAnswer(t *testing.T) {
	needSandbox(t)
	r := newRig(t, map[string]string{"a.txt": ten}, calls(edit("a.txt", "2", "hang"))).checking("! grep -q hang a.txt || sleep 600").start()
	r.prompt("go")
	review := r.review()
	r.tick(review, ten)
	r.wantChecks(r.checked(), "passed")
	r.tick(review, tenWith("2", "hang"))
	waitFor[event.CheckUpdate](r)
	r.answer(review.Answer(event.Apply))
	r.wantFile("a.txt", tenWith("2", "hang"))
	wantIn(t, r.told(), "changed their ticks or edits after that run")
}

func TestUnconfinedChecksWaitForAKey(t *testing.T) {
	t.Setenv(draft.CopyVariable, "1")
	r := newRig(t, linted(map[string]string{"a.txt": ten}), calls(edit("a.txt", "2", "bad two"))).checking(lint).in(config.ModeDraft)
	r.prompt("go")
	review := r.review()
	update := r.checked()
	r.wantChecks(update, "not run")
	if update.Unconfined == "" || len(all[event.CheckEnd](r)) > 0 {
		t.Fatalf("%+v", update)
	}
	r.tick(review, tenWith("2", "bad"))
	r.send(event.RunChecks{Review: review.ID, Files: review.Work().Files})
	r.wantChecks(r.checked(), "failed; a.txt:2 bad two")
}

func TestADraftIsSentBackForRepair(t *testing.T) {
	needSandbox(t)
	r := newRig(t, linted(map[string]string{"a.txt": ten}),
		calls(edit("a.txt", "2", "bad two")), says("done"), calls(edit("a.txt", "bad two", "two")), says("fixed")).checking(lint).in(config.ModeDraft)
	r.prompt("go")
	r.review()
	r.wantChecks(r.checked(), "passed")
	wantIn(t, r.told(), "Repair it", "a.txt:2: bad two")
	wantIn(t, r.notices(), "sent back to repair it (1 of 2)")
	if ends := all[event.CheckEnd](r); len(ends) != 2 || ends[0].Passed || !ends[1].Passed || len(all[event.RunEnd](r)) != 1 {
		t.Errorf("%+v", ends)
	}
}

func TestRepairsAreBoundedAndNotRepeatedForTheSameDraft(t *testing.T) {
	needSandbox(t)
	r := newRig(t, linted(map[string]string{"a.txt": ten}), calls(edit("a.txt", "2", "bad two"))).checking(lint).in(config.ModeDraft)
	r.prompt("go")
	r.review()
	r.wantChecks(r.checked(), "failed; a.txt:2 bad two")
	r.prompt("why?")
	r.review()
	if requests := len(r.server.Requests()); requests != 5 {
		t.Errorf("%d requests, want the edit, its end, two repairs and the question", requests)
	}
}

func TestAnOldFailureIsNoReasonForRepair(t *testing.T) {
	needSandbox(t)
	r := newRig(t, linted(map[string]string{"a.txt": "1\nbad\n"}), calls(edit("a.txt", "1", "0\n1"))).checking(lint, "no-such-tool").in(config.ModeDraft)
	r.prompt("go")
	r.review()
	update := r.checked()
	r.wantChecks(update, "failed as before; a.txt:3 bad (before); failed as before")
	wantIn(t, update.Checks[1].Remark, "not installed")
	wantNotIn(t, r.notices(), "repair")
}

func TestAStopDuringTheChecksOpensTheReview(t *testing.T) {
	needSandbox(t)
	r := newRig(t, map[string]string{"a.txt": ten}, calls(edit("a.txt", "2", "two"))).checking("sleep 600").in(config.ModeDraft)
	r.prompt("go")
	r.until("the check", func(e event.Event) bool { return e == event.Event(event.Doing{Text: "checking with sleep 600"}) })
	r.send(event.Interrupt{})
	r.answer(r.review().Answer(event.Apply))
	r.wantFile("a.txt", tenWith("2", "two"))
}

func TestImpliedChecksAreOfferedOnceAndRemembered(t *testing.T) {
	needSandbox(t)
	edits := func(r *rig) (event.Review, event.CheckUpdate) {
		r.server.Add(calls(edit("a", "2", "two")))
		r.prompt("go")
		return r.review(), r.checked()
	}
	files := map[string]string{"a": ten, "Makefile": "test:\n\ttrue\n"}
	r := newRig(t, files).start()
	review, update := edits(r)
	if !slices.Equal(update.Offer, []string{"make test"}) || !update.SuggestsOffer || len(update.Checks) > 0 {
		t.Fatalf("%+v", update)
	}
	r.send(event.RunChecks{Review: review.ID, Decline: true})
	r.checked()
	r.answer(review.Answer(event.Discard))

	r.restart()
	if review, update = edits(r); update.SuggestsOffer || len(update.Checks) > 0 {
		t.Fatalf("after a no: %+v", update)
	}
	r.send(event.RunChecks{Review: review.ID, Keep: event.ThisProject})
	r.checked()
	r.answer(review.Answer(event.Discard))

	r.restart()
	granted := event.GrantedRule{Rule: "check(make test)", Scope: event.ThisProject}
	if review, update = edits(r); len(update.Checks) != 1 || !slices.Contains(last[event.State](r).Rules, granted) {
		t.Fatalf("after a yes: %+v", update)
	}
	r.answer(review.Answer(event.Discard))
	r.send(event.Revoke{Rule: granted.Rule})
	if _, update = edits(r); len(update.Checks) > 0 || len(last[event.State](r).Rules) > 0 {
		t.Fatalf("after taking it back: %+v", update)
	}
}

func TestWithoutChecksADraftNamesTheLastTestRun(t *testing.T) {
	needSandbox(t)
	r := newRig(t, map[string]string{"a": ten, "test.sh": "exit 3\n"},
		calls(edit("a", "2", "two"), bash("sh test.sh"), bash("cat test.sh")), says("done"), calls(bash("sed -i s/two/TWO/ a"))).in(config.ModeDraft)
	r.prompt("go")
	r.review()
	if run := r.checked().LastTest; run.Command != "sh test.sh" || run.Summary != "exit 3" || !run.Failed || run.Stale {
		t.Fatalf("%+v", run)
	}
	r.restart()
	r.prompt("more")
	r.review()
	if run := r.checked().LastTest; run.Command != "sh test.sh" || !run.Stale {
		t.Fatalf("%+v", run)
	}
}

func TestAWeakenedTestIsPointedOutInEveryRound(t *testing.T) {
	const test = "def test_a():\n    assert a()\n    assert b()\n"
	weaken := calls(edit("test_a.py", "    assert b()\n", ""))
	r := newRig(t, map[string]string{"test_a.py": test}, weaken, weaken).start()
	r.prompt("go")
	for range 2 {
		review := r.review()
		if n := review.Notes; len(n) != 1 || n[0].Kind != event.Warning || n[0].Line != 3 || !n[0].Old || n[0].Quote != "    assert b()" {
			t.Fatalf("%+v", n)
		}
		verdict := review.Answer(event.SendBack)
		verdict.Seen = map[string]diff.File{"test_a.py": review.Files[0].Change.After}
		verdict.Message = "again"
		r.send(verdict)
	}
	r.idle()
}
