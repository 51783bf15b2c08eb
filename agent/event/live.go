package event

import (
	"time"

	"sayso/agent/llm"
	"sayso/config"
)

// The events in this file matter only as they happen, and are not logged.

// Loaded replaces all that a front end shows: a session was opened, begun or rewound.
type Loaded struct {
	Session string
	// History is the session's durable events, without what was rewound.
	History []Event
}

// ModelStart says that a request is on its way.
type ModelStart struct {
	Step int `json:"step"`
}

// MessageUpdate is a new piece of the reply.
type MessageUpdate struct {
	Text      string `json:"text,omitempty"`
	Reasoning string `json:"reasoning,omitempty"`
}

// MessageReset discards this step's pieces, as the request will be tried again.
type MessageReset struct{}

// ToolOutput is a new piece of a running command's output.
type ToolOutput struct {
	ID   string
	Text string
}

// Output returns the step as a line of its call's output. It has no Text if the step has none.
func (s TaskStep) Output() ToolOutput {
	if s.Text == "" {
		return ToolOutput{ID: s.ID}
	}
	return ToolOutput{ID: s.ID, Text: s.Text + "\n"}
}

// ReviewOpen asks for a Verdict.
type ReviewOpen struct{ Review }

// TrialOutput is a new piece of output from a Try. The last one has a Summary.
type TrialOutput struct {
	Review  string
	Text    string
	Summary string
}

// AnswerUpdate is a new piece of the answer to an Ask. The last one is Done, with an Error if the request failed.
type AnswerUpdate struct {
	Review string
	Text   string
	Done   bool
	Error  string
}

// Doing says what the agent is busy with, when no other event does.
type Doing struct {
	Text string
	// Until is the end of a wait, for a countdown.
	Until time.Time
}

// Restore hands a prompt back to be typed again: it was rewound, taken back or never answered.
type Restore struct{ Text string }

// State is the agent's standing state, sent whenever it changes.
type State struct {
	// Busy is set while a turn, an undo or other work is under way.
	Busy                    bool
	Mode                    config.Mode
	Provider, Model, Effort string
	Context                 ContextUse
	// Usage is the session's total.
	Usage llm.Usage
	// Queued holds the prompts that wait for the next step.
	Queued []string
	// Rules holds the rules that the user has granted, which Revoke removes.
	Rules []GrantedRule
	Draft DraftSize
	// Saved is set if the session has a file to be resumed from.
	Saved bool
}

// ContextUse says how full the model's window is.
type ContextUse struct {
	Tokens, Window int
	// Estimated marks Tokens, and Assumed marks Window, as not the server's own figure.
	Estimated, Assumed bool
}

// GrantedRule is a rule that the user allowed in a review.
type GrantedRule struct {
	Rule  string
	Scope Scope
}

// DraftSize counts what waits in the draft.
type DraftSize struct {
	Files, Added, Removed int
	// Stuck counts the files that cannot be offered in a review, as when their folder is no longer in the workspace.
	Stuck int
}
