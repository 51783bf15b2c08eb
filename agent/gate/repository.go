package gate

import (
	"context"

	"sayso/agent/event"
	"sayso/agent/wording"
	"sayso/config"
	"sayso/tools"
)

// permitOnRepository is for a command such as git commit, which would be lost in the draft. It opens the draft's review with the
// command below it. If all of the draft is applied, the command may run on the real files.
func (g *Gate) permitOnRepository(ctx context.Context, call Call, plan tools.Plan) (Permit, *Result) {
	rules := g.o.Permissions.Policy(g.o.Workspace)
	rules.Mode = config.ModeAsk
	_, asked := judge(rules, call, plan)
	outcome := g.reviewDraftWith(ctx, asked)
	switch {
	case outcome.Err != nil:
		return Permit{}, new(Failed(outcome.Err))
	case !outcome.Asked && !g.HasDraft():
		return g.Permit(ctx, call) // there was nothing to review, so it is a command like any other
	case outcome.Verdict.Choice != event.Apply:
		// The reviewer's words reach the model with the draft's outcome.
		return Permit{}, refused(event.Verdict{Choice: outcome.Verdict.Choice})
	case !outcome.whole || g.HasDraft():
		return Permit{}, new(Skipped("the user applied only a part of the draft (" + wording.List(outcome.written()) + ")"))
	}
	plan, err := call.Plan(g.Env(g.Policy()))
	if err != nil {
		return Permit{}, new(Failed(err))
	}
	return Permit{Plan: plan}, nil
}

// continueInDraft opens the next draft if a command has ended one in the middle of a reply.
func (g *Gate) continueInDraft(result *Result) {
	if err := g.openDraft(); err != nil {
		g.log.Warn("%v", err)
		result.EndsTurn = true
	}
}
