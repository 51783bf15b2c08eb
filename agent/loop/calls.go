package loop

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"sayso/agent/event"
	"sayso/agent/gate"
	"sayso/agent/hook"
	"sayso/agent/llm"
	"sayso/agent/session"
	"sayso/agent/wording"
	"sayso/tools"
	"sayso/tools/workspace"
)

// call is one tool call on its way to a result.
type call struct {
	*llm.Call
	// tool is nil if there is none of that name, and unknown then says so.
	tool    tools.Tool
	unknown error
	name    string
	effect  tools.Effect
	args    tools.Args
	// env and plan are set once the call is planned.
	env    *tools.Env
	plan   tools.Plan
	result gate.Result
	took   time.Duration
	// hooked is the call as hooks see it, and before what they said of it.
	hooked hook.Call
	before hook.Outcome
}

// batch runs the calls of one reply. Edits up to the next command share a
// review. Reads and tasks ahead of them run first, and those among them after the commit.
type batch struct {
	*turn
	// truncated is set if the reply ran into the output limit.
	truncated bool

	reads, tasks, edits []*call
	// answered is set once the user has answered a question, of which the reply's later calls know nothing.
	answered bool
	// staged is nil until an edit is staged, and known holds the hashes of what the staged edits have shown the model.
	staged *workspace.Staged
	known  map[string]string
	// blocked says why the reply's remaining commands must not run.
	blocked string
	// room is how many more bytes of results the reply may have, and waiting how many calls have none yet.
	room, waiting int
}

// runCalls gives every call of a reply exactly one result.
func (t *turn) runCalls(ctx context.Context, calls []*llm.Call, truncated bool) error {
	unfinished := gate.Skipped("the turn ended first")
	left, err := t.Gate.Prepare(ctx)
	switch {
	case err != nil:
	case left.Asked && !left.AsProposed() && left.Verdict.Choice != event.Later:
		unfinished = gate.Skipped("the user left draft mode without applying all of the draft that this call was to see")
		t.ended = left.EndsTurn()
	default:
		b := &batch{turn: t, truncated: truncated, room: t.model.maxReplyResultBytes(), waiting: len(calls)}
		b.run(ctx, calls)
	}
	if ctx.Err() != nil {
		CloseOpenCalls(t.Log, t.registry, event.Interrupted, "[tool] Not done: the user interrupted the turn.")
	} else {
		CloseOpenCalls(t.Log, t.registry, event.Skipped, unfinished.Output)
	}
	return err
}

func (b *batch) run(ctx context.Context, calls []*llm.Call) {
	for _, request := range calls {
		c := newCall(b.registry, request)
		switch {
		case c.tool == nil || c.effect == tools.Reads || c.effect == tools.Delegates:
		case c.effect != tools.Edits:
			b.flush(ctx)
		case len(b.edits) == 0:
			b.runReads(ctx)
			b.runTasks(ctx)
		}
		if b.over(ctx) {
			return
		}
		c.start(b.Log)
		switch {
		case c.tool == nil:
			// It may have been meant as an edit, so no command runs as though it had worked.
			b.finish(c, gate.Failed(c.unknown))
			b.block("an earlier call named a tool that does not exist")
		case c.effect == tools.Reads:
			b.reads = append(b.reads, c)
		case c.effect == tools.Delegates:
			b.tasks = append(b.tasks, c)
		case c.effect == tools.Asks:
			b.askUser(ctx, c)
		case b.answered:
			b.finish(c, gate.Skipped("it was sent before the user had answered"))
		case c.effect == tools.Edits:
			b.stage(ctx, c)
		default:
			b.execute(ctx, c)
		}
	}
	b.flush(ctx)
}

func (b *batch) over(ctx context.Context) bool { return b.ended || ctx.Err() != nil }

func (b *batch) flush(ctx context.Context) {
	if !b.over(ctx) {
		b.commitEdits(ctx)
	}
	b.runReads(ctx)
	b.runTasks(ctx)
}

// block keeps the reply's remaining commands from running on code that the model did not expect.
func (b *batch) block(why string) {
	if b.blocked == "" && !b.Gate.HasDraft() {
		b.blocked = why
	}
}

// newCall finds a call's tool, however the model spelt its name.
func newCall(registry *tools.Registry, request *llm.Call) *call {
	c := &call{Call: request, name: request.Name}
	args, _ := tools.ParseArgs(request.Arguments) // start and atGate deal with arguments that cannot be read.
	if c.tool, c.unknown = registry.Route(request.Name, args); c.tool != nil {
		definition := c.tool.Definition()
		c.name = definition.Name
		c.effect = definition.Effect
	}
	return c
}

// start logs that a call has begun.
func (c *call) start(log *session.Recorder) {
	start := event.ToolStart{ID: c.ID, Name: c.name, Arguments: json.RawMessage("null")}
	if args, err := tools.ParseArgs(c.Arguments); err == nil && c.Malformed == "" {
		c.args = args
		start.Arguments = c.Arguments
		start.Target = args.Target()
	}
	log.Record(start)
}

// atGate returns the call as the gate takes it.
func (b *batch) atGate(c *call) gate.Call {
	return gate.Call{ID: c.ID, Name: c.name, Arguments: c.Arguments, Effect: c.effect, Hooks: c.before.Permission, Plan: func(env *tools.Env) (plan tools.Plan, err error) {
		switch {
		case c.Malformed != "" && b.truncated:
			return plan, fmt.Errorf("the arguments of %s were cut off at your output limit, so it did not run. Do the work in smaller calls", c.name)
		case c.Malformed != "":
			return plan, fmt.Errorf("the arguments of %s are not a valid JSON object, so it did not run. Send the call again. They were: %s", c.name, wording.Clip(c.Malformed, 300))
		}
		env.Staged = b.staged
		env.Known = b.knownHash
		if c.effect != tools.Reads {
			env.MaxBytes = min(env.MaxBytes, b.share(1))
		}
		c.env = env
		c.plan, err = c.tool.Plan(env, c.args)
		return c.plan, err
	}}
}

// share returns how many bytes of results some calls may have together: what is left, or half of it if other calls wait.
func (b *batch) share(calls int) int {
	if b.waiting > calls {
		return max(b.room/2, calls*smallestResult)
	}
	return max(b.room, calls*smallestResult)
}

func (b *batch) knownHash(path string) string {
	if hash, ok := b.known[path]; ok {
		return hash
	}
	return b.Log.Context.Known(path)
}

// permit reports whether a read or an edit may go ahead, and else closes it.
func (b *batch) permit(ctx context.Context, c *call) bool {
	if !b.beforeHooks(ctx, c) {
		return false
	}
	_, refusal := b.Gate.Permit(ctx, b.atGate(c))
	if refusal != nil && ctx.Err() == nil {
		b.finish(c, *refusal)
	}
	return refusal == nil
}

// perform runs a permitted read or edit.
func (c *call) perform(ctx context.Context) {
	began := time.Now()
	result, err := c.plan.Run(ctx, func(string) {})
	c.took = time.Since(began)
	c.result = gate.Result{Result: result, Status: event.Done}
	if err != nil {
		c.result = gate.Failed(err)
		c.result.Hash = result.Hash
	}
}

// execute runs a shell command or an MCP tool.
func (b *batch) execute(ctx context.Context, c *call) {
	if b.blocked != "" {
		b.finish(c, gate.Skipped(b.blocked))
		return
	}
	if !b.beforeHooks(ctx, c) {
		b.block("an earlier command was not run")
		return
	}
	result := b.Gate.Run(ctx, b.atGate(c))
	if ctx.Err() != nil && result.Status != event.Interrupted && result.Status != event.Done {
		return // left open, to be closed as interrupted
	}
	c.took = result.Took
	if result.Changed {
		b.repeats = repeats{}
	}
	b.blocked = result.Blocks
	if result.Status != event.Done {
		b.block("an earlier command was not run")
	}
	b.finish(c, b.afterHooks(ctx, c, result))
}

// finish closes a call with its result.
func (b *batch) finish(c *call, result gate.Result) {
	end := event.ToolEnd{
		ID:         c.ID,
		Name:       c.name,
		Status:     result.Status,
		ErrorKind:  string(result.ErrorKind),
		Output:     result.Output + b.repeats.note(c.Call, result.Output),
		Details:    event.Details{Summary: result.Summary, Unsuccessful: result.Unsuccessful},
		DurationMS: c.took.Milliseconds(),
		Diff:       result.Patch,
	}
	if result.Hash != "" {
		end.Details.Path = c.plan.Path.Name
		end.Details.Hash = result.Hash
	}
	for _, file := range result.Files {
		if file.Hash != "" {
			end.Details.Files = append(end.Details.Files, event.KnownFile{Path: file.Path.Name, Hash: file.Hash})
		}
	}
	if image := result.Image; image != nil {
		end.Images = []llm.Image{{MediaType: image.MediaType, Data: image.Data}}
	}
	b.room -= len(end.Output)
	b.waiting--
	b.ended = b.ended || result.EndsTurn
	b.Log.Record(end)
}

// CloseOpenCalls gives a result to each call that has none, after a cancel, an error or a crash.
func CloseOpenCalls(log *session.Recorder, registry *tools.Registry, status event.Status, output string) {
	for _, open := range slices.Clone(log.Context.Open) {
		c := newCall(registry, open.Call)
		if !open.Started {
			c.start(log)
		}
		log.Record(event.ToolEnd{ID: c.ID, Name: c.name, Status: status, ErrorKind: string(tools.ToolError), Output: output})
	}
}
