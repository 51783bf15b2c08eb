package event

import (
	"cmp"

	"sayso/diffview/diff"
)

// Purpose says what a review decides.
type Purpose string

// The purposes of a review. The first five show Files, the others a Request.
const (
	// ForEdits is a reply's edits, not yet written.
	ForEdits Purpose = "edits"
	// ForDraft is all that a turn did to the draft.
	ForDraft Purpose = "draft"
	// ForUndo is an undo, redo or rewind, not yet written.
	ForUndo Purpose = "undo"
	// ForKeeping shows changes that are on disk already: what is unticked is put back.
	ForKeeping Purpose = "keeping"
	// ForViewing shows changes and decides nothing: it takes no Verdict and has no ReviewClose.
	ForViewing Purpose = "viewing"
	// ForCommand is a shell command.
	ForCommand Purpose = "command"
	// ForAccess is any other yes or no: reading a secrets file, an MCP tool, going on in a loop.
	ForAccess Purpose = "access"
	// ForAnswer is the model's question. A Verdict that applies has the answer as its Message.
	ForAnswer Purpose = "answer"
	// ForTrust is a project's settings, shown before there is a model to send words to.
	ForTrust Purpose = "trust"
)

// Review is a question to the user.
type Review struct {
	ID      string
	Purpose Purpose
	// Title heads the screen, such as "Review" or "Undo".
	Title string
	// Calls holds the ids of the tool calls that wait for the answer.
	Calls   []string
	Files   []ReviewFile
	Request *Request
	// Warnings stand above everything, such as why the review is shown again.
	Warnings []string
	// Notes are pinned to the lines of Files.
	Notes []Note
	// Round counts the reviews of the same work, from 1. It is 0 where there are no rounds.
	Round int
	// OffersDraft is set if InDraft is a possible answer, and SuggestsDraft the one time that it is worth pointing out.
	OffersDraft, SuggestsDraft bool
	// Rules are what a Verdict's Grant would allow from now on. Without any, there is no such offer.
	Rules []string
	// Trial is the command offered for a Try. TrialRisk, if it cannot be confined, says what it can reach.
	Trial, TrialRisk string
}

// ReviewFile is one file of a review.
type ReviewFile struct {
	Change diff.Change
	// Edited is the proposal with the reviewer's hand edits, if there are any. Ticked, Seen and Earlier then refer to it.
	Edited *diff.File
	// Ticked is the content that starts out ticked. Nil means everything.
	Ticked *diff.File
	// Seen is Change.Before with the hunks that count as read. Nil means none.
	Seen *diff.File
	// Earlier is Change.Before with what the reviewer read in the last round, as it stood then. From it to the
	// proposal is all that is left to read. Nil means that the file is new to them.
	Earlier *diff.File
	// Conflict marks a file that was also changed on disk, in the same places. Change overwrites
	// those places, and Ticked leaves them alone.
	Conflict bool
	// Drafted is the change as a draft holds it, from the file as it was then. It is set with Conflict in a draft's review.
	Drafted *diff.Change
	// Generated is what .gitattributes said of the file before the change, or nil if nothing.
	Generated *bool
	Warnings  []string
	// Allowed marks a file that needs no approval, and is shown because another does.
	Allowed bool
}

// Request is a command or another action that waits for a yes or no.
type Request struct {
	// Text is the whole command, or a description of the action.
	Text string
	// Reason says why it needs approval, and Spans where in Text.
	Reason string
	Spans  []Span
	// Options are the answers that a question offers.
	Options []string
	// InEveryMode is set if no mode would spare the question, and Outside if it is about reading outside the workspace.
	InEveryMode, Outside bool
}

// Span is a range of bytes.
type Span struct{ Start, End int }

// Final returns the content that a yes gives if the file is left as the review opens.
func (f ReviewFile) Final() diff.File {
	return *cmp.Or(f.Ticked, f.Edited, &f.Change.After)
}
