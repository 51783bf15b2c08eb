package agent

import (
	"slices"

	"sayso/agent/event"
	"sayso/agent/policy"
	"sayso/config"
)

// grant is a rule that the user allowed in a review.
type grant struct {
	rule  policy.Rule
	scope event.Scope
}

// policy returns the rules as they stand. The value is the caller's own, so a worker may use it.
func (a *Agent) policy() policy.Policy {
	o := a.options
	p := policy.New(a.files(), o.Env, o.Dirs.Config, o.Dirs.Data)
	p.Mode, p.Allow, p.Deny = a.mode, slices.Clone(o.Allow), o.Deny
	// The user may change the mode between two calls, but a draft opens and closes only between replies.
	p.Confined = a.draft != nil && a.confinable
	switch {
	case a.mode == config.ModePlan:
	case a.draft != nil:
		p.Mode = config.ModeDraft
	case a.mode == config.ModeDraft:
		p.Mode = config.ModeAsk
	}
	for _, g := range a.granted {
		p.Allow = append(p.Allow, g.rule)
	}
	return p
}

func (a *Agent) setMode(mode config.Mode) {
	a.mode = mode
	if a.draft != nil && mode != config.ModeDraft && a.stop == nil {
		a.backlog = append(a.backlog, event.SetMode{Mode: mode})
	}
}

func (a *Agent) loadGrants() {
	rules, err := a.store.Grants(a.ws.Root())
	if err != nil {
		a.warn("%v", err)
	}
	a.allow(rules, event.ThisProject)
}

func (a *Agent) allow(rules []string, scope event.Scope) {
	for _, text := range rules {
		rule, err := policy.ParseRule(text)
		if err != nil {
			a.warn("A granted rule was left out: %v", err)
			continue
		}
		a.granted = append(a.granted, grant{rule, scope})
	}
}

// grant keeps the rules that a review offered.
func (a *Agent) grant(rules []string, scope event.Scope) {
	if scope == event.ThisProject {
		if err := a.store.Grant(a.ws.Root(), rules...); err != nil {
			a.warn("The rule holds for this session only, as it could not be saved: %v", err)
			scope = event.ThisSession
		}
	}
	a.allow(rules, scope)
	a.publish()
}

func (a *Agent) revoke(rule string) {
	if slices.ContainsFunc(a.granted, func(g grant) bool { return g.scope == event.ThisProject && g.rule.String() == rule }) {
		if err := a.store.Revoke(a.ws.Root(), rule); err != nil {
			a.warn("%s will be back at the next start: %v", rule, err)
		}
	}
	a.granted = slices.DeleteFunc(a.granted, func(g grant) bool { return g.rule.String() == rule })
	a.tell("Removed the rule %s.", rule)
}

// offer adds a decision's rules to those that a review offers.
func offer(offered []string, decision policy.Decision) []string {
	for _, rule := range decision.Rules {
		if text := rule.String(); !slices.Contains(offered, text) {
			offered = append(offered, text)
		}
	}
	return offered
}
