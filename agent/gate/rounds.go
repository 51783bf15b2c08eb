package gate

import (
	"slices"

	"sayso/agent/event"
	"sayso/agent/round"
	"sayso/agent/session"
	"sayso/agent/wording"
)

// rounds is the reviewer's work in a session, stored as it changes.
type rounds struct {
	round.State
	store *session.Reviews
	log   *session.Recorder
	// failing keeps the warning of a failed write from being repeated.
	failing bool
}

func (r *rounds) load() {
	var err error
	if r.State, err = r.store.Load(); err != nil {
		r.log.Warn("Your work in this session's reviews could not be loaded, and no more can be stored: %v", err)
		r.failing = true
	}
}

func (r *rounds) keep(work round.Work) {
	r.Keep(work)
	r.save()
}

// aside is what is known of a review that the user opened by themselves.
type aside struct {
	opened []round.File
	// stored is set once it has been worked in. Just looking must not replace the work in an earlier one.
	stored bool
}

func asideOf(files []round.File) *aside { return &aside{opened: slices.Clone(files)} }

// keepAside stores the work in such a review until that is answered.
func (r *rounds) keepAside(a *aside, work round.Work) {
	switch {
	case work.Choice == event.Later && (a.stored || round.WorkedOn(work.Files, a.opened)):
		a.stored = true
		r.Aside = work
		if err := r.log.Keep(); err != nil {
			r.log.Warn("The session could not be saved: %v", err)
		}
	case a.stored:
		a.stored = false
		r.Aside = round.Work{}
	default:
		return
	}
	r.save()
}

func (r *rounds) finish() {
	if len(r.Current.Files) == 0 {
		return
	}
	if kept := r.Finish(); len(kept) > 0 {
		r.log.Tell("Your hand edits or comments in %s were never applied or sent. /reopen brings them back.", wording.List(kept))
	}
	r.save()
}

func (r *rounds) save() {
	err := r.store.Save(r.State)
	if err != nil && !r.failing {
		r.log.Warn("Your work in the review could not be stored, so it lasts only until sayso ends: %v", err)
	}
	r.failing = err != nil
}
