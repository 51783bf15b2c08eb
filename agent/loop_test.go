package agent_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sayso/agent/event"
	"sayso/agent/llm/scripted"
	"sayso/config"
)

func TestBadCallsGoBackToTheModelAsResults(t *testing.T) {
	r := newRig(t, map[string]string{"a": "hello\n"},
		calls(tool("teleport"), scripted.Call{Name: "read_file", Arguments: `{"path": "a`}, tool("read_file"), tool("read", "file_path", "a"))).start()
	r.turn("go")
	r.wantStatuses("failed failed failed done")
	results := r.request().Results()
	wantIn(t, results[0], "[tool]", "read_file, write_file")
	wantIn(t, results[1], "[tool]", "not a valid JSON object")
	wantIn(t, results[2], "[tool]", "path")
	wantIn(t, results[3], "1: hello")
	starts := all[event.ToolStart](r)
	if string(starts[1].Arguments) != "null" || starts[3].Name != "read_file" {
		t.Errorf("%+v", starts)
	}
}

func TestTheModelIsToldTheFolderGitStateAndInstructions(t *testing.T) {
	r := newRig(t, map[string]string{
		".git/HEAD": "ref: refs/heads/feature/x\n", "AGENTS.md": "\ufeffUse tabs.\r\n", ".sayso/notes/plan.md": "",
	}).start()
	r.turn("hello")
	wantIn(t, r.request().System, "\nUse tabs.")
	wantIn(t, r.told(), r.root, "on feature/x", "plan.md")
	wantIn(t, r.notices(), "AGENTS.md", "1 note")
}

func TestAnInterruptStopsAStreamAndKeepsWhatWasRead(t *testing.T) {
	r := newRig(t, nil, scripted.Reply{Text: "So far", Calls: []scripted.Call{bash("touch a")}, Hold: make(chan struct{})}).in(config.ModeAuto)
	r.prompt("go")
	waitFor[event.MessageUpdate](r)
	r.prompt("queued")
	r.send(event.Interrupt{})
	r.idle()
	if end := last[event.RunEnd](r); end.Status != event.RunInterrupted || last[event.Restore](r).Text != "queued" {
		t.Fatalf("%+v", end)
	}
	r.wantStatuses("")
	r.turn("next")
	wantIn(t, r.told(), "go\nSo far\nnext")
}

func TestAnInterruptStopsACommandAndWhatItDidIsRecorded(t *testing.T) {
	r := newRig(t, nil, calls(bash("echo x > made; echo started; sleep 600"), bash("touch never"))).in(config.ModeAuto)
	r.prompt("go")
	waitFor[event.ToolOutput](r)
	r.send(event.Interrupt{})
	r.idle()
	r.wantStatuses("interrupted interrupted")
	r.turn("next")
	wantIn(t, r.request().Results()[0], "interrupted", "started", "made (created)")
	r.wantFile("never", absent)
}

func TestQueuedPromptsReachTheModelBetweenStepsAndCanBeTakenBack(t *testing.T) {
	hold := make(chan struct{})
	r := newRig(t, map[string]string{"a": "a\n"}, scripted.Reply{Text: "Reading", Calls: []scripted.Call{read("a")}, Hold: hold}).start()
	r.prompt("first")
	waitFor[event.MessageUpdate](r)
	r.prompt("second")
	r.prompt("regretted")
	r.send(event.TakeBack{})
	if restored := waitFor[event.Restore](r); restored.Text != "regretted" {
		t.Fatalf("%+v", restored)
	}
	if queued := last[event.State](r).Queued; len(queued) != 1 {
		t.Fatalf("queued: %q", queued)
	}
	close(hold)
	r.idle()
	if messages := r.request().Messages; len(r.server.Requests()) != 2 || messages[len(messages)-1].Text != "second" {
		t.Fatalf("%+v", messages)
	}
}

func TestACutStreamIsRetriedAndNothingRunsOrShowsTwice(t *testing.T) {
	reply := scripted.Reply{Text: "Appending.", Calls: []scripted.Call{bash("echo x >> log")}}
	cut := reply
	cut.Cut = true
	r := newRig(t, nil, cut, reply).in(config.ModeAuto)
	r.turn("go")
	r.wantFile("log", "x\n")
	if len(all[event.MessageReset](r)) != 1 || strings.Count(r.told(), "Appending.") != 1 {
		t.Fatalf("resets %d, told %q", len(all[event.MessageReset](r)), r.told())
	}
	wantIn(t, r.notices(), "Trying again")
}

func TestAFailedPromptComesBackAndIsSaidOnce(t *testing.T) {
	r := newRig(t, nil, scripted.Reply{Status: 401, Text: "bad key"}).start()
	r.turn("my own words")
	if end := last[event.RunEnd](r); end.Status != event.RunFailed || !strings.Contains(end.Error, "bad key") {
		t.Fatalf("%+v", end)
	}
	r.turn(last[event.Restore](r).Text)
	if strings.Count(r.told(), "my own words") != 1 {
		t.Fatalf("told %q", r.told())
	}
}

func TestAPromptThatTheServerRefusesDoesNotSpoilTheSession(t *testing.T) {
	r := newRig(t, nil, scripted.Reply{Status: 400, Text: "images are not supported"}).start()
	r.turn("poison")
	r.restart()
	r.turn("plain")
	wantNotIn(t, r.told(), "poison")
}

func TestTheStepLimitFailsTheTurn(t *testing.T) {
	r := newRig(t, nil, calls(bash("echo 1")), calls(bash("echo 2")), calls(bash("echo 3")))
	r.maxSteps = 2
	r.start().turn("go")
	r.wantStatuses("done done")
	wantIn(t, last[event.RunEnd](r).Error, "2 steps", "--max-steps")
}

func TestAModelThatGoesInCirclesIsToldAndThenTheUserAsked(t *testing.T) {
	server, err := scripted.StartFunc(func(scripted.Request) scripted.Reply { return calls(read("a")) })
	must(t, err)
	r := rigOn(t, map[string]string{"a": "a\n"}, server).start()
	r.prompt("go")
	question := r.review()
	results := r.request().Results()
	wantNotIn(t, results[3], "repeated")
	wantIn(t, results[4], "repeated this call 5 times")
	r.send(question.Answer(event.Apply))
	r.answer(event.Verdict{ID: r.review().ID, Choice: event.Unattended})
	wantIn(t, last[event.RunEnd](r).Error, "keeps repeating")
}

func TestAServerThatCutsThePromptIsNoticed(t *testing.T) {
	r := newRig(t, nil, scripted.Reply{Text: "ok", InputTokens: 4096}).start()
	r.turn(strings.Repeat("some words here ", 2000))
	wantIn(t, r.notices(), "cut the prompt", "4096", "OLLAMA_CONTEXT_LENGTH")
}

func TestCheapImagesAreNotTakenForACutPrompt(t *testing.T) {
	r := newRig(t, map[string]string{"a.gif": "GIF89a", "b.gif": "GIF89a"}, scripted.Reply{Text: "ok", InputTokens: 1100}).start()
	r.send(event.Prompt{Text: "look", Mentions: []string{"a.gif", "b.gif"}})
	r.idle()
	if r.request().Messages[0].Images != 2 || r.notices() != "" {
		t.Errorf("%+v\n%s", r.request().Messages, r.notices())
	}
}

func TestTheHistoryFitsEachAPIWhenTheProviderChanges(t *testing.T) {
	r := newRig(t, map[string]string{"a": "a\n"}).start()
	for _, api := range []string{"chat", "anthropic", "responses", "anthropic", "chat"} {
		r.server.Add(scripted.Reply{Reasoning: "hm", Text: "Looking.", Calls: []scripted.Call{read("a"), bash("echo " + api)}}, says("Seen."))
		r.send(event.SetModel{Provider: api})
		r.idle()
		r.turn("look")
		if end := last[event.RunEnd](r); end.Status != event.Completed || r.request().API != api {
			t.Fatalf("%s: %+v", api, end)
		}
		r.restart()
	}
	if got := len(r.request().Results()); got != 10 {
		t.Errorf("%d results, want 10", got)
	}
}

func TestMentionsAttachFilesRangesAndImages(t *testing.T) {
	r := newRig(t, map[string]string{"a b.txt": ten, "dir/inner": "", "shot.png": "\x89PNG\r\n\x1a\n....", "private/x": "hunter2"})
	r.deny = []string{"read(private/**)"}
	r.start().send(event.Prompt{Text: "see", Mentions: []string{"a b.txt:2-3", "dir", "shot.png", "Override", "gone.go", "private/x"}})
	r.idle()
	wantIn(t, r.told(), "2: 2\n3: 3", "inner")
	wantNotIn(t, r.told(), "4: 4")
	wantNotIn(t, r.told(), "hunter2")
	wantIn(t, r.notices(), "@gone.go", "@private/x")
	wantNotIn(t, r.notices(), "Override")
	if r.request().Messages[0].Images != 1 {
		t.Errorf("%+v", r.request().Messages)
	}
}

func TestTheUsersOwnCommandIsSharedButNotUndone(t *testing.T) {
	r := newRig(t, nil).in(config.ModePlan)
	r.send(event.Shell{Command: "echo mine | tee a"})
	r.idle()
	r.turn("see?")
	wantIn(t, r.told(), "$ echo mine | tee a\nmine")
	r.send(event.Undo{})
	r.idle()
	r.wantFile("a", "mine\n")
}

func TestAFailedSaveIsReportedOnceAndCaughtUp(t *testing.T) {
	r := newRig(t, nil).start()
	obstacle := filepath.Join(r.dirs.Data, "sessions")
	must(t, os.MkdirAll(r.dirs.Data, 0o700))
	must(t, os.WriteFile(obstacle, nil, 0o600))
	r.turn("first")
	if got := strings.Count(r.notices(), "could not be saved"); got != 1 {
		t.Fatalf("%d reports in %q", got, r.notices())
	}
	must(t, os.Remove(obstacle))
	r.turn("second")
	r.restart()
	r.turn("third")
	wantIn(t, r.told(), "first\nDone.\nsecond\nDone.\nthird")
}
