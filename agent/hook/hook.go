// Package hook runs the hooks of Claude Code's settings, and speaks its protocol to them, so that existing scripts run unchanged.
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"sync"

	"sayso/agent/policy"
	"sayso/config"
	"sayso/config/claude"
	"sayso/config/crash"
	"sayso/tools/shell"
)

// MaxStops bounds how often in one turn hooks may send the model back to work.
const MaxStops = 8

// Runner runs hooks for one moment of a session. The zero value has none.
type Runner struct {
	Hooks []claude.Hook
	Shell *shell.Runner
	// Session is the session's id, and Transcript its log.
	Session, Transcript string
	// Policy gives the mode and the project's folder, and matches calls against a hook's rule.
	Policy policy.Policy
	// Respell gives a path as the tools will take it, so that no guard is passed by a name that only looks different.
	Respell func(name string) string
	// Confine is set while there is a draft, for hooks to act on that.
	Confine shell.Confine
	// Around, if set, is handed the running of the hooks that match, so that it can watch what they change.
	Around func(run func())
}

// input is what a hook reads on stdin.
type input struct {
	Session    string       `json:"session_id"`
	Transcript string       `json:"transcript_path"`
	Folder     string       `json:"cwd"`
	Mode       string       `json:"permission_mode"`
	Event      claude.Event `json:"hook_event_name"`

	Source           string          `json:"source,omitempty"`
	Prompt           string          `json:"prompt,omitempty"`
	Tool             string          `json:"tool_name,omitempty"`
	ToolInput        json.RawMessage `json:"tool_input,omitempty"`
	ToolUse          string          `json:"tool_use_id,omitempty"`
	ToolResponse     *response       `json:"tool_response,omitempty"`
	StopHookActive   *bool           `json:"stop_hook_active,omitempty"`
	LastMessage      string          `json:"last_assistant_message,omitempty"`
	NotificationType string          `json:"notification_type,omitempty"`
	Message          string          `json:"message,omitempty"`
	Title            string          `json:"title,omitempty"`

	// use is the call that it is about, if any.
	use *use
}

// Has reports whether any hook is for an event.
func (r Runner) Has(event claude.Event) bool {
	return slices.ContainsFunc(r.Hooks, func(h claude.Hook) bool { return h.Event == event })
}

// SessionStart runs before a session's first prompt. source is startup, resume, clear or compact.
func (r Runner) SessionStart(ctx context.Context, source string) Outcome {
	return r.run(ctx, r.matching(claude.SessionStart, source, nil), input{Event: claude.SessionStart, Source: source})
}

// Prompt runs before the model sees a prompt.
func (r Runner) Prompt(ctx context.Context, text string) Outcome {
	return r.run(ctx, r.matching(claude.UserPromptSubmit, "", nil), input{Event: claude.UserPromptSubmit, Prompt: text})
}

// Stop runs when the model has finished. again says that a hook has already sent it back in this turn.
func (r Runner) Stop(ctx context.Context, answer string, again bool) Outcome {
	return r.run(ctx, r.matching(claude.Stop, "", nil), input{Event: claude.Stop, LastMessage: answer, StopHookActive: &again})
}

// Asking tells hooks that a question waits for the user. It does not wait for them.
func (r Runner) Asking(ctx context.Context, message string) {
	const kind = "permission_prompt"
	if hooks := r.matching(claude.Notification, kind, nil); len(hooks) > 0 {
		crash.Go(func() {
			r.run(context.WithoutCancel(ctx), hooks, input{Event: claude.Notification, NotificationType: kind, Message: message, Title: "sayso"})
		})
	}
}

// matching returns the hooks for an event, each command once. name is "" for an event that has no matcher.
func (r Runner) matching(event claude.Event, name string, call *use) (hooks []claude.Hook) {
	for _, h := range r.Hooks {
		fits := h.Event == event && (name == "" || h.Matches(name) || name == "Agent" && h.Matches("Task")) && (h.If == "" || call != nil && r.covers(h.If, call))
		if fits && !slices.ContainsFunc(hooks, func(known claude.Hook) bool { return known.Command == h.Command }) {
			hooks = append(hooks, h)
		}
	}
	return hooks
}

// run runs hooks side by side, and joins what they say in their order.
func (r Runner) run(ctx context.Context, hooks []claude.Hook, in input) (all Outcome) {
	if len(hooks) == 0 {
		return all
	}
	modes := map[config.Mode]string{config.ModePlan: "plan", config.ModeEdit: "acceptEdits", config.ModeAuto: "bypassPermissions"}
	in.Session = r.Session
	in.Transcript = r.Transcript
	in.Folder = r.Policy.Root
	in.Mode = cmp.Or(modes[r.Policy.Mode], "default")
	stdin := append(encode(in), '\n')
	outcomes := make([]Outcome, len(hooks))
	runAll := func() {
		var running sync.WaitGroup
		for i, h := range hooks {
			if h.Async && r.Confine == nil { // A draft takes one command at a time.
				crash.Go(func() { r.runOne(context.WithoutCancel(ctx), h, stdin) })
			} else {
				running.Go(func() { outcomes[i] = r.runOne(ctx, h, stdin) })
			}
		}
		running.Wait()
	}
	if r.Around == nil {
		runAll()
	} else {
		r.Around(runAll)
	}
	for i, outcome := range outcomes {
		if outcome.Permission == SkipQuestion && !r.approves(hooks[i].If, in.use) {
			outcome.Permission = AsUsual
		}
		if !hooks[i].Async {
			all.add(outcome)
		}
	}
	return all
}
