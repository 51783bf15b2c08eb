package gate

import (
	"context"
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/agent/policy"
	"sayso/agent/round"
	"sayso/agent/wording"
	"sayso/config"
	"sayso/diffview/diff"
	"sayso/diffview/diff/phrase"
	"sayso/tools"
	"sayso/tools/draft"
	"sayso/tools/workspace"
)

// ReviewDraft asks what is to become of the draft, if there is one, now that the model has stopped.
// It reports whether the model has been given something to go on with.
func (g *Gate) ReviewDraft(ctx context.Context) (goOn bool) {
	if g.HasDraft() {
		goOn = g.reviewDraft(ctx).awaitsReply()
	}
	if !g.HasDraft() {
		g.o.Permissions.endDraftOnce()
	}
	return goOn
}

// LeaveDraft has the draft reviewed once the mode is another. If the user keeps it, the mode stays draft.
func (g *Gate) LeaveDraft(ctx context.Context) Outcome {
	if !g.HasDraft() || g.Mode() == config.ModeDraft {
		return Outcome{}
	}
	outcome := g.reviewDraft(ctx)
	if g.HasDraft() {
		g.o.Permissions.SetMode(config.ModeDraft)
		g.log.Tell("The mode stays draft until the draft is applied or discarded.")
	}
	return outcome
}

// reviewDraft asks what is to become of the draft, does it, and tells the model.
func (g *Gate) reviewDraft(ctx context.Context) Outcome {
	return g.reviewDraftWith(ctx, event.Review{})
}

// reviewDraftWith is reviewDraft with a command's request below the changes, if there is one.
func (g *Gate) reviewDraftWith(ctx context.Context, command event.Review) Outcome {
	p, err := g.draftProposal(g.draft.Load())
	if err != nil {
		g.log.Warn("The draft could not be read: %v", err)
		return Outcome{Err: err}
	}
	if len(p.files) == 0 {
		g.endEmptyDraft(p.review.Warnings)
		return Outcome{}
	}
	p.turn = g.log.Prompts
	p.review.Calls = command.Calls
	p.review.Request = command.Request
	p.review.Warnings = append(p.review.Warnings, command.Warnings...)
	drafted := slices.Clone(p.files)
	g.inRounds(p)
	for i, file := range p.files {
		if file.Conflict {
			p.files[i].Drafted = &drafted[i].Change
		}
	}
	outcome := g.decide(ctx, p)
	if outcome.Err != nil {
		return outcome
	}
	switch outcome.Verdict.Choice {
	case event.Apply:
		if !outcome.Asked {
			// The user may be on another branch that happens to hold the same, so the draft can still be had.
			g.rounds.Rejected = round.Work{Purpose: event.ForDraft, Round: p.round, Files: drafted}
			g.rounds.save()
			g.log.Tell("Your files already hold all that the draft did, so it was closed. /reopen brings it back.")
		}
		g.tellOfDraft(p, outcome, g.dropDecided(p))
	case event.Discard:
		g.log.Record(event.Notice{Text: "The draft was discarded. /reopen brings it back."})
		g.tellOfDraft(p, outcome, nil)
		g.discardDraft()
	case event.Exported:
		g.log.Inform("Your work in the draft went into a patch file for the user, and the draft is now closed. The files do not have those changes unless they have applied it.")
		g.discardDraft()
	case event.SendBack:
		g.log.Inform("The user reviewed the draft and applied nothing yet. Go on from where it stands." + g.putHandEdits(p, outcome) + outcome.Feedback())
	case event.Later, event.Unattended, event.InDraft:
		if edits := g.putHandEdits(p, outcome); edits != "" {
			g.log.Inform("The user edited the draft by hand." + edits)
		}
	}
	return outcome
}

// draftProposal returns the draft's changes, each from the file as the draft found it. A command cannot write what an edit may not.
func (g *Gate) draftProposal(d *draft.Draft) (*proposal, error) {
	changes, warnings, err := d.Changes()
	p := &proposal{review: event.Review{Purpose: event.ForDraft, Title: "Draft", Warnings: warnings}, cause: event.ByDraft}
	rules := g.Policy()
	rules.Mode = config.ModeDraft
	for i, damage := range workspace.Warnings(changes) {
		change := changes[i]
		decision := rules.Edit(g.o.Workspace.PathOf(change.Path), false)
		if decision.Outcome == policy.Deny {
			p.review.Warnings = append(p.review.Warnings, change.Path+" will not be applied. "+decision.Reason)
			continue
		}
		file := event.ReviewFile{Change: change, Warnings: append(damage, decision.Warnings...)}
		p.files = append(p.files, round.File{ReviewFile: file})
	}
	return p, err
}

// endEmptyDraft closes a draft that has nothing to offer.
func (g *Gate) endEmptyDraft(leftOut []string) {
	for _, line := range leftOut {
		g.log.Tell("%s", line)
	}
	if len(leftOut) > 0 {
		g.log.Inform("The draft held nothing to apply, and is now closed.\n" + strings.Join(leftOut, "\n"))
	}
	g.endDraft()
}

// endDraft discards a draft that is decided, but for files that could not be offered.
func (g *Gate) endDraft() {
	if g.drafted.Stuck == 0 {
		g.discardDraft()
		return
	}
	g.log.Warn("%s of the draft could not be offered, so it is kept in %s.", phrase.Count(g.drafted.Stuck, "file"), g.draftDir())
	g.closeDraft()
}

// dropDecided takes the files that were applied or declined out of the draft, and returns those that stay as they conflict.
func (g *Gate) dropDecided(p *proposal) (conflicts []string) {
	var decided []string
	for _, file := range p.files {
		if file.Conflict {
			conflicts = append(conflicts, file.Path())
		} else {
			decided = append(decided, file.Path())
		}
	}
	if len(conflicts) > 0 || g.drafted.Stuck > 0 {
		if err := g.draft.Load().Drop(decided); err != nil {
			g.log.Warn("The files that you decided could not be taken out of the draft: %v", err)
		}
		g.measureDraft()
	}
	if len(conflicts) == 0 {
		g.endDraft()
		return nil
	}
	g.log.Record(event.Notice{Warning: true, Text: "The draft keeps its conflicting version of " + wording.List(conflicts) + ". /diff shows it, to take or to discard."})
	return conflicts
}

// tellOfDraft tells the model what became of each file of a draft.
func (g *Gate) tellOfDraft(p *proposal, outcome Outcome, conflicts []string) {
	lines := []string{"The user applied the draft to their files."}
	if !outcome.AsProposed() {
		lines = []string{"The user reviewed the draft."}
		for _, file := range outcome.Files {
			switch {
			case slices.Contains(conflicts, file.Path):
				lines = append(lines, file.Path+": the user changed the same lines on disk, so it stays in the draft until they choose.")
			case file.Status == event.Done:
				lines = append(lines, file.Path+": applied.")
			case file.Status == event.Amended:
				lines = append(lines, file.Amendment)
			default:
				lines = append(lines, file.Path+": rejected. Do not make that change again unless asked.")
			}
		}
	}
	maxLines, maxBytes := g.limits()
	g.log.Inform(tools.Bound(strings.Join(append(lines, p.review.Warnings...), "\n"), maxLines, maxBytes) + outcome.Feedback())
}

// putHandEdits makes the reviewer's edits in the draft that the model goes on with, and words them.
// One that clashes there stays with the reviewer's work, and is made in the next review.
func (g *Gate) putHandEdits(p *proposal, outcome Outcome) (told string) {
	for i, file := range p.files {
		if file.Edited == nil {
			continue
		}
		edit := file.Change
		edit.Before = file.Change.After
		edit.After = *file.Edited
		now, err := g.Files().Load(file.Path())
		if err == nil {
			edit, err = diff.Rebase(edit, now)
		}
		if err == nil {
			_, err = g.putInDraft([]diff.Change{edit})
		}
		if err == nil {
			p.files[i] = file.Propose(*file.Edited)
			told += "\n" + outcome.Files[i].Amendment
		}
	}
	if told != "" {
		g.remember(p, p.files, outcome.Verdict.Choice)
	}
	return told
}
