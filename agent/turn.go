package agent

import (
	"context"
	"fmt"
	"slices"
	"time"

	"sayso/agent/event"
	"sayso/agent/llm"
	"sayso/tools"
)

// turn is the work that follows from one prompt.
type turn struct {
	steps   int
	usage   llm.Usage
	repeats repeats
	// ended is set when the user has rejected something without a word, and so takes over.
	ended bool
}

// converse runs a turn and, for as long as the review of its draft sends the model back, more.
func (a *Agent) converse(ctx context.Context, prompt event.Prompt) {
	if a.model.Client == nil {
		a.warn("No model is set up: choose one with /model, or start sayso with --provider and --model.")
		a.emit(event.Restore{Text: prompt.Text})
		return
	}
	a.runTurn(ctx, &prompt)
	// The draft's review opens after a stop too.
	a.reviewDraftAndGoOn()
}

// runTurn lets the model work until it has nothing more to do. Without a prompt, it answers what it was last told.
func (a *Agent) runTurn(ctx context.Context, prompt *event.Prompt) {
	began := time.Now()
	a.record(event.RunStart{Version: a.options.Version, Session: a.log.ID(), Model: a.model.Name, Mode: a.mode})
	a.loadTools(ctx)
	a.preparePrefix()
	if prompt != nil {
		a.addPrompt(ctx, *prompt)
	}
	t := &turn{}
	err := a.runSteps(ctx, t)

	end := event.RunEnd{Status: event.Completed, Steps: t.steps, Usage: t.usage, DurationMS: time.Since(began).Milliseconds()}
	switch {
	case ctx.Err() != nil:
		end.Status = event.RunInterrupted
	case err != nil:
		end.Status, end.Error = event.RunFailed, err.Error()
		// A prompt that the server will never take must not spoil the rest of the session.
		end.Withdrawn = t.steps == 0 && (llm.IsKind(err, llm.Overflow) || llm.IsKind(err, llm.Refused))
	}
	a.record(end)
	if end.Status == event.RunFailed {
		if t.steps == 0 && prompt != nil {
			a.backlog = slices.Insert(a.backlog, 0, event.Command(*prompt))
		}
		a.restoreQueued()
	}
}

func (a *Agent) runSteps(ctx context.Context, t *turn) error {
	for ctx.Err() == nil {
		if t.steps >= a.options.MaxSteps {
			return fmt.Errorf("stopped at the limit of %s in a turn: say \"go on\", or raise it with --max-steps", tools.Count(a.options.MaxSteps, "step"))
		}
		reply, err := a.step(ctx, t)
		if err != nil {
			return err
		}
		calls := reply.Message.Calls()
		if len(calls) > 0 {
			if err := a.runCalls(ctx, t, calls, reply.Truncated); err != nil {
				return err
			}
		}
		if t.ended || ctx.Err() != nil {
			break
		}
		queued := a.takePrompts()
		for _, prompt := range queued {
			a.addPrompt(ctx, prompt)
		}
		if len(calls) == 0 && len(queued) == 0 {
			return nil
		}
		if len(queued) == 0 && t.repeats.stuck() {
			if err := a.askToGoOn(ctx, t); err != nil || t.ended {
				return err
			}
		}
	}
	return ctx.Err()
}

func (a *Agent) addPrompt(ctx context.Context, prompt event.Prompt) {
	attachments := slices.Concat(prompt.Attachments, a.attach(ctx, prompt.Mentions))
	a.record(event.UserMessage{Number: a.log.Prompts + 1, Source: event.FromPrompt, Text: prompt.Text, Attachments: attachments})
}
