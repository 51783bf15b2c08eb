package agent

import (
	"context"

	"sayso/agent/event"
	"sayso/diffview/diff"
	"sayso/tools/sandbox"
	"sayso/tools/shell"
)

// try runs a command, confined, on the project plus what is ticked in the waiting review.
func (a *Agent) try(try event.Try) {
	q := a.question
	if q == nil || q.id != try.Review {
		return
	}
	q.stopTrial()
	if try.Command == "" {
		return
	}
	a.lastTest = try.Command
	ctx, stop := context.WithCancel(a.life)
	options, files := a.sandboxOptions(), q.files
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
		summary, err := a.runTrial(ctx, options, files, try, func(text string) { report(event.TrialOutput{Text: text}) })
		if err != nil {
			report(event.TrialOutput{Text: err.Error() + "\n", Summary: "not run"})
			return
		}
		report(event.TrialOutput{Summary: summary})
	}, func() {})
}

func (a *Agent) runTrial(ctx context.Context, options sandbox.Options, files []event.ReviewFile, try event.Try, output func(string)) (summary string, err error) {
	var changes []diff.Change
	for _, file := range files {
		change := file.Change
		var ticked bool
		if change.After, ticked = try.Files[change.Path]; !ticked {
			continue
		}
		if change.Before, err = a.ws.Load(change.Path); err != nil {
			return "", err
		}
		changes = append(changes, change)
	}
	draft, err := sandbox.Trial(options, changes)
	if err != nil {
		return "", err
	}
	defer draft.Close()
	spec := shell.Spec{Command: try.Command, Confine: draft.Confine, Output: output, MaxLines: maxResultLines, MaxBytes: largestResult}
	outcome, err := a.options.Shell.Run(ctx, spec)
	return outcome.Summary(), err
}
