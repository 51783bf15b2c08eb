package agent

import (
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/agent/policy"
	"sayso/diffview/diff"
	"sayso/tools"
	"sayso/tools/blob"
	"sayso/tools/workspace"
)

func (b *batch) resetStage() {
	b.edits, b.staged, b.known = nil, workspace.NewStaged(b.files()), map[string]string{}
}

// stage matches an edit and adds it to the reply's pending changes. Nothing reaches the disk.
func (b *batch) stage(c *call) {
	const why = "an earlier edit failed"
	if !b.plan(c) {
		b.block(why)
		return
	}
	var err error
	if decision := b.policy().Edit(c.plan.Path, false); decision.Outcome == policy.Deny {
		err = denied(decision)
	} else {
		b.await(func() { err = b.perform(c) })
	}
	if err != nil {
		b.fail(c, err)
		b.block(why)
		return
	}
	// Two hard links are one file, with one change.
	c.plan.Path = b.ws.PathOf(b.staged.Name(c.plan.Path))
	b.edits = append(b.edits, c)
	if c.result.Hash != "" {
		b.known[c.plan.Path.Name] = c.result.Hash
	}
}

// commitEdits has the staged edits reviewed as one, writes what was taken, and closes their calls.
func (b *batch) commitEdits() {
	if len(b.edits) == 0 {
		return
	}
	defer b.resetStage()
	review := b.reviewOfEdits()
	var result landing
	if b.draft != nil {
		result = b.putInDraft(b.ctx, review)
	} else {
		result = b.decide(b.ctx, review, cause{event.ByEdit, b.log.Prompts})
	}
	if result.interrupted {
		return
	}
	for i, c := range b.edits {
		last := !slices.ContainsFunc(b.edits[i+1:], func(later *call) bool { return later.plan.Path == c.plan.Path })
		b.closeEdit(c, result, last)
	}
	if result.took() {
		b.turn.repeats = repeats{}
	} else if result.asked && result.err == nil && !result.anyStale() {
		b.turn.ended = silent(result.verdict)
	}
}

// reviewOfEdits judges the net change to each file.
func (b *batch) reviewOfEdits() event.Review {
	review := event.Review{Purpose: event.ForEdits, Title: "Review"}
	paths := map[string]workspace.Path{}
	for _, c := range b.edits {
		review.Calls, paths[c.plan.Path.Name] = append(review.Calls, c.ID), c.plan.Path
	}
	rules := b.policy()
	b.await(func() {
		for _, change := range b.staged.Changes() {
			warnings := workspace.Warnings(change)
			decision := rules.Edit(paths[change.Path], len(warnings) > 0)
			review.Rules = offer(review.Rules, decision)
			review.Files = append(review.Files, event.ReviewFile{
				Change:   change,
				Warnings: append(warnings, decision.Warnings...),
				Allowed:  decision.Outcome == policy.Allow,
			})
		}
	})
	return review
}

// closeEdit tells the model what became of an edit. A file's last call carries the detail.
func (b *batch) closeEdit(c *call, result landing, last bool) {
	path := c.plan.Path.Name
	file, changed := result.file(path)
	if !changed { // the reply's edits to it add up to nothing
		b.finish(c, event.ToolEnd{Status: event.Done})
		return
	}
	if result.err != nil {
		b.fail(c, result.err)
		b.block("the edits could not be written")
		return
	}
	end := event.ToolEnd{Status: file.status()}
	switch end.Status {
	case event.Amended:
		c.result.Output = "The user reviewed " + path + " as a whole and changed it; see its last result."
		if last {
			b.await(func() { c.result.Output = amendment(file, b.maxResultBytes()) })
		}
		b.block(path + " differs from the proposal")
	case event.Rejected:
		c.result, end.ErrorKind = tools.Result{Output: refusal(result.verdict, "this change, so "+path+" is as it was")}, string(tools.PermissionError)
		b.block("the change to " + path + " was rejected")
	case event.Stale:
		c.result, end.ErrorKind = tools.Result{Output: "[tool] " + staleness(path) + " Read it again before you redo the change."}, string(tools.ToolError)
		b.block(path + " changed under the edit")
	}
	if end.Status == event.Amended {
		c.result.Summary = "amended"
		c.result.Hash = hashIfKnown(c.result.Hash, file.final)
	}
	if last {
		end.Diff = file.patch
		c.result.Output += b.remarks(file, result)
	}
	b.finish(c, end)
}

// hashIfKnown returns the hash of what landed, if the model knew the proposal that it is told the difference from.
func hashIfKnown(proposed string, final diff.File) string {
	if proposed == "" || !final.Exists {
		return ""
	}
	return blob.Hash(final.Data)
}

// remarks returns what the model should know of a file besides the outcome.
func (b *batch) remarks(file landedFile, result landing) string {
	path := file.Change.Path
	var text string
	if file.rebased && file.taken() {
		text += "\nThe user also saved changes of their own to this file meanwhile, and they were kept. Read it again before you rely on its content."
	}
	if !result.asked && len(file.Warnings) > 0 {
		warning := strings.Join(file.Warnings, " ")
		text += "\nWarning: " + warning + " Check that you lost nothing."
		b.record(event.Notice{Warning: true, Text: path + ": " + warning})
	}
	comments := slices.DeleteFunc(slices.Clone(result.verdict.Notes), func(c event.Note) bool { return c.Path != path })
	note := ""
	if path == result.files[len(result.files)-1].Change.Path {
		note = result.verdict.Message
	}
	return text + feedback(comments, note)
}
