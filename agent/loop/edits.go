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
	if c.result.Files == nil {
		c.result.Files = []tools.FileResult{{Path: c.plan.Path, Output: c.result.Output, Hash: c.result.Hash}}
	}
	for i, file := range c.result.Files {
		// Two hard links are one file, with one change.
		file.Path = b.Gate.Files().PathOf(b.staged.Name(file.Path))
		c.result.Files[i] = file
		if file.Hash != "" {
			b.known[file.Path.Name] = file.Hash
		}
	}
	c.plan.Path = c.result.Files[0].Path
	b.edits = append(b.edits, c)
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
	last := map[string]*tools.FileResult{}
	for _, c := range edits {
		for i, file := range c.result.Files {
			last[file.Path.Name] = &c.result.Files[i]
		}
	}
	for _, c := range edits {
		c.hooked.Changes = writtenOf(c.hooked.Changes, outcome)
		b.finish(c, b.afterHooks(ctx, c, b.resultOfEdit(c, outcome, last)))
	}
	if outcome.Took() {
		b.repeats = repeats{}
	}
	b.ended = b.ended || outcome.EndsTurn()
}

// writtenOf leaves out the changes to files that were not written, of which hooks must not hear.
func writtenOf(changes []diff.Change, outcome gate.Outcome) []diff.Change {
	return slices.DeleteFunc(changes, func(change diff.Change) bool {
		return slices.ContainsFunc(outcome.Files, func(f gate.File) bool { return f.Path == change.Path && !f.Written() })
	})
}

// resultOfEdit tells the model what became of an edit. last holds each file's last part in the reply, which carries the detail.
func (b *batch) resultOfEdit(c *call, outcome gate.Outcome, last map[string]*tools.FileResult) gate.Result {
	if outcome.Err != nil {
		b.block("the edits could not be written")
		return gate.Failed(outcome.Err)
	}
	var all gate.Result
	for i, part := range c.result.Files {
		result := gate.Result{Result: tools.Result{Output: part.Output, Summary: c.result.Summary, Hash: part.Hash}, Status: event.Done}
		// A file is absent if the reply's edits to it add up to nothing.
		if at := slices.IndexFunc(outcome.Files, func(f gate.File) bool { return f.Path == part.Path.Name }); at >= 0 {
			result = b.resultOfFile(result, outcome.Files[at], outcome, last[part.Path.Name] == &c.result.Files[i])
		}
		if len(c.result.Files) > 1 && result.Status == event.Amended {
			result.Output = part.Path.Name + ": " + result.Output
		}
		if i == 0 {
			all = result
			continue
		}
		all.Output = strings.TrimSpace(all.Output + "\n" + result.Output)
		all.Patch += result.Patch
		all.Files = append(all.Files, tools.FileResult{Path: part.Path, Hash: result.Hash})
		if result.Status != all.Status {
			all = mixed(all, result)
		}
	}
	return all
}

// mixed gives the status to a call whose files fared differently: amended, unless none was written.
func mixed(all, next gate.Result) gate.Result {
	if all.ErrorKind == "" || next.ErrorKind == "" {
		all.Status = event.Amended
		all.ErrorKind = ""
		all.Summary = "amended"
	}
	return all
}

// resultOfFile turns the result of a proposal for one file into that of what happened to it.
func (b *batch) resultOfFile(result gate.Result, file gate.File, outcome gate.Outcome, last bool) gate.Result {
	path := file.Path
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

// hashIfKnown returns the hash of what was written, if the model knew the proposal that it is told the difference from.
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
