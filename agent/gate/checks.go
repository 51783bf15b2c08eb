package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/agent/evidence"
	"sayso/agent/policy"
	"sayso/agent/undo"
	"sayso/config"
	"sayso/diffview/diff"
	"sayso/tools"
	"sayso/tools/check"
)

// maxRepairs is how often in a turn the model is sent back to repair its draft.
const maxRepairs = 2

func (g *Gate) checkRunner() check.Runner {
	return check.Runner{Shell: g.o.Shell, Draft: g.draftOptions(), Key: g.key(), Timeout: check.Timeout}
}

// warnOfWeakening pins a warning to each line of a review that makes the checks say less.
func (g *Gate) warnOfWeakening(review *event.Review) {
	if len(review.Files) > 0 && review.Purpose != event.ForUndo {
		review.Notes = evidence.Warn(*review, g.o.Permissions.checks.List())
	}
}

// Watch runs the checks beside an open review. It returns nil if the review is not one to check.
func (g *Gate) Watch(review event.Review) *evidence.Watch {
	// An edit on its way into a draft is checked with the draft.
	checked := review.Purpose == event.ForDraft || review.Purpose == event.ForKeeping || review.Purpose == event.ForEdits && !g.HasDraft()
	if !checked || len(review.Files) == 0 || g.o.Permissions.unattended() {
		return nil
	}
	side := &sideline{spawn: g.o.Go}
	o := evidence.WatchOptions{
		Runner:   g.checkRunner(),
		Review:   review,
		Commands: g.o.Permissions.checks,
		Ticked:   func(contents map[string]diff.File) []diff.Change { return g.ticked(review, contents) },
		Emit:     g.log.Emit,
		Start:    side.start,
		Stop:     side.stop,
	}
	if g.overlay() != nil {
		o.Unconfined = "They can reach your files, secrets and the network."
	}
	if review.Purpose == event.ForDraft {
		o.LastTest = g.lastTestRun()
	}
	return g.checker.Watch(o)
}

// passOnEvidence tells the model what the reviewer saw of whether the change works, if their verdict lets it go on.
func (g *Gate) passOnEvidence(verdict event.Verdict, reports ...string) {
	text := strings.Join(slices.DeleteFunc(reports, func(report string) bool { return report == "" }), "\n\n")
	if text != "" && slices.Contains([]event.Choice{event.Apply, event.SendBack, event.InDraft}, verdict.Choice) {
		maxLines, maxBytes := g.limits()
		g.log.Inform(tools.Bound(text, maxLines, maxBytes))
	}
}

// NoteDraft remembers what the draft holds as the model sets to work, for CheckTurn to compare with.
func (g *Gate) NoteDraft() {
	g.draftAtStart = ""
	if g.HasDraft() && len(g.o.Permissions.checks.List()) > 0 {
		g.draftAtStart = check.Sum(g.workOfTurn().With)
	}
}

// CheckTurn runs the checks now that the model has stopped, and reports whether it was sent back to repair its draft.
// repairs counts how often that has happened in this turn, and canGoOn says whether the turn has steps left.
func (g *Gate) CheckTurn(ctx context.Context, repairs int, canGoOn bool) (sentBack bool) {
	commands := g.o.Permissions.checks.List()
	if len(commands) == 0 || g.onlyReads {
		return false
	}
	subject := g.workOfTurn()
	// A draft that this turn left alone has had its repairs.
	worked := check.Sum(subject.With) != g.draftAtStart || repairs > 0
	mayRepair := g.HasDraft() && g.Mode() != config.ModePlan && worked && canGoOn && repairs < maxRepairs
	unattended := g.o.Permissions.unattended()
	// The review runs the checks too, so someone who is there waits for them only if a repair may come of it.
	if len(subject.With)+len(subject.Without) == 0 || !unattended && (!mayRepair || g.overlay() != nil) {
		return false
	}
	failure := g.checker.CheckTurn(ctx, evidence.TurnOptions{
		Runner: g.checkRunner(), Subject: subject, Commands: commands, Emit: g.log.Emit,
		Approved: func(command string) bool { return unattended && g.allowsUnconfined(command) },
	})
	if failure.Report == "" || !mayRepair {
		return false
	}
	notice := fmt.Sprintf("The draft breaks %s, so the model is sent back to repair it (%d of %d).", failure.Names, repairs+1, maxRepairs)
	if !unattended {
		notice += " esc goes straight to the review."
	}
	g.log.Record(event.Notice{Text: notice})
	maxLines, maxBytes := g.limits()
	g.log.Inform("Your draft breaks the project's checks. Repair it before the user reviews it. Fix the cause: do not remove, skip or weaken " +
		"a test or a check to make it pass. If the failure is meant, or you cannot fix it, say so.\n\n" + tools.Bound(failure.Report, maxLines, maxBytes))
	return true
}

// allowsUnconfined reports whether the rules would let the model run a command on the real files unasked.
func (g *Gate) allowsUnconfined(command string) bool {
	return g.o.Permissions.Policy(g.o.Workspace).Command(command, false).Outcome == policy.Allow
}

// workOfTurn returns the draft or, without one and with nobody to review it, what the turn wrote.
func (g *Gate) workOfTurn() (subject evidence.Subject) {
	if d := g.draft.Load(); d != nil {
		if p, err := g.draftProposal(d); err == nil { // the review reports a draft that cannot be read
			merge(g.o.Workspace, p.files, everyFile)
			subject.With = changesOf(p.files)
		}
	} else if g.o.Permissions.unattended() {
		// Also what an undo would leave unticked, such as the work of a command that made a commit.
		for _, file := range undo.Reverse(g.o.Workspace, g.o.Blobs, g.log.Changes.Since(g.log.Prompts)).Files {
			subject.Without = append(subject.Without, file.Change)
		}
	}
	return subject
}
