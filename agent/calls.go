package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"sayso/agent/event"
	"sayso/agent/llm"
	"sayso/tools"
	"sayso/tools/workspace"
)

// call is one tool call on its way to a result.
type call struct {
	*llm.Call
	name   string
	effect tools.Effect
	args   tools.Args
	plan   tools.Plan
	result tools.Result
	took   time.Duration
}

// batch runs the calls of one reply. Edits up to the next command share a
// review. Reads ahead of them run first, and reads among them after the commit.
type batch struct {
	*Agent
	ctx  context.Context
	turn *turn
	// truncated is set if the reply ran into the output limit.
	truncated bool

	reads, edits []*call
	staged       *workspace.Staged
	// known holds the hashes of what the staged edits have shown the model.
	known map[string]string
	// blocked says why the reply's remaining commands must not run.
	blocked string
}

// runCalls gives every call of a reply exactly one result.
func (a *Agent) runCalls(ctx context.Context, t *turn, calls []*llm.Call, truncated bool) error {
	b := &batch{Agent: a, ctx: ctx, turn: t, truncated: truncated}
	err := a.settleDraft(ctx)
	if err == nil {
		b.run(calls)
	}
	if ctx.Err() != nil {
		a.closeOpenCalls(event.Interrupted, "[tool] Not done: the user interrupted the turn.")
	} else {
		a.closeOpenCalls(event.Skipped, "[tool] Not done: the turn ended first.")
	}
	return err
}

func (b *batch) run(calls []*llm.Call) {
	b.resetStage()
	for _, request := range calls {
		effect := b.effectOf(request.Name)
		switch {
		case effect == tools.Runs || effect == tools.Calls:
			b.flush()
		case effect == tools.Edits && len(b.edits) == 0:
			b.runReads()
		}
		if b.over() {
			return
		}
		c := b.start(request)
		switch effect {
		case tools.Reads:
			b.reads = append(b.reads, c)
		case tools.Edits:
			b.stage(c)
		default:
			b.execute(c)
		}
	}
	b.flush()
}

// effectOf takes an unknown tool for an edit, so that no command runs as though it had worked.
func (a *Agent) effectOf(name string) tools.Effect {
	tool, err := a.registry.Find(name)
	if err != nil {
		return tools.Edits
	}
	return tool.Definition().Effect
}

func (b *batch) over() bool { return b.turn.ended || b.ctx.Err() != nil }

func (b *batch) flush() {
	if !b.over() {
		b.commitEdits()
	}
	b.runReads()
}

// start logs that a call has begun.
func (a *Agent) start(request *llm.Call) *call {
	c := &call{Call: request, name: a.toolName(request), effect: a.effectOf(request.Name)}
	start := event.ToolStart{ID: c.ID, Name: c.name, Arguments: json.RawMessage("null")}
	if args, err := tools.ParseArgs(c.Arguments); err == nil && c.Malformed == "" {
		c.args, start.Arguments, start.Target = args, c.Arguments, args.Target()
	}
	a.record(start)
	return c
}

// toolName returns the tool's own name, however the model spelt it.
func (a *Agent) toolName(request *llm.Call) string {
	if tool, err := a.registry.Find(request.Name); err == nil {
		return tool.Definition().Name
	}
	return request.Name
}

// plan works out what a call would do, or closes it with the reason why it cannot be done.
func (b *batch) plan(c *call) bool {
	tool, err := b.registry.Find(c.Name)
	switch {
	case err != nil:
	case c.Malformed != "" && b.truncated:
		err = fmt.Errorf("the arguments of %s were cut off at your output limit, so it did not run. Do the work in smaller calls", c.name)
	case c.Malformed != "":
		err = fmt.Errorf("the arguments of %s are not a valid JSON object, so it did not run. Send the call again. They were: %s", c.name, clip(c.Malformed, 300))
	default:
		env := b.env()
		env.Staged, env.Known = b.staged, b.knownHash
		c.plan, err = tool.Plan(env, c.args)
	}
	if err != nil {
		b.fail(c, err)
	}
	return err == nil
}

func (a *Agent) env() *tools.Env {
	rules := a.policy()
	env := &tools.Env{
		Workspace: a.files(),
		Shell:     a.options.Shell,
		Readable:  rules.Readable,
		MaxLines:  maxResultLines,
		MaxBytes:  a.maxResultBytes(),
	}
	if rules.Confined {
		env.Confine = a.draft.Confine
	}
	return env
}

func (b *batch) knownHash(path string) string {
	if hash, ok := b.known[path]; ok {
		return hash
	}
	return b.log.Context.Known(path)
}

// perform runs a planned call on the caller's goroutine.
func (b *batch) perform(c *call) (err error) {
	began := time.Now()
	c.result, err = c.plan.Run(b.ctx, func(text string) { b.emit(event.ToolOutput{ID: c.ID, Text: text}) })
	c.took = time.Since(began)
	return err
}

// runReads runs the waiting reads side by side.
func (b *batch) runReads() {
	reads := slices.DeleteFunc(b.reads, func(c *call) bool {
		return b.over() || !b.plan(c) || !b.permit(c, b.policy().Read(c.plan.Path))
	})
	b.reads = nil
	if b.over() {
		return
	}
	running := len(reads)
	for _, c := range reads {
		var err error
		b.spawn(func() { err = b.perform(c) }, func() {
			running--
			if err != nil {
				b.fail(c, err)
			} else {
				b.finish(c, event.ToolEnd{Status: event.Done})
			}
		})
	}
	b.serveUntil(func() bool { return running == 0 })
}

// fail closes a call with an error for the model.
func (b *batch) fail(c *call, err error) {
	if b.ctx.Err() != nil {
		return // left open, to be closed as interrupted
	}
	fault := tools.AsError(err)
	c.result = tools.Result{Output: fault.Error()}
	b.finish(c, event.ToolEnd{Status: event.Failed, ErrorKind: string(fault.Kind)})
}

// finish closes a call with its result.
func (b *batch) finish(c *call, end event.ToolEnd) {
	end.ID, end.Name, end.DurationMS = c.ID, c.name, c.took.Milliseconds()
	end.Output = c.result.Output + b.turn.repeats.note(c.Call, c.result.Output)
	end.Details = event.Details{Summary: c.result.Summary, Unsuccessful: c.result.Unsuccessful}
	if c.result.Hash != "" {
		end.Details.Path, end.Details.Hash = c.plan.Path.Name, c.result.Hash
	}
	b.record(end)
}

// closeOpenCalls gives a result to each call that has none, after a cancel, an error or a crash.
func (a *Agent) closeOpenCalls(status event.Status, output string) {
	for _, open := range slices.Clone(a.log.Context.Open) {
		if !open.Started {
			a.start(open.Call)
		}
		a.record(event.ToolEnd{ID: open.ID, Name: a.toolName(open.Call), Status: status, ErrorKind: string(tools.ToolError), Output: output})
	}
}
