package gate

import (
	"context"
	"sync/atomic"

	"sayso/agent/event"
	"sayso/agent/round"
	"sayso/diffview/diff"
	"sayso/tools/check"
	"sayso/tools/draft"
	"sayso/tools/shell"
)

func (g *Gate) offerTrial(review *event.Review) {
	if len(review.Files) == 0 {
		return
	}
	review.Trial = g.lastTest
	if g.overlay() != nil {
		review.TrialRisk = draft.CopyProtection()
	}
}

// overlay returns nil if a trial would be confined. The answer takes a process, so it is kept until a folder is added.
func (g *Gate) overlay() error {
	if dirs := g.o.Workspace.Dirs(); len(dirs) != g.probed.dirs {
		g.probed = probe{dirs: len(dirs), err: draft.ProbeIn(g.dataPath("drafts"), dirs...)}
	}
	return g.probed.err
}

type probe struct {
	dirs int
	err  error
}

// noteTest remembers a command that looks like a check of the code.
func (g *Gate) noteTest(command string) {
	if g.lastTest == "" || check.IsTest(command) {
		g.lastTest = command
	}
}

// try runs a command on the project plus what is ticked in the open review.
func (g *Gate) try(side *sideline, review event.Review, try event.Try, tried *trialReport) {
	side.stop()
	if try.Command == "" {
		return
	}
	g.lastTest = try.Command
	options := g.draftOptions()
	side.start(func(ctx context.Context) {
		report := func(output event.TrialOutput) {
			// The user has moved on from a trial that was stopped.
			if ctx.Err() == nil {
				output.Review = try.Review
				g.log.Emit(output)
			}
		}
		live := g.maskLive(func(text string) { report(event.TrialOutput{Text: text}) })
		outcome, err := g.runTrial(ctx, options, g.ticked(review, try.Files), shell.Spec{Command: try.Command, Output: live.write})
		live.flush()
		if err != nil {
			report(event.TrialOutput{Text: err.Error() + "\n", Summary: "not run"})
			return
		}
		tried.Store(new(g.mask("During the review the user ran this on the changes that they had ticked:\n$ " + try.Command + "\n" + outcome.Report())))
		report(event.TrialOutput{Summary: outcome.Summary()})
	})
}

// trialReport holds the words for the model on the last trial that has ended.
type trialReport struct{ atomic.Pointer[string] }

func (r *trialReport) text() string {
	if text := r.Load(); text != nil {
		return *text
	}
	return ""
}

// ticked returns what a yes would write now, which includes what the user has saved since the review opened.
func (g *Gate) ticked(review event.Review, contents map[string]diff.File) []diff.Change {
	files := round.Take(facing(review.Purpose, round.FilesOf(review.Files)), event.Work{Files: contents})
	merge(g.o.Workspace, files, round.File.Taken)
	return changesOf(files)
}

func (g *Gate) runTrial(ctx context.Context, options draft.Options, changes []diff.Change, spec shell.Spec) (shell.Outcome, error) {
	trial, err := draft.Trial(options, changes)
	if err != nil {
		return shell.Outcome{}, err
	}
	defer trial.Close()
	spec.Confine = trial.Confine
	spec.MaxLines, spec.MaxBytes = g.limits()
	write := spec.Output
	spec.Output = func(text string) { write(trial.Translate(text)) }
	outcome, err := g.o.Shell.Run(ctx, spec)
	outcome.Output = trial.Translate(outcome.Output)
	for _, warning := range trial.Warnings() {
		write("\n" + warning + "\n")
	}
	return outcome, err
}
