// Package policy decides whether an action runs, asks or is refused. It changes
// nothing, and sees the world only through the functions in a Policy.
//
// The order is always: deny rules, plan mode, ask rules and what always asks, allow rules, the mode.
package policy

import (
	"fmt"
	"io/fs"

	"github.com/bmatcuk/doublestar/v4"

	"sayso/config"
	"sayso/tools/workspace"
)

// Policy is all that a decision depends on. New fills in everything below Confined.
type Policy struct {
	Mode             config.Mode
	Allow, Ask, Deny []Rule
	// MustAsk, unless it is "", is a reason to ask about whatever is not denied.
	MustAsk string
	// Approved goes as far as auto mode does, but still stops at a change that looks like a mistake.
	Approved bool
	// Confined is set while there is a draft and a working sandbox.
	Confined bool

	// Root is the workspace's folder, and Home what ~ stands for.
	Root, Home string
	// Settings holds absolute folders and files of sayso's own.
	Settings []string
	// Imported holds the files and folders, with links resolved, from which hooks, rules and skills came. Changing them asks.
	Imported []string
	// Dependencies returns globs for the sources of installed packages, which are read unasked.
	Dependencies func() []string
	// Getenv reads the environment that commands get.
	Getenv  func(name string) string
	Resolve func(name string) (workspace.Path, error)
	Stat    func(abs string) (fs.FileInfo, error)
	ReadDir func(abs string) ([]fs.DirEntry, error)
	// Query runs a program that only lists things, and returns its output and whether it exited with 0.
	Query func(dir, program string, args ...string) (output string, ok bool, err error)
}

// Outcome is a decision's verdict.
type Outcome int

// The outcomes. The zero value asks.
const (
	Ask Outcome = iota
	Allow
	Deny
)

func (o Outcome) String() string { return [...]string{"ask", "allow", "deny"}[o] }

// Span is a range of bytes in a command line.
type Span struct{ Start, End int }

// Decision is an outcome and what to tell the user and the model about it.
type Decision struct {
	Outcome Outcome
	// Reason is one sentence on why it asks or is denied, and Spans which parts of a command that is about.
	Reason   string
	Spans    []Span
	Warnings []string
	// Forced names the ask rule or hook that has it ask whatever the mode, if there is one.
	Forced string
	// Rules would together stop this question from being asked again. Without any, nothing would.
	Rules []Rule
	// ReadOnly marks a command that cannot write.
	ReadOnly bool
	// ForRepository marks a command that is meant for the real repository, as git commit is, and would be lost in a draft.
	ForRepository bool
	// Outside marks a read that asks for a path outside the workspace.
	Outside bool

	// mayBeDenied marks a command that a deny rule may turn out to match.
	mayBeDenied bool
}

func (p Policy) read(path workspace.Path) Decision {
	if rule, denied := p.denies(readRule, path); denied {
		return Decision{Outcome: Deny, Reason: forbidden(rule, "reading "+path.Name)}
	}
	_, inside := p.resolve(path.Abs)
	if why := p.sensitive(path); why != "" {
		return Decision{Outcome: Ask, Reason: path.Name + " " + why + ".", Outside: !inside}
	}
	if !inside && !p.mayRead(path) {
		return Decision{Outcome: Ask, Reason: path.Name + " is outside the workspace.", Rules: p.readOffer(path), Outside: true}
	}
	return Decision{Outcome: Allow}
}

// Readable reports whether a search of a folder that may be read can show this file in it.
func (p Policy) Readable(path workspace.Path) bool {
	return !p.Denied(path) && !p.Only(p.Ask).Denied(path) && p.sensitive(path) == ""
}

// Denied reports whether a rule forbids reading a file.
func (p Policy) Denied(path workspace.Path) bool {
	_, denied := p.denies(readRule, path)
	return denied
}

func (p Policy) edit(path workspace.Path, suspect bool) Decision {
	if rule, denied := p.denies(editRule, path); denied {
		return Decision{Outcome: Deny, Reason: forbidden(rule, "changing "+path.Name)}
	}
	if p.Mode == config.ModePlan {
		return Decision{Outcome: Deny, Reason: "Plan mode changes no files."}
	}
	if why := p.guarded(path); why != "" {
		reason := path.Name + " " + why + "."
		return Decision{Outcome: Ask, Reason: reason, Warnings: []string{reason}}
	}
	unreviewed := p.Mode == config.ModeEdit || p.Approved || p.allowsEdit(path)
	switch {
	case p.Mode == config.ModeAuto, p.Mode == config.ModeDraft, unreviewed && !suspect:
		return Decision{Outcome: Allow}
	case unreviewed:
		return Decision{Outcome: Ask, Reason: "The change to " + path.Name + " looks like a mistake."}
	}
	return Decision{Outcome: Ask, Reason: "Changes are reviewed before they are written.", Rules: []Rule{editOffer(path)}}
}

func (p Policy) mcp(server, tool string) Decision {
	name := server + "/" + tool
	if rule, denied := mcpMatch(p.Deny, name); denied {
		return Decision{Outcome: Deny, Reason: forbidden(rule, "calling "+name)}
	}
	_, allowed := mcpMatch(p.Allow, name)
	switch {
	case p.Mode == config.ModePlan:
		return Decision{Outcome: Deny, Reason: "Plan mode calls no MCP tools."}
	case p.Mode == config.ModeDraft:
		return Decision{Outcome: Ask, Reason: "MCP tools act on the real files, not on the draft."}
	case allowed || p.unasked():
		return Decision{Outcome: Allow}
	}
	return Decision{Outcome: Ask, Reason: "No rule allows the MCP tool " + name + ".", Rules: []Rule{{mcpRule, escapeGlob(name)}}}
}

func (p Policy) task(name string) Decision {
	for _, rule := range p.Deny {
		if rule.kind == taskRule && doublestar.MatchUnvalidated(rule.body, name) {
			return Decision{Outcome: Deny, Reason: forbidden(rule, "the sub-agent "+name)}
		}
	}
	return Decision{Outcome: Allow}
}

func (p Policy) unasked() bool { return p.Mode == config.ModeAuto || p.Approved }

func forbidden(rule Rule, action string) string {
	return fmt.Sprintf("The deny rule %s forbids %s.", rule, action)
}
