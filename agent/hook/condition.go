package hook

import (
	"strings"

	"sayso/agent/policy"
	"sayso/config"
	"sayso/tools/web"
	"sayso/tools/workspace"
)

// covers reports whether a hook's rule may match a call. When in doubt the hook runs.
func (r Runner) covers(rule string, u *use) bool {
	tool, body, _ := strings.Cut(rule, "(")
	sameTool := tool == u.tool || tool == "Edit" && u.tool == "Write" || tool == "Task" && u.tool == "Agent"
	if !sameTool {
		return strings.HasPrefix(u.tool, strings.TrimSuffix(tool, "*")) && strings.HasPrefix(tool, "mcp__")
	}
	if u.path != "" {
		rule = "Read(" + body
	}
	rules, err := policy.FromClaude(rule, policy.Ask, r.Policy.Root)
	switch only := r.Policy.Only(rules); {
	case err != nil:
	case u.command != "":
		return only.Command(u.command, false).Outcome != policy.Allow
	case u.path != "":
		return only.Denied(workspace.Path{Abs: u.path, Name: u.path})
	case u.tool == "Agent":
		return only.Task(u.subAgent).Outcome == policy.Deny
	case u.tool == "WebFetch":
		page, err := web.ParseURL(u.url)
		return err == nil && only.Fetch(page, false).Outcome == policy.Deny
	}
	return true
}

// approves reports whether a hook's yes counts for a call. A command that its rule only may match, or matches in part, still asks.
func (r Runner) approves(rule string, u *use) bool {
	if rule == "" || u == nil || u.command == "" {
		return true
	}
	allowing := r.Policy.Only(nil)
	allowing.Mode = config.ModeAsk
	allowing.Allow, _ = policy.FromClaude(rule, policy.Allow, r.Policy.Root) // One with no exact counterpart allows nothing.
	return allowing.Command(u.command, false).Outcome == policy.Allow
}
