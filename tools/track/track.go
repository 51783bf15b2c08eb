// Package track finds out what a command did to the workspace's files.
//
// Before lists the files and makes sure that the store has a copy of each; After lists them
// again and compares. A file is read only when its stamp (size, times, inode, mode) is new
// or too recent to trust. Nothing under .git is written.
package track

import (
	"context"
	"errors"
	"sync"
	"time"

	"sayso/diffview/diff"
	"sayso/tools/blob"
	"sayso/tools/workspace"
)

// limits keep the tracker quick and small, whatever folder it is started in.
type limits struct {
	// fileSize is the largest file that is covered, and held the most that all copies may take.
	fileSize, held int64
	// entries and listTime bound one listing, and copyTime one round of copying.
	entries            int
	listTime, copyTime time.Duration
	// created is how many of one command's new files are covered.
	created int
}

var defaultLimits = limits{
	fileSize: 5 << 20, held: blob.Limit / 4,
	entries: 100_000, listTime: 3 * time.Second, copyTime: 10 * time.Second,
	created: 5000,
}

// Report is what changed between Before and After, by the command or anyone else.
type Report struct {
	// Changes is in order of path.
	Changes []diff.Change
	// Uncovered names, as "path: why", what changed but cannot be shown or undone.
	Uncovered []string
	// MovedHead is set if a repository in or around the workspace is now at another commit.
	MovedHead bool
}

// Tracker watches a workspace, with its added folders, around one command at a time.
type Tracker struct {
	w        *workspace.Workspace
	store    *blob.Store
	cacheDir string
	limits   limits

	mu sync.Mutex
	// known is the latest listing, whose hashes spare the next one from reading.
	known *snapshot
	// open is set between Before and After, while known is the state before the command.
	open bool
	// epoch is the store's when it was last seen to have all of known.
	epoch string
	// unsaved counts the files read since the index was written.
	unsaved int
	// warned is set once a report has said that the workspace is too large.
	warned bool
}

// New returns a tracker for a workspace on disk (not a draft's view). It does no I/O yet.
// cacheDir keeps an index that spares later sessions from reading every file.
func New(w *workspace.Workspace, s *blob.Store, cacheDir string) *Tracker {
	return &Tracker{w: w, store: s, cacheDir: cacheDir, limits: defaultLimits}
}

// Before records the files as they are. If only the store fails, After still names what changed.
// It may also be called early, without an After, so that the first command finds the copying done.
func (t *Tracker) Before(ctx context.Context) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open = false
	if t.known == nil {
		t.known = t.loadIndex()
	}
	now, err := t.listAll(ctx)
	if err != nil {
		return err
	}
	now.inherit(t.known)
	t.known = now
	err = t.copyAll(ctx)
	t.saveIndex()
	t.open = ctx.Err() == nil
	return err
}

// After reports what has changed since Before. An interrupted command has changed files
// too, so give it a context that is still alive. If it is cancelled, it can be called again.
func (t *Tracker) After(ctx context.Context) (Report, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.open {
		return Report{}, errors.New("cannot tell what the command changed: the files were not recorded before it")
	}
	now, err := t.listAgain(ctx)
	if err != nil {
		return Report{}, err
	}
	report, err := t.compare(ctx, now)
	if err != nil {
		return Report{}, err
	}
	t.open = false
	return report, nil
}
