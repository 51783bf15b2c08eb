package gate

import (
	"context"
	"slices"

	"sayso/agent/event"
	"sayso/agent/hook"
	"sayso/agent/policy"
	"sayso/agent/round"
	"sayso/diffview/diff"
	"sayso/tools/workspace"
)

// Edit takes the net changes of some calls to the draft, if there is one, or else to the disk.
func (g *Gate) Edit(ctx context.Context, calls []string, changes []diff.Change, hooks func(path string) hook.Permission) Outcome {
	p := &proposal{
		review:  event.Review{Purpose: event.ForEdits, Title: "Review", Calls: calls, OffersDraft: true},
		cause:   event.ByEdit,
		turn:    g.log.Prompts,
		toDraft: g.HasDraft(),
	}
	rules := g.Policy()
	for i, warnings := range workspace.Warnings(changes) {
		change := changes[i]
		decision := hooks(change.Path).Apply(rules).Edit(g.o.Workspace.PathOf(change.Path), len(warnings) > 0)
		if decision.Outcome == policy.Deny { // the mode has changed since the edit was staged
			return Outcome{Err: denied(decision)}
		}
		p.review.Rules = offer(p.review.Rules, decision)
		file := event.ReviewFile{Change: change, Warnings: append(warnings, decision.Warnings...), Allowed: decision.Outcome == policy.Allow}
		switch {
		case decision.Forced != "":
			p.warn(decision.Forced)
		case file.Allowed && !p.toDraft && g.rounds.Worked(change.Path):
			// No rule writes over what the reviewer unticked or edited in a round that they sent back.
			file.Allowed = false
			p.warn("You unticked or edited a part of " + change.Path + " in an earlier review, so it is reviewed again in any mode.")
		}
		p.files = append(p.files, round.File{ReviewFile: file})
	}
	switch {
	case p.toDraft:
		p.warn("This goes to the draft, not yet to your files.")
	case slices.ContainsFunc(p.files, func(f round.File) bool { return !f.Allowed }):
		g.inRounds(p)
	}
	outcome := g.decide(ctx, p)
	for i, file := range p.files {
		outcome.Files[i].Merged = !file.Change.Before.Equal(changes[i].Before)
	}
	return outcome
}
