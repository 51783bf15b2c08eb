//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sayso/agent/llm/scripted"
	"sayso/agent/session"
)

// toolsOf returns a request's tools as they were sent.
func toolsOf(t *testing.T, request scripted.Request) (tools []json.RawMessage) {
	t.Helper()
	var body struct{ Tools []json.RawMessage }
	must(t, json.Unmarshal(request.Body, &body))
	return body.Tools
}

func TestTheSystemPromptAndToolsAreTheSameInEveryFolderAndMode(t *testing.T) {
	t.Parallel()
	plain := newProject(t, nil)
	plain.run(0, "-p", "hello")
	other := newProject(t, map[string]string{".sayso/notes/plan.md": "x", "../garden/x": ""}).realistic()
	other.run(0, "-p", "hello", "--mode", "plan", "--add-dir", "../garden")

	same := func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }
	if a, b := plain.request(), other.request(); a.System != b.System || !slices.EqualFunc(toolsOf(t, a), toolsOf(t, b), same) {
		t.Errorf("the requests start differently:\n%s\n%s", a.Body, b.Body)
	}
	wantIn(t, other.request().Messages[0].Text, "Folder: "+other.root, "on main", "Date: 20", "Mode: plan", "garden", "plan.md", "\n\nhello")
}

func TestTheFolderIsToldOnceAfterARewindAndASummary(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil, says("One."), says("Two."), says("The note."), says("Three."))
	wantFolderFirst := func() {
		t.Helper()
		wantIn(t, p.request().Messages[0].Text, "Folder: "+p.root, "Mode: ask")
		if got := strings.Count(p.told(), "Folder: "); got != 1 {
			t.Fatalf("the folder is told %d times:\n%s", got, p.told())
		}
	}
	u := p.open("first")
	u.turnEnds("One.")
	u.say("/rewind")
	u.answer("which prompt", "enter")
	u.answer("Rewind what", "enter")
	u.WaitGone("One.")
	u.WaitFor("> first")
	u.say(" again")
	u.turnEnds("Two.")
	wantFolderFirst()
	u.say("/compact")
	u.turnEnds("Summarised")
	u.say("third")
	u.turnEnds("Three.")
	wantIn(t, p.told(), "The note.")
	wantFolderFirst()
}

func TestASessionOfRelease1GoesOnWithThePrefixThatItLogged(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	const id = "20260102-150405-abcd"
	// The sample up to the end of its first turn.
	lines := strings.SplitAfter(page(t, "agent/session/testdata/v1.jsonl"), "\n")[:6]
	dir := filepath.Dir(session.In(filepath.Join(p.home, ".local/share/sayso"), p.root).New().Path())
	must(t, os.MkdirAll(dir, 0o700))
	must(t, os.WriteFile(filepath.Join(dir, id+".jsonl"), []byte(strings.Join(lines, "")), 0o600))

	p.run(0, "-p", "go on", "--resume", id, "--model", "m", "--mode", "plan")
	if r := p.request(); r.System != "The system prompt." || !slices.Equal(r.Tools, []string{"edit_file"}) || r.Messages[0].Text != "Hello." {
		t.Errorf("sent %s", r.Body)
	}
}

func TestTheFirstRequestIsSmall(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	for _, model := range []string{"qwen3-coder", "gpt-5-codex"} { // one for each edit tool
		for _, mode := range []string{"ask", "draft"} {
			p.run(0, "-p", "hello", "--model", model, "--mode", mode)
			request := p.request()
			// A temporary folder's name can be far longer than a project's.
			size := len(bytes.ReplaceAll(request.Body, []byte(p.root), []byte("/home/someone/projects/shop")))
			withoutTask := size - len(toolsOf(t, request)[slices.Index(request.Tools, "task")])
			t.Logf("%s in %s mode: %d bytes, and %d without task", model, mode, size, withoutTask)
			if size > 6000 || withoutTask > 5600 {
				t.Error("that is over the limit of 6,000, or of 5,600")
			}
		}
	}
}
