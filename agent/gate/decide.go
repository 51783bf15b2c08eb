package gate

import (
	"context"
	"errors"
	"slices"

	"sayso/agent/event"
	"sayso/agent/round"
	"sayso/agent/wording"
	"sayso/tools/workspace"
)

// proposal is a set of changes on its way through the gate.
type proposal struct {
	// review heads what is shown. Its files and notes come from files.
	review event.Review
	// files lead from what is there now to what would be written.
	files []round.File
	// answer, if set, is the verdict that the user has given already on these files.
	answer *event.Verdict
	// cause and turn are what the change is logged as.
	cause event.Cause
	turn  int
	// toDraft writes to the draft and not to the disk.
	toDraft bool
	// round is 0 for a proposal that is not the model's.
	round int
	// aside is set for one that the user chose to review.
	aside *aside
}

// decide takes a proposal to the disk: it asks if any file needs approval, and writes exactly what the verdict holds.
// If the user saves a file meanwhile, it merges the save and asks again.
func (g *Gate) decide(ctx context.Context, p *proposal) Outcome {
	const mergeLimit = 5 // for a file that another program never stops writing
	outcome := Outcome{Verdict: event.Verdict{Choice: event.Apply}}
	if p.answer == nil {
		merge(g.target(p), p.files, everyFile)
	}
	var notice []string
	for tries := 0; ; tries++ {
		if p.answer != nil && tries == 0 {
			outcome = Outcome{Verdict: *p.answer, Asked: true}
			p.files = withWork(p.review.Purpose, p.files, p.answer.Work)
		} else if review := p.shown(notice); slices.ContainsFunc(review.Files, func(f event.ReviewFile) bool { return !f.Allowed }) {
			outcome.Asked = true
			outcome.Verdict = g.ask(ctx, review, func(work event.Work) {
				g.remember(p, withWork(p.review.Purpose, p.files, work), event.Later)
			})
			p.files = withWork(p.review.Purpose, p.files, outcome.Verdict.Work)
		}
		if ctx.Err() != nil {
			outcome.Verdict.Choice = event.Later
		}
		moved := merge(g.target(p), p.files, outcome.writes)
		if len(moved) == 0 || !outcome.attended() {
			written, err := g.write(p, outcome)
			if _, stale := errors.AsType[*workspace.StaleError](err); !stale || !outcome.attended() && tries >= mergeLimit {
				outcome.Err = err
				return g.conclude(p, outcome, written)
			}
		}
		merge(g.target(p), p.files, everyFile)
		if outcome.Asked {
			g.log.Record(event.ReviewClose{ID: outcome.Verdict.ID, Decision: event.TurnedDown, Again: true})
			notice = []string{reopening(moved)}
		}
	}
}

func (g *Gate) target(p *proposal) *workspace.Workspace {
	if p.toDraft {
		return g.Files()
	}
	return g.o.Workspace
}

// warn puts a line above the review, once.
func (p *proposal) warn(text string) {
	if !slices.Contains(p.review.Warnings, text) {
		p.review.Warnings = append(p.review.Warnings, text)
	}
}

// shown returns the review of the files as they now stand, with the reviewer's work so far.
func (p *proposal) shown(notice []string) event.Review {
	review := p.review
	review.Round = p.round
	review.Files = nil
	review.Warnings = slices.Concat(notice, review.Warnings)
	var conflicts []string
	for _, file := range facing(review.Purpose, p.files) {
		if file.Change.Empty() && !file.Worked() {
			continue
		}
		if file.Conflict {
			conflicts = append(conflicts, file.Path())
		}
		review.Files = append(review.Files, file.ReviewFile)
		review.Notes = append(review.Notes, file.Notes...)
	}
	if len(conflicts) > 0 {
		review.Warnings = append(review.Warnings, wording.List(conflicts)+" changed on disk meanwhile. The hunks in conflict start unticked: ticking one overwrites the lines on disk.")
	}
	return review
}

func reopening(paths []string) string {
	if len(paths) == 0 {
		return "Nothing is written yet: a file changed on disk just then. Look again."
	}
	return "Nothing is written yet: " + wording.List(paths) + " changed on disk during the review. That change is kept, and so are your ticks."
}

// write puts what the verdict takes on the disk or in the draft.
func (g *Gate) write(p *proposal, outcome Outcome) (stored, error) {
	if outcome.Verdict.Choice == event.InDraft {
		if err := g.beginDraftOnce(); err != nil {
			return nil, err
		}
		p.toDraft = true
	}
	changes := changesOf(slices.DeleteFunc(slices.Clone(p.files), func(f round.File) bool { return !outcome.writes(f) }))
	switch {
	case len(changes) == 0:
		return nil, nil
	case p.toDraft:
		return g.putInDraft(changes)
	}
	return g.commit(changes, p.cause, p.turn)
}

// remember stores the reviewer's work, if the proposal is one that can be reopened.
func (g *Gate) remember(p *proposal, files []round.File, choice event.Choice) {
	work := round.Work{Purpose: p.review.Purpose, Round: p.round, Choice: choice, Files: files}
	switch {
	case choice == event.Unattended:
	case p.aside != nil:
		g.rounds.keepAside(p.aside, work)
	case p.round > 0:
		g.rounds.keep(work)
	}
}

// inRounds carries the reviewer's earlier work over to a proposal.
func (g *Gate) inRounds(p *proposal) {
	merge(g.o.Workspace, p.files, everyFile)
	work := g.rounds.Open(p.review.Purpose, p.files)
	p.files = work.Files
	p.round = work.Round
}
