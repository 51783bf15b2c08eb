package gate

import (
	"fmt"
	"strings"
	"time"

	"sayso/agent/event"
	"sayso/agent/undo"
	"sayso/diffview/diff"
)

// stored is a set of changes whose contents were put in the store, for undo.
type stored []storedFile

type storedFile struct {
	path, patch string
	record      event.FileChange
	err         error
}

// store keeps both sides of each change.
func (g *Gate) store(changes []diff.Change) (kept stored) {
	for _, change := range changes {
		compared := diff.Compare(change)
		record, err := undo.Record(g.o.Blobs, compared)
		record.Preview = g.mask(record.Preview)
		kept = append(kept, storedFile{path: change.Path, patch: compared.Patch(), record: record, err: err})
	}
	return kept
}

// commit stores what the changes replace, logs that they are about to be written, and writes them.
// The caller logs that they were.
func (g *Gate) commit(changes []diff.Change, cause event.Cause, turn int) (stored, error) {
	kept := g.store(changes)
	intent := event.Intent{Cause: cause, Turn: turn, At: time.Now().UTC()}
	for _, file := range kept {
		switch {
		case file.err == nil:
			file.record.Preview = ""
			intent.Files = append(intent.Files, file.record)
		case cause != event.ByEdit && cause != event.ByDraft:
			// An edit that cannot be undone is still wanted. An undo that cannot be redone would lose work.
			return nil, fmt.Errorf("what would be replaced could not be stored first: %w", file.err)
		}
	}
	g.log.Record(intent)
	if err := g.o.Workspace.Commit(changes); err != nil {
		g.log.Record(event.Intent{})
		return nil, err
	}
	return kept, nil
}

func (s stored) event(cause event.Cause, turn int) event.FilesChanged {
	changed := event.FilesChanged{Cause: cause, Turn: turn, At: time.Now().UTC()}
	for _, file := range s {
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
	for _, file := range s {
		patch.WriteString(file.patch)
	}
	return patch.String()
}

func (s stored) patches() map[string]string {
	patches := make(map[string]string, len(s))
	for _, file := range s {
		patches[file.path] = file.patch
	}
	return patches
}
