package loop

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/agent/gate"
	"sayso/agent/hook"
	"sayso/config/claude"
	"sayso/diffview/diff"
	"sayso/tools"
	"sayso/tools/workspace"
)

// admit puts a prompt to the hooks, and logs it unless they drop it.
func (t *turn) admit(ctx context.Context, prompt event.Prompt) error {
	t.Gate.StartSession(ctx)
	result := t.Gate.Hooks(ctx, claude.UserPromptSubmit, false, func(r hook.Runner) hook.Outcome { return r.Prompt(ctx, prompt.Text) })
	switch {
	case result.Blocked != "" || result.EndTurn:
		return fmt.Errorf("a hook dropped the prompt: %s", strings.TrimSpace(result.Blocked+" "+result.Context))
	case ctx.Err() != nil && t.Gate.HasHooks(claude.UserPromptSubmit): // They may have been about to drop it.
		return ctx.Err()
	}
	t.addPrompt(ctx, prompt)
	if text := result.ForModel(); text != "" {
		t.Log.Inform(text)
	}
	return nil
}

// admitQueued admits the prompts that came during a step, and reports whether the model has any to read.
func (t *turn) admitQueued(ctx context.Context) (prompted bool) {
	for _, prompt := range t.Inbox.TakePrompts() {
		if err := t.admit(ctx, prompt); err != nil {
			t.Log.Warn("%v\nIt was: %s", err, prompt.Text)
		} else {
			prompted = true
		}
	}
	return prompted
}

// sentBack tells the hooks that the model has finished, and reports whether they have more for it to do.
func (t *turn) sentBack(ctx context.Context, answer string) bool {
	result := t.Gate.Hooks(ctx, claude.Stop, true, func(r hook.Runner) hook.Outcome { return r.Stop(ctx, answer, t.stops > 0) })
	if result.Blocked == "" || result.EndTurn {
		return false
	}
	if t.stops++; t.stops > hook.MaxStops {
		t.Log.Warn("A hook has sent the model back %d times, so the turn ends. It still says: %s", hook.MaxStops, result.Blocked)
		return false
	}
	t.Log.Record(event.Notice{Text: "A hook sent the model back to work: " + result.Blocked})
	t.Log.Inform(result.ForModel())
	return true
}

// beforeHooks puts a call to the hooks. It reports whether the call may go on, and else closes it.
func (b *batch) beforeHooks(ctx context.Context, c *call) bool {
	if c.Malformed != "" || !b.Gate.HasHooks(claude.PreToolUse) && !b.Gate.HasHooks(claude.PostToolUse) {
		return true
	}
	c.hooked = hook.Call{ID: c.ID, Name: c.name, Args: c.args}
	if c.effect == tools.Edits && c.hooked.NeedsChanges() {
		c.hooked.Changes = b.preview(ctx, c)
	}
	c.before = b.Gate.Hooks(ctx, claude.PreToolUse, c.effect != tools.Reads, func(r hook.Runner) hook.Outcome { return r.BeforeCall(ctx, c.hooked) }).Outcome
	switch {
	case ctx.Err() != nil:
		return false // left open, to be closed as interrupted
	case c.before.Blocked != "" || c.before.EndTurn:
		result := gate.Failed(&tools.Error{Kind: tools.PermissionError, Message: "A hook stopped this call. " + c.before.Blocked})
		result.EndsTurn = c.before.EndTurn
		b.finish(c, result)
		return false
	case c.before.Arguments != nil:
		// The model's own call stays in the log as it was made.
		changed := *c.Call
		changed.Arguments = c.before.Arguments
		c.Call = &changed
		c.args, _ = tools.ParseArgs(changed.Arguments) // A hook's arguments are an object.
		c.hooked.Args = c.args
		c.before.Context += "\nThey changed the call's arguments."
	}
	return true
}

// preview returns what an edit would add to the staged ones. One that will fail changes nothing.
func (b *batch) preview(ctx context.Context, c *call) (changes []diff.Change) {
	files := b.Gate.Files()
	env := b.Gate.Env(b.Gate.Policy())
	env.Known = b.knownHash
	env.Staged = workspace.NewStaged(files)
	earlier := b.staged.Changes()
	for _, change := range earlier {
		_ = env.Staged.Put(files.PathOf(change.Path), change.After) // It has been staged once.
	}
	plan, err := c.tool.Plan(env, c.args)
	if err == nil {
		_, _ = plan.Run(ctx, func(string) {}) // The call itself reports a failure.
	}
	for _, change := range env.Staged.Changes() {
		if i := slices.IndexFunc(earlier, func(e diff.Change) bool { return e.Path == change.Path }); i >= 0 {
			change.Before = earlier[i].After
		}
		if !change.Before.Equal(change.After) {
			changes = append(changes, change)
		}
	}
	return changes
}

// permissionsByFile returns what the hooks said of each file's review. It is skipped only if they said so for every call.
func permissionsByFile(edits []*call) func(path string) hook.Permission {
	return func(path string) hook.Permission {
		said := hook.AsUsual
		first := true
		for _, c := range edits {
			if c.plan.Path.Name != path && !slices.ContainsFunc(c.hooked.Changes, func(change diff.Change) bool { return change.Path == path }) {
				continue
			}
			if c.before.Permission == hook.MustAsk {
				return hook.MustAsk
			}
			if first || c.before.Permission == hook.AsUsual {
				said = c.before.Permission
			}
			first = false
		}
		return said
	}
}

// afterHooks tells the hooks of a call that succeeded, and adds to its result what they have said and done.
func (b *batch) afterHooks(ctx context.Context, c *call, result gate.Result) gate.Result {
	var after gate.Hooked
	if (result.Status == event.Done || result.Status == event.Amended) && !result.Unsuccessful {
		after = b.Gate.Hooks(ctx, claude.PostToolUse, c.effect != tools.Reads, func(r hook.Runner) hook.Outcome { return r.AfterCall(ctx, c.hooked, result.Output) })
	}
	after.Context = c.before.Context + "\n" + after.Context
	if text := after.ForModel(); text != "" {
		result.Output += "\n\n" + text
	}
	result.Patch += after.Patch
	result.EndsTurn = result.EndsTurn || after.EndTurn
	return result
}
