package policy

import (
	"cmp"
	"net/url"
	"strings"

	"sayso/config"
	"sayso/config/skill"
	"sayso/tools/workspace"
)

// Read decides on reading a file, which may lie outside the workspace.
func (p Policy) Read(path workspace.Path) Decision {
	return p.decide(func(p Policy) Decision { return p.read(path) })
}

// Edit decides on changing a file. A suspect change is one that has workspace.Warnings.
func (p Policy) Edit(path workspace.Path, suspect bool) Decision {
	return p.decide(func(p Policy) Decision { return p.edit(path, suspect) })
}

// Command decides on a shell command line. It looks at the disk, so call it just before the command would run.
func (p Policy) Command(line string, network bool) Decision {
	return p.decide(func(p Policy) Decision { return p.command(line, network) })
}

// MCP decides on calling a server's tool.
func (p Policy) MCP(server, tool string) Decision {
	return p.decide(func(p Policy) Decision { return p.mcp(server, tool) })
}

// Fetch decides on fetching a page. private says that the host's name resolves to an address of this machine or its network.
func (p Policy) Fetch(page *url.URL, private bool) Decision {
	return p.decide(func(p Policy) Decision { return p.fetch(page, private) })
}

// Task decides on starting the sub-agent of some name, or the plain one.
func (p Policy) Task(name string) Decision {
	return p.decide(func(p Policy) Decision { return p.task(skill.AgentName(name)) })
}

// decide adds the ask rules to a judgement. They are read as widely as deny rules, so they are tried in the place of those.
func (p Policy) decide(judge func(Policy) Decision) Decision {
	d := judge(p)
	if p.MustAsk != "" && d.Outcome != Deny {
		d.Outcome = Ask
		d.Reason = cmp.Or(d.Reason, p.MustAsk)
		d.Forced = p.MustAsk
		d.Rules = nil
	}
	if d.Outcome == Deny || len(p.Ask) == 0 {
		return d
	}
	if strict := judge(p.Only(p.Ask)); strict.Outcome == Deny || strict.mayBeDenied {
		d.Outcome = Ask
		d.Reason = strings.NewReplacer("deny rule", "ask rule", ") forbids ", ") covers ").Replace(strict.Reason)
		d.Forced = d.Reason
		d.Spans = strict.Spans
		d.Rules = nil
	}
	return d
}

// Only returns a policy that denies just what the rules match.
func (p Policy) Only(rules []Rule) Policy {
	p.Mode = config.ModeAuto
	p.MustAsk = ""
	p.Ask = nil
	p.Deny = rules
	return p
}
