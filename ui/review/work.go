package review

import (
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/diffview"
	"sayso/diffview/diff"
)

// Work returns what the user has done so far. It shares nothing that the pane may still change.
func (p *Pane) Work() event.Work {
	if p.doc == nil {
		return p.review.Work()
	}
	work := event.Work{Files: map[string]diff.File{}, Edited: map[string]diff.File{}, Seen: map[string]diff.File{}, Notes: p.notes()}
	for _, f := range p.doc.reviewed() {
		// A file without a tick is left alone, unless the change is on disk already and has to be put back.
		if f.hunks.tick() != diffview.Unticked || f.proposal != nil || p.review.Purpose == event.ForKeeping {
			work.Files[f.Path] = f.result()
		}
		if f.proposal != nil {
			work.Edited[f.Path] = f.After
		}
		if seen := f.seenContent(); !seen.Equal(f.Before) {
			work.Seen[f.Path] = seen
		}
	}
	return work
}

// Unsaved reports whether Save has something to give, or will have after the next frame if the pane is on screen.
func (p *Pane) Unsaved(onScreen bool) bool {
	d := p.doc
	if d == nil || p.answered {
		return false
	}
	return d.unsaved() || onScreen && d.opened && !d.drawn && !p.tooSmall() && p.overlay == nil && d.showsUnread()
}

// Save returns the work, if it has changed since the last time.
func (p *Pane) Save() (event.SaveWork, bool) {
	d := p.doc
	if d == nil || p.answered || !d.unsaved() {
		return event.SaveWork{}, false
	}
	d.notesUnsaved = false
	for _, f := range d.files {
		f.unsaved = false
	}
	work := p.Work()
	work.Notes = p.withUnfinished(work.Notes)
	return event.SaveWork{Review: p.review.ID, Work: work}, true
}

// withUnfinished returns the notes as they would be if the open prompt were submitted.
func (p *Pane) withUnfinished(notes []event.Note) []event.Note {
	if p.prompt == nil || p.prompt.writing == nil {
		return notes
	}
	w := p.prompt.writing
	text := strings.TrimSpace(p.prompt.field.Value())
	if text == "" {
		return notes
	}
	notes = slices.DeleteFunc(notes, func(n event.Note) bool { return sameLines(n, w.Note) && n.Kind == w.Kind && n.Text == w.Text })
	return append(notes, w.with(text))
}

func (d *document) unsaved() bool {
	return d.notesUnsaved || slices.ContainsFunc(d.files, func(f *file) bool { return f.unsaved })
}

// HasWork reports whether dropping the review would lose unticks, hand edits or words that were never sent.
func (p *Pane) HasWork() bool {
	return p.writing() || p.choicesMade() || slices.ContainsFunc(p.notes(), event.Note.Unsent)
}

// Cancel reports whether a key that ends the review at once may do so. If that would lose work, the first press only says so.
func (p *Pane) Cancel(name string) bool {
	warning := "The review holds your work. " + name + " again drops it."
	// With no model, finished comments are printed on the way out.
	loses := p.writing() || p.choicesMade() || !p.standalone && p.HasWork()
	if !loses || p.notice == warning {
		return true
	}
	p.notice = warning
	p.arrange()
	return false
}

func (p *Pane) writing() bool {
	return p.prompt != nil && p.prompt.prose && p.prompt.field.Value() != ""
}

// choicesMade reports whether the user has edited by hand, or has left something unticked.
func (p *Pane) choicesMade() bool {
	if p.doc == nil {
		return false
	}
	// An undo may open with unticks that are not the user's.
	return p.doc.edited() || slices.ContainsFunc(p.doc.files, func(f *file) bool {
		return f.hunks.tick() != diffview.Ticked && (p.can(canReply) || p.standalone || !f.result().Equal(f.source.Final()))
	})
}

func (d *document) edited() bool {
	return slices.ContainsFunc(d.files, func(f *file) bool { return f.proposal != nil })
}

func (p *Pane) notes() []event.Note {
	if p.doc == nil {
		return p.review.Notes
	}
	var notes, strays []event.Note
	for _, f := range p.doc.files {
		for _, n := range f.notes {
			note := n.Note
			note.Replies = slices.Clone(note.Replies)
			switch {
			case n.Kind == event.Finding:
			case n.stray:
				strays = append(strays, note)
			default:
				notes = append(notes, note)
			}
		}
	}
	return append(notes, strays...)
}

func (p *Pane) openComments() (count int) {
	for _, note := range p.notes() {
		if note.Open() {
			count++
		}
	}
	return count
}
