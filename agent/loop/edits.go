package loop

import (
	"context"
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/agent/gate"
	"sayso/agent/wording"
	"sayso/diffview/diff"
	"sayso/tools"
	"sayso/tools/blob"
	"sayso/tools/workspace"
)

// stage matches an edit and adds it to the reply's pending changes. Nothing reaches the disk.
func (b *batch) stage(ctx context.Context, c *call) {
	const why = "an earlier edit failed"
	if len(b.edits) == 0 {
		b.staged = workspace.NewStaged(b.Gate.Files())
		b.known = map[string]string{}
	}
	if !b.permit(ctx, c) {
		b.block(why)
		return
	}
	c.perform(ctx)
	if c.result.Status != event.Done {
		b.finish(c, c.result)
		b.block(why)
		return
	}
	// Two hard links are one file, with one change.
	c.plan.Path = b.Gate.Files().PathOf(b.staged.Name(c.plan.Path))
	b.edits = append(b.edits, c)
	if c.result.Hash != "" {
		b.known[c.plan.Path.Name] = c.result.Hash
	}
}

// commitEdits has the staged edits reviewed as one, and closes their calls.
func (b *batch) commitEdits(ctx context.Context) {
	edits := b.edits
	if len(edits) == 0 {
		return
	}
	b.edits = nil
	b.known = nil
	var ids []string
	for _, c := range edits {
		ids = append(ids, c.ID)
	}
	outcome := b.Gate.Edit(ctx, ids, b.staged.Changes(), permissionsByFile(edits))
	if ctx.Err() != nil && !outcome.Took() {
		return // left open, to be closed as interrupted
	}
	for i, c := range edits {
		last := !slices.ContainsFunc(edits[i+1:], func(later *call) bool { return later.plan.Path == c.plan.Path })
		b.finish(c, b.afterHooks(ctx, c, b.resultOfEdit(c, outcome, last)))
	}
	if outcome.Took() {
		b.repeats = repeats{}
	}
	b.ended = b.ended || outcome.EndsTurn()
}

// resultOfEdit tells the model what became of an edit. A file's last call carries the detail.
func (b *batch) resultOfEdit(c *call, outcome gate.Outcome, last bool) gate.Result {
	if outcome.Err != nil {
		b.block("the edits could not be written")
		return gate.Failed(outcome.Err)
	}
	path := c.plan.Path.Name
	at := slices.IndexFunc(outcome.Files, func(f gate.File) bool { return f.Path == path })
	if at < 0 { // the reply's edits to it add up to nothing
		return c.result
	}
	file := outcome.Files[at]
	result := c.result
	switch file.Status {
	case event.Amended:
		result.Output = "The user reviewed " + path + " as a whole and changed it; see its last result."
		if last {
			result.Output = "Written, but not as you proposed."
		}
		result.Summary = "amended"
		result.Hash = hashIfKnown(result.Hash, file.Final)
		b.block(path + " differs from the proposal")
	case event.Rejected:
		result = gate.Result{ErrorKind: tools.PermissionError}
		result.Output = wording.Refusal(outcome.Verdict.Choice, "this change, so nothing was written and "+path+" is as it was")
		b.block("the change to " + path + " was rejected")
	case event.Stale:
		result = gate.Failed(tools.Errorf("%s Read it again before you redo the change.", wording.Stale(path)))
		b.block(path + " changed under the edit")
	}
	result.Status = file.Status
	if last {
		result.Patch = file.Patch
		result.Output += b.remarks(file, outcome)
	}
	return result
}

// hashIfKnown returns the hash of what landed, if the model knew the proposal that it is told the difference from.
func hashIfKnown(proposed string, final diff.File) string {
	if proposed == "" || !final.Exists {
		return ""
	}
	return blob.Hash(final.Data)
}

// remarks returns what the model should know of a file besides the outcome.
func (b *batch) remarks(file gate.File, outcome gate.Outcome) (text string) {
	if file.Amendment != "" {
		text += "\n" + file.Amendment
	}
	if file.Merged && file.Written() {
		text += "\nThe user also saved changes of their own to this file meanwhile, and they were kept. Read it again before you rely on its content."
	}
	if !outcome.Asked && len(file.Warnings) > 0 {
		warning := strings.Join(file.Warnings, " ")
		text += "\nWarning: " + warning + " Check that you lost nothing."
		b.Log.Record(event.Notice{Warning: true, Text: file.Path + ": " + warning})
	}
	message := ""
	if file.Path == outcome.Files[len(outcome.Files)-1].Path {
		message = outcome.Verdict.Message
	}
	return text + wording.Feedback(file.Comments, message)
}
