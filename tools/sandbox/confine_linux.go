package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"sync"

	"sayso/diffview/diff"
	"sayso/tools/sandbox/jail"
)

// Main must be the first call in main, and in the TestMain of a package that confines commands.
// In a process that was started to confine a command it does so and never returns.
func Main() { jail.Main() }

// Confinable is Probe, plus what depends on this workspace and on the draft's folder.
func (d *Draft) Confinable() error {
	if err := Probe(); err != nil {
		return err
	}
	for _, top := range d.layers.tops() {
		if point := mountInside(top, mountPoints()); point != "" {
			return fmt.Errorf("another file system is mounted at %s, so no draft can be laid over %s: work in a folder without one", point, top)
		}
	}
	if d.folderFits.Load() {
		return nil
	}
	if err := tryOverlay(d.o.Dir); err != nil {
		return fmt.Errorf("no overlay can be kept in %s (%w): set XDG_DATA_HOME to a folder on ext4, XFS or btrfs", d.o.Dir, err)
	}
	d.folderFits.Store(true)
	return nil
}

// Confine rewrites cmd so that it runs on the draft and can change nothing else. Without network it has
// only a loopback of its own. done must be called when cmd has ended, or failed to start; a second command waits for that.
func (d *Draft) Confine(ctx context.Context, cmd *exec.Cmd, network bool) (done func(), err error) {
	if err := d.Confinable(); err != nil {
		return nil, err
	}
	d.writer.Lock()
	finish, err := d.begin(ctx, cmd, network)
	if err != nil {
		d.writer.Unlock()
		return nil, err
	}
	return sync.OnceFunc(func() {
		defer d.writer.Unlock()
		finish()
	}), nil
}

func (d *Draft) begin(ctx context.Context, cmd *exec.Cmd, network bool) (finish func(), err error) {
	if err := d.startRunning(); err != nil {
		return nil, err
	}
	caches, err := d.takeCaches()
	if err != nil {
		d.stopRunning(nil)
		return nil, fmt.Errorf("cannot prepare the draft's build caches: %w", err)
	}
	var scan rescan
	restoreGit := func() {}
	finish = func() {
		restoreGit()
		caches.release()
		d.stopRunning(scan)
	}
	p := &planner{d: d, env: cmd.Environ()}
	if err = p.rewrite(ctx, cmd, network, caches); err == nil {
		restoreGit, scan = d.excuseMasks(ctx, p.secrets), d.scan(ctx)
	}
	// After a stop, neither the masks nor the scan are complete.
	if err := cmp.Or(err, ctx.Err()); err != nil {
		finish()
		return nil, err
	}
	return finish, nil
}

func (d *Draft) startRunning() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.unlock == nil {
		return errClosed
	}
	if _, err := d.settle(nil); err != nil {
		return err
	}
	if err := errors.Join(d.makeWhiteouts(), removeTree(d.path(workDir))); err != nil {
		return err
	}
	d.running = true
	return nil
}

func (d *Draft) stopRunning(scan rescan) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.running = false
	if d.tracker != nil {
		// After a failure the plan file stays, so the next call that can report an error settles again.
		_, _ = d.settle(scan)
	}
}

func (p *planner) rewrite(ctx context.Context, cmd *exec.Cmd, network bool, caches *cacheSlot) error {
	dir, err := filepath.Abs(cmd.Dir)
	if err != nil {
		return err
	}
	if err := p.plan(ctx, caches); err != nil {
		return fmt.Errorf("cannot prepare the draft for a command: %w", err)
	}
	cmd.Env = p.env
	return jail.Wrap(cmd, jail.Plan{Mounts: p.mounts, Dir: resolved(dir), Network: network}, p.d.path(planFile))
}

// scan notes the real files as a command is about to see them.
func (d *Draft) scan(ctx context.Context) rescan {
	if d.tracker == nil || d.tracker.Before(ctx) != nil {
		return nil
	}
	return func() func(string, diff.File) (diff.File, bool) {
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
