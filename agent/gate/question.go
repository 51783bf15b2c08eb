package gate

import (
	"context"

	"sayso/agent/event"
	"sayso/tools"
)

// Reply is what came of a question to the user.
type Reply struct {
	tools.Result
	// Answered is set if they answered, and Left if they will go on in a message of their own.
	Answered, Left bool
}

// Question puts the question of a call to the user. To go without an answer is no failure.
func (g *Gate) Question(ctx context.Context, call, text string, options []string) Reply {
	review := event.Review{Purpose: event.ForAnswer, Title: text, Calls: []string{call}, Request: &event.Request{Text: text, Options: options}}
	verdict := g.ask(ctx, review, func(event.Work) {})
	closing := event.ReviewClose{ID: verdict.ID, Decision: event.TurnedDown, Question: text}
	var reply Reply
	switch verdict.Choice {
	case event.Apply:
		closing.Decision = event.Accepted
		closing.Message = verdict.Message
		reply.Answered = true
		reply.Result = tools.Result{Output: "The user answers: " + verdict.Message, Summary: "answered"}
	case event.Unattended:
		reply.Result = tools.Result{Output: "Nobody is there to answer. Decide for yourself, say what you assumed, and do not ask again.", Summary: "nobody to ask"}
	default:
		reply.Left = true
		reply.Result = tools.Result{Output: "The user has not answered yet. See their next message.", Summary: "not answered"}
	}
	g.log.Record(closing)
	return reply
}
