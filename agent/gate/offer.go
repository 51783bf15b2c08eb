package gate

import (
	"context"
	"fmt"

	"sayso/agent/event"
	"sayso/agent/round"
	"sayso/agent/wording"
)

// Offer puts changes that the user has brought to them, which no rule concerns.
// It reports whether the model has been given something to go on with.
func (g *Gate) Offer(ctx context.Context, offer event.Offer) (goOn bool) {
	review := offer.Review
	files := facing(review.Purpose, round.FilesOf(review.Files))
	return g.offerChosen(ctx, &proposal{review: review, files: files, answer: offer.Answer, aside: asideOf(files)})
}

func (g *Gate) offerChosen(ctx context.Context, p *proposal) (goOn bool) {
	p.turn = g.log.Prompts
	p.cause = event.ByEdit
	if p.review.Purpose == event.ForKeeping {
		p.cause = event.ByRevert
	}
	outcome := g.decide(ctx, p)
	report := fmt.Sprintf("The user reviewed a diff that they chose (%s).", p.review.Title)
	if outcome.Took() {
		report += " That changed " + wording.List(outcome.written()) + ". Read a file again before you rely on it."
	}
	if outcome.Took() || outcome.Feedback() != "" {
		g.log.Inform(report + outcome.Feedback())
	}
	return outcome.Feedback() != ""
}
