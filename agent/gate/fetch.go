package gate

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

	"sayso/agent/event"
	"sayso/agent/policy"
	"sayso/config"
)

var errDeclined = errors.New("the request was declined")

// fetch gets a page. Each request is judged as it comes up, since a name or a redirect may lead anywhere.
func (g *Gate) fetch(ctx context.Context, call Call) Result {
	rules := call.Hooks.Apply(g.Policy())
	env := g.Env(rules)
	var refusal *Result
	env.MayFetch = func(ctx context.Context, u *url.URL, private bool) error {
		if refusal = g.permitRequest(ctx, call, rules, u, private); refusal != nil {
			return errDeclined
		}
		return nil
	}
	plan, err := call.Plan(env)
	if err != nil {
		return Failed(err)
	}
	began := time.Now()
	page, err := plan.Run(ctx, func(string) {})
	switch {
	case refusal != nil:
		return *refusal
	case err != nil:
		return Failed(err)
	}
	page.Output = g.mask(page.Output)
	return Result{Result: page, Status: event.Done, Took: time.Since(began)}
}

// permitRequest returns a result if a request may not be sent. The reason of a
// decision names the host and says whether it is private, so a yes to it holds for just that.
func (g *Gate) permitRequest(ctx context.Context, call Call, rules policy.Policy, u *url.URL, private bool) *Result {
	decision := rules.Fetch(u, private)
	switch {
	case decision.Outcome == policy.Deny:
		return new(Failed(denied(decision)))
	case decision.Outcome == policy.Allow || slices.Contains(g.fetchesAllowed, decision.Reason):
		return nil
	}
	request := &event.Request{Text: call.Name + " " + u.String(), Reason: decision.Reason}
	rules.Mode = config.ModeAuto
	request.InEveryMode = rules.Fetch(u, private).Outcome != policy.Allow
	// A hook or a rule that asks for a question offers no rule, and gets its question each time.
	lasts := len(decision.Rules) > 0
	if lasts {
		request.Reason += " A yes holds for that host in this session."
	}
	review := event.Review{Purpose: event.ForAccess, Title: "Fetch page?", Calls: []string{call.ID}, Request: request, Rules: offer(nil, decision)}
	if verdict := g.Confirm(ctx, review); verdict.Choice != event.Apply {
		return refused(verdict)
	}
	if lasts {
		g.fetchesAllowed = append(g.fetchesAllowed, decision.Reason)
	}
	return nil
}
