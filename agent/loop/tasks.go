package loop

import (
	"context"
	"slices"

	"sayso/agent/event"
	"sayso/config/crash"
)

// maxSubAgents is how many sub-agents work at once. The others wait their turn.
const maxSubAgents = 4

// runTasks runs the waiting calls of task side by side. Each sub-agent has a goroutine, a log and a gate
// of its own, so all that they share is the channel on which their steps come back to be logged here.
func (b *batch) runTasks(ctx context.Context) {
	waiting := slices.DeleteFunc(b.tasks, func(c *call) bool { return b.over(ctx) || !b.permit(ctx, c) })
	b.tasks = nil
	for _, c := range waiting {
		c.env.MaxBytes = min(c.env.MaxBytes, b.share(len(waiting))/len(waiting))
	}
	steps := make(chan event.TaskStep)
	done := make(chan *call)
	running := 0
	for {
		for ; running < maxSubAgents && len(waiting) > 0 && !b.over(ctx); running++ {
			b.startTask(ctx, waiting[0], steps, done)
			waiting = waiting[1:]
		}
		if running == 0 {
			return
		}
		select {
		case step := <-steps:
			b.usage = b.usage.Add(step.Usage)
			b.Log.Record(step)
			b.Publish()
		case c := <-done:
			running--
			if c.result.Status == event.Done || ctx.Err() == nil { // else left open, to be closed as interrupted
				b.finish(c, b.afterHooks(ctx, c, c.result))
			}
		}
	}
}

func (b *batch) startTask(ctx context.Context, c *call, steps chan<- event.TaskStep, done chan<- *call) {
	sub := b.newSubAgent(func(step event.TaskStep) {
		step.ID = c.ID
		steps <- step
	})
	c.env.Delegate = sub.run
	b.Log.Emit(event.Doing{Text: "waiting for sub-agents"})
	go func() {
		defer crash.Catch()
		c.perform(ctx)
		c.result.EndsTurn = sub.ended
		done <- c
	}()
}
