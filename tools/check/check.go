// Package check runs a project's own commands on pending changes, and turns what they print into findings on lines.
// It also knows which checks a project implies, and which changes weaken them.
package check

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"sayso/diffview/diff"
	"sayso/tools/draft"
	"sayso/tools/shell"
	"sayso/tools/spool"
	"sayso/tools/workspace"
)

// The limits of one run.
const (
	// Timeout is when a check is taken to hang.
	Timeout = 5 * time.Minute
	// Findings are sought in this much of the output, from its two ends. A check that prints floodBytes is stopped.
	keptLines, keptBytes = 10_000, 512 << 10
	floodBytes           = 64 << 20
)

// Finding is something that a check said about a line.
type Finding struct {
	// Path is named like a Change's. Line counts from 1 in the content that was checked, where it reads as Quote.
	Path  string
	Line  int
	Quote string
	Text  string
	// Before is set if the check says the same without the change.
	Before bool
}

// Result is how a check went.
type Result struct {
	Passed bool
	// Summary says in a few words how it ended.
	Summary string
	// Trouble is set if the findings cannot be the whole story: the command hung, flooded its output or was not found.
	Trouble  bool
	Output   string
	Findings []Finding
	// Against sets FailedBefore, and Old if the change has besides added no finding and left the ending as it was.
	FailedBefore, Old bool
	Took              time.Duration
}

// Runner runs checks, each in a trial of its own, so that nothing that one writes is kept.
type Runner struct {
	Shell *shell.Runner
	Draft draft.Options
	// Key, if set, is kept out of the result.
	Key string
	// Timeout stops a check that hangs.
	Timeout time.Duration
	// Unconfined says that the user has agreed to a run in a private copy.
	Unconfined bool
}

// UnconfinedError says that a check was not run, as it could not be confined.
type UnconfinedError struct{ Reason error }

func (e *UnconfinedError) Error() string { return "it cannot be confined here: " + e.Reason.Error() }

// Run runs a command on the project plus some changes. An error means that there is no result.
func (r Runner) Run(ctx context.Context, command string, project Project, changes []diff.Change) (Result, error) {
	began := time.Now()
	trial, err := draft.Trial(r.Draft, changes)
	if err != nil {
		return Result{}, err
	}
	defer trial.Close()
	if err := trial.Confinable(); err != nil && !r.Unconfined {
		return Result{}, &UnconfinedError{err}
	}
	outcome, err := r.Shell.Run(ctx, shell.Spec{
		Command: command, Confine: trial.Confine, Secret: r.Key,
		Timeout: r.Timeout, MaxLines: keptLines, MaxBytes: keptBytes, StopAfter: floodBytes,
	})
	if err != nil {
		return Result{}, err
	}
	if outcome.Interrupted {
		return Result{}, context.Canceled
	}
	result := Result{Passed: outcome.Succeeded(), Output: trial.Translate(outcome.Output), Took: time.Since(began)}
	if r.Key != "" {
		result.Output = strings.ReplaceAll(result.Output, r.Key, "[key]")
	}
	result.Summary, result.Trouble = r.describe(outcome)
	found := Parse(result.Output, r.Draft.Workspace.Root(), project.with(changes))
	result.Findings = quote(trial.View(), slices.DeleteFunc(found, func(f Finding) bool { return r.Draft.Secret(f.Path) }))
	for _, warning := range trial.Warnings() {
		result.Output += "\n" + warning
	}
	if outcome.Saved != "" {
		result.Output += spool.Note(outcome.Saved)
	}
	return result, nil
}

func (r Runner) describe(outcome shell.Outcome) (summary string, trouble bool) {
	const notFound = 127
	switch {
	case outcome.TimedOut:
		return fmt.Sprintf("stopped after %g s without a result", r.Timeout.Seconds()), true
	case outcome.Flooded:
		return fmt.Sprintf("stopped after printing %d MB", floodBytes>>20), true
	case outcome.ExitCode == notFound:
		return "a program is not installed", true
	case outcome.Cut && !outcome.Succeeded():
		return outcome.Summary() + ", with too much output to read the middle of", true
	}
	return outcome.Summary(), false
}

// quote adds to each finding the text of its line, and drops those whose line is not there.
func quote(files *workspace.Workspace, findings []Finding) (quoted []Finding) {
	lines := map[string][]diff.Line{}
	for _, f := range findings {
		if _, loaded := lines[f.Path]; !loaded {
			content, _ := files.Load(f.Path) // what cannot be read has no lines
			lines[f.Path] = diff.Compare(diff.Change{Path: f.Path, After: content, Charset: files.Charset(f.Path)}).New
		}
		// Compilers put an unexpected end of file on the line after the last.
		if text := lines[f.Path]; len(text) > 0 && f.Line <= len(text)+1 {
			f.Line = min(f.Line, len(text))
			f.Quote = text[f.Line-1].Text
			quoted = append(quoted, f)
		}
	}
	return quoted
}
