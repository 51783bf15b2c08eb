package evidence

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"sayso/agent/event"
	"sayso/diffview/diff"
	"sayso/tools/check"
)

const (
	// slow is when a check that is still running gets a remark.
	slow = 20 * time.Second
	// Files outside the review are shown up to these limits. The output still names the others.
	mostOutside, largestOutside = 20, 1 << 20
)

// start runs the checks one after another, as tools that share a machine and a build cache do not gain by running at once.
func (w *Watch) start(commands []string, delay time.Duration, asked bool) {
	w.update.Offer = nil
	w.update.SuggestsOffer = false
	w.update.LastTest = nil
	w.reset(commands, event.CheckRunning)
	checks := slices.Clone(w.update.Checks)
	files := w.update.Files
	w.o.Start(func(ctx context.Context) {
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return
		}
		runner := w.o.Runner
		runner.Unconfined = asked && w.o.Unconfined != ""
		b, err := w.checker.begin(ctx, runner, Subject{With: w.o.Ticked(files), Without: w.o.Ticked(w.contents(nil))})
		b.fresh = asked
		for i, c := range checks {
			if err == nil {
				c = w.runOne(ctx, b, i, c)
			} else {
				c = notRun(c, err)
			}
			w.finish(ctx, i, c)
		}
	})
}

// runOne returns a check with its result. Meanwhile it reports what takes long.
func (w *Watch) runOne(ctx context.Context, b *batch, i int, c event.Check) event.Check {
	remark := func(text, output string) {
		w.report(ctx, func() {
			if shown := &w.update.Checks[i]; shown.State == event.CheckRunning {
				shown.Remark = text
				shown.Output = output
			}
		})
	}
	hanging := time.AfterFunc(slow, func() {
		remark(fmt.Sprintf("%s is still running after %g s. It is stopped after %g minutes.", c.Name, slow.Seconds(), b.runner.Timeout.Minutes()), "")
	})
	defer hanging.Stop()
	result, err := b.judge(ctx, c.Command, func(failure check.Result) {
		hanging.Stop()
		remark(fmt.Sprintf("%s failed (%s), and now runs without the change, to tell what is new.", c.Name, failure.Summary), failure.Output)
	})
	if err != nil {
		return notRun(c, err)
	}
	return withResult(c, result)
}

func (w *Watch) finish(ctx context.Context, i int, c event.Check) {
	loaded := w.loadOutside(c.Findings)
	w.report(ctx, func() {
		w.update.Checks[i] = c
		if c.State != event.CheckWaiting {
			w.finished[c.Command] = finished{c, w.update.Files}
		}
		// The files of findings that are being checked again stay until then.
		outside := map[string]diff.File{}
		for _, c := range w.update.Checks {
			for _, finding := range w.finished[c.Command].check.Findings {
				file := cmp.Or(loaded[finding.Path], w.outside(finding.Path))
				if file != nil && !finding.Before {
					outside[finding.Path] = *file
				}
			}
		}
		w.update.Outside = outside
	})
}

func (w *Watch) outside(path string) *diff.File {
	if file, ok := w.update.Outside[path]; ok {
		return &file
	}
	return nil
}

// loadOutside reads the files that have new findings and are not in the review.
func (w *Watch) loadOutside(findings []event.Note) map[string]*diff.File {
	loaded := map[string]*diff.File{}
	inReview := w.contents(nil)
	for _, finding := range findings {
		if _, in := inReview[finding.Path]; in || finding.Before || loaded[finding.Path] != nil || len(loaded) == mostOutside {
			continue
		}
		if file, err := w.o.Runner.Draft.Workspace.Load(finding.Path); err == nil && file.Exists && len(file.Data) <= largestOutside {
			loaded[finding.Path] = &file
		}
	}
	return loaded
}

// report publishes a change, unless its run has been stopped.
func (w *Watch) report(ctx context.Context, change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if ctx.Err() == nil {
		change()
		w.publish()
	}
}
