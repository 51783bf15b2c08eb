// Package gate is the only way by which a change reaches the disk or a command runs: it applies the policy,
// asks the reviewer, merges their saves, logs the intent, acts, and logs what happened.
//
// A Gate belongs to one session, and to the goroutine of the job under way. Only View may be called from another.
package gate

import (
	"context"
	"path/filepath"
	"sync"
	"sync/atomic"

	"sayso/agent/event"
	"sayso/agent/evidence"
	"sayso/agent/llm"
	"sayso/agent/policy"
	"sayso/agent/session"
	"sayso/config"
	"sayso/config/claude"
	"sayso/tools"
	"sayso/tools/blob"
	"sayso/tools/draft"
	"sayso/tools/shell"
	"sayso/tools/track"
	"sayso/tools/workspace"
)

// Reviewer is the person, or whatever answers for them.
type Reviewer interface {
	// Open shows a review, and returns the id that it gave it.
	Open(event.Review) (id string)
	// Next waits for the next command about the open review, of which a Verdict is the last.
	// It returns nil if the review is put off, or ctx ends.
	Next(ctx context.Context) event.Command
}

// Model is what the gate needs of the model in use. Any goroutine may call it.
type Model interface {
	// Key is kept out of the log and off the screen.
	Key() string
	// MaxResultBytes bounds what the model is told at once.
	MaxResultBytes() int
	// Answer streams the text of one reply, and runs no tool.
	Answer(ctx context.Context, request llm.Request, text func(string)) error
}

// Options is what every session's gate works with.
type Options struct {
	Dirs        config.Dirs
	Workspace   *workspace.Workspace
	Blobs       *blob.Store
	Tracker     *track.Tracker
	Shell       *shell.Runner
	Permissions *Permissions
	Hooks       []claude.Hook
	Reviewer    Reviewer
	Model       Model
	// OnScreen is set if the reviewer can be shown changes and a command at once.
	OnScreen bool
	// Go runs work in the background, with a context that ends when sayso does.
	Go func(work func(context.Context))
}

// Gate guards the workspace for one session.
type Gate struct {
	o   Options
	log *session.Recorder

	draft atomic.Pointer[draft.Draft]
	// drafted describes the open draft.
	drafted draft.Stat
	rounds  rounds
	checker evidence.Checker
	// draftAtStart names what the draft held when the turn began.
	draftAtStart string
	// lastTest is the command that a review offers to try.
	lastTest string
	// fetchesAllowed holds the questions about hosts to which the user has said yes.
	fetchesAllowed []string
	// asks counts this turn's prompts that a draft would have spared.
	asks int
	// started runs the hooks for the session's start.
	started sync.Once
	// onlyReads marks the gate of a sub-agent.
	onlyReads bool
	// These keep a hint from being repeated.
	suggestedDraft, warnedOfSandbox bool
	probed                          probe
}

// New returns the gate of a session. It touches no disk until Resume.
func New(o Options, log *session.Recorder) *Gate {
	return &Gate{o: o, log: log, rounds: rounds{store: log.Reviews(), log: log}}
}

// Resume brings back what the session was left with: its draft, and the reviewer's work.
func (g *Gate) Resume(ctx context.Context) {
	g.rounds.load()
	g.resumeDraft(ctx)
	if g.rounds.Unfinished() || len(g.rounds.Aside.Files) > 0 {
		g.log.Tell(workIsKept)
	}
}

// BeginTurn is called for each of the user's prompts that starts a turn.
func (g *Gate) BeginTurn() {
	g.asks = 0
	g.rounds.finish()
}

// Hear takes in the text of a reply, which may answer comments.
func (g *Gate) Hear(reply string) {
	if g.rounds.Hear(reply) {
		g.rounds.save()
	}
}

// Close lets go of the draft, keeping it on disk if it holds anything.
func (g *Gate) Close() { g.closeDraft() }

// Files returns the workspace as the model sees it: through the draft, if there is one.
func (g *Gate) Files() *workspace.Workspace {
	if d := g.draft.Load(); d != nil {
		return d.View()
	}
	return g.o.Workspace
}

// Mode returns the mode that the user has chosen.
func (g *Gate) Mode() config.Mode { return g.o.Permissions.Mode() }

// Policy returns the rules as they stand. A call is judged and run by one such value, whatever the user changes meanwhile.
func (g *Gate) Policy() policy.Policy {
	p := g.o.Permissions.Policy(g.Files())
	d := g.draft.Load()
	p.Confined = d != nil && d.Confinable() == nil
	// The user may change the mode between two calls, but a draft opens and closes only between replies.
	switch {
	case p.Mode == config.ModePlan:
	case d != nil:
		p.Mode = config.ModeDraft
	case p.Mode == config.ModeDraft:
		p.Mode = config.ModeAsk
	}
	return p
}

// Env returns what tools work with under some rules.
func (g *Gate) Env(rules policy.Policy) *tools.Env {
	env := &tools.Env{Workspace: g.Files(), Shell: g.o.Shell, Readable: rules.Readable, MaxBytes: g.o.Model.MaxResultBytes()}
	env.ReadsOutside = true
	env.Secret = g.key()
	if d := g.draft.Load(); d != nil {
		env.Confine = d.Confine
	}
	return env
}

func (g *Gate) dataPath(names ...string) string {
	return filepath.Join(append([]string{g.o.Dirs.Data}, names...)...)
}
