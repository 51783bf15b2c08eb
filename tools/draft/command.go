package draft

import (
	"context"
	"fmt"
	"os/exec"
	"sync"

	"sayso/diffview/diff"
)

// Confine rewrites cmd so that it runs on the draft. Confinable tells how far it is confined: on an overlay, without
// network, it has only a loopback of its own. done must be called when cmd has ended, or failed to start; a second command waits for that.
func (d *Draft) Confine(ctx context.Context, cmd *exec.Cmd, network bool) (done func(), err error) {
	d.writer.Lock()
	var held cleanup
	held.add(d.writer.Unlock)
	defer func() {
		if done == nil { // an error, or a panic
			held.run()
		}
	}()
	if err := d.startRunning(); err != nil {
		return nil, err
	}
	held.add(d.stopRunning)
	if d.Confinable() == nil {
		err = d.mount(ctx, cmd, network, &held)
	} else {
		err = d.runInCopy(ctx, cmd, &held)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot prepare the draft for a command: %w", err)
	}
	// After a stop, neither the masks nor the scan are complete.
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return sync.OnceFunc(held.run), nil
}

// cleanup is a stack of deferred calls that outlives the function that made it.
type cleanup []func()

func (c *cleanup) add(f func()) { *c = append(*c, f) }

// run makes every call, the latest first, even if one panics.
func (c *cleanup) run() {
	for _, f := range *c {
		defer f()
	}
}

// locked runs f with the draft's state to itself.
func (d *Draft) locked(f func() error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.unlock == nil {
		return errClosed
	}
	return f()
}

func (d *Draft) startRunning() error {
	return d.locked(func() error {
		err := d.ensureRecorded()
		d.running = err == nil
		d.warnings = nil
		return err
	})
}

func (d *Draft) stopRunning() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.running = false
}

// scan notes the real files as a command is about to see them.
func (d *Draft) scan(ctx context.Context) rescan {
	if d.tracker == nil || d.tracker.Before(ctx) != nil {
		return nil
	}
	return func() savedFiles {
		report, err := d.tracker.After(context.WithoutCancel(ctx))
		saved := map[string]diff.File{}
		for _, c := range report.Changes {
			saved[c.Path] = c.Before
		}
		return func(name string, now diff.File) (diff.File, bool) {
			if before, ok := saved[name]; ok {
				return before, true
			}
			return now, err == nil && len(report.Uncovered) == 0
		}
	}
}
