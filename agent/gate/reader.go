package gate

import (
	"context"
	"slices"

	"sayso/agent/event"
	"sayso/agent/policy"
	"sayso/agent/session"
	"sayso/config/claude"
	"sayso/tools"
)

// Reader returns a gate for a sub-agent's goroutine and log. It sees the same files under the same rules,
// permits only the reads that need no approval, and runs only the hooks of tool calls. It is not to be closed.
func (g *Gate) Reader(log *session.Recorder) *Gate {
	o := g.o
	o.Reviewer = nobody{}
	o.Hooks = slices.DeleteFunc(slices.Clone(o.Hooks), func(h claude.Hook) bool {
		return h.Event != claude.PreToolUse && h.Event != claude.PostToolUse
	})
	reader := New(o, log)
	reader.draft.Store(g.draft.Load())
	reader.drafted = g.drafted
	reader.onlyReads = true
	return reader
}

func beyondReader(decision policy.Decision) error {
	const advice = " It is not done, as a sub-agent cannot ask for approval. Go on without it, and say so in your answer."
	return &tools.Error{Kind: tools.PermissionError, Message: decision.Reason + advice}
}

// nobody is the Reviewer of a gate that cannot ask.
type nobody struct{}

func (nobody) Open(event.Review) string           { return "" }
func (nobody) Next(context.Context) event.Command { return event.Verdict{Choice: event.Unattended} }
