package event

import "slices"

// NoteKind says what a note is.
type NoteKind string

// The kinds of note.
const (
	// Comment is the reviewer's remark, which goes to the model with the verdict.
	Comment NoteKind = ""
	// Question is put to the model while the review stays open.
	Question NoteKind = "question"
	// Warning is sayso's own.
	Warning NoteKind = "warning"
	// Finding is what a check said about a line.
	Finding NoteKind = "finding"
)

// Note is anything that is pinned to some lines of a change.
type Note struct {
	Kind NoteKind `json:"kind,omitempty"`
	// Number is what the model knows a comment by. It is 0 until the comment is sent.
	Number int    `json:"number,omitempty"`
	Path   string `json:"path"`
	// Line and EndLine count from 1, in the proposal or, with Old set, in the file before it.
	// They are 0 for a note on the whole file.
	Line    int  `json:"line"`
	EndLine int  `json:"end_line"`
	Old     bool `json:"old,omitempty"`
	// Quote is the text of those lines.
	Quote   string  `json:"quote"`
	Text    string  `json:"text"`
	Replies []Reply `json:"replies,omitempty"`
	// Changed is set if the lines have changed since the comment was last sent.
	Changed  bool `json:"changed,omitempty"`
	Resolved bool `json:"resolved,omitempty"`
	// Before is set on a finding that the check has without the change too.
	Before bool `json:"-"`
}

// Reply is a later message in a note's thread.
type Reply struct {
	Text string `json:"text"`
	// Model marks the model's answer, and Sent a reply of the reviewer's that the model has had.
	Model bool `json:"model,omitempty"`
	Sent  bool `json:"sent,omitempty"`
}

// Open reports whether the note is a comment that goes to the model when the work is sent back.
func (n Note) Open() bool { return n.Kind == Comment && !n.Resolved }

// Unsent reports whether the note is an open comment with words that the model has not had.
func (n Note) Unsent() bool {
	last := n.last()
	return n.Open() && (n.Number == 0 || !last.Model && !last.Sent)
}

// Ignored reports whether the note is an open comment that got neither a change nor an answer.
func (n Note) Ignored() bool { return n.Open() && !n.Unsent() && !n.Changed && !n.last().Model }

// LatestWords returns what the reviewer said last in the note's thread.
func (n Note) LatestWords() string {
	for _, reply := range slices.Backward(n.Replies) {
		if !reply.Model {
			return reply.Text
		}
	}
	return n.Text
}

func (n Note) last() Reply {
	if len(n.Replies) == 0 {
		return Reply{Text: n.Text, Sent: n.Number > 0}
	}
	return n.Replies[len(n.Replies)-1]
}
