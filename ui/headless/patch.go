package headless

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sayso/agent/event"
	"sayso/diffview/diff"
	"sayso/diffview/diff/phrase"
)

// endDraft turns the finished draft into a patch, or keeps it for later.
func (r *run) endDraft(review event.Review) {
	for _, warning := range review.Warnings {
		r.progress.say("sayso: %s", warning)
	}
	for _, note := range review.Notes {
		if note.Kind == event.Warning {
			r.progress.say("sayso: %s:%d: %s", note.Path, note.Line, note.Text)
		}
	}
	if r.Patch != "" {
		if r.writePatch(review.Files); r.err == nil {
			r.agent.Send(review.Answer(event.Exported))
			return
		}
	}
	r.progress.say("sayso: your files are unchanged. Review the draft with: %s", r.ResumeCommand(r.session))
	r.agent.Send(review.Answer(event.Unattended))
}

// writePatch fails the run unless the patch holds all of the draft's work, and fits the files as they are.
func (r *run) writePatch(files []event.ReviewFile) {
	r.patched = true
	var patch []byte
	var conflicts []string
	for _, file := range files {
		change := file.Change
		if file.Edited != nil { // a hand edit from a review that a kill cut short
			change.After = *file.Edited
		}
		if file.Drafted != nil {
			change = *file.Drafted
			conflicts = append(conflicts, change.Path)
		}
		if change.Path = r.PatchPath(change.Path); filepath.IsAbs(change.Path) {
			r.err = fmt.Errorf("no patch was written: git apply cannot reach %s, which is outside the project", change.Path)
			return
		}
		patch = append(patch, diff.Compare(change).Patch()...)
	}
	switch err := os.WriteFile(r.Patch, patch, 0o666); {
	case err != nil:
		r.err = fmt.Errorf("the patch could not be written: %w", err)
	case len(conflicts) > 0:
		r.err = fmt.Errorf("%s holds the draft, but for %s it starts from the content before your change, so git apply will refuse it. The draft is kept",
			r.Patch, strings.Join(conflicts, ", "))
	case r.draft.Stuck > 0:
		r.err = fmt.Errorf("%s lacks %s of the draft, which is kept", r.Patch, phrase.Count(r.draft.Stuck, "file"))
	case len(patch) == 0:
		r.progress.say("sayso: nothing changed that git can see, so %s is empty.", r.Patch)
	default:
		r.progress.say("sayso: your files are unchanged. Apply the patch with: git apply %s", Quote(r.Patch))
	}
}
