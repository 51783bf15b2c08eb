package review

import (
	"slices"

	"sayso/agent/event"
	"sayso/diffview"
	"sayso/diffview/diff"
)

// Work returns what the user has done so far.
func (p *Pane) Work() event.Work {
	if p.doc == nil {
		return p.review.Work()
	}
	work := event.Work{Files: map[string]diff.File{}, Notes: p.comments()}
	for _, f := range p.doc.files {
		// A file without a tick is left alone, unless the change is on disk already and has to be put back.
		if f.tick() != diffview.Unticked || f.proposal != nil || p.review.Purpose == event.ForKeeping {
			work.Files[f.Path] = f.result()
		}
	}
	return work
}

// HasWork reports whether dropping the review would lose unticks, hand edits or words that were never sent.
func (p *Pane) HasWork() bool {
	writing := p.prompt != nil && p.prompt.prose && p.prompt.field.Value() != ""
	return writing || p.choicesMade() || slices.ContainsFunc(p.comments(), event.Note.Unsent)
}

// choicesMade reports whether the user has edited by hand, or has left something unticked.
func (p *Pane) choicesMade() bool {
	if p.doc == nil {
		return false
	}
	// An undo may open with unticks that are not the user's.
	return p.doc.edited() || slices.ContainsFunc(p.doc.files, func(f *file) bool {
		return f.tick() != diffview.Ticked && (p.can(canReply) || !f.result().Equal(f.opening))
	})
}

func (d *document) edited() bool {
	return slices.ContainsFunc(d.files, func(f *file) bool { return f.proposal != nil })
}

func (p *Pane) openComments() (count int) {
	for _, note := range p.comments() {
		if note.Open() {
			count++
		}
	}
	return count
}
