// Package config loads, merges and checks sayso's settings, and holds the table of providers.
// It only reads: what sayso remembers is kept by config/state.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const defaultMaxSteps = 200

// Flags are the settings given on the command line. A zero field was not given.
type Flags struct {
	Provider, BaseURL, Model, API, Effort, Mode string
	ContextWindow, MaxSteps                     int
	Allow, Deny, AddDirs, Checks                []string
}

// Choice is the model that the user picked in the program. BaseURL is empty unless they typed an address.
type Choice struct{ Provider, BaseURL, Model string }

// Sources is everything that settings come from. Any function may be nil.
type Sources struct {
	Dirs      Dirs
	Workspace string
	Getenv    func(string) string
	Flags     Flags
	Chosen    Choice
	// Trusted reports whether the user trusts the project's settings with this Project.Hash.
	Trusted func(hash string) bool
	// SavedKey returns the key that the user gave for a provider at this very address.
	SavedKey func(provider, baseURL string) string
	// CheckRule says what is wrong with an allow or deny rule.
	CheckRule func(rule string) error
}

// RuleText is an allow or deny rule with the file and line, or the flag, that it came from.
type RuleText struct{ Text, Origin string }

// KeyBinding gives an action of the table "review" or "conversation" other keys. The names are not checked here.
type KeyBinding struct {
	Table, Action string
	Keys          []string
	// Origin is the file and line.
	Origin string
}

// Settings is the result of all layers. It does not change after Load.
type Settings struct {
	// Provider and Model are empty until they are set up.
	Provider, Model string

	Mode        Mode
	MaxSteps    int
	Allow, Deny []RuleText
	// Checks are commands that tell whether a change works.
	Checks []string
	Keys   []KeyBinding
	// AddDirs and DebugLog are absolute.
	AddDirs  []string
	DebugLog string
	Charset  string
	// Theme is auto, dark, light or ansi (the terminal's own 16 colours).
	Theme         string
	Notify, Mouse bool
	MCP           map[string]MCPServer
	Project       Project
	// Warnings are faults that do not stop sayso. They may quote a stranger's text.
	Warnings []string

	sources   Sources
	providers []provider
	selected  selection
	// flagEffort beats a model's own effort, which beats generalEffort.
	flagEffort, generalEffort string
	stallTimeout              time.Duration
}

// Load reads and merges the settings. An error names every fault's place and fix;
// nothing in an untrusted project can cause one.
func Load(sources Sources) (*Settings, error) {
	if sources.Getenv == nil {
		sources.Getenv = func(string) string { return "" }
	}
	s := &Settings{Mode: ModeAsk, MaxSteps: defaultMaxSteps, Theme: "auto", Notify: true, Mouse: true, sources: sources}
	user, userErr := userLayer(sources.Dirs)
	project, projectErr := s.loadProject(cmp.Or(user.Mode, s.Mode))
	flags, flagErr := flagLayer(sources.Flags)
	if err := errors.Join(userErr, projectErr, flagErr); err != nil {
		return nil, err
	}
	layers := []layer{user, project, environmentLayer(sources.Getenv), flags}
	s.providers = builtInProviders()
	for _, l := range layers {
		if err := errors.Join(s.apply(l), s.addProviders(l)); err != nil {
			return nil, err
		}
	}
	s.followEnvironment()
	s.Keys = user.keyBindings()
	s.expandServers(merged(user.MCP, project.MCP))
	s.flagEffort, s.generalEffort = string(flags.Effort), string(cmp.Or(project.Effort, user.Effort))
	s.stallTimeout = time.Duration(cmp.Or(project.StallTimeout, user.StallTimeout)) * time.Second
	if err := s.selectModel(layers); err != nil {
		return nil, err
	}
	return s, nil
}

// apply lays a stronger layer over the settings that have nothing to do with models.
func (s *Settings) apply(l layer) error {
	s.Mode = cmp.Or(l.Mode, s.Mode)
	s.MaxSteps = cmp.Or(l.MaxSteps, s.MaxSteps)
	s.Charset = cmp.Or(string(l.Charset), s.Charset)
	s.Theme = cmp.Or(string(l.Theme), s.Theme)
	if l.Notify != nil {
		s.Notify = *l.Notify
	}
	if l.Mouse != nil {
		s.Mouse = *l.Mouse
	}
	if l.DebugLog != "" {
		s.DebugLog = s.absolute(l.DebugLog)
	}
	for _, dir := range l.AddDirs {
		if dir != "" && !slices.Contains(s.AddDirs, s.absolute(dir)) {
			s.AddDirs = append(s.AddDirs, s.absolute(dir))
		}
	}
	for _, check := range l.Checks {
		if check = strings.TrimSpace(check); check != "" && !slices.Contains(s.Checks, check) {
			s.Checks = append(s.Checks, check)
		}
	}
	allow, allowErr := s.rules(l, "allow", l.Allow)
	deny, denyErr := s.rules(l, "deny", l.Deny)
	s.Allow, s.Deny = append(s.Allow, allow...), append(s.Deny, deny...)
	if l.untrusted {
		s.warn(denyErr)
		return nil
	}
	return errors.Join(allowErr, denyErr)
}

// rules returns the valid rules of a list, and what is wrong with the others.
func (s *Settings) rules(l layer, list string, texts []string) ([]RuleText, error) {
	var rules []RuleText
	var problems []error
	for _, text := range texts {
		var err error
		if text = strings.TrimSpace(text); s.sources.CheckRule != nil {
			err = s.sources.CheckRule(text)
		}
		if err == nil {
			rules = append(rules, RuleText{Text: text, Origin: l.origin(list)})
		} else if len(problems) < maxProblems {
			problems = append(problems, fmt.Errorf("%s: %w", l.origin(list), err))
		}
	}
	return rules, errors.Join(problems...)
}

func (s *Settings) expandServers(servers map[string]MCPServer) {
	s.MCP = map[string]MCPServer{}
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		server, err := servers[name].expand(s.sources.Getenv)
		if err != nil {
			s.warn(fmt.Errorf("the MCP server %q is skipped: %w", name, err))
			continue
		}
		s.MCP[name] = server
	}
}

func (s *Settings) absolute(path string) string {
	if path = expandHome(path, Home(s.sources.Getenv)); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.sources.Workspace, path)
}

// warn keeps each line of an error as a warning.
func (s *Settings) warn(err error) {
	if err != nil {
		s.Warnings = append(s.Warnings, strings.Split(err.Error(), "\n")...)
	}
}
