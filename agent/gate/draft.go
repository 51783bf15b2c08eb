package gate

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"sayso/agent/event"
	"sayso/agent/policy"
	"sayso/config"
	"sayso/diffview/diff"
	"sayso/diffview/diff/phrase"
	"sayso/tools/draft"
)

// HasDraft reports whether a draft stands between the model and the real files.
func (g *Gate) HasDraft() bool { return g.draft.Load() != nil }

// DraftSize counts what waits in the draft.
func (g *Gate) DraftSize() event.DraftSize {
	return event.DraftSize{Files: g.drafted.Files, Added: g.drafted.Added, Removed: g.drafted.Removed, Stuck: g.drafted.Stuck}
}

// Prepare opens or leaves the draft to suit the mode, ahead of a reply's calls.
// The outcome is that of the review in which a draft was left.
func (g *Gate) Prepare(ctx context.Context) (Outcome, error) {
	if g.onlyReads {
		return Outcome{}, nil
	}
	switch g.Mode() {
	case config.ModePlan: // it reads a draft that is open, and can add nothing
		return Outcome{}, nil
	case config.ModeDraft:
		return Outcome{}, g.openDraft()
	}
	return g.LeaveDraft(ctx), nil
}

// CheckDraft fails if a turn is to work on a kept draft that cannot be opened, as it would seem to have been empty.
func (g *Gate) CheckDraft() error {
	if g.Mode() != config.ModeDraft || !g.keepsDraft() {
		return nil
	}
	return g.openDraft()
}

func (g *Gate) draftDir() string { return g.dataPath("drafts", g.log.ID()) }

func (g *Gate) keepsDraft() bool {
	_, err := os.Stat(g.draftDir())
	return err == nil
}

func (g *Gate) draftOptions() draft.Options {
	rules := g.Policy()
	ws := g.o.Workspace
	return draft.Options{
		Workspace: ws,
		Blobs:     g.o.Blobs,
		Dir:       g.draftDir(),
		CacheDir:  g.dataPath("caches"),
		Hidden:    []string{g.o.Dirs.Config, g.o.Dirs.Data},
		IndexDir:  g.dataPath("index"),
		Secret:    func(name string) bool { return policy.Secret(name) || rules.Denied(ws.PathOf(name)) },
	}
}

func (g *Gate) openDraft() error {
	if g.HasDraft() {
		return nil
	}
	options := g.draftOptions()
	opened, err := draft.Open(options)
	if err != nil {
		return fmt.Errorf("the draft could not be opened, and is left as it is: %w", err)
	}
	g.draft.Store(opened)
	g.measureDraft()
	g.o.Go(func(context.Context) {
		// What cannot be removed now is tried again with the next draft.
		_ = draft.Clean(filepath.Dir(options.Dir))
		_ = draft.Clean(options.CacheDir)
	})
	if unconfined := opened.Confinable(); unconfined != nil && !g.warnedOfSandbox {
		g.warnedOfSandbox = true
		g.log.Warn("Commands cannot be confined here, so they run in a private copy and ask as in ask mode. Why: %v.", unconfined)
		if len(g.o.Hooks) > 0 {
			g.log.Warn("Your hooks run there unasked, so one that builds or tests runs code that you have not reviewed. %s", draft.CopyProtection())
		}
	}
	return nil
}

// beginDraftOnce sends the rest of the turn to a draft. When that has been reviewed, the mode is as before.
func (g *Gate) beginDraftOnce() error {
	if err := g.openDraft(); err != nil {
		return err
	}
	g.o.Permissions.draftOnce()
	return nil
}

// resumeDraft brings back the draft that a session was left with.
func (g *Gate) resumeDraft(ctx context.Context) {
	if !g.keepsDraft() {
		return
	}
	if err := g.openDraft(); err != nil {
		g.log.Warn("This session has a draft, but %v", err)
		return
	}
	if g.drafted.Files == 0 {
		g.reviewDraft(ctx) // which only says what was left out
		return
	}
	if g.Mode() != config.ModePlan {
		g.o.Permissions.SetMode(config.ModeDraft)
	}
	g.log.Tell("This session has a draft of %s. /diff reviews it.", phrase.Count(g.drafted.Files, "file"))
}

// closeDraft lets go of the draft, keeping it on disk if it holds anything.
func (g *Gate) closeDraft() {
	if d := g.draft.Swap(nil); d != nil {
		d.Close()
		g.drafted = draft.Stat{Stuck: g.drafted.Stuck}
	}
}

func (g *Gate) discardDraft() {
	if err := g.draft.Load().Discard(); err != nil {
		g.log.Warn("The draft's folder could not be emptied: %v", err)
	}
	g.drafted = draft.Stat{}
	g.closeDraft()
}

// measureDraft brings the draft's description up to date, and reports whether it changed.
func (g *Gate) measureDraft() bool {
	before := g.drafted
	now, err := g.draft.Load().Stat()
	if err != nil {
		g.log.Warn("The draft could not be read: %v", err)
		now.Files = max(1, before.Files) // so that it is not taken for empty
	}
	g.drafted = now
	return now != before
}

func (g *Gate) putInDraft(changes []diff.Change) (written stored, err error) {
	if err := g.draft.Load().Put(changes); err != nil {
		return nil, err
	}
	g.measureDraft()
	for _, change := range changes {
		written = append(written, storedFile{path: change.Path, patch: diff.Compare(change).Patch()})
	}
	return written, nil
}
