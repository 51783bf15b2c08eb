package evidence

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"sayso/agent/event"
	"sayso/tools/check"
)

// Failure is what a change broke.
type Failure struct {
	// Names is the checks that it broke, for the user, and Report what they said, for the model. Both are empty if it broke none.
	Names, Report string
}

// TurnOptions is what the checks at the end of a turn work with.
type TurnOptions struct {
	Runner   check.Runner
	Subject  Subject
	Commands []string
	// Approved reports whether a command may run where it cannot be confined.
	Approved func(command string) bool
	Emit     func(event.Event)
}

// CheckTurn runs each check on what a turn did, and emits its result. It blocks until all have ended, or ctx has.
func (c *Checker) CheckTurn(ctx context.Context, o TurnOptions) Failure {
	var broken, reports []string
	b, surveyErr := c.begin(ctx, o.Runner, o.Subject)
	for i, name := range names(o.Commands) {
		command := o.Commands[i]
		o.Emit(event.Doing{Text: "checking with " + name})
		result := check.Result{}
		err := surveyErr
		if err == nil {
			b.runner.Unconfined = o.Approved(command)
			result, err = b.judge(ctx, command, func(check.Result) { o.Emit(event.Doing{Text: "trying " + name + " without the change"}) })
		}
		if ctx.Err() != nil {
			return Failure{}
		}
		shown := withResult(event.Check{Command: command, Name: name}, result)
		o.Emit(endOf(shown, result, err))
		if err == nil && !result.Passed && !shown.Old {
			broken = append(broken, name)
			reports = append(reports, describe(shown))
		}
	}
	return Failure{Names: strings.Join(broken, ", "), Report: strings.Join(reports, "\n\n")}
}

func endOf(c event.Check, result check.Result, err error) event.CheckEnd {
	end := event.CheckEnd{Command: c.Command, Findings: []event.CheckFinding{}}
	if err != nil {
		_, end.Refused = errors.AsType[*check.UnconfinedError](err)
		end.Summary = fmt.Sprintf("not run: %v", err)
		return end
	}
	end.Passed = result.Passed
	end.FailedBefore = result.FailedBefore
	end.DurationMS = result.Took.Milliseconds()
	end.Summary = result.Summary
	for _, finding := range c.Findings {
		end.Findings = append(end.Findings, event.CheckFinding{Path: finding.Path, Line: finding.Line, Text: finding.Text, Before: finding.Before})
	}
	return end
}
