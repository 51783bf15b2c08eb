package gate

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"sayso/agent/event"
	"sayso/agent/hook"
	"sayso/agent/policy"
	"sayso/agent/wording"
	"sayso/tools"
	"sayso/tools/draft"
	"sayso/tools/workspace"
)

// Call is a model's call of a tool.
type Call struct {
	ID, Name  string
	Arguments json.RawMessage
	Effect    tools.Effect
	// Hooks is what the hooks have said of asking about it.
	Hooks hook.Permission
	// Plan works out what the call would do.
	Plan func(*tools.Env) (tools.Plan, error)
}

// Result is how a call ended.
type Result struct {
	tools.Result
	Status    event.Status
	ErrorKind tools.ErrorKind
	// Patch is what it changed on disk, and Changed is set if it changed anything there or in the draft.
	Patch   string
	Changed bool
	Took    time.Duration
	// EndsTurn is set if the user has taken over.
	EndsTurn bool
	// Blocks, if set, says why the reply's later commands must not run, even in a draft.
	Blocks string
}

// Failed returns the result of a call that could not be done.
func Failed(err error) Result {
	fault := tools.AsError(err)
	return Result{Result: tools.Result{Output: fault.Error()}, Status: event.Failed, ErrorKind: fault.Kind}
}

// Skipped returns the result of a call that was not begun.
func Skipped(why string) Result {
	result := Failed(tools.Errorf("Not run because %s; send it again if it still applies.", why))
	result.Status = event.Skipped
	return result
}

// Permit is a call that may go ahead.
type Permit struct {
	tools.Plan
	// readOnly is set for a command that cannot write, and draft for one that runs on a draft.
	readOnly bool
	draft    *draft.Draft
}

// Permit plans a call and applies the policy, asking the user if that says so. The result is set if the call may not go ahead.
// An edit is permitted to be staged: Edit decides whether it is written.
func (g *Gate) Permit(ctx context.Context, call Call) (Permit, *Result) {
	return g.permit(ctx, call, false)
}

// permit is told whether the user has just sent this very call to a draft, knowing how far that confines it.
func (g *Gate) permit(ctx context.Context, call Call, sentToDraft bool) (Permit, *Result) {
	rules := call.Hooks.Apply(g.Policy())
	plan, err := call.Plan(g.Env(rules))
	if err != nil {
		return Permit{}, new(Failed(err))
	}
	decision, review := judge(rules, call, plan)
	permit := Permit{Plan: plan, readOnly: decision.ReadOnly}
	if call.Effect == tools.Runs {
		permit.draft = g.draft.Load()
	}
	if permit.draft != nil && decision.ForRepository && decision.Outcome != policy.Deny && g.o.OnScreen {
		permit, refusal := g.permitOnRepository(ctx, call, plan)
		if refusal != nil {
			refusal.Blocks = "an earlier command for the repository was not run"
		}
		return permit, refusal
	}
	if permit.draft != nil && !rules.Confined {
		// The question would be the one that was just answered.
		if sentToDraft && decision.Outcome == policy.Ask {
			return permit, nil
		}
		review.Warnings = append(review.Warnings, draft.CopyProtection())
	}
	switch {
	case decision.Outcome == policy.Deny:
		return Permit{}, new(Failed(denied(decision)))
	case g.onlyReads && (call.Effect != tools.Reads || decision.Outcome != policy.Allow):
		return Permit{}, new(Failed(beyondReader(decision)))
	case decision.Outcome == policy.Allow || call.Effect == tools.Edits:
		return permit, nil
	}
	switch verdict := g.Confirm(ctx, review); verdict.Choice {
	case event.Apply:
		return permit, nil
	case event.InDraft:
		// Someone who has yet to be told that a draft cannot confine the command is asked again, with that warning.
		told := g.warnedOfSandbox
		if err := g.beginDraftOnce(); err != nil {
			return Permit{}, new(Failed(err))
		}
		return g.permit(ctx, call, told)
	default:
		if verdict.Choice == event.Unattended && decision.Outside {
			return Permit{}, new(Failed(&workspace.BoundaryError{Path: plan.Path.Abs}))
		}
		return Permit{}, refused(verdict)
	}
}

// judge returns the policy's decision on a call, and the review that would ask about it. An effect that it does not know asks.
func judge(rules policy.Policy, call Call, plan tools.Plan) (decision policy.Decision, review event.Review) {
	review = event.Review{Purpose: event.ForAccess, Title: "Allow?", Calls: []string{call.ID}}
	request := &event.Request{Text: call.Name + " " + indentJSON(call.Arguments)}
	switch call.Effect {
	case tools.Reads:
		decision = judgeRead(rules, plan)
		request.Text = call.Name + " " + plan.Path.Name
	case tools.Edits:
		decision = judgeEdit(rules, plan)
	case tools.Runs:
		decision = rules.Command(plan.Command, plan.Network)
		review.Purpose = event.ForCommand
		review.Title = "Run command?"
		review.OffersDraft = !decision.ForRepository // a draft would lose a commit, and not hold back a push
		request.Text = plan.Command
	case tools.Fetches:
		decision = rules.Fetch(plan.URL, false)
	case tools.Delegates:
		decision = rules.Task(plan.SubAgent)
	case tools.Asks:
		decision.Reason = rules.MustAsk
		if rules.MustAsk == "" {
			decision.Outcome = policy.Allow
		}
	case tools.Calls:
		decision = rules.MCP(plan.Server, plan.Tool)
		request.Text = fmt.Sprintf("%s/%s %s", plan.Server, plan.Tool, indentJSON(call.Arguments))
	}
	request.Reason = decision.Reason
	request.Outside = decision.Outside
	request.InEveryMode = decision.Outside
	for _, span := range decision.Spans {
		request.Spans = append(request.Spans, event.Span{Start: span.Start, End: span.End})
	}
	review.Request = request
	review.Warnings = decision.Warnings
	review.Rules = offer(nil, decision)
	return decision, review
}

// judgeRead lets the model read the output that was saved for it.
func judgeRead(rules policy.Policy, plan tools.Plan) policy.Decision {
	if plan.Saved && !rules.Denied(plan.Path) {
		return policy.Decision{Outcome: policy.Allow}
	}
	return rules.Read(plan.Path)
}

// judgeEdit gives the strictest decision on any of an edit's paths.
func judgeEdit(rules policy.Policy, plan tools.Plan) policy.Decision {
	decision := rules.Edit(plan.Path, false)
	for _, path := range plan.Also {
		if other := rules.Edit(path, false); other.Outcome == policy.Deny || decision.Outcome == policy.Allow {
			decision = other
		}
	}
	return decision
}

func refused(verdict event.Verdict) *Result {
	output := wording.Refusal(verdict.Choice, "this call, so it did not run") + wording.Feedback(nil, verdict.Message)
	return &Result{
		Result:    tools.Result{Output: output},
		Status:    event.Rejected,
		ErrorKind: tools.PermissionError,
		EndsTurn:  verdict.Choice == event.Discard || verdict.Choice == event.Later,
	}
}

func denied(decision policy.Decision) error {
	return &tools.Error{Kind: tools.PermissionError, Message: decision.Reason + " Do not try to get round this; go on without it, or tell the user."}
}

func indentJSON(raw json.RawMessage) string {
	var indented bytes.Buffer
	if json.Indent(&indented, raw, "", "  ") != nil {
		return string(raw)
	}
	return indented.String()
}
