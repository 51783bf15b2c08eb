package session

import (
	"errors"
	"path/filepath"
	"slices"

	"sayso/agent/event"
	"sayso/agent/round"
	"sayso/config/safefile"
	"sayso/tools/blob"
)

// LoneReview holds the work in a review that has no session, until the user closes it.
type LoneReview struct {
	// Review has the work in it that an earlier one of the same diff was cut off with.
	Review event.Review

	// store is nil if nothing can be stored.
	store  *Reviews
	unlock func()
	// fresh is the files without that work, and others the stored ones that this review does not show.
	fresh, others []round.File
}

// Lone opens the store for the diff that a key names. With an error, the result still shows the review, but stores nothing.
func (f Folder) Lone(key string, review event.Review) (*LoneReview, error) {
	const nameLength = 16
	name := "diff-" + blob.Hash([]byte(key))[:nameLength]
	l := &LoneReview{Review: review, unlock: func() {}, fresh: round.FilesOf(review.Files)}
	if unlock, err := safefile.TryLock(filepath.Join(f.dir, locksFolder, name)); err == nil {
		l.unlock = unlock
	} else if errors.Is(err, safefile.ErrHeld) {
		return l, errors.New("it is open in another sayso")
	}
	store := reviewsIn(f.dir, name)
	state, err := store.Load()
	if err != nil {
		return l, err
	}
	l.store = store
	shown := map[string]bool{}
	for _, file := range l.fresh {
		shown[file.Path()] = true
	}
	l.others = slices.DeleteFunc(slices.Clone(state.Current.Files), func(file round.File) bool { return shown[file.Path()] })
	if work := state.Open(review.Purpose, l.fresh); len(l.others) < len(state.Current.Files) && round.WorkedOn(work.Files, l.fresh) {
		l.restore(work)
	}
	return l, nil
}

func (l *LoneReview) restore(work round.Work) {
	l.Review.Round = work.Round
	l.Review.Warnings = slices.Concat([]string{"This review was cut off, and your work in it is back."}, l.Review.Warnings)
	l.Review.Files = nil
	for _, file := range work.Files {
		l.Review.Files = append(l.Review.Files, file.ReviewFile)
		l.Review.Notes = append(l.Review.Notes, file.Notes...)
	}
}

// Save stores the work. Just looking stores nothing.
func (l *LoneReview) Save(work event.Work) error {
	files := round.Take(l.fresh, work)
	if !round.WorkedOn(files, l.fresh) {
		files = nil
	}
	return l.keep(files)
}

// Drop forgets the work on the files that this review shows.
func (l *LoneReview) Drop() error { return l.keep(nil) }

func (l *LoneReview) keep(files []round.File) error {
	if l.store == nil {
		return nil
	}
	work := round.Work{Purpose: l.Review.Purpose, Round: max(1, l.Review.Round), Files: slices.Concat(files, l.others)}
	return l.store.Save(round.State{Current: work})
}

// Close lets another sayso open the store.
func (l *LoneReview) Close() { l.unlock() }
