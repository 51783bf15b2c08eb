package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sayso/agent/event"
	"sayso/agent/policy"
	"sayso/config"
	"sayso/diffview/diff"
	"sayso/tools"
	"sayso/tools/draft"
	"sayso/tools/workspace"
)

// files returns the workspace as the model sees it: through the draft, if there is one.
func (a *Agent) files() *workspace.Workspace {
	if a.draft != nil {
		return a.draft.View()
	}
	return a.ws
}

func (a *Agent) draftDir() string { return dataPath(a.options.Dirs, "drafts", a.log.ID()) }

func (a *Agent) draftOptions() draft.Options {
	dirs, rules := a.options.Dirs, a.policy()
	return draft.Options{
		Workspace: a.ws,
		Blobs:     a.blobs,
		Dir:       a.draftDir(),
		CacheDir:  dataPath(dirs, "caches"),
		Hidden:    []string{dirs.Config, dirs.Data},
		IndexDir:  dataPath(dirs, "index"),
		Secret: func(name string) bool {
			return policy.Secret(name) || rules.Denied(a.ws.PathOf(name))
		},
	}
}

// settleDraft opens or leaves the draft to suit the mode, ahead of a reply's calls.
func (a *Agent) settleDraft(ctx context.Context) error {
	switch {
	case a.mode == config.ModePlan: // it reads a draft that is open, and can add nothing
	case a.mode != config.ModeDraft:
		a.leaveDraft(ctx)
	case a.draft == nil:
		if err := a.openDraft(); err != nil {
			return fmt.Errorf("the draft could not be opened, so nothing was run: %w", err)
		}
	}
	return nil
}

func (a *Agent) openDraft() error {
	options := a.draftOptions()
	var opened *draft.Draft
	var err, unconfined error
	a.await(func() {
		if opened, err = draft.Open(options); err == nil {
			unconfined = opened.Confinable()
		}
	})
	if err != nil {
		return err
	}
	a.draft, a.confinable = opened, unconfined == nil
	a.spawn(func() {
		// What cannot be removed now is tried again with the next draft.
		_ = draft.Clean(filepath.Dir(options.Dir))
		_ = draft.Clean(options.CacheDir)
	}, func() {})
	if unconfined != nil && !a.warnedOfSandbox {
		a.warnedOfSandbox = true
		a.warn("Commands cannot be confined here: %v. Edits still go to the draft, but its review opens before any command, and commands ask.", unconfined)
	}
	return nil
}

// resumeDraft brings back the draft that a session was left with.
func (a *Agent) resumeDraft() {
	if _, err := os.Stat(a.draftDir()); err != nil {
		return
	}
	if err := a.openDraft(); err != nil {
		a.warn("This session's draft could not be opened: %v", err)
		return
	}
	if a.measureDraft(); a.drafted.Files == 0 {
		a.reviewDraft(a.life) // which only says what was left out
		return
	}
	if a.mode != config.ModePlan {
		a.mode = config.ModeDraft
	}
	a.tell("This session has a draft of %s. /diff reviews it.", tools.Count(a.drafted.Files, "file"))
}

// closeDraft lets go of the draft, keeping it on disk if it holds anything.
func (a *Agent) closeDraft() {
	if a.draft != nil {
		a.draft.Close()
		a.draft, a.drafted = nil, event.DraftSize{}
	}
}

func (a *Agent) discardDraft() {
	var err error
	draft := a.draft
	if a.await(func() { err = draft.Discard() }); err != nil {
		a.warn("The draft's folder could not be emptied: %v", err)
	}
	a.closeDraft()
}

// measureDraft brings the draft's size up to date, and reports whether it changed.
func (a *Agent) measureDraft() bool {
	draft, before := a.draft, a.drafted
	var size event.DraftSize
	var err error
	a.await(func() {
		var changes []diff.Change
		changes, _, err = draft.Changes()
		for _, change := range changes {
			compared := diff.Compare(change)
			size = event.DraftSize{Files: size.Files + 1, Added: size.Added + compared.Added, Removed: size.Removed + compared.Removed}
		}
	})
	if err != nil {
		a.warn("The draft could not be read: %v", err)
		size.Files = max(1, before.Files) // so that it is not thrown away as empty
	}
	a.drafted = size
	return size != before
}

// putInDraft is decide for draft mode. Only what always asks is reviewed now.
func (a *Agent) putInDraft(ctx context.Context, review event.Review) landing {
	l := propose(review)
	if l.asked {
		review.Warnings = []string{"This goes to the draft, not yet to your files."}
		l.take(a.ask(ctx, review))
		l.interrupted = ctx.Err() != nil
		a.closeReview(l, review.Purpose)
	}
	changes, draft := l.changes(), a.draft
	a.await(func() {
		if l.err = draft.Put(changes); l.err != nil {
			return
		}
		for i, file := range l.files {
			file.Change.After = file.final
			l.files[i].patch = diff.Compare(file.Change).Patch()
		}
	})
	a.measureDraft()
	return l
}

// showDraftTo makes sure that a command will see the draft's edits. Where it cannot be
// confined to the draft, they must be applied first. It closes the call if they are not.
func (b *batch) showDraftTo(c *call) bool {
	if b.drafted.Files == 0 || b.policy().Confined {
		return true
	}
	l := b.reviewDraft(b.ctx)
	err := b.settleDraft(b.ctx)
	b.resetStage()
	if err == nil && !l.asProposed() {
		err = errors.New("not run, because the edits that it was to see were not all applied; send it again if it still applies")
		b.turn.ended = l.asked && !l.took() && silent(l.verdict)
	}
	if err != nil && b.ctx.Err() == nil {
		c.result.Output = tools.AsError(err).Error()
		b.finish(c, event.ToolEnd{Status: event.Skipped, ErrorKind: string(tools.ToolError)})
	}
	return err == nil
}

// leaveDraft has the draft reviewed once the mode is another. If the user keeps it, the mode stays draft.
func (a *Agent) leaveDraft(ctx context.Context) {
	if a.draft == nil || a.mode == config.ModeDraft {
		return
	}
	a.reviewDraft(ctx)
	if a.draft != nil {
		a.mode = config.ModeDraft
		a.tell("The mode stays draft until the draft is applied or discarded.")
	}
}

// leaveDraftFirst reports whether no draft stands between the user and the real files.
func (a *Agent) leaveDraftFirst(ctx context.Context) bool {
	if a.draft != nil {
		a.reviewDraft(ctx)
	}
	return a.draft == nil
}

// reviewDraftAndGoOn opens the draft's review, and sends the model back to work for as long as the user has words for it.
func (a *Agent) reviewDraftAndGoOn() {
	for a.draft != nil && a.life.Err() == nil && len(a.backlog) == 0 {
		a.stop()
		var ctx context.Context
		ctx, a.stop = context.WithCancel(a.life)
		if l := a.reviewDraft(ctx); !l.asked || l.verdict.Choice == event.Unattended || silent(l.verdict) || a.model.Client == nil {
			return
		}
		a.runTurn(ctx, nil)
	}
}

// reviewDraft asks what is to become of the draft, does it, and tells the model.
func (a *Agent) reviewDraft(ctx context.Context) landing {
	review := event.Review{Purpose: event.ForDraft, Title: "Draft"}
	draft, rules := a.draft, a.policy()
	var err error
	a.await(func() { review.Files, review.Warnings, err = a.draftFiles(draft, rules) })
	if err != nil {
		a.warn("The draft could not be read: %v", err)
		return landing{err: err}
	}
	if len(review.Files) == 0 {
		for _, warning := range review.Warnings {
			a.tell("%s", warning)
		}
		if len(review.Warnings) > 0 {
			a.inform("The draft held nothing to apply, and is now closed.\n" + strings.Join(review.Warnings, "\n"))
		}
		a.discardDraft()
		return landing{}
	}
	l := a.decide(ctx, review, cause{event.ByDraft, a.log.Prompts})
	switch {
	case l.interrupted || l.verdict.Choice == event.Unattended || l.verdict.Choice == event.Later || l.err != nil:
		return l
	case l.asked && !l.took() && !silent(l.verdict):
		a.inform("The user reviewed the draft and applied nothing yet. It is as you left it: go on from there." + feedback(l.verdict.Notes, l.verdict.Message))
		return l
	case !l.took() && !l.anyStale():
		a.record(event.Notice{Text: "The draft was discarded."})
	}
	var news string
	a.await(func() { news = strings.Join(append([]string{draftOutcome(l)}, review.Warnings...), "\n") })
	a.inform(tools.Bound(news, maxResultLines, a.maxResultBytes()) + feedback(l.verdict.Notes, l.verdict.Message))
	a.discardDraft()
	a.publish()
	return l
}

// draftFiles returns the draft's changes for a review. A command cannot land what an edit may not. It is slow work.
func (a *Agent) draftFiles(draft *draft.Draft, rules policy.Policy) (files []event.ReviewFile, warnings []string, err error) {
	changes, warnings, err := draft.Changes()
	rules.Mode = config.ModeDraft
	for _, change := range changes {
		decision := rules.Edit(a.ws.PathOf(change.Path), false)
		if decision.Outcome == policy.Deny {
			warnings = append(warnings, change.Path+" will not land. "+decision.Reason)
			continue
		}
		if rest, ok := a.aroundSave(change); ok {
			change = rest
			warnings = append(warnings, change.Path+" changed on disk meanwhile. The draft's changes in the same places are left out.")
		}
		files = append(files, event.ReviewFile{Change: change, Warnings: append(workspace.Warnings(change), decision.Warnings...)})
	}
	return files, warnings, err
}

// aroundSave returns what is left of a change that overlaps a save by the user, if anything is.
// A draft can hold a long turn's work on one file, which one line should not cost.
func (a *Agent) aroundSave(change diff.Change) (diff.Change, bool) {
	disk, err := a.ws.Load(change.Path)
	if err != nil || !change.After.Exists || disk.Equal(change.Before) {
		return change, false
	}
	if _, err := diff.Rebase(change, disk); err == nil {
		return change, false
	}
	rest := diff.Salvage(change, disk)
	return rest, !rest.Empty()
}

// draftOutcome tells the model what became of each file of a draft.
func draftOutcome(l landing) string {
	if l.asProposed() {
		return "The user applied the draft to their files."
	}
	lines := []string{"The user reviewed the draft, and it is now closed."}
	for _, file := range l.files {
		switch path := file.Change.Path; file.status() {
		case event.Done:
			lines = append(lines, path+": applied.")
		case event.Amended:
			lines = append(lines, amendment(file, largestResult))
		case event.Stale:
			lines = append(lines, staleness(path))
		default:
			lines = append(lines, path+": rejected. Do not make that change again unless asked.")
		}
	}
	return strings.Join(lines, "\n")
}
