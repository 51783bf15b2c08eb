// Package loop runs one turn: ask the model, take its calls through the gate, word the results, and ask again.
// Everything here blocks, on the caller's goroutine. What the user does meanwhile waits in an Inbox that is read between steps.
package loop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sayso/agent/event"
	"sayso/agent/gate"
	"sayso/agent/instructions"
	"sayso/agent/llm"
	"sayso/agent/session"
	"sayso/config"
	"sayso/config/skill"
	"sayso/diffview/diff/phrase"
	"sayso/tools"
)

// Inbox holds what the user has asked for while a turn runs. Any goroutine may call it.
type Inbox interface {
	// Model returns the model that the next request goes to.
	Model() Model
	// SetWindow records what was learned of a model's window, which is 0 if it is being asked for.
	SetWindow(of Model, tokens int)
	// TakePrompts and TakeNotes return what waits for the model, from the user and from sayso.
	TakePrompts() []event.Prompt
	TakeNotes() []string
}

// Env is what a turn works with.
type Env struct {
	Log   *session.Recorder
	Gate  *gate.Gate
	Inbox Inbox
	// PrepareTools comes before a turn, and may wait for servers to start. Tools returns the tools as they now are.
	PrepareTools func(context.Context)
	Tools        func() *tools.Registry
	// Instructions is where the user's standing instructions come from. Each turn reads through a copy of it.
	Instructions instructions.Reader
	// Definitions are the skills, commands and sub-agents in force.
	Definitions []skill.Definition
	// Publish sends the standing state, as the log and the gate now have it.
	Publish func()
	// Go runs work in the background, with a context that ends when sayso does.
	Go       func(work func(context.Context))
	Version  string
	MaxSteps int
}

// turn is the work that follows from one prompt.
type turn struct {
	*Env
	// model and registry are those of the step under way.
	model        Model
	registry     *tools.Registry
	instructions instructions.Reader
	steps        int
	usage        llm.Usage
	repeats      repeats
	// role is set if the turn is a sub-agent's.
	role *skill.Definition
	// unfinished counts the replies in a row that had neither calls nor an answer.
	unfinished int
	// stops counts how often hooks have sent the model back.
	stops int
	// repairs counts how often failing checks have.
	repairs int
	// ended is set when the user has rejected something without a word, and so takes over.
	ended bool
}

func begin(ctx context.Context, env *Env) *turn {
	env.PrepareTools(ctx)
	t := &turn{Env: env}
	t.takeModel()
	t.rereadInstructions()
	return t
}

// takeModel takes up the model that is chosen now, with the tools that suit it.
func (t *turn) takeModel() {
	t.model = t.Inbox.Model()
	t.registry = t.Tools()
	if config.FamilyOf(t.model.Name).EditTool == config.ApplyPatch {
		t.registry = t.registry.WithPatches()
	}
}

// Run lets the model work until it has nothing more to do. Without a prompt, it answers what it was last told.
func Run(ctx context.Context, env *Env, prompt *event.Prompt) event.RunEnd {
	began := time.Now()
	env.Log.Record(event.RunStart{Version: env.Version, Session: env.Log.ID(), Model: env.Inbox.Model().Name, Mode: env.Gate.Mode()})
	t := begin(ctx, env)
	err := t.Gate.CheckDraft()
	if err == nil {
		t.preparePrefix()
		t.updateInstructions()
		t.Gate.NoteDraft()
		if prompt != nil {
			t.Gate.BeginTurn()
			err = t.admit(ctx, *prompt)
		}
	}
	if err == nil {
		err = t.runSteps(ctx)
	}

	end := event.RunEnd{Status: event.Completed, Steps: t.steps, Usage: t.usage, DurationMS: time.Since(began).Milliseconds()}
	switch {
	case ctx.Err() != nil:
		end.Status = event.RunInterrupted
	case err != nil:
		end.Status = event.RunFailed
		end.Error = err.Error()
		// A prompt that the server will never take must not spoil the rest of the session.
		end.Withdrawn = t.steps == 0 && (llm.IsKind(err, llm.Overflow) || llm.IsKind(err, llm.Refused))
	}
	t.Publish()
	t.Log.Record(end)
	return end
}

func (t *turn) runSteps(ctx context.Context) error {
	for ctx.Err() == nil {
		if t.steps >= t.MaxSteps {
			return fmt.Errorf("stopped at the limit of %s in a turn: say \"go on\", or raise it with --max-steps", phrase.Count(t.MaxSteps, "step"))
		}
		reply, err := t.step(ctx)
		if err != nil {
			return err
		}
		if reply.Unfinished == nil {
			t.unfinished = 0
		} else if err := t.askAgain(*reply.Unfinished); err != nil {
			return err
		}
		calls := reply.Message.Calls()
		if len(calls) > 0 {
			if err := t.runCalls(ctx, calls, reply.Truncated); err != nil {
				return err
			}
		}
		if t.ended || ctx.Err() != nil {
			break
		}
		prompted := t.admitQueued(ctx)
		if len(calls) == 0 && !prompted && reply.Unfinished == nil && !t.sentBack(ctx, reply.Message.Text()) {
			if !t.Gate.CheckTurn(ctx, t.repairs, t.steps < t.MaxSteps) {
				return errorIfCut(reply)
			}
			t.repairs++
		}
		if !prompted && t.repeats.stuck() {
			if err := t.askToGoOn(ctx); err != nil || t.ended {
				return err
			}
		}
	}
	return ctx.Err()
}

// errCutOff ends a turn whose answer is incomplete. To ask for the rest would leave a seam that a script could not see.
var errCutOff = errors.New("the answer is incomplete: say \"go on\", or raise the model's max_output setting")

func errorIfCut(answer llm.Reply) error {
	if answer.Truncated {
		return errCutOff
	}
	return nil
}

func (t *turn) addPrompt(ctx context.Context, prompt event.Prompt) {
	attachments := slices.Concat(prompt.Attachments, t.attach(ctx, prompt.Mentions))
	t.Log.Record(event.UserMessage{Number: t.Log.Prompts + 1, Source: event.FromPrompt, Text: prompt.Text, Attachments: attachments})
}
