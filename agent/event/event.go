// Package event holds the plain data that crosses between the agent and a front
// end: events out, commands in. Values are never modified once sent.
//
// The events in this file are durable: their JSON forms are the session log.
package event

import (
	"encoding/json"
	"io/fs"
	"time"

	"sayso/agent/llm"
	"sayso/config"
)

// Event is something that the agent reports. The set is closed.
type Event interface {
	// Type is the event's name in the log and in --json output.
	Type() string
}

// RunStart opens a turn: everything that follows from one prompt.
type RunStart struct {
	Version string      `json:"version"`
	Session string      `json:"session"`
	Model   string      `json:"model"`
	Mode    config.Mode `json:"mode"`
}

// Prefix records the system prompt and tools that the following requests start with.
type Prefix struct {
	// Model names the provider and model that the prefix was made for.
	Model  string         `json:"model"`
	System string         `json:"system"`
	Tools  []llm.ToolSpec `json:"tools"`
	// Preamble starts the first message: the folder, branch, date and mode. Release 1 had them in System.
	Preamble string `json:"preamble,omitempty"`
	// Mode is the one that the prefix describes.
	Mode config.Mode `json:"mode"`
}

// Source says where a UserMessage came from.
type Source string

// The sources of a message in the user's role.
const (
	// FromPrompt is what the user typed.
	FromPrompt Source = "prompt"
	// FromShell is a command that the user ran, with its output.
	FromShell Source = "shell"
	// FromSayso tells the model of an undo, a new mode and the like. It is not shown.
	FromSayso Source = "sayso"
)

// UserMessage is a message to the model in the user's role.
type UserMessage struct {
	// Number counts the session's prompts from 1, and is 0 for other sources.
	Number int    `json:"number,omitempty"`
	Source Source `json:"source"`
	// Text is the message's words: for the shell, "$ command" and then its output.
	Text        string       `json:"text"`
	Attachments []Attachment `json:"attachments,omitempty"`
	// Mode is set on the message that announces a new one.
	Mode config.Mode `json:"mode,omitempty"`
}

// LargestImage is the most bytes that the strictest server takes in one image.
const LargestImage = 5 << 20

// Attachment is a file, part of one, or an image that goes with a prompt.
type Attachment struct {
	Name string   `json:"name"`
	Part llm.Part `json:"part"`
}

// ModelEnd is a finished reply, or the text so far of one that was interrupted.
type ModelEnd struct {
	Step    int         `json:"step"`
	Message llm.Message `json:"message"`
	llm.Usage
	DurationMS  int64 `json:"duration_ms"`
	Interrupted bool  `json:"interrupted,omitempty"`
	// Truncated is set if the model ran into its output limit.
	Truncated bool `json:"truncated,omitempty"`
	// NotAnswer is set on a reply without calls whose text is no part of the answer, such as a call written as text.
	NotAnswer bool `json:"-"`
	// Paused is set on a reply whose text the next one goes on with.
	Paused bool `json:"-"`
}

// ToolStart opens a call. Exactly one ToolEnd follows.
type ToolStart struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments is an object, or null if the model's was not valid.
	Arguments json.RawMessage `json:"arguments"`
	// Target is the path, pattern or command that the call is about.
	Target string `json:"target,omitempty"`
}

// TaskStep is something that a sub-agent has done, in one line, or what a request of its has cost.
type TaskStep struct {
	// ID names the call that started the sub-agent.
	ID    string    `json:"id"`
	Text  string    `json:"text,omitempty"`
	Usage llm.Usage `json:"usage,omitzero"`
}

// Status is how a call ended.
type Status string

// The ways a call can end.
const (
	Done        Status = "done"
	Amended     Status = "amended"
	Rejected    Status = "rejected"
	Stale       Status = "stale"
	Failed      Status = "failed"
	Skipped     Status = "skipped"
	Interrupted Status = "interrupted"
)

// ToolEnd closes a call.
type ToolEnd struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Status Status `json:"status"`
	// ErrorKind is "tool", "permission" or empty.
	ErrorKind string `json:"error_kind,omitempty"`
	// Output is what the model reads.
	Output string `json:"output"`
	// Images is what the model sees with it. Scripts do not get them.
	Images     []llm.Image `json:"images,omitempty"`
	Details    Details     `json:"details"`
	DurationMS int64       `json:"duration_ms"`
	// Diff is a unified patch of what changed. The log leaves it out, as FilesChanged has the contents.
	Diff string `json:"diff,omitempty"`
}

// WithoutDiff returns the form that is worth keeping: a patch can be as large as the files.
func (e ToolEnd) WithoutDiff() ToolEnd {
	e.Diff = ""
	return e
}

// Details is what sayso itself wants to know of a finished call.
type Details struct {
	// Summary is a few words for the event pane, such as "3 hits" or "exit 1".
	Summary string `json:"summary,omitempty"`
	// Unsuccessful marks a command that ran but did not exit with 0.
	Unsuccessful bool `json:"unsuccessful,omitempty"`
	// Path and Hash name the version of a file that the model now knows.
	Path string `json:"path,omitempty"`
	Hash string `json:"hash,omitempty"`
	// Files does so for the further files of a patch.
	Files []KnownFile `json:"files,omitempty"`
}

// KnownFile names the version of a file that the model knows.
type KnownFile struct {
	Path string `json:"path"`
	Hash string `json:"hash"`
}

// Cause says what changed some files.
type Cause string

// The causes of a change on disk.
const (
	ByEdit    Cause = "edit"
	ByCommand Cause = "command"
	ByDraft   Cause = "draft"
	ByUndo    Cause = "undo"
	ByRedo    Cause = "redo"
	// ByRevert is the user putting back hunks of an earlier change, or rewinding files.
	ByRevert Cause = "revert"
)

// FilesChanged records changes that reached the disk.
type FilesChanged struct {
	Cause Cause     `json:"cause"`
	At    time.Time `json:"at,omitzero"`
	// Turn is the number of the prompt that the change belongs to or, for an undo or redo, acts on.
	Turn  int          `json:"turn"`
	Files []FileChange `json:"files"`
	// MovedHead is set when the command also moved git's HEAD, as a checkout does.
	MovedHead bool `json:"moved_head,omitempty"`
	// Killed is set if sayso was killed during the command. The files were compared at its next start, so they may hold later work too.
	Killed bool `json:"killed,omitempty"`
	// Uncovered names changed files that undo cannot restore, each with the reason.
	Uncovered []string `json:"uncovered,omitempty"`
}

// Intent is logged before files are written or a command runs, so that after a kill it is known what was under way.
// The next FilesChanged ends it, and so does an Intent without a Cause.
type Intent struct {
	Cause Cause     `json:"cause,omitempty"`
	At    time.Time `json:"at,omitzero"`
	Turn  int       `json:"turn,omitempty"`
	// Files are about to be written. A command has none.
	Files []FileChange `json:"files,omitempty"`
}

// FileChange is a diff.Change whose contents are stored by hash.
type FileChange struct {
	Path    string `json:"path"`
	Before  Stored `json:"before"`
	After   Stored `json:"after"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Binary  bool   `json:"binary,omitempty"`
	// Preview is the start of the change as unified hunks without file headers, for the transcript.
	Preview string `json:"preview,omitempty"`
}

// Stored names a file's content and mode. An empty Hash means that there was no file.
type Stored struct {
	Hash string      `json:"hash,omitempty"`
	Mode fs.FileMode `json:"mode,omitempty"`
}

// Decision is how a review ended.
type Decision string

// The ways a review can end.
const (
	Accepted    Decision = "accepted"
	PartlyTaken Decision = "amended"
	TurnedDown  Decision = "rejected"
)

// ReviewClose ends a review.
type ReviewClose struct {
	ID       string   `json:"id"`
	Decision Decision `json:"decision"`
	// Declined names the files of which nothing was taken, or the refused command.
	Declined []string `json:"declined,omitempty"`
	Comments []Note   `json:"comments,omitempty"`
	Message  string   `json:"note,omitempty"`
	// Question is what the model asked, if it did. Message is then the answer.
	Question string `json:"question,omitempty"`
	// Again says that nothing is decided yet: the files changed on disk, and the review is about to open again.
	Again bool `json:"again,omitempty"`
}

// Notice is a line from sayso to the user: a retry, a compaction, a warning.
type Notice struct {
	Text    string `json:"text"`
	Warning bool   `json:"warning,omitempty"`
}

// Compaction shortens the model's context from here on. The transcript keeps everything.
type Compaction struct {
	// Keep is how many of the latest messages stay whole. Without a Summary the
	// others only lose their tool output; with one, it takes their place.
	Keep    int    `json:"keep"`
	Summary string `json:"summary,omitempty"`
	// Usage is what the Summary cost.
	Usage llm.Usage `json:"usage,omitzero"`
}

// Rewound takes the conversation back to just before the prompt with this number.
type Rewound struct {
	Prompt int `json:"prompt"`
}

// Outcome is how a turn ended.
type Outcome string

// The ways a turn can end.
const (
	Completed      Outcome = "completed"
	RunFailed      Outcome = "failed"
	RunInterrupted Outcome = "interrupted"
)

// RunEnd closes a turn.
type RunEnd struct {
	Status Outcome `json:"status"`
	Error  string  `json:"error,omitempty"`
	Steps  int     `json:"steps"`
	llm.Usage
	DurationMS int64 `json:"duration_ms"`
	// Withdrawn takes the turn's prompt out of the model's context, as the server would not accept it.
	Withdrawn bool `json:"withdrawn,omitempty"`
}
