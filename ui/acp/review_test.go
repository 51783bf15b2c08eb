package acp_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	sdk "github.com/coder/acp-go-sdk"

	"sayso/agent/llm/scripted"
)

func TestTheEditsOfAReplyAreOneRequest(t *testing.T) {
	e := newProject(t, map[string]string{"a.txt": "one\ntwo\nthree\n"},
		calls(edit("a.txt", "two", "2"), edit("a.txt", "three", "3"), write("sub/b.txt", "new\n"))).open()
	turn := e.prompt("change them")
	asked := e.question()
	e.wantIn(e.shown(), `edit pending: Edit a.txt, sub/b.txt @$/a.txt:2 @$/sub/b.txt
  $/a.txt "one\ntwo\nthree\n" → "one\n2\n3\n"
  $/sub/b.txt new "new\n"`)
	e.wantIn(asked.buttons(), "allow_once Apply", "allow_always Always allow edit(", "reject_once Reject")
	e.wantFile("a.txt", "one\ntwo\nthree\n")
	e.wantFile("sub", absent)

	e.choose(asked, "allow")
	e.finish(turn)
	e.wantFile("a.txt", "one\n2\n3\n")
	e.wantFile("sub/b.txt", "new\n")
	e.wantIn(e.shown(), "edit completed: Write sub/b.txt @$/sub/b.txt\n  $/sub/b.txt new")
	if diffs := strings.Count(e.shown(), "  $/"); diffs != 2 || len(e.asked) > 0 {
		t.Errorf("want each file's diff once and no other request:\n%s", e.shown())
	}
}

func TestOnlyAnOfferedYesWrites(t *testing.T) {
	for name, answer := range map[string]message{
		"reject":         {Result: json.RawMessage(`{"outcome":{"outcome":"selected","optionId":"reject"}}`)},
		"unknown option": {Result: json.RawMessage(`{"outcome":{"outcome":"selected","optionId":"yes"}}`)},
		"no outcome":     {Result: json.RawMessage(`{}`)},
		"error":          {Error: sdk.NewMethodNotFound("session/request_permission")},
	} {
		t.Run(name, func(t *testing.T) {
			e := newProject(t, map[string]string{"a.txt": "old\n"}, calls(edit("a.txt", "old", "new"))).open()
			turn := e.prompt("go")
			answer.ID = e.question().id
			e.send(answer)
			e.finish(turn)
			e.wantFile("a.txt", "old\n")
			e.wantIn(e.shown(), "edit failed: Edit a.txt")
		})
	}
}

func TestAlwaysAllowKeepsTheRuleThatItNames(t *testing.T) {
	p := newProject(t, nil, calls(bash("touch one")), calls(bash("touch one")))
	e := p.open()
	turn := e.prompt("go")
	asked := e.question()
	e.wantIn(e.shown(), "execute pending: touch one\n  ```\ntouch one\n```")
	e.wantIn(asked.buttons(), "allow_once Allow\nallow_always Always allow bash(touch ", ") in this session\n", ") in this project\n")
	e.choose(asked, "allow-session")
	e.finish(turn)
	e.wantFile("one", "")

	// Another session asks again, and what it grants to the project outlives the process.
	p.model.Add(calls(bash("touch one")))
	e.newSession()
	turn = e.prompt("again")
	e.choose(e.question(), "allow-project")
	e.finish(turn)
	e.hangUp()
	p.model.Add(calls(bash("touch one")))
	e = p.open()
	e.finish(e.prompt("once more"))
	e.wantIn(e.shown(), "execute completed: touch one")
}

func TestHiddenCharactersInACommandAreShown(t *testing.T) {
	e := newProject(t, nil, calls(bash("touch 'a\u202eb```'"))).open()
	turn := e.prompt("go")
	asked := e.question()
	if shown := e.shown(); strings.Contains(shown, "\u202e") || !strings.Contains(shown, "````\ntouch 'a") {
		t.Errorf("the command is not shown for what it is:\n%s", shown)
	}
	e.choose(asked, "reject")
	e.finish(turn)
}

func TestCancelDuringAPermissionRequest(t *testing.T) {
	cancelled := json.RawMessage(`{"outcome":{"outcome":"cancelled"}}`)
	for name, stop := range map[string]func(e *editor, asked permission, turn int){
		"as the protocol has it": func(e *editor, asked permission, _ int) {
			e.cancel()
			e.send(message{ID: asked.id, Result: cancelled})
		},
		"by the outcome alone": func(e *editor, asked permission, _ int) { e.send(message{ID: asked.id, Result: cancelled}) },
		"with a yes too late": func(e *editor, asked permission, turn int) {
			e.cancel()
			e.answer(turn)
			e.choose(asked, "allow")
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := newProject(t, map[string]string{"a.txt": "old\n"}, calls(edit("a.txt", "old", "new"), bash("touch ran"))).open()
			turn := e.prompt("go")
			stop(e, e.question(), turn)
			e.wantStop(turn, sdk.StopReasonCancelled)
			e.finish(e.prompt("are you there?"))
			e.wantFile("a.txt", "old\n")
			e.wantFile("ran", absent)
		})
	}
}

func TestASaveDuringTheRequestIsKeptAndAskedAgain(t *testing.T) {
	e := newProject(t, map[string]string{"a.txt": "1\n2\n3\n4\n5\n"}, calls(edit("a.txt", "1", "one"))).open()
	turn := e.prompt("go")
	asked := e.question()
	e.write("a.txt", "1\n2\n3\n4\nmine\n")
	e.choose(asked, "allow")
	asked = e.question()
	e.wantIn(e.shown(), "⚠", `"1\n2\n3\n4\nmine\n" → "one\n2\n3\n4\nmine\n"`)
	e.choose(asked, "allow")
	e.finish(turn)
	e.wantFile("a.txt", "one\n2\n3\n4\nmine\n")
}

func TestDiffsAreDecodedText(t *testing.T) {
	large := strings.Repeat("a line that stays as it is\n", 30_000)
	e := newProject(t, map[string]string{
		"wide.txt":  "\xff\xfeo\x00l\x00d\x00\xe9\x00\r\x00\n\x00",
		"latin.txt": "caf\xe9\nold\n",
		"large.txt": large + "old\n",
		"gone.txt":  "bye\n",
		"dos.txt":   "x\r\n",
	},
		calls(edit("wide.txt", "old", "new"), edit("latin.txt", "old", "new"), edit("large.txt", "old", "new")),
		calls(bash(`printf '\211PNG\0\0\1' > a.png; rm gone.txt; printf 'x\n' > dos.txt; chmod 755 dos.txt`))).open("--mode", "auto")
	e.finish(e.prompt("go"))
	shown := e.shown()
	e.wantIn(shown, `$/wide.txt "oldé\r\n" → "newé\r\n"`, "latin.txt has bytes that are not valid text", "-old\n+new",
		"a.png is binary: 0 bytes before, 7 after.", "gone.txt is deleted.", "dos.txt changes its line ends from CRLF to LF.", "from 644 to 755")
	if strings.Contains(shown, `\x00`) || len(shown) > 5000 {
		t.Errorf("raw bytes or a whole large file were sent:\n%.5000s", shown)
	}
	e.wantFile("wide.txt", "\xff\xfen\x00e\x00w\x00\xe9\x00\r\x00\n\x00")
	e.wantFile("latin.txt", "caf\xe9\nnew\n")
}

func TestPathsAreTheEditorsOwnThroughALink(t *testing.T) {
	p := newProject(t, map[string]string{"a.txt": "old\n"}, calls(edit("a.txt", "old", "new")))
	link := p.dir + "-link"
	if err := os.Symlink(p.dir, link); err != nil {
		t.Skip("links cannot be made here:", err)
	}
	p.dir = link
	e := p.open("--mode", "edit")
	e.finish(e.prompt("go"))
	e.wantIn(e.shown(), `@$/a.txt:1`+"\n"+`  $/a.txt "old\n" → "new\n"`)
}

func TestUndoRedoAndDiff(t *testing.T) {
	e := newProject(t, map[string]string{"a.txt": "old\n"}, calls(edit("a.txt", "old", "new"))).open("--mode", "edit")
	e.finish(e.prompt("/undo"))
	e.wantIn(e.shown(), "There is nothing to undo.")
	e.finish(e.prompt("go"))
	e.finish(e.prompt("/diff"))
	e.wantIn(e.shown(), "edit completed: This session's changes: a.txt @$/a.txt:1\n"+`  $/a.txt "old\n" → "new\n"`)

	for _, step := range []struct{ command, option, shown, content string }{
		{"/undo", "reject", "edit failed: Undo: a.txt", "new\n"},
		{" /undo\n", "allow", "edit completed: Undo: a.txt @$/a.txt:1\n" + `  $/a.txt "new\n" → "old\n"`, "old\n"},
		{"/redo", "allow", "edit completed: Redo: a.txt", "new\n"},
	} {
		turn := e.prompt(step.command)
		e.choose(e.question(), step.option)
		e.finish(turn)
		e.wantIn(e.shown(), step.shown)
		e.wantFile("a.txt", step.content)
	}
	e.wantError(e.prompt("/undo only the first"), -32602, "takes no arguments")
}

func TestADraftIsReviewedWhenTheTurnEnds(t *testing.T) {
	p := newProject(t, map[string]string{"a.txt": "old\n"}, calls(edit("a.txt", "old", "mid")), calls(edit("a.txt", "mid", "new")))
	e := p.open("--mode", "draft")
	turn := e.prompt("go")
	asked := e.question()
	e.wantIn(e.shown(), "agent: Done.\nedit pending: Draft: a.txt @$/a.txt:1\n"+`  $/a.txt "old\n" → "new\n"`)
	e.choose(asked, "keep")
	e.finish(turn)
	e.wantIn(e.shown(), "The draft of 1 file is kept")
	e.wantError(e.setMode("ask"), -32602, "/diff")
	e.hangUp()
	e.wantFile("a.txt", "old\n")

	id := e.session
	e = p.launch()
	var loaded sdk.LoadSessionResponse
	e.result(e.requestLoad(id), &loaded)
	e.until("draft mode", func() bool { return loaded.Modes.CurrentModeId == "draft" || e.thread().mode == "draft" })
	turn = e.prompt("/diff")
	e.choose(e.question(), "allow")
	e.finish(turn)
	e.wantFile("a.txt", "new\n")

	p.model.Add(calls(write("b.txt", "unwanted\n")))
	turn = e.prompt("more")
	e.choose(e.question(), "discard")
	e.finish(turn)
	e.wantIn(e.shown(), "The draft was discarded.")
	e.wantFile("b.txt", absent)
}

func TestCancellingKeepsADraftWithoutAQuestion(t *testing.T) {
	e := newProject(t, nil, calls(write("a.txt", "x\n")), scripted.Reply{Text: "Working", Hold: make(chan struct{})}).open("--mode", "draft")
	turn := e.prompt("go")
	e.until("the text", func() bool { return strings.Contains(e.shown(), "Working") })
	e.cancel()
	e.wantStop(turn, sdk.StopReasonCancelled)
	e.wantIn(e.shown(), "Working\n\n> **sayso:** The draft of 1 file is kept")
	e.wantFile("a.txt", absent)
}

func TestARejectedEditCanBeReopened(t *testing.T) {
	e := newProject(t, map[string]string{"a.txt": "old\n"}, calls(edit("a.txt", "old", "new"))).open()
	turn := e.prompt("go")
	e.choose(e.question(), "reject")
	e.finish(turn)
	turn = e.prompt("/reopen")
	e.choose(e.question(), "allow")
	e.finish(turn)
	e.wantFile("a.txt", "new\n")
}
