// Package headless is the front end for scripts: no screen, and nobody to ask.
package headless

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/diffview/paint"
)

// The exit codes, which scripts rely on.
const (
	Finished    = 0
	Failed      = 1
	BadUsage    = 2
	Refused     = 3
	CheckFails  = 4
	Interrupted = 130
)

// Options says what to ask and where to report.
type Options struct {
	Prompt event.Prompt
	// JSON puts the events on Stdout in place of the answer.
	JSON bool
	// Patch is the file that takes the draft when the turn ends, and PatchPath gives a changed file's name in it.
	Patch     string
	PatchPath func(name string) string
	// ResumeCommand returns what the user types to go on with a session.
	ResumeCommand  func(session string) string
	Stdout, Stderr io.Writer
}

type run struct {
	Options
	agent    event.Agent
	progress progress
	session  string
	// inTurn is set from the turn's start to its end.
	inTurn           bool
	end              event.RunEnd
	refused, patched bool
	// failing holds the checks whose last run did not pass.
	failing map[string]bool
	draft   event.DraftSize
	err     error
}

// Run works on one prompt and returns the exit code. Cancelling ctx interrupts it.
func Run(ctx context.Context, agent event.Agent, o Options) int {
	r := &run{Options: o, agent: agent, progress: progress{out: o.Stderr}, failing: map[string]bool{}}
	Drive(ctx, agent, o.Prompt, r.handle)
	if r.Patch != "" && !r.patched && r.end.Status == event.Completed {
		r.writePatch(nil)
	}
	switch {
	case ctx.Err() != nil:
		return Interrupted
	case r.err != nil:
		r.progress.say("sayso: %v", r.err)
		return Failed
	case r.end.Status != event.Completed:
		return Failed
	case len(r.failing) > 0:
		return CheckFails
	case r.refused:
		return Refused
	}
	return Finished
}

// Drive has the agent do one job, passing on every event until it has stopped.
func Drive(ctx context.Context, agent event.Agent, job event.Command, handle func(event.Event)) {
	agent.Send(job)
	defer context.AfterFunc(ctx, func() { agent.Send(event.Interrupt{}) })()
	begun := false
	for e := range agent.Events() {
		if state, ok := e.(event.State); ok {
			if begun && !state.Busy {
				agent.Send(event.Quit{})
			}
			begun = begun || state.Busy
		}
		handle(e)
	}
}

func (r *run) handle(e event.Event) {
	if start, ok := e.(event.RunStart); ok {
		r.inTurn = true
		r.session = start.Session
	}
	switch {
	case r.inTurn && r.JSON:
		r.check(writeJSON(r.Stdout, e))
	case r.inTurn:
		r.check(r.progress.show(e, r.Stdout))
	}
	switch e := e.(type) {
	case event.State:
		r.draft = e.Draft
	case event.Notice:
		if !r.inTurn || !r.JSON {
			r.progress.say("sayso: %s", e.Text)
		}
	case event.CheckEnd:
		r.noteCheck(e)
	case event.ReviewOpen:
		if r.inTurn {
			r.refuse(e.Review)
		} else {
			r.endDraft(e.Review)
		}
	case event.RunEnd:
		if r.inTurn && e.Error != "" {
			r.progress.say("sayso: %s", e.Error)
		}
		if r.inTurn {
			r.inTurn = false
			r.end = e
		}
	}
}

// noteCheck keeps a check's result for the exit code.
func (r *run) noteCheck(end event.CheckEnd) {
	switch {
	case end.Refused:
		r.refused = true
		r.progress.say("sayso: refused the check `%s`, as it cannot be confined here. To allow it, add --allow %s.", end.Command, Quote("bash("+end.Command+")"))
	case end.Passed:
		delete(r.failing, end.Command)
	default:
		r.failing[end.Command] = true
	}
}

// check stops the run when its output has nowhere to go.
func (r *run) check(err error) {
	if err != nil && r.err == nil {
		r.err = fmt.Errorf("writing the output: %w", err)
		r.agent.Send(event.Interrupt{})
	}
}

// refuse answers a review that needs a person, and says what would have allowed it.
func (r *run) refuse(review event.Review) {
	var refused []string
	for _, file := range review.Files {
		if !file.Allowed {
			refused = append(refused, file.Change.Path)
		}
	}
	r.agent.Send(review.Answer(event.Unattended))
	if review.Purpose == event.ForAnswer {
		return // nothing is refused: the model is told to decide
	}
	if len(review.Calls) == 0 && review.Request != nil {
		return // not a call's question: the run's error explains it
	}
	// A path beyond the boundary is a failure of the call, which a run may well get over.
	r.refused = r.refused || review.Request == nil || !review.Request.Outside
	what := "the change to " + strings.Join(refused, ", ")
	if review.Request != nil {
		what = "`" + paint.OneLine(review.Request.Text) + "`"
	}
	r.progress.say("sayso: refused %s, which needs approval. %s", what, remedy(review))
}

func remedy(review event.Review) string {
	var flags []string
	for _, rule := range review.Rules {
		flags = append(flags, "--allow "+Quote(rule))
	}
	warnings := slices.Clone(review.Warnings)
	for _, file := range review.Files {
		warnings = append(warnings, file.Warnings...)
	}
	mode := "--mode auto"
	if review.Purpose == event.ForEdits {
		mode = "--mode edit"
	}
	switch {
	case review.Request != nil && review.Request.InEveryMode:
		if len(flags) == 0 {
			return review.Request.Reason
		}
		return "To allow it, add " + strings.Join(flags, " ") + "."
	case len(flags) > 0:
		return "To allow it, add " + strings.Join(flags, " ") + ", or " + mode + "."
	case review.Request != nil:
		return review.Request.Reason + " No rule covers it: run without -p to be asked, or see whether --mode auto allows it."
	case len(warnings) > 0:
		return strings.Join(warnings, " ") + " Run without -p to be asked."
	}
	return "No rule covers it: run without -p to be asked, or see whether --mode auto allows it."
}
