package workspace

import (
	"context"
	"fmt"
	"io/fs"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"sayso/tools/ignore"
)

// walkBatch is the number of entries that one worker takes from a large folder.
const walkBatch = 256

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
	rules := w.rulesIn(dir.Abs)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	k := &walker{w: w, loader: w.ignoreLoader(), visit: visit, stop: stop}
	k.wake.L = &k.mu
	k.push(walkJob{dir: dir.Abs, rules: rules, entries: entries})
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), 8) {
		workers.Go(func() {
			for job, ok := k.pop(); ok; job, ok = k.pop() {
				k.run(ctx, job)
			}
		})
	}
	workers.Wait()
	return context.Cause(ctx)
}

// walkJob is some entries of a folder with the rules inside it, or a folder still to be read with the rules outside it.
type walkJob struct {
	dir     string
	rules   *ignore.Rules
	entries []fs.DirEntry
	unread  bool
}

type walker struct {
	w      *Workspace
	loader ignore.Loader
	visit  func(Entry) error
	stop   context.CancelCauseFunc

	mu   sync.Mutex
	wake sync.Cond
	// jobs is a stack, so that few listings are held at a time.
	jobs       []walkJob
	unfinished int
}

func (k *walker) push(job walkJob) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.jobs = append(k.jobs, job)
	k.unfinished++
	k.wake.Signal()
}

func (k *walker) pop() (walkJob, bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for len(k.jobs) == 0 {
		if k.unfinished == 0 {
			return walkJob{}, false
		}
		k.wake.Wait()
	}
	job := k.jobs[len(k.jobs)-1]
	k.jobs = k.jobs[:len(k.jobs)-1]
	return job, true
}

func (k *walker) run(ctx context.Context, job walkJob) {
	defer func() {
		if p := recover(); p != nil {
			k.stop(fmt.Errorf("panic in %s: %v\n%s", job.dir, p, debug.Stack()))
		}
		k.mu.Lock()
		defer k.mu.Unlock()
		if k.unfinished--; k.unfinished == 0 {
			k.wake.Broadcast()
		}
	}()
	if ctx.Err() != nil {
		return
	}
	if job.unread {
		job.entries, _ = k.w.readDir(job.dir) // One closed folder must not hide the others.
		job.rules = k.loader.Enter(job.rules, job.dir, job.entries)
	}
	for ; len(job.entries) > walkBatch; job.entries = job.entries[walkBatch:] {
		k.push(walkJob{dir: job.dir, rules: job.rules, entries: job.entries[:walkBatch]})
	}
	for _, entry := range job.entries {
		abs := child(job.dir, entry.Name())
		switch kind := entry.Type(); {
		case ctx.Err() != nil:
			return
		case k.w.hidden(job.rules, abs, entry):
		case kind.IsDir():
			k.push(walkJob{dir: abs, rules: job.rules, unread: true})
		case kind.IsRegular() || kind&fs.ModeSymlink != 0:
			if err := k.visit(Entry{k.w.pathAt(abs), entry}); err != nil {
				k.stop(err)
			}
		}
	}
}

// child is filepath.Join without the cost of cleaning.
func child(dir, name string) string { return strings.TrimSuffix(dir, separator) + separator + name }

func (w *Workspace) hidden(rules *ignore.Rules, abs string, entry fs.DirEntry) bool {
	return entry.Name() == ".git" || entry.IsDir() && slices.Contains(w.exclude, abs) || rules.Match(abs, entry.IsDir())
}

// rulesIn returns the ignore rules inside a folder. They are read anew each time, as any command may have changed them.
func (w *Workspace) rulesIn(dir string) *ignore.Rules {
	top, _ := w.dirOf(dir)
	loader := w.ignoreLoader()
	return loader.Descend(loader.Start(top), top, dir)
}

func (w *Workspace) ignoreLoader() ignore.Loader {
	return ignore.Loader{Lstat: w.lstat, Read: w.readSettings, Index: w.gitIndex}
}
