package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"sayso/agent"
	"sayso/agent/gate"
	"sayso/agent/policy"
	"sayso/config"
	"sayso/tools/mcp"
	"sayso/tools/shell"
)

// need says how much a front end needs of a model.
type need int

const (
	// withoutModel is for undo, which needs neither a model nor MCP servers.
	withoutModel need = iota
	modelLater
	modelNow
)

// started is an agent, ready to Run, with what the front end may ask about.
type started struct {
	*agent.Agent
	shell    *shell.Runner
	servers  *mcp.Set
	hasModel bool
	debugLog io.WriteCloser
}

// start wires an agent together. When it has stopped, call close.
func (a *app) start(need need) (*started, error) {
	s := &started{}
	options := agent.Options{
		Version:     a.version,
		Dirs:        a.dirs,
		Workspace:   a.ws,
		Rules:       a.rules(),
		MaxSteps:    a.settings.MaxSteps,
		Definitions: a.imported.definitions,
		OnScreen:    a.onScreen,
		Connect:     a.models.connect,
	}
	var err error
	if need != withoutModel {
		options.Model, err = a.connect(s, need)
		options.Hooks = a.imported.hooks
	}
	if err == nil {
		options.Log, err = a.openLog()
	}
	if err != nil {
		s.close()
		return nil, err
	}
	s.shell = a.newShell()
	options.Shell = s.shell
	if need == withoutModel || len(a.settings.MCP) == 0 {
		s.Agent = agent.New(options)
		return s, nil
	}
	s.servers = &mcp.Set{}
	options.Servers = s.servers
	s.Agent = agent.New(options)
	rules := policy.Policy{Deny: options.Rules.Deny}
	s.servers.Start(a.settings.MCP, mcp.Options{
		Dir: a.ws.Root(), Env: options.Rules.Env, Version: a.version, Notice: s.Notify,
		Denied: func(server, tool string) bool { return rules.MCP(server, tool).Outcome == policy.Deny },
	})
	return s, nil
}

// openDebugLog returns the log that the settings ask for, or nil.
func (a *app) openDebugLog() (log io.WriteCloser, err error) {
	path := a.settings.DebugLog
	if path == "" {
		return nil, nil
	}
	if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		log, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	}
	if err != nil {
		return nil, usagef("the setting debug_log: %w", err)
	}
	return log, nil
}

func (a *app) connect(s *started, need need) (agent.Model, error) {
	var err error
	if s.debugLog, err = a.openDebugLog(); err != nil {
		return agent.Model{}, err
	}
	a.models.debug = s.debugLog
	model, err := a.models.connect("", "", "")
	switch {
	case err == nil:
		s.hasModel = true
		return model, nil
	case errors.Is(err, config.ErrNoModel) && need == modelLater:
		return agent.Model{}, nil
	}
	return agent.Model{}, usageError{err}
}

func (s *started) close() {
	if s.servers != nil {
		s.servers.Close()
	}
	if s.debugLog != nil {
		s.debugLog.Close()
	}
}

func (a *app) rules() gate.Rules {
	return gate.Rules{
		Mode:       a.settings.Mode,
		Allow:      append(parseRules(a.settings.Allow), a.imported.allow...),
		Ask:        a.imported.ask,
		Deny:       append(parseRules(a.settings.Deny), a.imported.deny...),
		Imported:   a.imported.sources,
		Env:        a.environment(),
		Checks:     a.settings.Checks,
		Unattended: a.print,
	}
}

func parseRules(texts []config.RuleText) (rules []policy.Rule) {
	for _, text := range texts {
		if rule, err := policy.ParseRule(text.Text); err == nil { // the settings have reported the others
			rules = append(rules, rule)
		}
	}
	return rules
}
