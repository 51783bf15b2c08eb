package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/agent/policy"
	"sayso/tools"
	"sayso/tools/shell"
	"sayso/tools/track"
)

// execute runs a shell command or an MCP tool.
func (b *batch) execute(c *call) {
	if b.blocked != "" {
		c.result.Output = fmt.Sprintf("[tool] Not run because %s; send it again if it still applies.", b.blocked)
		b.finish(c, event.ToolEnd{Status: event.Skipped, ErrorKind: string(tools.ToolError)})
		return
	}
	if !b.showDraftTo(c) || !b.plan(c) {
		b.block("an earlier command was not run")
		return
	}
	rules := b.policy()
	var decision policy.Decision
	if c.effect == tools.Runs {
		b.await(func() { decision = rules.Command(c.plan.Command, c.plan.Network) })
	} else {
		decision = rules.MCP(c.plan.Server, c.plan.Tool)
	}
	if !b.permit(c, decision) {
		b.block("an earlier command was refused")
		return
	}
	b.noteTest(c.plan.Command)

	var err error
	var patch string
	confined := rules.Confined && c.effect == tools.Runs
	if decision.ReadOnly || confined {
		b.await(func() { err = b.perform(c) })
	} else {
		patch, err = b.performTracked(c)
	}
	if confined && b.measureDraft() {
		b.turn.repeats = repeats{}
	}
	c.result.Output = b.hideKey(c.result.Output)
	switch {
	case b.ctx.Err() != nil:
		c.result.Output, c.result.Summary = strings.TrimSpace("[tool] The user interrupted this call.\n"+c.result.Output), ""
		b.finish(c, event.ToolEnd{Status: event.Interrupted, ErrorKind: string(tools.ToolError), Diff: patch})
	case err != nil:
		b.fail(c, err)
		b.block("an earlier command could not be run")
	default:
		b.finish(c, event.ToolEnd{Status: event.Done, Diff: patch})
	}
}

// hideKey keeps the model's key from the log and the model. A short one is a placeholder, such as "ollama", and a word too.
func (a *Agent) hideKey(output string) string {
	const shortest = 16
	if len(a.model.Key) < shortest {
		return output
	}
	return strings.ReplaceAll(output, a.model.Key, "[key]")
}

// block keeps the reply's remaining commands from running on code that the model did not expect.
func (b *batch) block(why string) {
	if b.blocked == "" && b.draft == nil {
		b.blocked = why
	}
}

// performTracked runs a call that may write, records what changed meanwhile, and returns that as a patch.
func (b *batch) performTracked(c *call) (patch string, err error) {
	var report track.Report
	var untracked error
	b.await(func() {
		untracked = b.tracker.Before(b.ctx)
		if err = b.ctx.Err(); err != nil {
			return
		}
		err = b.perform(c)
		// What a command did before it was stopped must be undoable too.
		var unseen error
		if report, unseen = b.tracker.After(context.WithoutCancel(b.ctx)); unseen == nil || untracked == nil {
			untracked = unseen // if only the store failed, the report names what that cost
		}
	})
	if untracked != nil && !errors.Is(untracked, context.Canceled) {
		b.record(event.Notice{Warning: true, Text: fmt.Sprintf("What this command changed is not shown and cannot be undone: %v", untracked)})
	}
	if len(report.Changes) == 0 && len(report.Uncovered) == 0 {
		return "", err
	}
	var kept stored
	b.await(func() { kept = b.keep(report.Changes) })
	changed := kept.event(event.ByCommand, b.log.Prompts)
	changed.MovedHead, changed.Uncovered = report.MovedHead, slices.Concat(report.Uncovered, changed.Uncovered)
	b.record(changed)
	if len(changed.Files) > 0 {
		b.turn.repeats = repeats{}
		c.result.Output += "\n\nFiles changed while this ran: " + listFiles(changed.Files)
	}
	return kept.patch(), err
}

// permit applies the policy to a read or a command, asking the user if it says so.
// It closes the call unless that may run.
func (b *batch) permit(c *call, decision policy.Decision) bool {
	switch decision.Outcome {
	case policy.Allow:
		return true
	case policy.Deny:
		b.fail(c, denied(decision))
		return false
	}
	review := event.Review{
		Purpose:  event.ForAccess,
		Title:    "Allow?",
		Calls:    []string{c.ID},
		Request:  &event.Request{Text: c.name + " " + c.plan.Path.Name, Reason: decision.Reason},
		Warnings: decision.Warnings,
		Rules:    offer(nil, decision),
	}
	switch c.effect {
	case tools.Runs:
		review.Purpose, review.Title, review.Request.Text = event.ForCommand, "Run command?", c.plan.Command
		for _, span := range decision.Spans {
			review.Request.Spans = append(review.Request.Spans, event.Span{Start: span.Start, End: span.End})
		}
	case tools.Calls:
		review.Request.Text = fmt.Sprintf("%s/%s %s", c.plan.Server, c.plan.Tool, indentJSON(c.Arguments))
	}
	verdict := b.askRequest(b.ctx, review)
	if b.ctx.Err() != nil {
		return false
	}
	if verdict.Choice != event.Apply {
		c.result.Output = refusal(verdict, "this call, so it did not run") + feedback(nil, verdict.Message)
		b.finish(c, event.ToolEnd{Status: event.Rejected, ErrorKind: string(tools.PermissionError)})
		b.turn.ended = silent(verdict)
	}
	return verdict.Choice == event.Apply
}

func denied(decision policy.Decision) error {
	return &tools.Error{Kind: tools.PermissionError, Message: decision.Reason + " Do not try to get round this; go on without it, or tell the user."}
}

// noteTest remembers a command that looks like a check of the code.
func (a *Agent) noteTest(command string) {
	words := []string{"test", "check", "spec", "jest", "make"}
	if a.lastTest == "" || slices.ContainsFunc(words, func(word string) bool { return strings.Contains(command, word) }) {
		a.lastTest = command
	}
}

// runUserCommand runs the user's own command. What it changes is the user's work, so undo leaves it alone.
func (a *Agent) runUserCommand(ctx context.Context, command string) {
	a.emit(event.Doing{Text: "running " + command})
	spec := shell.Spec{Command: command, MaxLines: maxResultLines, MaxBytes: a.maxResultBytes()}
	var outcome shell.Outcome
	var err error
	a.await(func() { outcome, err = a.options.Shell.Run(ctx, spec) })
	if err != nil && ctx.Err() == nil {
		a.warn("%v", err)
		return
	}
	a.noteTest(command)
	a.record(event.UserMessage{Source: event.FromShell, Text: "$ " + command + "\n" + a.hideKey(outcome.Report())})
}
