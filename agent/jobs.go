package agent

import (
	"context"
	"slices"

	"sayso/agent/event"
	"sayso/agent/gate"
	"sayso/agent/loop"
)

// conversation is an open session, with all that a job needs to work in it.
type conversation = loop.Env

// job is work that takes time and can be interrupted. Its sequel, if it has one, runs unless the user has asked for something else.
type job func(ctx context.Context, c *conversation) (sequel job)

func (a *Agent) jobFor(command event.Command) job {
	return func(ctx context.Context, c *conversation) job {
		switch command.(type) {
		case event.Undo, event.Redo, event.Reopen, event.Rewind:
			// These write to the real files, so a draft is applied or discarded first.
			if goOn := c.Gate.ReviewDraft(ctx); c.Gate.HasDraft() {
				return a.goOnIf(goOn)
			}
		}
		switch command := command.(type) {
		case event.Prompt:
			return a.turn(ctx, c, &command)
		case event.Shell:
			c.Gate.RunForUser(ctx, command.Command)
		case event.Undo:
			c.Gate.Undo(ctx)
		case event.Redo:
			c.Gate.Redo(ctx)
		case event.Inspect:
			return a.goOnIf(c.Gate.Inspect(ctx, command.Files))
		case event.Offer:
			return a.goOnIf(c.Gate.Offer(ctx, command))
		case event.Reopen:
			return a.goOnIf(c.Gate.Reopen(ctx))
		case event.Rewind:
			a.rewind(ctx, c, command)
		case event.Compact:
			loop.Compact(ctx, c)
		case event.Open:
			a.open(ctx, command.Session)
		case event.SetMode:
			return a.goOnIf(c.Gate.LeaveDraft(ctx).Feedback() != "")
		}
		return nil
	}
}

// turn runs a turn. The review of its draft is a job of its own, as it opens after a stop too.
func (a *Agent) turn(ctx context.Context, c *conversation, prompt *event.Prompt) job {
	var unanswered []event.Prompt
	if prompt != nil {
		unanswered = append(unanswered, *prompt)
	}
	if a.inbox.Model().Client == nil {
		c.Log.Warn("No model is set up: choose one with /model, or start sayso with --provider and --model.")
		a.restore(unanswered)
		return nil
	}
	logged := c.Log.Prompts
	switch end := loop.Run(ctx, c, prompt); {
	case end.Status == event.RunFailed:
		if end.Steps > 0 {
			unanswered = nil
		}
		a.restore(append(unanswered, a.inbox.TakePrompts()...))
	case c.Log.Prompts == logged: // stopped while hooks were still reading the prompt
		a.restore(unanswered)
	}
	return func(ctx context.Context, c *conversation) job { return a.goOnIf(c.Gate.ReviewDraft(ctx)) }
}

// goOnIf returns the turn in which the model answers what a review gave it, if that gave it anything.
func (a *Agent) goOnIf(told bool) job {
	if !told || a.inbox.Model().Client == nil {
		return nil
	}
	return func(ctx context.Context, c *conversation) job { return a.turn(ctx, c, nil) }
}

// rewind goes back to before a prompt. The files go first, as their review may be cancelled.
func (a *Agent) rewind(ctx context.Context, c *conversation, to event.Rewind) {
	prompt, ok := c.Log.Prompt(to.Prompt)
	if !ok {
		return
	}
	changes := c.Log.Changes.Since(to.Prompt)
	var outcome gate.Outcome
	if to.Files && len(changes) > 0 {
		if outcome = c.Gate.Revert(ctx, "Rewind files", changes); outcome.Asked && !outcome.Took() {
			return
		}
	}
	if to.Conversation {
		c.Log.Record(event.Rewound{Prompt: to.Prompt})
		c.Log.Emit(event.Loaded{Session: c.Log.ID(), History: slices.Clip(c.Log.History)})
		if len(changes) > 0 {
			c.Log.Inform("Files may have changed since you last saw them. Read a file again before you rely on it." + outcome.Feedback())
		}
	} else {
		if len(changes) == 0 {
			c.Log.Tell("No file has changed since that prompt.")
		}
		c.Gate.Report(outcome, "The user took %s back to an earlier state.")
	}
	c.Log.Emit(event.Restore{Text: prompt.Text})
}
