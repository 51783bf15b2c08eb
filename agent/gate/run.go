package gate

import (
	"context"
	"strings"
	"time"

	"sayso/agent/event"
	"sayso/agent/wording"
	"sayso/tools"
	"sayso/tools/draft"
	"sayso/tools/shell"
)

const gitIsNotKept = "Changes under .git (commits, branches, the index) stay in the draft, and are not kept when it is applied."

// Run judges a command, an MCP call or a fetch, runs it, and logs what it changed.
func (g *Gate) Run(ctx context.Context, call Call) Result {
	if call.Effect == tools.Fetches {
		return g.fetch(ctx, call)
	}
	drafting := g.HasDraft()
	result := g.run(ctx, call)
	if drafting {
		g.continueInDraft(&result)
	}
	return result
}

func (g *Gate) run(ctx context.Context, call Call) Result {
	permit, refusal := g.Permit(ctx, call)
	if refusal != nil {
		return *refusal
	}
	g.noteTest(permit.Command)

	result := Result{Status: event.Done}
	err := ctx.Err()
	run := func() {
		live := g.maskLive(func(text string) { g.log.Emit(event.ToolOutput{ID: call.ID, Text: text}) })
		defer live.flush()
		write := live.write
		if permit.draft != nil {
			write = func(text string) { live.write(permit.draft.Translate(text)) }
		}
		began := time.Now()
		result.Result, err = permit.Run(ctx, write)
		result.Took = time.Since(began)
	}
	switch {
	case permit.draft != nil:
		run()
		result.Changed = g.measureDraft()
		result.Output = g.afterDraftCommand(permit.draft, permit.Command, result.Output)
	case permit.readOnly:
		run()
	default:
		kept := g.tracked(ctx, run)
		result.Patch = kept.patch()
		if files := kept.event(event.ByCommand, 0).Files; len(files) > 0 {
			result.Changed = true
			result.Output += "\n\nFiles changed while this ran: " + wording.Files(files)
		}
	}
	switch {
	case ctx.Err() != nil:
		result.Status = event.Interrupted
		result.ErrorKind = tools.ToolError
		result.Output = strings.TrimSpace("[tool] The user interrupted this call.\n" + result.Output)
		result.Summary = ""
	case err != nil:
		result = Failed(err)
	}
	result.Output = g.mask(result.Output)
	g.recordTestRun(permit.Command, result)
	return result
}

// afterDraftCommand returns a command's output as the project would have given it, and with what its reader must know.
func (g *Gate) afterDraftCommand(d *draft.Draft, command, output string) string {
	parts := append([]string{d.Translate(output)}, d.Warnings()...)
	if g.drafted.Git && strings.Contains(command, "git") {
		parts = append(parts, gitIsNotKept)
	}
	return strings.Join(parts, "\n\n")
}

// RunForUser runs the user's own command, and shares its output with the model. What it changes is the user's work, so undo leaves it alone.
func (g *Gate) RunForUser(ctx context.Context, command string) {
	g.log.Emit(event.Doing{Text: "running " + command})
	spec := shell.Spec{Command: command, Secret: g.key()}
	spec.MaxLines, spec.MaxBytes = g.limits()
	outcome, err := g.o.Shell.Run(ctx, spec)
	if err != nil && ctx.Err() == nil {
		g.log.Warn("%v", err)
		return
	}
	g.noteTest(command)
	g.log.Record(event.UserMessage{Source: event.FromShell, Text: "$ " + command + "\n" + g.mask(outcome.Report())})
}

// limits returns the bounds of one result.
func (g *Gate) limits() (maxLines, maxBytes int) {
	return tools.DefaultMaxLines, g.o.Model.MaxResultBytes()
}
