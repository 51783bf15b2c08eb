package gate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"sayso/agent/event"
	"sayso/agent/undo"
	"sayso/agent/wording"
	"sayso/tools/track"
)

// tracked runs something that may write to the real files, logs what changed meanwhile, and returns that.
func (g *Gate) tracked(ctx context.Context, run func()) stored {
	untracked := g.o.Tracker.Before(ctx)
	if ctx.Err() != nil {
		return nil
	}
	// Without the checkpoint, a kill leaves the command known but its changes uncovered.
	_ = g.o.Tracker.Checkpoint(g.log.Checkpoint())
	defer os.Remove(g.log.Checkpoint())
	g.log.Record(event.Intent{Cause: event.ByCommand, Turn: g.log.Prompts, At: time.Now().UTC()})
	run()
	// What a command did before it was stopped must be undoable too.
	report, unseen := g.o.Tracker.After(context.WithoutCancel(ctx))
	if unseen == nil || untracked == nil {
		untracked = unseen // if only the store failed, the report names what that cost
	}
	if untracked != nil && !errors.Is(untracked, context.Canceled) {
		g.log.Record(event.Notice{Warning: true, Text: fmt.Sprintf("What this command changed is not shown and cannot be undone: %v", untracked)})
	}
	kept := g.store(report.Changes)
	g.endIntent(changesBy(report, kept, g.log.Prompts))
	return kept
}

func changesBy(report track.Report, kept stored, turn int) event.FilesChanged {
	changed := kept.event(event.ByCommand, turn)
	changed.MovedHead = report.MovedHead
	changed.Uncovered = slices.Concat(report.Uncovered, changed.Uncovered)
	return changed
}

// endIntent logs what came of the pending intent, which may be nothing.
func (g *Gate) endIntent(changed event.FilesChanged) {
	if len(changed.Files)+len(changed.Uncovered) == 0 {
		g.log.Record(event.Intent{})
	} else {
		g.log.Record(changed)
	}
}

// Recover logs what became of the write or command during which sayso was killed, so that undo finds that turn and no older one.
// The workspace must have recovered its own writes first.
func (g *Gate) Recover(ctx context.Context) {
	defer os.Remove(g.log.Checkpoint())
	intent := g.log.Pending
	var changed event.FilesChanged
	switch intent.Cause {
	case "":
		return
	case event.ByCommand:
		changed = g.recoverCommand(ctx, intent)
	default:
		changed = g.recoverWrite(intent)
	}
	changed.At = intent.At
	g.endIntent(changed)
}

func (g *Gate) recoverCommand(ctx context.Context, intent event.Intent) event.FilesChanged {
	report, err := g.o.Tracker.Resume(context.WithoutCancel(ctx), g.log.Checkpoint())
	if err != nil {
		report.Uncovered = []string{"whatever a command changed before sayso was killed: " + err.Error()}
	}
	changed := changesBy(report, g.store(report.Changes), intent.Turn)
	changed.Killed = true
	if len(changed.Files) > 0 {
		g.log.Warn("sayso was killed during a command in session %s. Changed since that began: %s. `sayso undo` offers to put that back.",
			g.log.ID(), wording.Files(changed.Files))
	}
	return changed
}

func (g *Gate) recoverWrite(intent event.Intent) event.FilesChanged {
	changed := event.FilesChanged{Cause: intent.Cause, Turn: intent.Turn}
	changed.Files = slices.DeleteFunc(slices.Clone(intent.Files), func(f event.FileChange) bool { return !undo.Happened(g.o.Workspace, f) })
	if len(changed.Files) > 0 {
		g.log.Warn("sayso was killed while it wrote files. Written: %s.", wording.Files(changed.Files))
		return changed
	}
	g.log.Warn("sayso was killed while it wrote %s. None of that is in your files.", wording.Files(intent.Files))
	if intent.Cause == event.ByEdit || intent.Cause == event.ByDraft {
		// The user may think that the turn changed them, so an undo must not pass on to the turn before in silence.
		changed.Uncovered = []string{wording.Files(intent.Files) + ": never written, as sayso was killed"}
	}
	return changed
}
