package evidence

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"sayso/agent/event"
	"sayso/diffview/diff"
	"sayso/tools/check"
)

// pause is how long the ticks must rest before the checks run again.
const pause = 300 * time.Millisecond

// WatchOptions is what a review's checks work with.
type WatchOptions struct {
	Runner   check.Runner
	Review   event.Review
	Commands *Commands
	// Ticked returns what a yes would write, given a content for each of the review's files.
	Ticked func(map[string]diff.File) []diff.Change
	// Unconfined says what the checks can reach, or is empty if they are confined.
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
