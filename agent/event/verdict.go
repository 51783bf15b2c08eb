package event

import "sayso/diffview/diff"

// Choice is what a verdict asks for.
type Choice string

// The choices. The zero value writes nothing and drops nothing.
const (
	// Later leaves the question open. A draft, and the reviewer's work on it, is kept.
	Later Choice = ""
	// Apply writes the verdict's Files, or allows the request.
	Apply Choice = "apply"
	// SendBack writes nothing, and has the model go on with the reviewer's words. A draft is kept.
	SendBack Choice = "send_back"
	// Discard writes nothing and ends the turn. A draft is dropped.
	Discard Choice = "discard"
	// Unattended says that there was nobody to ask. Files that need no approval are written, the model goes on, and a draft is kept.
	Unattended Choice = "unattended"
	// Exported says that a draft went into a patch, and is no longer needed.
	Exported Choice = "exported"
	// InDraft goes on in a draft: with what is ticked or the command, and for the rest of the turn.
	InDraft Choice = "in_draft"
)

// Verdict is the user's answer to a review.
type Verdict struct {
	ID     string
	Choice Choice
	Work
	// Message is what the user says to the model about the review as a whole.
	Message string
	// Grant keeps the review's Rules, if it is set.
	Grant Scope
}

// Work is what the reviewer has done in a review. Its maps are by path, and hold content, which unlike a position can be merged with later changes.
type Work struct {
	// Files holds what the ticks give. A file that is absent stays as it is on disk.
	Files map[string]diff.File
	// Edited holds each proposal that was edited by hand, with all of its hunks.
	Edited map[string]diff.File
	// Seen holds each file's Before with the hunks that count as read.
	Seen  map[string]diff.File
	Notes []Note
}

// Scope says how long a granted rule lasts.
type Scope string

// The scopes of a grant.
const (
	ThisSession Scope = "session"
	ThisProject Scope = "project"
)

// Work returns the work that the review opens with.
func (r Review) Work() Work {
	work := Work{Files: map[string]diff.File{}, Edited: map[string]diff.File{}, Seen: map[string]diff.File{}, Notes: r.Notes}
	for _, file := range r.Files {
		path := file.Change.Path
		work.Files[path] = file.Final()
		if file.Edited != nil {
			work.Edited[path] = *file.Edited
		}
		if file.Seen != nil {
			work.Seen[path] = *file.Seen
		}
	}
	return work
}

// Answer returns the verdict of a user who changed nothing in the review.
func (r Review) Answer(choice Choice) Verdict {
	return Verdict{ID: r.ID, Choice: choice, Work: r.Work()}
}
