package event

import "sayso/diffview/diff"

// Purpose says what a review decides.
type Purpose string

// The purposes of a review. The first five show Files, the others a Request.
const (
	// ForEdits is a reply's edits, not yet written.
	ForEdits Purpose = "edits"
	// ForDraft is all that a turn did to the draft. Rejecting it without a word discards it.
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
	// Comments were made before the review had to be shown again.
	Comments []Comment
	// Rules are what a Verdict's Grant would allow from now on. Without any, there is no such offer.
	Rules []string
	// Trial is the command offered for a Try. NoTrial says why none can be run, if so.
	Trial, NoTrial string
}

// ReviewFile is one file of a review.
type ReviewFile struct {
	Change diff.Change
	// Ticked is the content that starts out ticked. Nil means everything.
	Ticked   *diff.File
	Warnings []string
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
}

// Span is a range of bytes.
type Span struct{ Start, End int }

// Verdict is the user's answer to a review.
type Verdict struct {
	ID string
	// Approved answers a Request.
	Approved bool
	// Files holds the final content by path. A file that is absent stays as it is on disk,
	// so a Verdict with only an ID rejects.
	Files    map[string]diff.File
	Comments []Comment
	Note     string
	// Grant keeps the review's Rules, if it is set.
	Grant Scope
	// Unattended says that there was nobody to ask. The model goes on, and a draft is kept.
	Unattended bool
}

// Scope says how long a granted rule lasts.
type Scope string

// The scopes of a grant.
const (
	ThisSession Scope = "session"
	ThisProject Scope = "project"
)

// Comment is the user's remark on some lines of a change.
type Comment struct {
	Path string `json:"path"`
	// Line and EndLine count from 1, in the proposal or, with Old set, in the file before it.
	// They are 0 for a comment on the whole file.
	Line    int  `json:"line"`
	EndLine int  `json:"end_line"`
	Old     bool `json:"old,omitempty"`
	// Quote is the text of those lines.
	Quote string `json:"quote"`
	Text  string `json:"text"`
}

// AcceptAll returns the verdict that takes the review as it opens.
func (r Review) AcceptAll() Verdict {
	verdict := Verdict{ID: r.ID, Approved: true, Files: make(map[string]diff.File, len(r.Files))}
	for _, file := range r.Files {
		verdict.Files[file.Change.Path] = file.Change.After
		if file.Ticked != nil {
			verdict.Files[file.Change.Path] = *file.Ticked
		}
	}
	return verdict
}
