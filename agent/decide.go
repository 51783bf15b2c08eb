package agent

import (
	"context"
	"errors"
	"slices"

	"sayso/agent/event"
	"sayso/diffview/diff"
	"sayso/tools/workspace"
)

// landing is what came of a review of files.
type landing struct {
	files   []landedFile
	verdict event.Verdict
	// asked is false if no file needed approval.
	asked, interrupted bool
	// err says why nothing could be written.
	err error
}

// landedFile is one file on its way from a proposal to the disk.
type landedFile struct {
	// ReviewFile's Change always leads from the disk to the proposal.
	event.ReviewFile
	final diff.File
	patch string
	// rebased is set if the user saved the file meanwhile, and stale if that overlapped the change.
	rebased, stale bool
	// unshown is set if the save overlapped only a part of the proposal that was not taken.
	// From then on a review offers just the part that was.
	unshown bool
}

func (f landedFile) taken() bool { return !f.stale && !f.final.Equal(f.Change.Before) }

func (f landedFile) status() event.Status {
	switch {
	case f.stale:
		return event.Stale
	case f.final.Equal(f.Change.After):
		return event.Done
	case f.taken():
		return event.Amended
	}
	return event.Rejected
}

func (l landing) took() bool {
	return l.err == nil && slices.ContainsFunc(l.files, landedFile.taken)
}

func (l landing) asProposed() bool {
	return l.err == nil && !slices.ContainsFunc(l.files, func(f landedFile) bool { return f.status() != event.Done })
}

func (l landing) anyStale() bool {
	return slices.ContainsFunc(l.files, func(f landedFile) bool { return f.stale })
}

func (l landing) file(path string) (landedFile, bool) {
	at := slices.IndexFunc(l.files, func(f landedFile) bool { return f.Change.Path == path })
	if at < 0 {
		return landedFile{}, false
	}
	return l.files[at], true
}

// changes returns what there is to write.
func (l landing) changes() (changes []diff.Change) {
	for _, file := range l.files {
		if file.taken() {
			change := file.Change
			change.After = file.final
			changes = append(changes, change)
		}
	}
	return changes
}

// propose starts a landing in which each file's final content is what starts out ticked.
func propose(review event.Review) landing {
	l := landing{verdict: review.Answer(event.Apply)}
	for _, file := range review.Files {
		l.files = append(l.files, landedFile{ReviewFile: file, final: l.verdict.Files[file.Change.Path]})
		l.asked = l.asked || !file.Allowed
	}
	return l
}

// decide takes changes from a proposal to the disk: it asks if any needs approval, and writes
// exactly what the verdict holds. If the user saves a file meanwhile, it asks again.
func (a *Agent) decide(ctx context.Context, review event.Review, why cause) landing {
	const rebaseLimit = 5 // for a file that another program never stops writing
	l := propose(review)
	standing, warnings := review.Warnings, review.Warnings
	if review.Purpose == event.ForKeeping {
		for i := range l.files {
			l.files[i].Change = l.files[i].Change.Inverse()
		}
	}
	a.await(func() { a.rebase(l.files) })
	for tries := 0; ; tries++ {
		if review = l.reviewed(review, warnings); len(review.Files) == 0 {
			l.asked = false
		}
		if l.asked {
			l.take(a.ask(ctx, review))
		}
		if l.interrupted = ctx.Err() != nil; l.interrupted {
			a.closeReview(l, review.Purpose)
			return l
		}
		var moved []string
		a.await(func() { moved = a.rebase(l.files) })
		if len(moved) == 0 || !l.asked {
			kept, err := a.commit(l.changes(), why)
			if _, stale := errors.AsType[*workspace.StaleError](err); !stale || (!l.asked && tries >= rebaseLimit) {
				l.err = err
				a.closeReview(l, review.Purpose)
				a.recordLanding(&l, kept, why)
				return l
			}
			a.await(func() { moved = a.rebase(l.files) })
		}
		if l.asked {
			a.record(event.ReviewClose{ID: l.verdict.ID, Decision: event.TurnedDown, Again: true})
		}
		warnings = append([]string{reopening(moved)}, standing...)
	}
}

// reviewed returns the review of the files as they now stand, with the user's choices so far.
func (l landing) reviewed(review event.Review, warnings []string) event.Review {
	review.Files, review.Warnings, review.Notes = nil, slices.Clone(warnings), l.verdict.Notes
	for _, file := range l.files {
		if file.stale {
			review.Warnings = append(review.Warnings, staleness(file.Change.Path))
			continue
		}
		shown := file.ReviewFile
		if file.unshown {
			shown.Change.After = file.final
		}
		if review.Purpose == event.ForKeeping {
			shown.Change = shown.Change.Inverse()
		}
		if shown.Ticked = nil; !file.final.Equal(shown.Change.After) {
			shown.Ticked = &file.final
		}
		if !shown.Change.Empty() || shown.Ticked != nil {
			review.Files = append(review.Files, shown)
		}
	}
	return review
}

func (l *landing) take(verdict event.Verdict) {
	l.verdict = verdict
	for i := range l.files {
		file := &l.files[i]
		var chosen bool
		if file.final, chosen = verdict.Files[file.Change.Path]; !chosen || verdict.Choice != event.Apply && (verdict.Choice != event.Unattended || !file.Allowed) {
			file.final = file.Change.Before
		}
	}
}

// rebase moves the proposals and the user's choices onto what is on disk now.
// It returns the paths where that changed what would be written.
func (a *Agent) rebase(files []landedFile) (moved []string) {
	for i := range files {
		file := &files[i]
		if file.stale {
			continue
		}
		disk, err := a.ws.Load(file.Change.Path)
		if err == nil && disk.Equal(file.Change.Before) {
			continue
		}
		wanted := file.taken()
		if err != nil || !file.moveOnto(disk) {
			file.stale = wanted
		} else if file.taken() {
			moved = append(moved, file.Change.Path)
		}
	}
	return moved
}

// moveOnto reports false, and changes nothing, if the disk's changes overlap what is chosen.
func (f *landedFile) moveOnto(disk diff.File) bool {
	chosen := f.Change
	chosen.After = f.final
	chosen, err := diff.Rebase(chosen, disk)
	if err != nil {
		return false
	}
	proposal, err := diff.Rebase(f.Change, disk)
	if err != nil || f.unshown {
		// The proposal stays, so that the model is still told how the file differs from it.
		f.unshown = true
		proposal = f.Change
		proposal.Before = disk
	}
	f.Change, f.final, f.rebased = proposal, chosen.After, true
	return true
}

// closeReview logs how a review of files ended.
func (a *Agent) closeReview(l landing, purpose event.Purpose) {
	if !l.asked {
		return
	}
	closing := event.ReviewClose{ID: l.verdict.ID, Decision: event.Accepted, Comments: l.verdict.Notes, Message: l.verdict.Message}
	for _, file := range l.files {
		if file.status() != event.Done {
			closing.Decision = event.PartlyTaken
		}
		if file.status() == event.Rejected && purpose == event.ForEdits {
			closing.Declined = append(closing.Declined, file.Change.Path)
		}
	}
	if !l.took() {
		closing.Decision = event.TurnedDown
	}
	a.record(closing)
}

// recordLanding logs what was written, and tells the user what was not.
func (a *Agent) recordLanding(l *landing, kept stored, why cause) {
	if l.err != nil {
		a.record(event.Notice{Warning: true, Text: "Nothing was written: " + l.err.Error()})
		return
	}
	if len(kept.files) > 0 {
		a.record(kept.event(why.kind, why.turn))
	}
	for i, file := range l.files {
		l.files[i].patch = kept.patchOf(file.Change.Path)
		if file.stale {
			a.record(event.Notice{Warning: true, Text: staleness(file.Change.Path)})
		}
	}
}
