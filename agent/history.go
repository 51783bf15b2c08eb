package agent

import (
	"context"
	"fmt"
	"slices"

	"sayso/agent/event"
	"sayso/agent/undo"
)

func (a *Agent) undo(ctx context.Context) {
	if !a.leaveDraftFirst(ctx) {
		return
	}
	turn, changes := a.log.Changes.Undoable()
	if len(changes) == 0 {
		a.tell("There is nothing to undo.")
		return
	}
	l := a.reverse(ctx, event.Review{Purpose: event.ForUndo, Title: "Undo"}, changes, cause{event.ByUndo, turn})
	a.report(l, "The user undid your earlier changes to %s. Do not make them again unless asked.")
}

func (a *Agent) redo(ctx context.Context) {
	if !a.leaveDraftFirst(ctx) {
		return
	}
	turn, changes := a.log.Changes.Redoable()
	if len(changes) == 0 {
		a.tell("There is nothing to redo.")
		return
	}
	l := a.reverse(ctx, event.Review{Purpose: event.ForUndo, Title: "Redo"}, changes, cause{event.ByRedo, turn})
	a.report(l, "The user brought back the changes to %s that they had undone.")
}

// inspect shows changes that are on disk, so that any hunk can be put back.
func (a *Agent) inspect(ctx context.Context, files []event.FileChange) {
	if len(files) == 0 && a.drafted.Files > 0 {
		a.reviewDraftAndGoOn()
		return
	}
	title, changes := a.changesToInspect(files)
	if len(changes) == 0 {
		a.tell("This session has changed no file yet.")
		return
	}
	l := a.reverse(ctx, event.Review{Purpose: event.ForKeeping, Title: title}, changes, cause{event.ByRevert, a.log.Prompts})
	a.report(l, "The user put back all or part of your earlier changes to %s. Do not make them again unless asked.")
	if len(l.files) == 0 && len(files) > 0 {
		a.view(files) // there is nothing left to put back, but the change can still be read
	}
}

func (a *Agent) changesToInspect(files []event.FileChange) (title string, changes []event.FilesChanged) {
	if len(files) == 0 {
		return "This session's changes", a.log.Changes.All()
	}
	for _, file := range files {
		changes = append(changes, event.FilesChanged{Files: []event.FileChange{file}})
	}
	return "Changes", changes
}

// view shows changes without a decision, as while the model is at work on the same files.
func (a *Agent) view(files []event.FileChange) {
	title, changes := a.changesToInspect(files)
	review := event.Review{ID: "view", Purpose: event.ForViewing, Title: title}
	fill := func() { review.Files, review.Warnings = a.pastChanges(changes, len(files) > 0) }
	if len(files) == 0 && a.drafted.Files > 0 {
		draft, rules := a.draft, a.policy()
		review.Title, fill = "Draft", func() { review.Files, review.Warnings, _ = a.draftFiles(draft, rules) }
	}
	a.spawn(fill, func() {
		if len(review.Files) == 0 && len(review.Warnings) == 0 {
			a.tell("This session has changed no file yet.")
			return
		}
		a.emit(event.ReviewOpen{Review: review})
	})
}

// pastChanges loads changes as they were made or, unless exact, as they now stand on disk.
func (a *Agent) pastChanges(changes []event.FilesChanged, exact bool) (files []event.ReviewFile, problems []string) {
	if !exact {
		plan := undo.Reverse(a.ws, a.blobs, changes)
		return forward(plan.Files), plan.Conflicts
	}
	for _, changed := range changes {
		change, err := undo.Load(a.ws, a.blobs, changed.Files[0])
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

// forward turns the changes that would undo some work into that work.
func forward(reversed []event.ReviewFile) (files []event.ReviewFile) {
	for _, file := range reversed {
		files = append(files, event.ReviewFile{Change: file.Change.Inverse()})
	}
	return files
}

// reverse offers to take changes back, rebased on all that has happened since.
func (a *Agent) reverse(ctx context.Context, review event.Review, changes []event.FilesChanged, why cause) landing {
	var plan undo.Plan
	a.await(func() { plan = undo.Reverse(a.ws, a.blobs, changes) })
	review.Files = plan.Files
	if review.Purpose == event.ForKeeping {
		review.Files = forward(plan.Files)
	}
	for _, conflict := range plan.Conflicts {
		review.Warnings = append(review.Warnings, "Cannot be put back: "+conflict)
	}
	for _, uncovered := range plan.Uncovered {
		review.Warnings = append(review.Warnings, "Not covered by undo: "+uncovered)
	}
	var l landing
	if len(review.Files) > 0 {
		l = a.decide(ctx, review, why)
	} else if len(review.Warnings) == 0 {
		a.tell("The files are as they were before already.")
	}
	if review.Purpose == event.ForUndo || len(review.Files) == 0 {
		for _, warning := range review.Warnings {
			a.warn("%s", warning)
		}
	}
	// A turn of which nothing can safely be taken back must not stand in the way of the ones before it.
	putOff := l.interrupted || l.verdict.Choice == event.Unattended || l.err != nil
	if why.kind != event.ByRevert && !propose(review).took() && !l.took() && !putOff {
		a.record(stored{}.event(why.kind, why.turn))
		a.tell("Nothing was changed. The next %s passes over this turn.", why.kind)
	}
	return l
}

// report tells the model which files the user changed through a review of their own.
func (a *Agent) report(l landing, format string) {
	if !l.took() {
		return
	}
	var paths []string
	for _, change := range l.changes() {
		paths = append(paths, change.Path)
	}
	a.inform(fmt.Sprintf(format, list(paths)) + " Read a file again before you rely on it.")
}

// rewind goes back to before a prompt. The files go first, as their review may be cancelled.
func (a *Agent) rewind(ctx context.Context, to event.Rewind) {
	prompt, ok := a.log.Prompt(to.Prompt)
	if !ok || !a.leaveDraftFirst(ctx) {
		return
	}
	changes := a.log.Changes.Since(to.Prompt)
	var l landing
	if to.Files && len(changes) > 0 {
		l = a.reverse(ctx, event.Review{Purpose: event.ForUndo, Title: "Rewind files"}, changes, cause{event.ByRevert, a.log.Prompts})
		if l.asked && !l.took() {
			return
		}
	}
	if !to.Conversation {
		if len(changes) == 0 {
			a.tell("No file has changed since that prompt.")
		}
		a.report(l, "The user took %s back to an earlier state.")
	} else {
		a.record(event.Rewound{Prompt: to.Prompt})
		a.emit(event.Loaded{Session: a.log.ID(), History: slices.Clip(a.log.History)})
		if len(changes) > 0 {
			a.inform("Files may have changed since you last saw them. Read a file again before you rely on it.")
		}
	}
	a.emit(event.Restore{Text: prompt.Text})
}
