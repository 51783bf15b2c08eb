//go:build unix

package undo_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sayso/agent/event"
	"sayso/agent/undo"
	"sayso/diffview/diff"
	"sayso/tools/blob"
	"sayso/tools/track"
	"sayso/tools/workspace"
)

// session drives real files the way that the agent does.
type session struct {
	*testing.T
	undo.History
	root, data string
	w          *workspace.Workspace
	store      *blob.Store
	tracker    *track.Tracker
	turn       int
}

func newSession(t *testing.T, setUp string) *session {
	s := &session{T: t, root: t.TempDir(), data: t.TempDir(), turn: 1}
	t.Setenv("HOME", s.data)
	t.Setenv("XDG_CONFIG_HOME", s.data)
	s.user(setUp)
	s.restart()
	return s
}

// restart keeps nothing but the log and what is on disk.
func (s *session) restart() {
	var err error
	s.w, err = workspace.Open(s.root, workspace.Options{})
	s.must(err)
	s.store = blob.Open(filepath.Join(s.data, "blobs"))
	s.tracker = track.New(s.w, s.store, filepath.Join(s.data, "index"))
	var log []event.FilesChanged
	saved, err := json.Marshal(s.All())
	s.must(errors.Join(err, json.Unmarshal(saved, &log)))
	s.History = undo.History{}
	for _, e := range log {
		s.Apply(e)
	}
}

func (s *session) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// user runs a script that sayso does not see.
func (s *session) user(script string) {
	s.Helper()
	if _, err := exec.LookPath("git"); err != nil && strings.Contains(script, "git ") {
		s.Skip("needs git")
	}
	cmd := exec.CommandContext(s.Context(), "sh", "-ec", "umask 022\n"+script)
	cmd.Dir = s.root
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.data, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com"}
	if out, err := cmd.CombinedOutput(); err != nil {
		s.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func (s *session) record(e event.FilesChanged, changes []diff.Change) {
	for _, c := range changes {
		f, err := undo.Record(s.store, diff.Compare(c))
		s.must(err)
		e.Files = append(e.Files, f)
	}
	s.Apply(e)
}

func (s *session) command(script string) {
	s.Helper()
	s.must(s.tracker.Before(s.Context()))
	s.user(script)
	report, err := s.tracker.After(s.Context())
	s.must(err)
	s.record(event.FilesChanged{Cause: event.ByCommand, Turn: s.turn, MovedHead: report.MovedHead, Uncovered: report.Uncovered}, report.Changes)
}

func (s *session) edit(path, content string) {
	s.Helper()
	before, err := s.w.Load(path)
	s.must(err)
	changes := []diff.Change{{Path: path, Before: before, After: workspace.NewFile([]byte(content))}}
	if before.Exists {
		changes[0].After.Mode = before.Mode
	}
	s.must(s.w.Commit(changes))
	s.record(event.FilesChanged{Cause: event.ByEdit, Turn: s.turn}, changes)
}

// choice gives the content that the user leaves ticked.
type choice func(event.ReviewFile) diff.File

func asItOpens(f event.ReviewFile) diff.File {
	return event.Review{Files: []event.ReviewFile{f}}.Answer(event.Apply).Files[f.Change.Path]
}

func (s *session) reverse(cause event.Cause, turn int, events []event.FilesChanged, choose choice) undo.Plan {
	s.Helper()
	plan := undo.Reverse(s.w, s.store, events)
	var changes []diff.Change
	for _, f := range plan.Files {
		if f.Change.After = choose(f); !f.Change.Empty() {
			changes = append(changes, f.Change)
		}
	}
	s.must(s.w.Commit(changes))
	if len(events) > 0 {
		s.record(event.FilesChanged{Cause: cause, Turn: turn}, changes)
	}
	return plan
}

func (s *session) undo(choose choice) undo.Plan {
	s.Helper()
	turn, events := s.Undoable()
	return s.reverse(event.ByUndo, turn, events, choose)
}

func (s *session) redo(choose choice) undo.Plan {
	s.Helper()
	turn, events := s.Redoable()
	return s.reverse(event.ByRedo, turn, events, choose)
}

type tree map[string]string

// tree reads every file outside .git. An unusual mode stands before the content.
func (s *session) tree() tree {
	files := tree{}
	s.must(filepath.Walk(s.root, func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() || strings.Contains(path, "/.git") {
			return err
		}
		name := strings.TrimPrefix(path, s.root+"/")
		if info.Mode()&fs.ModeSymlink != 0 {
			target, err := os.Readlink(path)
			files[name] = "-> " + target
			return err
		}
		data, err := os.ReadFile(path)
		if files[name] = string(data); info.Mode()&0o100 != 0 {
			files[name] = info.Mode().String() + " " + string(data)
		}
		return err
	}))
	return files
}

func (s *session) expect(want tree) {
	s.Helper()
	if got := s.tree(); !maps.Equal(got, want) {
		s.Fatalf("got %q\nwant %q", got, want)
	}
}

func (s *session) expectNamed(got []string, starts ...string) {
	s.Helper()
	if !slices.EqualFunc(got, starts, strings.HasPrefix) {
		s.Fatalf("got %q, want %q", got, starts)
	}
}
