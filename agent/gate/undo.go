package gate

import (
	"context"
	"fmt"
	"slices"

	"sayso/agent/event"
	"sayso/agent/round"
	"sayso/agent/undo"
	"sayso/agent/wording"
)

// Undo offers to take back the last turn that changed files.
func (g *Gate) Undo(ctx context.Context) {
	g.step(ctx, g.log.Changes.Undoable, event.ByUndo, "Undo", "The user undid your earlier changes to %s. Do not make them again unless asked.")
}

// Redo offers to take back the last undo.
func (g *Gate) Redo(ctx context.Context) {
	g.step(ctx, g.log.Changes.Redoable, event.ByRedo, "Redo", "The user brought back the changes to %s that they had undone.")
}

// step moves one turn through the history of changes. No draft may be open.
func (g *Gate) step(ctx context.Context, next func() (int, []event.FilesChanged), cause event.Cause, title, report string) {
	turn, changes := next()
	if len(changes) == 0 {
		g.log.Tell("There is nothing to %s.", cause)
		return
	}
	p := g.reversal(event.Review{Purpose: event.ForUndo, Title: title}, changes)
	p.cause = cause
	p.turn = turn
	safe := len(changesOf(p.files)) > 0
	outcome := g.offerReversal(ctx, p)
	g.Report(outcome, report)
	// A turn of which nothing can safely be taken back must not stand in the way of the ones before it.
	putOff := outcome.Asked && (outcome.Verdict.Choice == event.Later || outcome.Verdict.Choice == event.Unattended) || outcome.Err != nil
	if !safe && !outcome.Took() && !putOff {
		g.log.Record(stored{}.event(cause, turn))
		g.log.Tell("Nothing was changed. The next %s passes over this turn.", cause)
	}
}

// Revert offers to take the files back to before some changes.
func (g *Gate) Revert(ctx context.Context, title string, changes []event.FilesChanged) Outcome {
	return g.offerReversal(ctx, g.reversal(event.Review{Purpose: event.ForUndo, Title: title}, changes))
}

// Inspect opens the draft or else changes that are on disk, these files' or the session's, so that any hunk can be put back.
// It reports whether the model has been given something to go on with.
func (g *Gate) Inspect(ctx context.Context, files []event.FileChange) (goOn bool) {
	if len(files) == 0 && g.drafted.Files > 0 {
		return g.ReviewDraft(ctx)
	}
	title, changes := g.changesToInspect(files)
	if len(changes) == 0 {
		g.log.Tell(nothingChanged)
		return false
	}
	p := g.reversal(event.Review{Purpose: event.ForKeeping, Title: title}, changes)
	for i, file := range p.files {
		p.files[i] = untick(file)
		p.files[i].Warnings = nil
	}
	p.aside = asideOf(p.files)
	outcome := g.offerReversal(ctx, p)
	g.Report(outcome, "The user put back all or part of your earlier changes to %s. Do not make them again unless asked.")
	if len(p.files) == 0 && len(files) > 0 {
		g.View(files) // there is nothing left to put back, but the change can still be read
	}
	return outcome.Feedback() != ""
}

// reversal proposes to take changes back, rebased on all that has happened since.
func (g *Gate) reversal(review event.Review, changes []event.FilesChanged) *proposal {
	plan := undo.Reverse(g.o.Workspace, g.o.Blobs, changes)
	for _, conflict := range plan.Conflicts {
		review.Warnings = append(review.Warnings, "Cannot be put back: "+conflict)
	}
	for _, uncovered := range plan.Uncovered {
		review.Warnings = append(review.Warnings, "Not covered by undo: "+uncovered)
	}
	return &proposal{review: review, files: round.FilesOf(plan.Files), cause: event.ByRevert, turn: g.log.Prompts}
}

func (g *Gate) offerReversal(ctx context.Context, p *proposal) (outcome Outcome) {
	warnings := slices.Clone(p.review.Warnings)
	if len(p.files) > 0 {
		outcome = g.decide(ctx, p)
	} else if len(warnings) == 0 {
		g.log.Tell("The files are as they were before already.")
	}
	if p.review.Purpose == event.ForUndo || len(p.files) == 0 {
		for _, warning := range warnings {
			g.log.Warn("%s", warning)
		}
	}
	return outcome
}

// Report tells the model which files the user changed through a review of their own, and what they had to say.
func (g *Gate) Report(outcome Outcome, format string) {
	switch feedback := outcome.Feedback(); {
	case outcome.Took():
		g.log.Inform(fmt.Sprintf(format, wording.List(outcome.written())) + " Read a file again before you rely on it." + feedback)
	case feedback != "":
		g.log.Inform("The user reviewed changes that are in their files." + feedback)
	}
}
