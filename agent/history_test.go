package agent_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sayso/agent/event"
	"sayso/config"
)

func (r *rig) accept(command event.Command) {
	r.t.Helper()
	r.send(command)
	r.answer(r.review().Answer(event.Apply))
}

func TestUndoTakesBackToolsAndCommandsAndKeepsTheUsersWork(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten, "gone": "bye\n"},
		calls(edit("a", "2", "two"), bash("rm gone; echo x > made"))).in(config.ModeAuto)
	r.turn("go")
	end := last[event.ToolEnd](r)
	wantIn(t, end.Output, "gone (deleted)", "made (created)")
	wantIn(t, end.Diff, "-bye", "+x")
	r.write("a", tenWith("2", "two")+"mine\n")
	r.write("own", "own\n")

	r.restart()
	r.accept(event.Undo{})
	r.wantFile("a", ten+"mine\n")
	r.wantFile("gone", "bye\n")
	r.wantFile("made", absent)
	r.wantFile("own", "own\n")
	r.turn("and?")
	wantIn(t, r.told(), "undid your earlier changes to a, gone, made")

	r.accept(event.Redo{})
	r.wantFile("a", tenWith("2", "two")+"mine\n")
	r.wantFile("gone", absent)
}

func TestACancelledUndoCanBeAskedForAgain(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten}, calls(edit("a", "2", "two"))).in(config.ModeEdit)
	r.turn("go")
	r.send(event.Undo{})
	r.answer(event.Verdict{ID: r.review().ID, Choice: event.Discard})
	r.wantFile("a", tenWith("2", "two"))

	r.send(event.Undo{})
	r.review()
	r.prompt("a prompt puts the review off")
	waitFor[event.RunEnd](r)
	r.idle()
	r.accept(event.Undo{})
	r.wantFile("a", ten)
}

func TestAConflictIsNamedAndDoesNotBlockEarlierTurns(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten, "b": "b\n"}, calls(edit("b", "b", "B")), says("ok"), calls(edit("a", "2", "two"))).in(config.ModeEdit)
	r.turn("one")
	r.turn("two")
	r.write("a", tenWith("2", "mine"))
	r.send(event.Undo{})
	r.idle()
	wantIn(t, r.notices(), "Cannot be put back: a")
	r.accept(event.Undo{})
	r.wantFile("a", tenWith("2", "mine"))
	r.wantFile("b", "b\n")
}

func TestMissingUndoDataNeverDeletesAFile(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten}, calls(edit("a", "2", "two"))).in(config.ModeEdit)
	r.turn("go")
	must(t, os.RemoveAll(filepath.Join(r.dirs.Data, "blobs")))
	r.send(event.Undo{})
	r.idle()
	wantIn(t, r.notices(), "Cannot be put back: a")
	r.wantFile("a", tenWith("2", "two"))
}

func TestDiffShowsOnlyTheSessionsChangesAndPutsBackAHunk(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten}, calls(edit("a", "2", "two")), says("ok"), calls(edit("a", "6", "six"))).in(config.ModeEdit)
	r.turn("one")
	r.turn("two")
	r.write("a", tenWith("2", "two", "6", "six", "ten", "mine"))

	r.send(event.Inspect{})
	review := r.review()
	if got := string(review.Files[0].Change.Before.Data); got != tenWith("ten", "mine") {
		t.Fatalf("the user's own change is shown: before is %q", got)
	}
	r.answer(event.Verdict{ID: review.ID, Choice: event.Discard})
	r.wantFile("a", tenWith("2", "two", "6", "six", "ten", "mine"))

	r.send(event.Inspect{})
	r.answer(taking(r.review(), tenWith("6", "six", "ten", "mine")))
	r.wantFile("a", tenWith("6", "six", "ten", "mine"))
	r.turn("and?")
	wantIn(t, r.told(), "put back")
}

func TestAChangeCanOnlyBeViewedWhileTheModelWorks(t *testing.T) {
	r := newRig(t, map[string]string{"a": ten}, calls(edit("a", "2", "two")), calls(bash("touch b"))).in(config.ModeEdit)
	r.prompt("go")
	waiting := r.review()
	r.send(event.Inspect{Files: last[event.FilesChanged](r).Files})
	if view := r.review(); view.Purpose != event.ForViewing || string(view.Files[0].Change.After.Data) != tenWith("2", "two") {
		t.Fatalf("%+v", view)
	}
	r.answer(waiting.Answer(event.Apply))
	r.wantFile("b", "")
}

func TestRewind(t *testing.T) {
	for name, to := range map[string]event.Rewind{
		"both":         {Prompt: 2, Conversation: true, Files: true},
		"conversation": {Prompt: 2, Conversation: true},
		"files":        {Prompt: 2, Files: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, map[string]string{"a": ten},
				calls(edit("a", "2", "two")), says("ok"), calls(edit("a", "5", "five")), says("ok"), calls(edit("a", "8", "eight"))).in(config.ModeEdit)
			for _, prompt := range []string{"first", "second", "third"} {
				r.turn(prompt)
			}
			want := tenWith("2", "two")
			if to.Files {
				r.accept(to)
			} else {
				want = tenWith("2", "two", "5", "five", "8", "eight")
				r.send(to)
				r.idle()
			}
			r.wantFile("a", want)
			if got := last[event.Restore](r).Text; got != "second" {
				t.Errorf("restored %q", got)
			}
			r.restart()
			r.turn("fourth")
			wantIn(t, r.told(), "first")
			if strings.Contains(r.told(), "second") == to.Conversation {
				t.Errorf("told: %s", r.told())
			}
		})
	}
}
