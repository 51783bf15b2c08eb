package track

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"sayso/config/crash"
	"sayso/tools/blob"
)

// copyAll gives every watched file a copy in the store, as far as the limits allow.
func (t *Tracker) copyAll(ctx context.Context) error {
	deadline := time.Now().Add(t.limits.copyTime)
	// Copying can fill the store and push out older copies, which a second round puts back.
	for round := range 2 {
		epoch, err := t.store.Epoch()
		if err != nil {
			return err
		}
		if epoch != t.epoch {
			if err := t.forgetMissing(ctx); err != nil {
				return err
			}
			t.epoch = epoch
		} else if round > 0 {
			break
		}
		var copied atomic.Int64
		err = each(ctx, t.toCopy(), func(f file) error {
			if time.Now().After(deadline) {
				return nil
			}
			err := t.copyFile(f)
			if f.reliable {
				copied.Add(1)
			}
			return err
		})
		if t.unsaved += int(copied.Load()); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tracker) forgetMissing(ctx context.Context) error {
	return each(ctx, t.known.watched(func(e *entry) bool { return e.hash != "" }), func(f file) error {
		if !t.store.Has(f.hash, f.Size) {
			f.hash, f.reliable = "", false
		}
		return nil
	})
}

// toCopy returns the files that need a copy and have room for one. Small
// files changed of late come first, as commands are likeliest to change those.
func (t *Tracker) toCopy() []file {
	const small = 256 << 10
	room := t.limits.held
	files := t.known.watched(func(e *entry) bool {
		if e.hash != "" {
			room -= blob.OnDisk(e.Size)
		}
		return e.hash == "" && e.Size <= t.limits.fileSize
	})
	slices.SortFunc(files, func(a, b file) int {
		return cmp.Or(cmp.Compare(a.Size/small, b.Size/small), cmp.Compare(b.Modified, a.Modified))
	})
	for i, f := range files {
		if room -= blob.OnDisk(f.Size); room < 0 {
			return files[:i]
		}
	}
	return files
}

// copyFile leaves a file that cannot be read without a copy: that matters only if the command changes it.
func (t *Tracker) copyFile(f file) (err error) {
	if content, readErr := t.w.Load(t.path(f)); readErr == nil && content.Exists && int64(len(content.Data)) <= t.limits.fileSize {
		f.hash, err = t.store.Put(content.Data)
		f.identity = t.w.Identity(f.abs())
		f.reliable = err == nil && f.ReliableAt(t.known.taken)
	}
	return err
}

// each calls do for the files, in order and several at a time, until one fails or ctx ends.
func each(ctx context.Context, files []file, do func(file) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(len(files), runtime.GOMAXPROCS(0), 8) {
		workers.Go(func() {
			defer crash.Catch()
			for i := next.Add(1) - 1; i < int64(len(files)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				if err := do(files[i]); err != nil {
					stop(err)
				}
			}
		})
	}
	workers.Wait()
	return context.Cause(ctx)
}
