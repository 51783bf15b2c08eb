// Package tools holds what a model can do: the Tool interface, the registry, and the built-in tools, a file each.
package tools

import (
	"context"
	"encoding/json"
	"net/url"
	"strings"

	"sayso/tools/shell"
	"sayso/tools/spool"
	"sayso/tools/web"
	"sayso/tools/workspace"
)

// The bounds of one result where Env names none.
const (
	DefaultMaxLines = 2000
	DefaultMaxBytes = 50 << 10
)

// Definition describes a tool to the model. Parameters is a JSON Schema.
type Definition struct {
	Name, Description string
	Parameters        json.RawMessage
	// Effect is for the loop, which orders and judges calls by it.
	Effect Effect
}

// Tool is something that a model can call.
type Tool interface {
	Definition() Definition
	// Plan checks the arguments and says what the call would do. It has no side effect and never asks.
	Plan(env *Env, args Args) (Plan, error)
}

// Effect is the kind of thing that a call does, which decides the permission it needs.
type Effect int

// The effects. The zero value is none of them, so that a tool cannot pass for harmless by leaving its effect out.
const (
	Reads     Effect = iota + 1 // reads files
	Edits                       // stages a change
	Runs                        // runs a shell command
	Calls                       // calls an MCP tool
	Fetches                     // gets a web page
	Asks                        // puts a question to the user
	Delegates                   // starts a sub-agent
)

// Plan is a call that is ready to be judged and run.
type Plan struct {
	// Path is set for Reads and Edits.
	Path workspace.Path
	// Also holds the further paths of an edit.
	Also []workspace.Path
	// Saved is set if Path is output that was kept for the model, which needs no permission to read it.
	Saved bool
	// URL is set for Fetches. Each request still needs Env.MayFetch.
	URL *url.URL
	// Command and Network are set for Runs.
	Command string
	Network bool
	// Server and Tool are set for Calls.
	Server, Tool string
	// SubAgent is set for Delegates, unless the plain one is meant.
	SubAgent string
	// Run does the work, passing any live output to output. An edit only stages into Env.Staged,
	// and words its Result as it will be true once the change is written as proposed.
	Run func(ctx context.Context, output func(string)) (Result, error)
}

// Result is the outcome of a call that ran.
type Result struct {
	// Output is for the model; Summary is a few words for the screen.
	Output, Summary string
	// Unsuccessful marks a result that is no error of the tool's but a failure, such as a non-zero exit.
	Unsuccessful bool
	// Hash is the blob.Hash of the version of Plan.Path that the model now knows, if it does. A failure may have one too.
	Hash string
	// Files, if set, is the result file by file, for an edit that may touch several.
	Files []FileResult
	// Image is for the model to see.
	Image *Image
}

// FileResult is the part of a Result that is about one file.
type FileResult struct {
	Path         workspace.Path
	Output, Hash string
}

// Image is a picture in a format that models take.
type Image struct {
	MediaType string
	Data      []byte
}

// Env is what tools work with.
type Env struct {
	Workspace *workspace.Workspace
	Staged    *workspace.Staged
	Shell     *shell.Runner
	Confine   shell.Confine
	// Known returns the hash that the model last knew for a file, or "". Nil knows none.
	Known func(name string) string
	// Readable is false for secrets and denied files: grep leaves them out, and an edit quotes nothing of them. Nil allows all.
	Readable func(workspace.Path) bool
	// ReadsOutside says that Plan.Path is judged wherever it is. Without it, a read outside the workspace is refused.
	ReadsOutside bool
	// MayFetch decides on each request for a web page. Nil allows none.
	MayFetch web.Permit
	// Ask puts a question to the user, and Delegate a prompt to the sub-agent of a name. Either may be nil.
	Ask      func(ctx context.Context, question string, options []string) Result
	Delegate func(ctx context.Context, agent, prompt string) (Result, error)
	// Secret is kept out of the output that is saved.
	Secret string
	// MaxLines and MaxBytes bound one result. Zero means the default.
	MaxLines, MaxBytes int
}

// Limits returns the bounds of one result, with the defaults filled in.
func (e *Env) Limits() (maxLines, maxBytes int) {
	maxLines, maxBytes = DefaultMaxLines, DefaultMaxBytes
	if e.MaxLines > 0 {
		maxLines = e.MaxLines
	}
	if e.MaxBytes > 0 {
		maxBytes = e.MaxBytes
	}
	return maxLines, maxBytes
}

func (e *Env) known(p workspace.Path) string {
	if e.Known == nil {
		return ""
	}
	return e.Known(p.Name)
}

func (e *Env) readable(p workspace.Path) bool { return e.Readable == nil || e.Readable(p) }

func (e *Env) spool() spool.Folder {
	if e.Shell == nil {
		return ""
	}
	return e.Shell.Spool
}

// Save keeps the whole of an output that has to be cut, and returns a line that tells the model where, or "".
func (e *Env) Save(output string) (note string) {
	if e.Secret != "" {
		output = strings.ReplaceAll(output, e.Secret, "[key]")
	}
	path, err := e.spool().Save(output)
	if err != nil {
		return ""
	}
	return spool.Note(path)
}
