package agent_test

import (
	"testing"

	"sayso/agent/event"
	"sayso/config"
)

func TestWhatEachModeAsksAbout(t *testing.T) {
	for mode, want := range map[config.Mode]struct {
		reviews  int
		statuses string
	}{
		config.ModePlan: {0, "done failed failed"},
		config.ModeAsk:  {2, "done done done"},
		config.ModeEdit: {1, "done done done"},
		config.ModeAuto: {0, "done done done"},
	} {
		t.Run(string(mode), func(t *testing.T) {
			r := newRig(t, map[string]string{"a": ten}, calls(bash("ls")), calls(edit("a", "2", "two")), calls(bash("touch b"))).in(mode)
			r.prompt("go")
			for range want.reviews {
				r.send(r.review().Answer(event.Apply))
			}
			r.idle()
			r.wantStatuses(want.statuses)
			wantIn(t, r.told(), "Mode: "+string(mode))
			if mode == config.ModePlan {
				r.wantFile("a", ten)
				r.wantFile("b", absent)
				wantIn(t, r.request().Results()[1], "[permission]")
			}
		})
	}
}

func TestTheBoundaryAndDenyRulesHoldInAuto(t *testing.T) {
	r := newRig(t, map[string]string{"secrets/key": "hunter2\n", ".git/config": ""},
		calls(write("../out", "x")), calls(write(".git/config", "x")), calls(read("secrets/key")),
		calls(bash("true && git push origin")), calls(write("locked/a", "x")), calls(tool("grep", "pattern", "hunter")))
	r.deny = []string{"read(secrets/**)", "bash(git push *)", "edit(locked/**)"}
	r.in(config.ModeAuto).turn("go")
	r.wantStatuses("failed failed failed failed failed done")
	for _, end := range all[event.ToolEnd](r)[:5] {
		if end.ErrorKind != "permission" {
			t.Errorf("%+v", end)
		}
	}
	wantNotIn(t, r.told(), "hunter2")
}

func TestASecretsFileAsksEvenInAuto(t *testing.T) {
	r := newRig(t, map[string]string{".env": "KEY=hunter2\n"}, calls(read(".env")), calls(edit(".env", "KEY=x", "KEY=y")), calls(read(".env"))).in(config.ModeAuto)
	r.prompt("go")
	r.send(event.Verdict{ID: r.review().ID, Choice: event.SendBack, Message: "not yet"})
	second := r.review()
	wantNotIn(t, r.told(), "hunter2")
	r.answer(second.Answer(event.Apply))
	r.wantStatuses("rejected failed done")
	wantIn(t, r.told(), "hunter2")
}

func TestARefusedCommandSkipsTheNext(t *testing.T) {
	r := newRig(t, nil, calls(bash("touch a"), bash("ls"))).start()
	r.prompt("go")
	r.answer(event.Verdict{ID: r.review().ID, Choice: event.SendBack, Message: "not that"})
	r.wantStatuses("rejected skipped")
	r.wantFile("a", absent)
}

func TestAGrantLastsAsLongAsItsScope(t *testing.T) {
	for _, scope := range []event.Scope{event.ThisSession, event.ThisProject} {
		t.Run(string(scope), func(t *testing.T) {
			touch := calls(bash("touch a"))
			r := newRig(t, nil, touch, touch, says("ok"), touch, says("ok"), touch).start()
			r.prompt("go")
			review := r.review()
			verdict := review.Answer(event.Apply)
			verdict.Grant = scope
			r.answer(verdict)
			r.wantStatuses("done done")

			r.restart()
			r.prompt("again")
			if scope == event.ThisSession {
				r.answer(r.review().Answer(event.Apply))
				return
			}
			r.idle()
			r.send(event.Revoke{Rule: review.Rules[0]})
			r.idle()
			r.restart()
			r.prompt("once more")
			r.review()
		})
	}
}

func TestAChangeOfModeIsAMessageAndLeavesThePrefixAlone(t *testing.T) {
	r := newRig(t, nil).in(config.ModePlan)
	r.turn("plan it")
	system := r.request().System
	r.send(event.SetMode{Mode: config.ModeAsk})
	r.idle()
	r.turn("do it")
	if r.request().System != system {
		t.Error("the system prompt changed")
	}
	wantIn(t, r.told(), "Mode: ask")
}
