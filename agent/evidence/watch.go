package evidence

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"sayso/agent/event"
	"sayso/diffview/diff"
	"sayso/tools/check"
)

const (
	// pause is how long the ticks must rest before the checks run again.
	pause = 300 * time.Millisecond
	// slow is when a check that is still running gets a remark.
	slow = 20 * time.Second
	// Files outside the review are shown up to these limits. The output still names the others.
	mostOutside, largestOutside = 20, 1 << 20
)

// WatchOptions is what a review's checks work with.
type WatchOptions struct {
	Runner   check.Runner
	Review   event.Review
	Commands *Commands
	// Ticked returns what a yes would write, given a content for each of the review's files.
	Ticked func(map[string]diff.File) []diff.Change
	// Unconfined says what a command can reach, or is empty if it is confined.
	Unconfined string
	LastTest   *event.LastTest
	Emit       func(event.Event)
	// Start begins work in the background, once it has stopped the earlier work. Stop only stops that.
	Start func(func(context.Context))
	Stop  func()
}

// Watch keeps the checks of an open review in step with its ticks. One goroutine calls its methods. A nil Watch does nothing.
type Watch struct {
	o       WatchOptions
	checker *Checker

	// mu is held while a run is stopped or reports, so that none reports after it was stopped.
	mu     sync.Mutex
	update event.CheckUpdate
	// finished holds each command's last result, which outlasts the start of its next run.
	finished map[string]finished
}

type finished struct {
	check event.Check
	files map[string]diff.File
}

// Watch starts the checks for a review that has just opened, where they may start by themselves.
func (c *Checker) Watch(o WatchOptions) *Watch {
	w := &Watch{o: o, checker: c, finished: map[string]finished{}}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.update = event.CheckUpdate{Review: o.Review.ID, Files: w.contents(o.Review.Work().Files), Unconfined: o.Unconfined, LastTest: o.LastTest}
	commands := o.Commands.List()
	switch {
	case len(commands) == 0:
		w.update.Offer = check.Implied(o.Runner.Draft.Workspace)
		w.update.SuggestsOffer = len(w.update.Offer) > 0 && o.Commands.suggest()
		if len(w.update.Offer) > 0 || o.LastTest != nil {
			w.publish()
		}
	case o.Unconfined != "":
		w.reset(commands, event.CheckWaiting)
	default:
		w.start(commands, 0, false)
	}
	return w
}

// Handle takes a SaveWork or a RunChecks.
func (w *Watch) Handle(command event.Command) {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	switch command := command.(type) {
	case event.SaveWork:
		w.follow(w.contents(command.Work.Files))
	case event.RunChecks:
		w.answerOffer(command)
		if commands := w.o.Commands.List(); len(commands) > 0 {
			w.update.Files = w.contents(command.Files)
			w.start(commands, 0, true)
		}
	}
}

// Close stops the checks. No update follows.
func (w *Watch) Close() {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.o.Stop()
}

// Report words the results so far for the model, given the ticks of the verdict.
func (w *Watch) Report(ticked map[string]diff.File) string {
	if w == nil {
		return ""
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	text := ""
	final := w.contents(ticked)
	for _, c := range w.update.Checks {
		if last, ok := w.finished[c.Command]; ok {
			text += "\n\n" + describe(last.check)
			if !sameContents(last.files, final) {
				text += "\nThe user changed their ticks or edits after that run."
			}
		}
	}
	if text == "" {
		return ""
	}
	return "During the review, the project's checks ran on the changes that the user had ticked." + text
}

// contents names every file of the review, as one that the ticks leave out is as it was.
func (w *Watch) contents(ticked map[string]diff.File) map[string]diff.File {
	files := map[string]diff.File{}
	for _, file := range w.o.Review.Files {
		content, ok := ticked[file.Change.Path]
		if !ok {
			content = file.Change.Before
		}
		files[file.Change.Path] = content
	}
	return files
}

func sameContents(a, b map[string]diff.File) bool { return maps.EqualFunc(a, b, diff.File.Equal) }

// follow deals with a change of the ticks.
func (w *Watch) follow(files map[string]diff.File) {
	if len(w.update.Checks) == 0 || sameContents(files, w.update.Files) {
		return
	}
	var commands []string
	for _, c := range w.update.Checks {
		commands = append(commands, c.Command)
	}
	switch {
	case w.o.Unconfined == "":
		w.update.Files = files
		w.start(commands, pause, false)
	case w.update.Checks[len(commands)-1].State == event.CheckRunning:
		w.o.Stop()
		for i, c := range w.update.Checks {
			if c.State == event.CheckRunning {
				w.update.Checks[i] = event.Check{Command: c.Command, Name: c.Name, State: event.CheckWaiting}
			}
		}
		w.publish()
	}
}

func (w *Watch) answerOffer(answer event.RunChecks) {
	var err error
	switch {
	case len(w.update.Offer) == 0:
	case answer.Decline:
		w.update.SuggestsOffer = false
		err = w.o.Commands.keep(nil, event.ThisProject)
		w.publish()
	case answer.Keep != "":
		err = w.o.Commands.keep(w.update.Offer, answer.Keep)
	}
	if err != nil {
		w.o.Emit(event.Notice{Warning: true, Text: err.Error()})
	}
}

func (w *Watch) publish() {
	update := w.update
	update.Checks = slices.Clone(update.Checks)
	update.Outside = maps.Clone(update.Outside)
	w.o.Emit(update)
}

func (w *Watch) reset(commands []string, state event.CheckState) {
	w.update.Checks = nil
	for i, name := range names(commands) {
		w.update.Checks = append(w.update.Checks, event.Check{Command: commands[i], Name: name, State: state})
	}
	w.publish()
}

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
