package gate

import (
	"encoding/json"
	"strings"

	"sayso/agent/policy"
	"sayso/config"
	"sayso/tools"
	"sayso/tools/draft"
	"sayso/tools/workspace"
)

// Judge says what a gate would decide, with no session. It runs neither the call nor a hook.
type Judge struct {
	rules policy.Policy
	files *workspace.Workspace
}

// NewJudge returns a judge for the start of a turn.
func NewJudge(permissions *Permissions, files *workspace.Workspace) Judge {
	rules := permissions.Policy(files)
	rules.Confined = rules.Mode == config.ModeDraft && draft.Probe() == nil
	return Judge{rules, files}
}

// Decide judges a call, and gives a reason whatever the outcome. A call that its tool refuses is denied.
func (j Judge) Decide(name string, arguments json.RawMessage) policy.Decision {
	effect, plan, err := j.plan(name, arguments)
	if err != nil {
		return policy.Decision{Outcome: policy.Deny, Reason: strings.TrimPrefix(err.Error(), "[tool] ")}
	}
	decision, _ := judge(j.rules, Call{Name: name, Effect: effect}, plan)
	switch {
	case decision.Outcome != policy.Allow:
	case effect == tools.Asks:
		decision.Reason = "It only asks a question."
	case decision.ReadOnly || effect == tools.Reads || effect == tools.Delegates:
		decision.Reason = "It only reads."
	case j.rules.Mode == config.ModeDraft && (effect == tools.Runs && j.rules.Confined || effect == tools.Edits):
		decision.Reason = "It acts only on the draft."
	case j.rules.Mode == config.ModeAuto, j.rules.Mode == config.ModeEdit && effect == tools.Edits:
		decision.Reason = "The mode is " + string(j.rules.Mode) + "."
	default:
		decision.Reason = "An allow rule covers it."
	}
	return decision
}

func (j Judge) plan(name string, arguments json.RawMessage) (tools.Effect, tools.Plan, error) {
	// No server is started, so its tool is known by name alone.
	if parts := strings.SplitN(name, "__", 3); len(parts) == 3 && parts[0] == "mcp" {
		return tools.Calls, tools.Plan{Server: parts[1], Tool: parts[2]}, nil
	}
	args, err := tools.ParseArgs(arguments)
	if err != nil {
		return 0, tools.Plan{}, err
	}
	tool, err := tools.Builtin().Route(name, args)
	if err != nil {
		return 0, tools.Plan{}, err
	}
	plan, err := tool.Plan(&tools.Env{Workspace: j.files, Staged: workspace.NewStaged(j.files), ReadsOutside: true}, args)
	return tool.Definition().Effect, plan, err
}
