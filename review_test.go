//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sayso/agent/llm/scripted"
	"sayso/tools/sandbox"
)

func twoHunks(t *testing.T, later ...scripted.Reply) *project {
	t.Parallel()
	return newProject(t, map[string]string{"a.txt": ten},
		append([]scripted.Reply{calls(edit("a.txt", "2", "two"), edit("a.txt", "9", "nine"))}, later...)...)
}

func TestTypingWhileAReviewArrivesAnswersNothing(t *testing.T) {
	t.Parallel()
	hold := make(chan struct{})
	p := newProject(t, nil, scripted.Reply{Text: "Writing", Calls: []scripted.Call{write("a", "a\n")}, Hold: hold})
	u := p.open("go")
	u.WaitFor("Writing")
	u.Type("a")
	u.WaitFor("> a")
	close(hold)
	u.WaitFor(reviewWait)
	u.say("ny day now")
	u.WaitFor("back): any day now")
	u.answer(editsOpen, "enter", "ctrl+t")
	u.WaitFor(reviewWait)
	p.wantFile("a", absent)
	if !strings.Contains(u.Title(), "review") || !strings.Contains(u.Raw(), "\a") {
		t.Errorf("nothing called for attention; the title is %q", u.Title())
	}
}

func TestTypingJustAfterAReviewOpensGoesToTheComposer(t *testing.T) {
	p := twoHunks(t)
	u := p.open("go")
	for _, text := range []string{"yes, but", "a bug", "no", "I see", "just one"} {
		u.answer(editsOpen)
		u.Type(text)
		u.WaitFor("> " + text)
		u.Press("ctrl+c")
	}
	u.answer(editsOpen)
	u.Paste("y")
	u.WaitFor("> y")
	p.wantFile("a.txt", ten)
}

func TestEscAsksBeforeItDropsComments(t *testing.T) {
	p := twoHunks(t)
	u := p.open("go")
	u.answer(editsOpen, "c")
	u.say("think again")
	u.Press("esc", "esc")
	u.WaitFor("esc again drops it")
	u.Press("ctrl+t")
	u.WaitFor("think again")
	u.Press("esc", "esc", "esc")
	u.turnEnds("stopped")
	p.wantFile("a.txt", ten)
}

func TestAHandEditIsWhatIsWritten(t *testing.T) {
	p := twoHunks(t)
	p.write("../myed", "#!/bin/sh\nfor f; do :; done\necho by hand >> \"$f\"\n")
	must(t, os.Chmod(filepath.Join(p.home, "myed"), 0o755))
	p.env = []string{"EDITOR=" + filepath.Join(p.home, "myed") + " --wait"}
	u := p.open("go")
	u.answer(editsOpen, "space", "e")
	u.answer("by hand", "y")
	u.turnEnds("Done.")
	p.wantFile("a.txt", tenWith("9", "nine")+"by hand\n")
	wantIn(t, p.told(), "-two\n+2", "+by hand")
}

func TestTicksSurviveASaveDuringTheReview(t *testing.T) {
	p := twoHunks(t)
	u := p.open("go")
	u.answer(editsOpen, "space")
	p.write("a.txt", "mine\n"+ten)
	u.Press("y")
	u.WaitFor("changed on disk")
	u.answer("1 of 2 hunks ticked", "y")
	u.turnEnds("Done.")
	p.wantFile("a.txt", "mine\n"+tenWith("9", "nine"))
}

func TestUndoRedoAndDiffOnTheScreen(t *testing.T) {
	p := twoHunks(t)
	u := p.open("--mode", "edit", "go")
	u.turnEnds("Done.")
	u.say("/undo")
	u.answer(editsOpen, "y")
	u.WaitFor(idle)
	p.wantFile("a.txt", ten)
	u.say("/redo")
	u.answer(editsOpen, "y")
	u.WaitFor(idle)
	u.say("/diff")
	u.answer("y keep", "space", "y")
	u.WaitFor(idle)
	p.wantFile("a.txt", tenWith("9", "nine"))
	u.quit()

	u = p.openBare("undo")
	u.answer(editsOpen, "y")
	if code := u.Wait(); code != 0 {
		t.Errorf("exit code %d", code)
	}
	p.wantFile("a.txt", ten)
}

func TestWhatACommandChangedOpensFromTheTranscript(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a.txt": ten}, calls(bash("sed s/5/five/ a.txt > b && mv b a.txt")))
	u := p.openAt(120, 40, "--mode", "auto", "go")
	u.turnEnds("Done.")
	wantIn(t, u.Screen(), "changed while this command ran")
	before, _, _ := strings.Cut(u.Screen(), "+ five")
	u.Click(8, strings.Count(before, "\n"))
	u.answer("y keep", "space", "y")
	u.WaitFor(idle)
	p.wantFile("a.txt", ten)
}

func TestTryingADraftBeforeApplyingAPartOfIt(t *testing.T) {
	if err := sandbox.Probe(); err != nil {
		t.Skipf("commands cannot be confined here: %v", err)
	}
	p := twoHunks(t, calls(bash("cp a.txt copy.txt")))
	u := p.openAt(160, 45, "--mode", "draft", "go")
	u.answer(editsOpen, "space", "t", "ctrl+u")
	u.say("tr -d '\\n' < a.txt")
	u.WaitFor("12345678nineten")
	p.wantFile("a.txt", ten)
	p.wantFile("copy.txt", absent)
	u.Press("y")
	u.WaitFor(idle)
	p.wantFile("a.txt", tenWith("9", "nine"))
	p.wantFile("copy.txt", tenWith("2", "two", "9", "nine"))
}

func TestQuittingAsksIfAReviewHoldsWork(t *testing.T) {
	p := twoHunks(t)
	u := p.open("go")
	u.answer(editsOpen, "c")
	u.say("think again")
	u.Press("ctrl+t", "ctrl+d")
	u.WaitFor("holds your work")
	u.Press("ctrl+d")
	if code := u.Wait(); code != 0 {
		t.Errorf("exit code %d", code)
	}
	p.wantFile("a.txt", ten)
}

func TestASecondRoundShowsTheChangeAndTheAnswer(t *testing.T) {
	p := twoHunks(t, says("Drafted."), says("Nine is a number."), calls(edit("a.txt", "two", "deux")), says("[c1] Now in French."))
	u := p.open("--mode", "draft", "go")
	u.answer(editsOpen, "j", "c")
	u.say("in French")
	u.Press("]", "A")
	u.say("what is this?")
	u.WaitFor("model: Nine is a number.")
	u.WaitGone("esc stop")
	u.Press("n")
	u.WaitFor("round 2")
	u.WaitFor("changed since round 1")
	wantIn(t, u.Screen(), "- two", "+ deux", "model: Now in French.", "1 hunk · seen")
	wantNotIn(t, u.Screen(), "+ nine")
	u.Press("R")
	u.answer("resolved", "y")
	u.WaitFor(idle)
	p.wantFile("a.txt", tenWith("2", "deux", "9", "nine"))
}
