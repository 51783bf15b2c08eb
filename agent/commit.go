package agent

import (
	"fmt"
	"strings"
	"time"

	"sayso/agent/event"
	"sayso/agent/undo"
	"sayso/diffview/diff"
)

// cause says what a change is logged as.
type cause struct {
	kind event.Cause
	turn int
}

// stored is a set of changes whose contents were put in the store, for undo.
type stored struct {
	files []storedFile
}

type storedFile struct {
	path, patch string
	record      event.FileChange
	err         error
}

// keep stores both sides of each change. It is slow work.
func (a *Agent) keep(changes []diff.Change) (kept stored) {
	for _, change := range changes {
		compared := diff.Compare(change)
		record, err := undo.Record(a.blobs, compared)
		kept.files = append(kept.files, storedFile{path: change.Path, patch: compared.Patch(), record: record, err: err})
	}
	return kept
}

// commit stores what the changes replace, then writes them.
func (a *Agent) commit(changes []diff.Change, why cause) (kept stored, err error) {
	if len(changes) == 0 {
		return kept, nil
	}
	a.await(func() {
		kept = a.keep(changes)
		for _, file := range kept.files {
			// An edit that cannot be undone is still wanted. An undo that cannot be redone would lose work.
			if file.err != nil && why.kind != event.ByEdit && why.kind != event.ByDraft {
				err = fmt.Errorf("what would be replaced could not be stored first: %w", file.err)
				return
			}
		}
		err = a.ws.Commit(changes)
	})
	return kept, err
}

func (s stored) event(kind event.Cause, turn int) event.FilesChanged {
	changed := event.FilesChanged{Cause: kind, Turn: turn, At: time.Now().UTC()}
	for _, file := range s.files {
		if file.err != nil {
			changed.Uncovered = append(changed.Uncovered, file.err.Error())
		} else {
			changed.Files = append(changed.Files, file.record)
		}
	}
	return changed
}

func (s stored) patch() string {
	var patch strings.Builder
	for _, file := range s.files {
		patch.WriteString(file.patch)
	}
	return patch.String()
}

func (s stored) patchOf(path string) string {
	for _, file := range s.files {
		if file.path == path {
			return file.patch
		}
	}
	return ""
}
