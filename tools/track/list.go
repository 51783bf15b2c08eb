package track

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"sayso/tools/stamp"
	"sayso/tools/workspace"
)

// listAll takes the snapshot before a command.
func (t *Tracker) listAll(ctx context.Context) (*snapshot, error) {
	if !t.known.cut {
		if s, err := t.newLister(ctx, t.w.Dirs()).walk(); err != nil || !s.cut {
			return s, err
		}
	}
	// Not everything fits, so read the shallowest folders first: the quick walk would spend it all in one corner.
	l := t.newLister(ctx, t.w.Dirs())
	l.view.Files(ctx, math.MaxInt)
	return l.walk()
}

// listAgain takes the snapshot after a command: the same folders as before, and the new ones.
func (t *Tracker) listAgain(ctx context.Context) (*snapshot, error) {
	l := t.newLister(ctx, t.known.tops)
	l.earlier = t.known
	return l.walk()
}

// lister takes a snapshot. It is a workspace.Layer that changes nothing, and so
// sees each folder whole while the workspace's own walk decides what is ignored.
type lister struct {
	ctx        context.Context
	disk, view *workspace.Workspace
	limits     limits
	earlier    *snapshot
	deadline   time.Time

	mu   sync.Mutex
	now  *snapshot
	room int
}

func (t *Tracker) newLister(ctx context.Context, tops []string) *lister {
	now := &snapshot{taken: time.Now(), tops: tops, folders: make(map[string]folder, len(t.known.folders))}
	l := &lister{ctx: ctx, disk: t.w, limits: t.limits, deadline: now.taken.Add(t.limits.listTime), now: now, room: t.limits.entries}
	l.view = t.w.Through(l)
	return l
}

func (l *lister) walk() (*snapshot, error) {
	for _, top := range l.now.tops {
		err := l.view.Walk(l.ctx, workspace.Path{Abs: top}, func(e workspace.Entry) error {
			e.DirEntry.(*entry).watched = true
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	for _, entries := range l.now.folders {
		for i := range entries {
			entries[i].DirEntry = nil
		}
	}
	l.now.heads = l.heads()
	return l.now, nil
}

// heads returns the commit of each repository in or around the snapshot.
func (l *lister) heads() map[string]string {
	starts := slices.Clone(l.now.tops)
	for dir, entries := range l.now.folders {
		if entries.find(".git") != nil && !slices.Contains(l.now.tops, dir) {
			starts = append(starts, dir)
		}
	}
	heads := map[string]string{}
	for _, start := range starts {
		if top, dir, ok := l.disk.Repository(start); ok {
			heads[top] = dir.Commit()
		}
	}
	return heads
}

// Locate implements workspace.Layer.
func (l *lister) Locate(abs string) (string, bool) { return abs, true }

// ReadDir implements workspace.Layer. A folder that cannot or may not be read is left out of the snapshot.
func (l *lister) ReadDir(dir string) ([]fs.DirEntry, error) {
	l.mu.Lock()
	entries, listed := l.now.folders[dir]
	l.mu.Unlock()
	if !listed {
		if entries, listed = l.read(dir); listed {
			l.mu.Lock()
			l.now.folders[dir] = entries
			l.mu.Unlock()
		}
	}
	all := make([]fs.DirEntry, len(entries))
	for i := range entries {
		all[i] = &entries[i]
	}
	return all, nil
}

func (l *lister) read(dir string) (entries folder, listed bool) {
	const batch = 1024
	seen := false
	if l.earlier != nil {
		if _, seen = l.earlier.folders[dir]; !seen && !l.earlier.lacks(dir) {
			// Nothing in it could be told to be new or changed.
			return nil, false
		}
	}
	// A folder that was seen before the command is read whatever the time, so that its files are not lost from sight.
	if !seen && !l.admit(0) {
		return nil, false
	}
	f, err := stamp.OpenFolder(dir)
	if err != nil {
		return nil, errors.Is(err, fs.ErrNotExist)
	}
	defer f.Close()
	var found []fs.DirEntry
	for {
		more, err := f.ReadDir(batch)
		if errors.Is(err, io.EOF) {
			break
		}
		if found = append(found, more...); err != nil || l.ctx.Err() != nil || !l.fits(len(found), seen) {
			return nil, false
		}
	}
	if !seen && !l.admit(len(found)) {
		return nil, false
	}
	return describe(f, found)
}

// fits reports whether a folder with this many entries so far is worth reading on.
func (l *lister) fits(entries int, seen bool) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	fits := entries <= l.room || seen && entries <= 2*l.limits.entries
	l.now.cut = l.now.cut || !fits
	return fits
}

// admit takes room for some entries, if the limits leave any.
func (l *lister) admit(entries int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.room <= 0 || time.Now().After(l.deadline) {
		l.now.cut = true
		return false
	}
	l.room -= entries
	return true
}

func describe(dir *os.File, found []fs.DirEntry) (entries folder, ok bool) {
	slices.SortFunc(found, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	entries = make(folder, 0, len(found))
	for _, d := range found {
		e := entry{DirEntry: d, name: d.Name(), Stamp: stamp.Stamp{Mode: d.Type()}}
		if d.Type()&^fs.ModeSymlink == 0 {
			var err error
			if e.Stamp, err = stamp.In(dir, d.Name()); errors.Is(err, fs.ErrNotExist) {
				continue
			} else if err != nil {
				return nil, false
			}
		}
		entries = append(entries, e)
	}
	return entries, true
}
