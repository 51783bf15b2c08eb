package gate

import (
	"context"
	"slices"

	"sayso/agent/event"
	"sayso/agent/hook"
	"sayso/agent/wording"
	"sayso/config/claude"
)

// Hooked is what came of running hooks.
type Hooked struct {
	hook.Outcome
	// Patch is what they changed on disk.
	Patch string
}

// HasHooks reports whether any hook is for an event.
func (g *Gate) HasHooks(at claude.Event) bool { return hook.Runner{Hooks: g.o.Hooks}.Has(at) }

// Hooks runs the hooks of an event: on the draft, if there is one. With watch, what they change on disk is logged with the turn, for undo.
func (g *Gate) Hooks(ctx context.Context, at claude.Event, watch bool, run func(hook.Runner) hook.Outcome) (result Hooked) {
	if !g.HasHooks(at) {
		return result
	}
	runner := g.hookRunner()
	runner.Confine = g.Env(runner.Policy).Confine
	var changed string
	runner.Around = func(hooks func()) {
		g.log.Emit(event.Doing{Text: "running hooks"})
		switch {
		case runner.Confine != nil:
			hooks()
			if watch && g.measureDraft() {
				changed = "files in the draft"
			}
		case watch:
			kept := g.tracked(ctx, hooks)
			result.Patch += kept.patch()
			if files := kept.event(event.ByCommand, 0).Files; len(files) > 0 {
				changed = wording.Files(files)
			}
		default:
			hooks()
		}
	}
	result.Outcome = run(runner)
	if changed != "" {
		result.Context = "They changed " + changed + ". Read a file again before you edit it.\n" + result.Context
	}
	result.Blocked = g.mask(result.Blocked)
	result.Context = g.mask(result.Context)
	for _, warning := range slices.Compact(result.Warnings) {
		g.log.Record(event.Notice{Warning: true, Text: g.mask(warning)})
	}
	return result
}

func (g *Gate) hookRunner() hook.Runner {
	return hook.Runner{Hooks: g.o.Hooks, Shell: g.o.Shell, Session: g.log.ID(), Transcript: g.log.Path(), Policy: g.Policy(), Respell: g.Files().Respell}
}

// announce tells hooks that a review waits.
func (g *Gate) announce(ctx context.Context, review event.Review) {
	if g.HasHooks(claude.Notification) {
		g.hookRunner().Asking(ctx, "sayso needs your answer: "+review.Title)
	}
}

// StartSession runs the hooks for a session's start, unless they have run.
func (g *Gate) StartSession(ctx context.Context) {
	source := "startup"
	if g.log.Prompts > 0 {
		source = "resume"
	}
	g.started.Do(func() { g.RestartSession(ctx, source) })
}

// RestartSession runs those hooks again, for a source such as compact, and gives the model what they print.
func (g *Gate) RestartSession(ctx context.Context, source string) {
	result := g.Hooks(ctx, claude.SessionStart, false, func(r hook.Runner) hook.Outcome { return r.SessionStart(ctx, source) })
	if text := result.ForModel(); text != "" {
		g.log.Inform(text)
	}
}
