package agent

import (
	"context"
	"fmt"

	"sayso/agent/event"
	"sayso/diffview/diff"
	"sayso/tools/draft"
	"sayso/tools/shell"
)

// try runs a command, confined, on the project plus what is ticked in the waiting review.
func (a *Agent) try(try event.Try) {
	q := a.question
	if q == nil || q.ID != try.Review {
		return
	}
	q.stopTrial()
	if try.Command == "" {
		return
	}
	a.lastTest = try.Command
	ctx, stop := context.WithCancel(a.life)
	options, review := a.draftOptions(), q.Review
	previous, done := q.trialDone, make(chan struct{})
	q.stopTrial, q.trialDone = stop, done
	a.spawn(func() {
		defer close(done)
		if previous != nil {
			<-previous
		}
		report := func(output event.TrialOutput) {
			// The user has moved on from a trial that was stopped.
			if ctx.Err() == nil {
				output.Review = try.Review
				a.emit(output)
			}
		}
		summary, err := a.runTrial(ctx, options, review, try, func(text string) { report(event.TrialOutput{Text: text}) })
		if err != nil {
			report(event.TrialOutput{Text: err.Error() + "\n", Summary: "not run"})
			return
		}
		report(event.TrialOutput{Summary: summary})
	}, func() {})
}

// ticked returns what a yes would write now, which includes what the user has saved since the review opened.
func (a *Agent) ticked(review event.Review, files map[string]diff.File) (changes []diff.Change, err error) {
	for _, file := range review.Files {
		change := file.Change
		if review.Purpose == event.ForKeeping {
			change = change.Inverse()
		}
		var ticked bool
		if change.After, ticked = files[change.Path]; !ticked {
			continue
		}
		disk, err := a.ws.Load(change.Path)
		if err != nil {
			return nil, err
		}
		if change, err = diff.Rebase(change, disk); err != nil {
			return nil, fmt.Errorf("%s changed on disk in the same place as a ticked hunk: untick that hunk", file.Change.Path)
		}
		changes = append(changes, change)
	}
	return changes, nil
}

func (a *Agent) runTrial(ctx context.Context, options draft.Options, review event.Review, try event.Try, output func(string)) (summary string, err error) {
	changes, err := a.ticked(review, try.Files)
	if err != nil {
		return "", err
	}
	trial, err := draft.Trial(options, changes)
	if err != nil {
		return "", err
	}
	defer trial.Close()
	spec := shell.Spec{Command: try.Command, Confine: trial.Confine, Output: output, MaxLines: maxResultLines, MaxBytes: largestResult}
	outcome, err := a.options.Shell.Run(ctx, spec)
	return outcome.Summary(), err
}
