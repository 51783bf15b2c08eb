package session_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"sayso/agent/event"
	"sayso/agent/round"
	"sayso/agent/session"
	"sayso/diffview/diff"
)

func content(text string) *diff.File {
	return &diff.File{Data: []byte(text), Mode: 0o644, Exists: true}
}

// sampleReviews is what testdata/reviews-v1 holds.
func sampleReviews() round.State {
	worked := round.File{
		ReviewFile: event.ReviewFile{
			Change: diff.Change{Path: "caf\xe9.txt", Charset: "latin1", Before: *content("a\nb\n"), After: *content("A\nB\n")},
			Edited: content("A\nmine\n"), Ticked: content("a\nmine\n"), Seen: content("A\nb\n"), Earlier: content("a\nb\n"),
			Conflict: true, Warnings: []string{"A warning."},
		},
		Notes: []event.Note{{
			Number: 1, Path: "caf\xe9.txt", Line: 1, EndLine: 1, Quote: "A", Text: "why?", Changed: true,
			Replies: []event.Reply{{Text: "Because.", Model: true, Sent: true}},
		}},
	}
	created := round.File{ReviewFile: event.ReviewFile{Change: diff.Change{Path: "new", After: *content("new\n")}, Ticked: &diff.File{}}}
	return round.State{
		Current:  round.Work{Purpose: event.ForDraft, Round: 2, Choice: event.SendBack, Left: true, Files: []round.File{worked}},
		Rejected: round.Work{Purpose: event.ForEdits, Round: 1, Choice: event.Discard, Files: []round.File{created}},
		Aside:    round.Work{Purpose: event.ForKeeping, Files: []round.File{created}},
		Declined: round.Declined{"0123456789abcdef01234567": true},
	}
}

func withReviews(t *testing.T) (log *session.Log, dir string) {
	log, path, err := load(t, sample(t))
	must(t, err)
	return log, filepath.Join(filepath.Dir(path), "reviews", log.ID())
}

func wantReviews(t *testing.T, log *session.Log, want round.State) {
	t.Helper()
	got, err := log.Reviews().Load()
	must(t, err)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestTheVersion1SampleOfReviewsOpensWhole(t *testing.T) {
	log, dir := withReviews(t)
	must(t, os.CopyFS(dir, os.DirFS("testdata/reviews-v1")))
	wantReviews(t, log, sampleReviews())
}

func TestStoredReviewsKeepOnlyWhatTheyName(t *testing.T) {
	log, dir := withReviews(t)
	store, state := log.Reviews(), sampleReviews()
	must(t, store.Save(state))
	wantReviews(t, log, state)

	state.Current = round.Work{}
	must(t, store.Save(state))
	wantReviews(t, log, state)
	if entries, _ := os.ReadDir(dir); len(entries) != 2 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestReviewsThatCannotBeReadAreLeftUntouched(t *testing.T) {
	for index, want := range map[string]string{`{"version":2}`: "upgrade sayso", `{"version":1,"cur`: "damaged"} {
		log, dir := withReviews(t)
		must(t, os.MkdirAll(dir, 0o700))
		must(t, os.WriteFile(filepath.Join(dir, "reviews.json"), []byte(index), 0o600))
		store := log.Reviews()
		if _, err := store.Load(); err == nil || !strings.Contains(err.Error(), want) || store.Save(round.State{}) == nil {
			t.Errorf("%s gave %v", index, err)
		}
		if data, _ := os.ReadFile(filepath.Join(dir, "reviews.json")); string(data) != index {
			t.Errorf("it now holds %q", data)
		}
	}
}
