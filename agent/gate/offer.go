package gate

import (
	"context"
	"fmt"

	"sayso/agent/event"
	"sayso/agent/wording"
)

// Offer puts changes that the user has brought to them, which no rule concerns.
// It reports whether the model has been given something to go on with.
func (g *Gate) Offer(ctx context.Context, offer event.Offer) (goOn bool) {
	review := offer.Review
	p := &proposal{review: review, files: facing(review.Purpose, filesOf(review.Files)), answer: offer.Answer, cause: event.ByEdit, turn: g.log.Prompts}
	if review.Purpose == event.ForKeeping {
		p.cause = event.ByRevert
	}
	outcome := g.decide(ctx, p)
	report := fmt.Sprintf("The user reviewed a diff that they chose (%s).", review.Title)
	if outcome.Took() {
		report += " That changed " + wording.List(outcome.written()) + ". Read a file again before you rely on it."
	}
	if outcome.Took() || outcome.Feedback() != "" {
		g.log.Inform(report + outcome.Feedback())
	}
	return outcome.Feedback() != ""
}
