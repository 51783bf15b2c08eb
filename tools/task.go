package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
)

type task struct{}

func (task) Definition() Definition {
	return Definition{
		Name:        "task",
		Effect:      Delegates,
		Description: "Have a read-only sub-agent do a long search and report back. It sees only the prompt. Calls in one reply run in parallel.",
		Parameters: json.RawMessage(`{"type":"object","properties":{"prompt":{"type":"string"},` +
			`"subagent_type":{"type":"string","description":"Only if any are listed"}},"required":["prompt"]}`),
	}
}

func (task) Plan(env *Env, args Args) (Plan, error) {
	prompt, promptErr := args.String("prompt")
	agent, agentErr := args.Text("subagent_type")
	if err := cmp.Or(promptErr, agentErr); err != nil {
		return Plan{}, err
	}
	if strings.TrimSpace(prompt) == "" {
		return Plan{}, Errorf("The prompt is empty. Say what the sub-agent is to find out.")
	}
	return Plan{SubAgent: agent, Run: func(ctx context.Context, _ func(string)) (Result, error) {
		if env.Delegate == nil {
			return Result{}, &Error{PermissionError, "No sub-agent can be started here."}
		}
		result, err := env.Delegate(ctx, agent, prompt)
		if maxLines, maxBytes := env.Limits(); Bound(result.Output, maxLines, maxBytes) != result.Output {
			note := env.Save(result.Output)
			result.Output = Bound(result.Output, maxLines-1, max(maxBytes-len(note), maxBytes/2)) + note
		}
		return result, err
	}}, nil
}
