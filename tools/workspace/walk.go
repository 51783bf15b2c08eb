package workspace

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"sayso/tools/ignore"
)

// walkBatch is the number of entries that one worker takes from a large folder.
const walkBatch = 256

// walkers is how many folders are read at once. It is more than a small machine has cores, so that one
// which finishes a folder finds the next waiting and does not go to sleep.
const walkers = 8

// Entry is something found in a folder.
type Entry struct {
	Path
	fs.DirEntry
}

// Walk calls visit, from several goroutines and in no order, for each regular file and link below dir.
// It follows no link and skips .git, folders it cannot read, and what is ignored or excluded.
// Whoever names an ignored folder as dir gets its files. An error from visit ends the walk.
func (w *Workspace) Walk(ctx context.Context, dir Path, visit func(Entry) error) error {
	entries, err := w.readDir(dir.Abs)
	if err != nil {
		return readError(dir, err)
	}
	k := &walker{w: w, loader: w.ignoreLoader(), visit: visit}
	k.group, k.ctx = errgroup.WithContext(ctx)
	k.group.SetLimit(walkers)
	err = k.share(func() error { return k.visitAll(dir.Abs, w.rulesIn(dir.Abs), entries) })
	err = cmp.Or(err, k.group.Wait())
	return cmp.Or(context.Cause(ctx), err)
}

type walker struct {
	w      *Workspace
	loader ignore.Loader
	visit  func(Entry) error
	group  *errgroup.Group
	ctx    context.Context
}

// share gives a job to another goroutine if there is room for one, and else does it at once.
func (k *walker) share(job func() error) error {
	guarded := func() (err error) {
		defer func() {
			if p := recover(); p != nil {
				err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
			}
		}()
		return job()
	}
	if k.group.TryGo(guarded) {
		return nil
	}
	return job()
}

func (k *walker) enter(dir string, outer *ignore.Rules) error {
	entries, _ := k.w.readDir(dir) // One closed folder must not hide the others.
	return k.visitAll(dir, k.loader.Enter(outer, dir, entries), entries)
}

func (k *walker) visitAll(dir string, rules *ignore.Rules, entries []fs.DirEntry) error {
	for ; len(entries) > walkBatch; entries = entries[walkBatch:] {
		batch := entries[:walkBatch]
		if err := k.share(func() error { return k.visitAll(dir, rules, batch) }); err != nil {
			return err
		}
	}
	for _, entry := range entries {
		abs := child(dir, entry.Name())
		err := k.ctx.Err()
		switch kind := entry.Type(); {
		case err != nil || k.w.hidden(rules, abs, entry):
		case kind.IsDir():
			err = k.share(func() error { return k.enter(abs, rules) })
		case kind.IsRegular() || kind&fs.ModeSymlink != 0:
			err = k.visit(Entry{k.w.pathAt(abs), entry})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// child is filepath.Join without the cost of cleaning.
func child(dir, name string) string { return strings.TrimSuffix(dir, separator) + separator + name }

func (w *Workspace) hidden(rules *ignore.Rules, abs string, entry fs.DirEntry) bool {
	return entry.Name() == ".git" || entry.IsDir() && slices.Contains(w.exclude, abs) || rules.Match(abs, entry.IsDir())
}

// Ignored reports whether a walk from the root would miss a folder inside it.
func (w *Workspace) Ignored(dir string) bool {
	return len(dir) > len(w.root) && (w.Ignored(filepath.Dir(dir)) || w.rulesIn(filepath.Dir(dir)).Match(dir, true))
}

// rulesIn returns the ignore rules inside a folder. They are read anew each time, as any command may have changed them.
func (w *Workspace) rulesIn(dir string) *ignore.Rules {
	top, inside := w.dirOf(dir)
	if !inside {
		top = dir
	}
	loader := w.ignoreLoader()
	return loader.Descend(loader.Start(top), top, dir)
}

func (w *Workspace) ignoreLoader() ignore.Loader {
	return ignore.Loader{Lstat: w.lstat, Read: w.readSettings, Index: w.gitIndex}
}
