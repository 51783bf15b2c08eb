package gate

import (
	"context"
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/agent/round"
	"sayso/diffview/diff"
	"sayso/tools/draft"
	"sayso/tools/sandbox"
	"sayso/tools/shell"
)

func (g *Gate) offerTrial(review *event.Review) {
	if len(review.Files) == 0 {
		return
	}
	review.Trial = g.lastTest
	if err := sandbox.Probe(); err != nil {
		review.NoTrial = err.Error()
	}
}

// noteTest remembers a command that looks like a check of the code.
func (g *Gate) noteTest(command string) {
	words := []string{"test", "check", "spec", "jest", "make"}
	if g.lastTest == "" || slices.ContainsFunc(words, func(word string) bool { return strings.Contains(command, word) }) {
		g.lastTest = command
	}
}

// try runs a command, confined, on the project plus what is ticked in the open review.
func (g *Gate) try(side *sideline, review event.Review, try event.Try) {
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
		report(event.TrialOutput{Summary: outcome.Summary()})
	})
}

// ticked returns what a yes would write now, which includes what the user has saved since the review opened.
func (g *Gate) ticked(review event.Review, contents map[string]diff.File) []diff.Change {
	files := round.Take(facing(review.Purpose, filesOf(review.Files)), event.Work{Files: contents})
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
	return g.o.Shell.Run(ctx, spec)
}
