package loop

import (
	"context"

	"sayso/tools"
)

// askUser runs a call that puts a question to the user.
func (b *batch) askUser(ctx context.Context, c *call) {
	if !b.permit(ctx, c) {
		return
	}
	c.env.Ask = func(ctx context.Context, question string, options []string) tools.Result {
		reply := b.Gate.Question(ctx, c.ID, question, options)
		b.answered = b.answered || reply.Answered
		b.ended = b.ended || reply.Left
		return reply.Result
	}
	c.perform(ctx)
	if ctx.Err() != nil && !b.answered {
		return // left open, to be closed as interrupted
	}
	b.finish(c, b.afterHooks(ctx, c, c.result))
}
