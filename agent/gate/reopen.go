package gate

import (
	"context"
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/agent/round"
	"sayso/agent/wording"
)

const workIsKept = "A review was left open, and is kept with your work in it. /reopen brings it back."

// Reopen brings back the review that was last left or rejected, merged with what is on disk now. No draft may be open.
// It reports whether the model has been given something to go on with.
func (g *Gate) Reopen(ctx context.Context) (goOn bool) {
	if work := g.rounds.Aside; len(work.Files) > 0 && !g.rounds.Unfinished() {
		return g.offerChosen(ctx, &proposal{review: event.Review{Purpose: work.Purpose, Title: "Reopened"}, files: slices.Clone(work.Files), aside: &aside{stored: true}})
	}
	work := g.rounds.Reopen()
	if len(work.Files) == 0 {
		g.log.Tell("No review was rejected or left open in this session.")
		return false
	}
	p := &proposal{review: event.Review{Purpose: event.ForEdits, Title: "Reopened"}, cause: event.ByEdit, turn: g.log.Prompts, round: work.Round}
	for _, file := range work.Files {
		file.Allowed = false
		if !file.Taken() && !file.Conflict {
			file.Ticked = nil // to untick everything was only the way to reject it
		}
		p.files = append(p.files, file)
	}
	g.remember(p, p.files, event.Later)
	outcome := g.decide(ctx, p)
	switch {
	case !outcome.Asked:
		g.log.Tell("Your files already hold all of that review's changes.")
	case outcome.Took():
		g.log.Inform("The user reopened your earlier changes, and applied those to " + wording.List(outcome.written()) +
			". Read a file again before you rely on it." + outcome.Feedback())
	case outcome.Verdict.Choice == event.SendBack && work.Purpose == event.ForDraft:
		g.restoreDraft(p, outcome)
	case outcome.awaitsReply():
		told := []string{"The user reopened your earlier changes. Nothing is written: follow what they say, then send again all that still applies."}
		for _, file := range outcome.Files {
			if file.Amendment != "" {
				told = append(told, file.Amendment)
			}
		}
		g.log.Inform(strings.Join(told, "\n") + outcome.Feedback())
	}
	return outcome.awaitsReply()
}

// restoreDraft puts a discarded draft that was sent back where the model can go on with it.
func (g *Gate) restoreDraft(p *proposal, outcome Outcome) {
	whole := make([]round.File, len(p.files))
	for i, file := range p.files {
		whole[i].Change = file.Change
		if file.Conflict {
			whole[i].Ticked = file.Ticked
		}
	}
	err := g.beginDraftOnce()
	if err == nil {
		_, err = g.putInDraft(changesOf(whole))
	}
	if err != nil {
		g.log.Warn("The draft could not be restored: %v", err)
		g.log.Inform("The user reopened the draft that they had discarded, but it could not be restored." + outcome.Feedback())
		return
	}
	p.review.Purpose = event.ForDraft
	g.log.Inform("The user brought back the draft that they had discarded. Go on from where it stands." + g.putHandEdits(p, outcome) + outcome.Feedback())
}
