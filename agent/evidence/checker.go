// Package evidence finds out whether a change works. It runs the project's checks beside an open review and at the end
// of a turn, remembers their results by content, tells old failures from new, and words it all for the model.
package evidence

import (
	"context"
	"slices"
	"sync"

	"sayso/diffview/diff"
	"sayso/tools"
	"sayso/tools/check"
)

// Subject is a change to be judged, as two sets of changes to the disk.
type Subject struct {
	// With gives the project with the change. Without gives it without, and so is empty unless the change is on disk already.
	With, Without []diff.Change
}

// Checker runs checks for one session. The zero value is ready, and any goroutine may use it.
type Checker struct {
	mu sync.Mutex
	// results holds the latest, oldest first.
	results []remembered
}

type remembered struct {
	command, content string
	result           check.Result
}

// batch is the checks' run on one subject.
type batch struct {
	runner  check.Runner
	checker *Checker
	subject Subject
	project check.Project
	// fresh distrusts what is remembered, as things that no key covers may have changed, such as what is installed.
	fresh bool
}

func (c *Checker) begin(ctx context.Context, runner check.Runner, subject Subject) (*batch, error) {
	project, err := check.Survey(ctx, runner.Draft.Workspace)
	return &batch{runner: runner, checker: c, subject: subject, project: project}, err
}

// judge runs a check with the change and, if it fails, without. comparing is told of the failure before that second run.
func (b *batch) judge(ctx context.Context, command string, comparing func(check.Result)) (check.Result, error) {
	result, known := b.recall(command, b.subject.With)
	var err error
	if !known || b.fresh {
		result, err = b.run(ctx, command, b.subject.With)
	}
	if err != nil || result.Passed {
		result.Findings = nil // a command that passes may still print places, as a test's log does
		return result, err
	}
	before, known := b.recall(command, b.subject.Without)
	// Only a failure can wrongly excuse the change.
	doubted := b.fresh && !before.Passed && check.Sum(b.subject.With) != check.Sum(b.subject.Without)
	if !known || doubted {
		comparing(result)
		before, err = b.run(ctx, command, b.subject.Without)
	}
	return result.Against(before), err
}

func (b *batch) recall(command string, changes []diff.Change) (check.Result, bool) {
	content := b.project.Key(changes)
	b.checker.mu.Lock()
	defer b.checker.mu.Unlock()
	for _, r := range slices.Backward(b.checker.results) {
		if r.command == command && r.content == content {
			return r.result, true
		}
	}
	return check.Result{}, false
}

func (b *batch) run(ctx context.Context, command string, changes []diff.Change) (check.Result, error) {
	const (
		mostResults = 64
		shownBytes  = 200_000
	)
	result, err := b.runner.Run(ctx, command, b.project, changes)
	if err != nil {
		return result, err
	}
	result.Output = tools.Bound(result.Output, tools.DefaultMaxLines, shownBytes)
	entry := remembered{command, b.project.Key(changes), result}
	c := b.checker
	c.mu.Lock()
	defer c.mu.Unlock()
	c.results = append(slices.Delete(c.results, 0, max(0, len(c.results)+1-mostResults)), entry)
	return result, nil
}
