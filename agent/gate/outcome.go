package gate

import (
	"slices"

	"sayso/agent/event"
	"sayso/agent/round"
	"sayso/agent/wording"
	"sayso/diffview/diff"
)

// Outcome is what came of a proposal.
type Outcome struct {
	// Verdict is a plain Apply if nothing needed approval, in which case Asked is false.
	Verdict event.Verdict
	Asked   bool
	Files   []File
	// Err says why nothing could be written.
	Err error
	// whole is set if nothing was unticked.
	whole bool
}

// File is what became of one file.
type File struct {
	Path string
	// Status is Done, Amended, Rejected or Stale.
	Status event.Status
	// Final is the content that the file is left with, and Patch what was written.
	Final diff.File
	Patch string
	// Amendment tells the model how the reviewer changed the proposal, if they did.
	Amendment string
	// Merged is set if the user saved the file meanwhile.
	Merged   bool
	Warnings []string
	// Comments go to the model now.
	Comments []event.Note
}

// Written reports whether the file was changed, or already was as proposed.
func (f File) Written() bool { return f.Status == event.Done || f.Status == event.Amended }

// writes says what each choice writes. It is the one place where a verdict leads to the disk.
func (o Outcome) writes(file round.File) bool {
	switch o.Verdict.Choice {
	case event.Apply, event.InDraft:
		// With nobody to look at it, half of a change is not written.
		return file.Taken() && (o.Asked || !file.Conflict)
	case event.Unattended:
		return file.Allowed && !file.Conflict
	case event.Later, event.SendBack, event.Discard, event.Exported:
	}
	return false
}

func (o Outcome) attended() bool { return o.Asked && o.Verdict.Choice != event.Unattended }

// Took reports whether anything was written.
func (o Outcome) Took() bool { return slices.ContainsFunc(o.Files, File.Written) }

// AsProposed reports whether everything was written, and unchanged.
func (o Outcome) AsProposed() bool {
	return o.Err == nil && !slices.ContainsFunc(o.Files, func(f File) bool { return f.Status != event.Done })
}

// EndsTurn reports whether the user has taken over.
func (o Outcome) EndsTurn() bool {
	return o.Verdict.Choice == event.Discard || o.Verdict.Choice == event.Later && o.Asked
}

// Feedback words all that the reviewer had to say.
func (o Outcome) Feedback() string { return wording.Feedback(o.comments(), o.Verdict.Message) }

// awaitsReply reports whether the reviewer has given the model something to go on with.
func (o Outcome) awaitsReply() bool {
	return o.Verdict.Choice == event.SendBack || o.Feedback() != ""
}

func (o Outcome) comments() (comments []event.Note) {
	for _, file := range o.Files {
		comments = append(comments, file.Comments...)
	}
	return comments
}

func (o Outcome) written() (paths []string) {
	for _, file := range o.Files {
		if file.Written() {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// conclude logs how a proposal ended and what was written, and keeps the reviewer's work.
func (g *Gate) conclude(p *proposal, outcome Outcome, written stored) Outcome {
	choice := outcome.Verdict.Choice
	if outcome.Err != nil {
		choice = event.Later
	}
	var comments, questions []event.Note
	files := facing(p.review.Purpose, p.files)
	if choice == event.Apply || choice == event.InDraft || choice == event.SendBack {
		files, comments = round.Send(files, g.log.Comments, choice == event.SendBack)
	}
	files, questions = round.SendQuestions(files)
	p.files = facing(p.review.Purpose, files)
	outcome.whole = !slices.ContainsFunc(p.files, func(f round.File) bool { return f.Ticked != nil })
	patches := written.patches()
	for i, file := range p.files {
		if file.Conflict && outcome.writes(file) && resolves(file) {
			p.files[i].Conflict = false
		}
		result := g.resultOf(p.files[i], outcome)
		result.Patch = patches[result.Path]
		result.Comments = g.commentsOn(result.Path, comments)
		outcome.Files = append(outcome.Files, result)
		if choice == event.InDraft {
			p.files[i] = file.ProposeTicked()
		}
	}
	if outcome.Asked {
		g.log.Record(closing(outcome, p.review.Purpose))
	}
	if outcome.Err == nil && len(written) > 0 && !p.toDraft {
		g.log.Record(written.event(p.cause, p.turn))
	}
	g.remember(p, p.files, choice)
	if p.aside != nil && p.aside.stored {
		g.log.Tell(workIsKept)
	}
	if len(questions) > 0 {
		g.log.Inform(g.mask(wording.Questions(questions)))
	}
	g.warnOfUnwritten(outcome)
	return outcome
}

// resolves reports whether writing a file ends its conflict in the proposal's favour.
func resolves(file round.File) bool {
	if file.Ticked == nil || file.Drafted == nil {
		return file.Ticked == nil
	}
	_, err := diff.Rebase(*file.Drafted, file.Final())
	return err == nil
}

func (g *Gate) resultOf(file round.File, outcome Outcome) File {
	result := File{Path: file.Path(), Status: event.Rejected, Final: file.Change.Before, Warnings: file.Warnings}
	theirs := file.Shown()
	if outcome.writes(file) && outcome.Err == nil {
		result.Final = file.Final()
		result.Status = event.Amended
		theirs = result.Final
	}
	choice := outcome.Verdict.Choice
	switch {
	case result.Final.Equal(file.Change.After):
		result.Status = event.Done
	case result.Status == event.Rejected && file.Conflict && (choice == event.Apply || choice == event.Unattended && file.Allowed):
		result.Status = event.Stale
	case result.Status == event.Amended, file.Edited != nil && choice != event.Discard:
		change := file.Change
		change.Before = file.Change.After
		change.After = theirs
		result.Amendment = g.mask(wording.Amendment(change, g.o.Model.MaxResultBytes()))
	}
	return result
}

func (g *Gate) commentsOn(path string, comments []event.Note) (found []event.Note) {
	for _, comment := range comments {
		if comment.Path == path {
			comment.Quote = g.mask(comment.Quote)
			found = append(found, comment)
		}
	}
	return found
}

func closing(outcome Outcome, purpose event.Purpose) event.ReviewClose {
	closed := event.ReviewClose{ID: outcome.Verdict.ID, Decision: event.PartlyTaken, Comments: outcome.comments(), Message: outcome.Verdict.Message}
	switch {
	case !outcome.Took():
		closed.Decision = event.TurnedDown
	case outcome.AsProposed():
		closed.Decision = event.Accepted
	}
	for _, file := range outcome.Files {
		if file.Status == event.Rejected && purpose == event.ForEdits {
			closed.Declined = append(closed.Declined, file.Path)
		}
	}
	return closed
}

func (g *Gate) warnOfUnwritten(outcome Outcome) {
	if outcome.Err != nil {
		g.log.Record(event.Notice{Warning: true, Text: "Nothing was written: " + outcome.Err.Error()})
		return
	}
	var stale []string
	for _, file := range outcome.Files {
		if file.Status == event.Stale {
			stale = append(stale, file.Path)
		}
	}
	if len(stale) > 0 {
		g.log.Record(event.Notice{Warning: true, Text: wording.Stale(stale...)})
	}
}
