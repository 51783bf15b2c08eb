package draft

import (
	"context"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"sayso/tools/fspath"
	"sayso/tools/sandbox"
)

// mount has cmd run with the upper folders laid over the real ones.
func (d *Draft) mount(ctx context.Context, cmd *exec.Cmd, network bool, held *cleanup) error {
	if err := d.locked(d.makeWhiteouts); err != nil {
		return err
	}
	var scan rescan
	held.add(func() { d.recordCommand(scan) })
	caches, err := d.takeSlot("")
	if err != nil {
		return err
	}
	held.add(caches.release)
	spec := sandbox.Spec{
		Temp: d.path(tempDir), Work: d.path(workDir), PlanFile: d.path(planFile),
		Caches: caches.dir, CacheWork: filepath.Join(caches.dir, workDir), Network: network,
	}
	// The work folder of a volatile overlay cannot be used twice.
	if err := errors.Join(fspath.RemoveAll(spec.Work), fspath.RemoveAll(spec.CacheWork), os.MkdirAll(d.layers.dir, 0o700)); err != nil {
		return err
	}
	for _, top := range d.layers.tops() {
		if top == d.layers.around && !d.inWorkspace(top) && sandbox.ProbeLower(top) != nil {
			continue // It stays read-only.
		}
		upper := d.layers.upperOf(top)
		if err := mirrorFolder(upper, top); err != nil {
			return err
		}
		spec.Overlays = append(spec.Overlays, sandbox.Overlay{Dir: top, Upper: upper})
	}
	if top, _, ok := d.o.Workspace.Repository(d.o.Workspace.Root()); ok {
		spec.Shown = []string{top}
		// On its way up from a subfolder, git would stop at the edge of the overlay.
		cmd.Env = append(cmd.Environ(), "GIT_DISCOVERY_ACROSS_FILESYSTEM=1")
	}
	secrets := d.secrets(ctx, append(d.private(), sandbox.Masked(cmd.Environ())...))
	spec.Hidden = append(d.private(), secrets...)
	if err := sandbox.Confine(cmd, spec); err != nil {
		return err
	}
	held.add(d.excuseMasks(ctx, secrets))
	scan = d.scan(ctx)
	return nil
}

// recordCommand brings the manifest up to date with what a command wrote to the upper folders.
func (d *Draft) recordCommand(scan rescan) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.recorded = false
	if d.tracker != nil {
		// After a failure the plan file stays, so the next call that can report an error tries again.
		if s, err := d.recordAll(scan); err == nil {
			d.warnOfOutside(s)
		}
	}
}

// makeWhiteouts turns the deletions that only the manifest knows into those that overlayfs reads.
func (d *Draft) makeWhiteouts() error {
	var names []string
	// In order of name, a folder comes before its files.
	for _, abs := range slices.Sorted(maps.Keys(d.layers.deleted.Load().paths)) {
		if d.inWorkspace(abs) {
			names = append(names, d.name(abs))
		}
	}
	if len(names) == 0 {
		return nil
	}
	for _, name := range names {
		if fspath.IsFolder(d.abs(name)) {
			d.manifest.Sealed[name] = true
		}
	}
	if err := d.saveManifest(); err != nil {
		return err
	}
	for _, name := range names {
		d.setDeleted(name, false)
	}
	d.publishDeletions()
	for _, name := range names {
		if err := d.whiteOut(d.abs(name)); err != nil {
			return errors.Join(err, d.loadManifest())
		}
	}
	return d.saveManifest()
}

func (d *Draft) whiteOut(abs string) error {
	if _, shows := d.layers.find(abs); !shows || !fspath.Exists(abs) {
		return nil
	}
	upper, err := d.layers.prepare(abs)
	if err != nil {
		return err
	}
	if err := fspath.RemoveAll(upper); err != nil {
		return err
	}
	return makeWhiteout(upper)
}
