package loop

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"sayso/config/crash"
)

const (
	// readers is how many reads run at once. Each may hold a large file, and a search has workers of its own.
	readers = 4
	// smallestResult has room for a few lines and for how to go on.
	smallestResult = 300
)

// runReads runs the waiting reads side by side. If their results are too large together, the largest are run again with less room,
// so that each tool says in its own way how to go on.
func (b *batch) runReads(ctx context.Context) {
	reads := slices.DeleteFunc(b.reads, func(c *call) bool { return b.over(ctx) || !b.permit(ctx, c) })
	b.reads = nil
	if b.over(ctx) {
		return
	}
	performAll(ctx, reads)
	limit := fairLimit(reads, b.share(len(reads)))
	tooLarge := slices.DeleteFunc(slices.Clone(reads), func(c *call) bool { return len(c.result.Output) <= limit })
	for _, c := range tooLarge {
		c.env.MaxBytes = limit
	}
	performAll(ctx, tooLarge)
	if ctx.Err() != nil {
		return // left open, to be closed as interrupted
	}
	for _, c := range reads {
		b.finish(c, b.afterHooks(ctx, c, c.result))
	}
}

func performAll(ctx context.Context, calls []*call) {
	var group errgroup.Group
	group.SetLimit(readers)
	for _, c := range calls {
		group.Go(func() error {
			defer crash.Catch()
			c.perform(ctx)
			return nil
		})
	}
	_ = group.Wait() // a call's error is its result
}

// fairLimit returns the most bytes that each result may have for all to fit in some room. Small ones leave more for the others.
func fairLimit(calls []*call, room int) int {
	sizes := make([]int, len(calls))
	for i, c := range calls {
		sizes[i] = len(c.result.Output)
	}
	slices.Sort(sizes)
	limit := 0
	for i, size := range sizes {
		if each := room / (len(sizes) - i); size > each {
			return each
		}
		limit = size
		room -= size
	}
	return limit
}
