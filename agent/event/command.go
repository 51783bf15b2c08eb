package event

import (
	"sayso/config"
	"sayso/diffview/diff"
)

// Agent is all that a front end knows of the agent.
type Agent interface {
	// Send never blocks.
	Send(Command)
	// Events is closed when the agent has stopped, after a Quit.
	Events() <-chan Event
}

// Command is something that a front end asks of the agent. The set is closed.
type Command interface{ command() }

// Prompt starts a turn or, during one, waits for the next step.
type Prompt struct {
	Text string
	// Mentions holds files to attach, each a path or "path:from-to".
	Mentions []string
	// Attachments holds content that the front end has already read.
	Attachments []Attachment
}

// TakeBack withdraws the last queued prompt, which returns as a Restore.
type TakeBack struct{}

// Interrupt stops whatever is running, and rejects a waiting review. A draft is kept.
type Interrupt struct{}

// Quit stops the agent and everything that it started.
type Quit struct{}

// Shell runs the user's own command and shares its output with the model.
type Shell struct{ Command string }

// Try runs a command on the project plus Files. An empty Command stops the one that runs.
type Try struct {
	Review  string
	Command string
	Files   map[string]diff.File
}

// SaveWork stores what the reviewer has done so far in the review that waits.
type SaveWork struct {
	Review string
	Work   Work
}

// Ask puts a Question to the model while its review stays open. One without text stops the answer that is streaming.
type Ask struct {
	Review   string
	Question Note
}

// Reopen brings back the last review that was rejected, or draft that was discarded.
type Reopen struct{}

// SetMode changes the mode.
type SetMode struct{ Mode config.Mode }

// SetModel changes the model. Empty fields keep their values.
type SetModel struct{ Provider, Model, Effort string }

// AddDir widens the workspace by a folder.
type AddDir struct{ Path string }

// Revoke removes a granted rule.
type Revoke struct{ Rule string }

// Undo takes back the last turn that changed files.
type Undo struct{}

// Redo takes back the last undo.
type Redo struct{}

// Inspect opens earlier changes in the review: these Files or, with none, the draft or the whole session's.
type Inspect struct{ Files []FileChange }

// Rewind goes back to just before the prompt with this number.
type Rewind struct {
	Prompt              int
	Conversation, Files bool
}

// Compact shortens the model's context now.
type Compact struct{}

// Open switches to the session with this id or, with none, to a new one.
type Open struct{ Session string }

func (Prompt) command()    {}
func (Verdict) command()   {}
func (TakeBack) command()  {}
func (Interrupt) command() {}
func (Quit) command()      {}
func (Shell) command()     {}
func (Try) command()       {}
func (SaveWork) command()  {}
func (RunChecks) command() {}
func (Ask) command()       {}
func (Reopen) command()    {}
func (SetMode) command()   {}
func (SetModel) command()  {}
func (AddDir) command()    {}
func (Revoke) command()    {}
func (Undo) command()      {}
func (Redo) command()      {}
func (Inspect) command()   {}
func (Rewind) command()    {}
func (Compact) command()   {}
func (Open) command()      {}
