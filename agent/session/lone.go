package session

import (
	"slices"

	"sayso/agent/event"
	"sayso/agent/round"
	"sayso/tools/blob"
)

// LoneReview holds the work in a review that has no session, until that review is closed.
type LoneReview struct {
	// Review has the work in it that an earlier one of the same title was cut off with.
	Review event.Review

	store *Reviews
	// fresh is the files without that work.
	fresh []round.File
}

// Lone opens the store for a review. The result is good even with an error, which says why nothing was brought back.
func (f Folder) Lone(review event.Review) (*LoneReview, error) {
	const nameLength = 16
	store := reviewsIn(f.dir, "diff-"+blob.Hash([]byte(review.Title))[:nameLength])
	l := &LoneReview{Review: review, store: store, fresh: round.FilesOf(review.Files)}
	state, err := store.Load()
	work := state.Open(review.Purpose, l.fresh)
	if len(state.Current.Files) == 0 || !round.WorkedOn(work.Files, l.fresh) {
		return l, err
	}
	l.Review.Round = work.Round
	l.Review.Warnings = slices.Concat([]string{"This review was cut off, and your work in it is back."}, review.Warnings)
	l.Review.Files = nil
	for _, file := range work.Files {
		l.Review.Files = append(l.Review.Files, file.ReviewFile)
		l.Review.Notes = append(l.Review.Notes, file.Notes...)
	}
	return l, nil
}

// Save stores the work. Just looking leaves nothing behind.
func (l *LoneReview) Save(work event.Work) error {
	files := round.Take(l.fresh, work)
	if !round.WorkedOn(files, l.fresh) {
		return l.Drop()
	}
	return l.store.Save(round.State{Current: round.Work{Purpose: l.Review.Purpose, Round: max(1, l.Review.Round), Files: files}})
}

// Drop forgets the work.
func (l *LoneReview) Drop() error { return l.store.Save(round.State{}) }
