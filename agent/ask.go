package agent

import (
	"context"
	"fmt"

	"sayso/agent/event"
	"sayso/tools/sandbox"
)

// question is the review that waits for an answer.
type question struct {
	event.Review
	verdict *event.Verdict
	// stopTrial ends the command that is being tried, if there is one.
	stopTrial context.CancelFunc
	trialDone chan struct{}
}

// ask opens a review and waits for its verdict. An interrupt rejects it.
// The caller logs the ReviewClose, as only it knows what came of the answer.
func (a *Agent) ask(ctx context.Context, review event.Review) event.Verdict {
	a.reviews++
	review.ID = fmt.Sprintf("review-%d", a.reviews)
	if len(review.Files) > 0 {
		review.Trial = a.lastTest
		a.await(func() {
			if err := sandbox.Probe(); err != nil {
				review.NoTrial = err.Error()
			}
		})
	}
	q := &question{Review: review, stopTrial: func() {}}
	a.question = q
	a.emit(event.ReviewOpen{Review: review})
	a.serveUntil(func() bool { return q.verdict != nil || ctx.Err() != nil })
	a.question = nil
	q.stopTrial()
	if ctx.Err() != nil {
		return event.Verdict{ID: review.ID}
	}
	if q.verdict.Grant != "" {
		a.grant(review.Rules, q.verdict.Grant)
	}
	return *q.verdict
}

// answer takes a verdict, unless its review is closed or answered already.
func (a *Agent) answer(verdict event.Verdict) {
	if q := a.question; q != nil && q.ID == verdict.ID && q.verdict == nil {
		q.verdict = &verdict
	}
}

// askRequest asks for a yes or no.
func (a *Agent) askRequest(ctx context.Context, review event.Review) event.Verdict {
	verdict := a.ask(ctx, review)
	closing := event.ReviewClose{ID: verdict.ID, Decision: event.Accepted, Message: verdict.Message}
	if verdict.Choice != event.Apply {
		closing.Decision, closing.Declined = event.TurnedDown, []string{review.Request.Text}
	}
	a.record(closing)
	return verdict
}

// silent reports whether the user answered without a word for the model to go on with.
func silent(verdict event.Verdict) bool {
	return verdict.Choice != event.Unattended && verdict.Message == "" && len(verdict.Notes) == 0
}
