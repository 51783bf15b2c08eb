package gate

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"sayso/agent/event"
	"sayso/agent/evidence"
	"sayso/agent/policy"
	"sayso/config"
	"sayso/config/state"
	"sayso/tools/workspace"
)

// Rules is what the settings and flags say may happen.
type Rules struct {
	Mode             config.Mode
	Allow, Ask, Deny []policy.Rule
	// Imported names the files of other assistants that sayso follows.
	Imported []string
	// Env is the environment that commands get.
	Env []string
	// Checks are the commands that tell whether a change works.
	Checks []string
	// Unattended is set if nobody will look at a review, so that the end of a turn is the only time for checks.
	Unattended bool
}

// Permissions is the mode and the rules as they stand. The user may change them at any time, so any goroutine may use it.
type Permissions struct {
	dirs config.Dirs
	root string
	// changed is called, without the lock, after each change.
	changed func()
	checks  *evidence.Commands

	mu      sync.Mutex
	rules   Rules
	granted []grant
	// afterDraft is the mode to go back to when a draft that was begun for one turn ends, or empty.
	afterDraft config.Mode
}

// grant is a rule that the user allowed in a review.
type grant struct {
	rule  policy.Rule
	scope event.Scope
}

// NewPermissions returns the permissions in a workspace, as yet without the grants that Load adds.
func NewPermissions(dirs config.Dirs, root string, rules Rules, changed func()) *Permissions {
	return &Permissions{dirs: dirs, root: root, rules: rules, changed: changed, checks: evidence.NewCommands(rules.Checks, state.Open(dirs.Data), root, changed)}
}

func (p *Permissions) update(change func()) {
	p.mu.Lock()
	change()
	p.mu.Unlock()
	p.changed()
}

// Load adds the rules that were granted for the project.
func (p *Permissions) Load() error {
	rules, err := state.Open(p.dirs.Data).Grants(p.root)
	return errors.Join(err, p.add(rules, event.ThisProject))
}

// Policy returns the rules over some files. The value is the caller's own.
func (p *Permissions) Policy(files *workspace.Workspace) policy.Policy {
	p.mu.Lock()
	defer p.mu.Unlock()
	rules := policy.New(files, p.rules.Env, p.dirs.Config, p.dirs.Data)
	rules.Mode = p.rules.Mode
	rules.Deny = p.rules.Deny
	rules.Ask = p.rules.Ask
	rules.Imported = p.rules.Imported
	rules.Allow = slices.Clone(p.rules.Allow)
	for _, g := range p.granted {
		rules.Allow = append(rules.Allow, g.rule)
	}
	return rules
}

// Mode returns the mode.
func (p *Permissions) Mode() config.Mode {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.rules.Mode
}

func (p *Permissions) unattended() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.rules.Unattended
}

// SetMode changes the mode.
func (p *Permissions) SetMode(mode config.Mode) {
	p.update(func() {
		p.rules.Mode = mode
		p.afterDraft = ""
	})
}

// draftOnce changes to draft mode until endDraftOnce.
func (p *Permissions) draftOnce() {
	p.update(func() {
		if p.rules.Mode != config.ModeDraft {
			p.afterDraft = p.rules.Mode
			p.rules.Mode = config.ModeDraft
		}
	})
}

func (p *Permissions) endDraftOnce() {
	p.update(func() {
		if p.afterDraft != "" {
			p.rules.Mode = p.afterDraft
			p.afterDraft = ""
		}
	})
}

// Granted lists the rules that the user has granted.
func (p *Permissions) Granted() (rules []event.GrantedRule) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, g := range p.granted {
		rules = append(rules, event.GrantedRule{Rule: g.rule.String(), Scope: g.scope})
	}
	return append(rules, p.checks.Granted()...)
}

// grant keeps the rules that a review offered.
func (p *Permissions) grant(rules []string, scope event.Scope) (err error) {
	if scope == event.ThisProject {
		if err = state.Open(p.dirs.Data).Grant(p.root, rules...); err != nil {
			err = fmt.Errorf("the rule holds for this session only, as it could not be saved: %w", err)
			scope = event.ThisSession
		}
	}
	return errors.Join(err, p.add(rules, scope))
}

func (p *Permissions) add(texts []string, scope event.Scope) (problems error) {
	var grants []grant
	for _, text := range texts {
		if rule, err := policy.ParseRule(text); err != nil {
			problems = errors.Join(problems, fmt.Errorf("a granted rule was left out: %w", err))
		} else {
			grants = append(grants, grant{rule, scope})
		}
	}
	if len(grants) > 0 {
		p.update(func() { p.granted = append(p.granted, grants...) })
	}
	return problems
}

// Revoke removes a granted rule. The error says why it will be back at the next start.
func (p *Permissions) Revoke(rule string) (err error) {
	if slices.Contains(p.Granted(), event.GrantedRule{Rule: rule, Scope: event.ThisProject}) {
		err = state.Open(p.dirs.Data).Revoke(p.root, rule)
	}
	p.remove(func(g grant) bool { return g.rule.String() == rule })
	return errors.Join(err, p.checks.Revoke(rule))
}

// EndSession removes what was granted for the session that is being left.
func (p *Permissions) EndSession() {
	p.endDraftOnce()
	p.checks.EndSession()
	p.remove(func(g grant) bool { return g.scope == event.ThisSession })
}

func (p *Permissions) remove(unwanted func(grant) bool) {
	p.update(func() { p.granted = slices.DeleteFunc(p.granted, unwanted) })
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
