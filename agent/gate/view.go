package gate

import (
	"sayso/agent/event"
	"sayso/agent/undo"
)

const nothingChanged = "This session has changed no file yet."

// View shows changes without a decision, as while the model is at work on the same files. Any goroutine may call it.
func (g *Gate) View(files []event.FileChange) {
	review := event.Review{ID: "view", Purpose: event.ForViewing, Title: "Draft"}
	if d := g.draft.Load(); d != nil && len(files) == 0 {
		if p, err := g.draftProposal(d); err == nil {
			merge(g.o.Workspace, p.files, everyFile)
			shown := p.shown(nil)
			review.Files = shown.Files
			review.Warnings = shown.Warnings
		}
	}
	if len(review.Files) == 0 {
		var changes []event.FilesChanged
		review.Title, changes = g.changesToInspect(files)
		review.Files, review.Warnings = g.pastChanges(changes, len(files) > 0)
	}
	if len(review.Files) == 0 && len(review.Warnings) == 0 {
		g.log.Tell(nothingChanged)
		return
	}
	g.markGenerated(review.Files)
	g.warnOfWeakening(&review)
	g.log.Emit(event.ReviewOpen{Review: review})
}

func (g *Gate) changesToInspect(files []event.FileChange) (title string, changes []event.FilesChanged) {
	if len(files) == 0 {
		_, changes = g.log.Progress()
		return "This session's changes", changes
	}
	for _, file := range files {
		changes = append(changes, event.FilesChanged{Files: []event.FileChange{file}})
	}
	return "Changes", changes
}

// pastChanges loads changes as they were made or, unless exact, as they now stand on disk.
func (g *Gate) pastChanges(changes []event.FilesChanged, exact bool) (files []event.ReviewFile, problems []string) {
	if !exact {
		plan := undo.Reverse(g.o.Workspace, g.o.Blobs, changes)
		for _, file := range plan.Files {
			files = append(files, event.ReviewFile{Change: file.Change.Inverse()})
		}
		return files, plan.Conflicts
	}
	for _, changed := range changes {
		change, err := undo.Load(g.o.Workspace, g.o.Blobs, changed.Files[0])
		last := len(files) - 1
		switch {
		case err != nil:
			problems = append(problems, err.Error())
		case last >= 0 && files[last].Change.Path == change.Path:
			files[last].Change.After = change.After
		default:
			files = append(files, event.ReviewFile{Change: change})
		}
	}
	return files, problems
}
