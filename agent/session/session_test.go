package session_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"sayso/agent/event"
	"sayso/agent/llm"
	"sayso/agent/session"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func prompt(text string) event.UserMessage {
	return event.UserMessage{Number: 1, Source: event.FromPrompt, Text: text}
}

// save writes a session with these events, and returns its id and its file.
func save(t testing.TB, dataDir string, events ...event.Event) (id, path string) {
	t.Helper()
	log := session.In(dataDir, "/project").New()
	for _, e := range events {
		must(t, log.Append(e))
	}
	must(t, log.Close())
	paths, _ := filepath.Glob(filepath.Join(dataDir, "sessions", "*", log.ID()+".jsonl"))
	if len(paths) != 1 {
		t.Fatalf("files: %v", paths)
	}
	return log.ID(), paths[0]
}

// load opens a session whose file holds exactly these bytes.
func load(t *testing.T, data []byte) (log *session.Log, path string, err error) {
	t.Helper()
	dir := t.TempDir()
	id, path := save(t, dir, prompt("replaced"))
	must(t, os.WriteFile(path, data, 0o600))
	if log, err = session.In(dir, "/project").Open(id); err == nil {
		t.Cleanup(func() { must(t, log.Close()) })
	}
	return log, path, err
}

func sample(t *testing.T) []byte {
	data, err := os.ReadFile("testdata/v1.jsonl")
	must(t, err)
	return data
}

func TestTheVersion1SampleOpensWhole(t *testing.T) {
	log, _, err := load(t, sample(t))
	must(t, err)
	var got []string
	for _, message := range log.Context.Request().Messages {
		for _, part := range message.Parts {
			text := part.Text
			switch part.Type {
			case llm.CallPart:
				text = part.Call.ID + " " + part.Call.ServerID + " " + string(part.Call.Arguments)
			case llm.ResultPart:
				text = part.Result.CallID + " " + part.Result.Output
			case llm.ImagePart:
				text = string(part.Image.Data)
			}
			got = append(got, fmt.Sprintf("%s %s: %s", message.Role, part.Type, text))
		}
		got = append(got, string(message.Opaque))
	}
	want := []string{
		"user text: The summary.", "",
		"user text: Rename it.", "user image: PNG", "",
		"assistant reasoning: Hm.", `assistant call: call00001 srv_1 {"path":"a.txt","old_string":"a","new_string":"b"}`, `{"signature":"abc"}`,
		"tool result: call00001 Edited a.txt.", "",
	}
	if !reflect.DeepEqual(got, want) || log.Damaged != 0 {
		t.Errorf("damaged %d, context:\n%q", log.Damaged, got)
	}
	turn, changes := log.Changes.Undoable()
	if turn != 2 || changes[0].Files[0].Before != (event.Stored{Hash: "87428fc5", Mode: 0o644}) {
		t.Errorf("turn %d, changes %+v", turn, changes)
	}
	if log.Prompts != 3 || log.CallID(0) != "call00002" || log.Usage.CachedTokens != 5 || log.Context.Known("a.txt") != "0263829" {
		t.Errorf("%+v", log.View)
	}
}

// A field that the types no longer know would be lost without a word.
func TestEveryFieldOfTheSampleSurvivesBeingWrittenAgain(t *testing.T) {
	lines := bytes.SplitAfter(sample(t), []byte("\n"))
	beforeRewind := lines[:len(lines)-2]
	log, _, err := load(t, bytes.Join(beforeRewind, nil))
	must(t, err)
	_, path := save(t, t.TempDir(), log.History...)
	written, err := os.ReadFile(path)
	must(t, err)
	if _, got, _ := bytes.Cut(written, []byte("\n")); !bytes.Equal(got, bytes.Join(beforeRewind[1:], nil)) {
		t.Errorf("written again:\n%s", got)
	}
}

func TestALogAsCrashesAndEditorsLeaveIt(t *testing.T) {
	clean, _, err := load(t, sample(t))
	must(t, err)
	whole := string(sample(t))
	for name, c := range map[string]struct {
		data    string
		damaged int
	}{
		"CRLF and a BOM":       {"\ufeff" + strings.ReplaceAll(whole, "\n", "\r\n"), 0},
		"no final newline":     {strings.TrimSuffix(whole, "\n"), 0},
		"a record of later on": {whole + `{"type":"hologram","depth":3}` + "\n", 0},
		"a cut last line":      {whole + `{"type":"user_message","text":"cu`, 1},
		"NULs at the end":      {whole + "\x00\x00\x00", 1},
		"NULs before a record": {strings.Replace(whole, `{"type":"tool_end"`, "{\"ty\x00\x00\x00"+`{"type":"tool_end"`, 1), 1},
	} {
		log, _, err := load(t, []byte(c.data))
		must(t, err)
		if !reflect.DeepEqual(log.History, clean.History) || log.Damaged != c.damaged {
			t.Errorf("%s: damaged %d, history %+v", name, log.Damaged, log.History)
		}
	}
}

func TestANewerFormatIsRefusedAndLeftUntouched(t *testing.T) {
	data := []byte(`{"type":"session","version":2,"id":7}` + "\n" + `{"cut`)
	_, path, err := load(t, data)
	if err == nil || !strings.Contains(err.Error(), "upgrade sayso") {
		t.Fatalf("error: %v", err)
	}
	if after, _ := os.ReadFile(path); !bytes.Equal(after, data) {
		t.Errorf("the file is now %q", after)
	}
}

func TestASessionIsPrivateAndHeldByOneSaysoAtATime(t *testing.T) {
	dir := t.TempDir()
	folder := session.In(dir, "/project")
	id, path := save(t, dir, prompt("hello"))
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
	first, err := folder.Open(id)
	must(t, err)
	if _, err := folder.Open(id); err == nil || !strings.Contains(err.Error(), "another sayso") {
		t.Fatalf("error: %v", err)
	}
	must(t, first.Close())
	second, err := folder.Open(id[len(id)-6:])
	must(t, err)
	must(t, second.Close())
}

func TestListingAndFindingWhatToUndo(t *testing.T) {
	dir := t.TempDir()
	folder := session.In(dir, "/project")
	must(t, folder.New().Append(event.Notice{Text: "a session without a message has no file"}))
	hoursAgo := func(n time.Duration) time.Time { return time.Now().Add(-n * time.Hour) }
	changed := func(at time.Time) event.FilesChanged {
		return event.FilesChanged{Cause: event.ByEdit, Turn: 1, At: at, Files: []event.FileChange{{Path: "a", After: event.Stored{Hash: "1"}}}}
	}
	editedLast, path := save(t, dir, prompt("edited\n  last"), changed(hoursAgo(2)))
	must(t, os.Chtimes(path, hoursAgo(2), hoursAgo(2)))
	talkedLast, _ := save(t, dir, prompt("talked last"), changed(hoursAgo(3)))

	list, err := folder.List()
	must(t, err)
	if len(list) != 2 || list[0].ID != talkedLast || list[1].Title != "edited last" {
		t.Errorf("%+v", list)
	}
	if id, err := folder.LastUndoable(); id != editedLast || err != nil {
		t.Errorf("got %s, %v", id, err)
	}
	if other, _ := session.In(dir, "/other").List(); len(other) != 0 {
		t.Errorf("another folder sees %+v", other)
	}
}
