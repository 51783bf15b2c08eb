package evidence

import (
	"fmt"
	"slices"
	"sync"

	"sayso/agent/event"
	"sayso/config/state"
)

// Commands is the checks in force: those that the settings name or, without any, those that the user took up when offered.
// Any goroutine may use it.
type Commands struct {
	set   []string
	store *state.Store
	root  string
	// changed is called, without the lock, when Granted has changed.
	changed func()

	mu sync.Mutex
	// forSession holds what was taken up for this session only.
	forSession []string
	suggested  bool
}

// NewCommands returns the checks of the workspace at root. It touches no disk.
func NewCommands(set []string, store *state.Store, root string, changed func()) *Commands {
	return &Commands{set: set, store: store, root: root, changed: changed}
}

// List returns the commands to run.
func (c *Commands) List() []string {
	if len(c.set) > 0 {
		return c.set
	}
	kept, _ := c.granted()
	return kept
}

func (c *Commands) granted() ([]string, event.Scope) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.forSession) > 0 {
		return c.forSession, event.ThisSession
	}
	kept, _ := c.store.Checks(c.root)
	return kept, event.ThisProject
}

// suggest reports whether an offer is worth pointing out: once in a run of sayso, and never after an answer.
func (c *Commands) suggest() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, answered := c.store.Checks(c.root)
	first := !c.suggested
	c.suggested = true
	return first && !answered
}

// keep records the answer to an offer. To keep none for the project is to decline it.
func (c *Commands) keep(commands []string, scope event.Scope) (err error) {
	defer c.changed()
	c.mu.Lock()
	defer c.mu.Unlock()
	if scope == event.ThisProject {
		if err = c.store.SetChecks(c.root, commands); err == nil {
			return nil
		}
		err = fmt.Errorf("your answer holds for this session only, as it could not be saved: %w", err)
	}
	c.forSession = commands
	return err
}

func ruleFor(command string) string { return "check(" + command + ")" }

// Granted lists the checks that the user took up, as rules that Revoke takes.
func (c *Commands) Granted() (rules []event.GrantedRule) {
	commands, scope := c.granted()
	for _, command := range commands {
		rules = append(rules, event.GrantedRule{Rule: ruleFor(command), Scope: scope})
	}
	return rules
}

// Revoke drops a check, if the rule is one.
func (c *Commands) Revoke(rule string) error {
	commands, scope := c.granted()
	rest := slices.DeleteFunc(slices.Clone(commands), func(command string) bool { return ruleFor(command) == rule })
	if len(rest) == len(commands) {
		return nil
	}
	return c.keep(rest, scope)
}

// EndSession drops what was taken up for the session that is being left.
func (c *Commands) EndSession() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.forSession = nil
}
