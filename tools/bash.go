package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"time"

	"sayso/tools/shell"
)

// The time that a command gets, and the most that a model may ask for, in seconds.
const (
	defaultTimeout = 120
	maxTimeout     = 600
)

type bash struct{}

func (bash) Definition() Definition {
	return Definition{
		Name:        "bash",
		Effect:      Runs,
		Description: "Run a command in a new shell in the workspace, with no terminal or input. Start servers with &.",
		Parameters: json.RawMessage(`{"type":"object","properties":{"command":{"type":"string"},` +
			`"timeout":{"type":"integer","description":"Seconds: default 120, at most 600"},` +
			`"network":{"type":"boolean","description":"Ask for it in draft mode"}},"required":["command"]}`),
	}
}

func (bash) Plan(env *Env, args Args) (Plan, error) {
	command, err := args.String("command")
	if err != nil {
		return Plan{}, err
	}
	if strings.TrimSpace(command) == "" || strings.ContainsRune(command, 0) {
		return Plan{}, Errorf("The command is empty or holds a NUL character. Send a shell command.")
	}
	timeout, err := timeoutOf(args)
	if err != nil {
		return Plan{}, err
	}
	network, err := args.Bool("network")
	if err := cmp.Or(err, checkFolder(env, args), args.refuse("End the command with &.", "run_in_background", "is_background", "background")); err != nil {
		return Plan{}, err
	}
	run := func(ctx context.Context, output func(string)) (Result, error) {
		spec := shell.Spec{Command: command, Timeout: timeout, Network: network, Confine: env.Confine, Output: output, Secret: env.Secret}
		spec.MaxLines, spec.MaxBytes = env.Limits()
		outcome, err := env.Shell.Run(ctx, spec)
		if err != nil {
			return Result{}, err
		}
		return Result{Output: outcome.Report(), Summary: outcome.Summary(), Unsuccessful: !outcome.Succeeded()}, nil
	}
	return Plan{Command: command, Network: network, Run: run}, nil
}

func timeoutOf(args Args) (time.Duration, error) {
	seconds, secondsErr := args.Int("timeout", 0)
	milliseconds, millisecondsErr := args.Int("timeout_ms", 0)
	switch err := cmp.Or(secondsErr, millisecondsErr); {
	case err != nil:
		return 0, err
	case seconds < 0 || seconds > maxTimeout:
		return 0, Errorf("The timeout is in seconds, from 1 to %d, not %d. Send the call again, or run it in the background with &.", maxTimeout, seconds)
	case milliseconds < 0 || milliseconds > 1000*maxTimeout:
		return 0, Errorf("timeout_ms is from 1 to %d, not %d. Send the call again, or run it in the background with &.", 1000*maxTimeout, milliseconds)
	case milliseconds > 0 && (seconds == 0 || milliseconds < 1000*seconds):
		return time.Duration(milliseconds) * time.Millisecond, nil
	}
	return time.Duration(cmp.Or(seconds, defaultTimeout)) * time.Second, nil
}

// checkFolder keeps a command that was meant for another folder from running in the root.
func checkFolder(env *Env, args Args) error {
	dir, err := args.Text("cwd")
	if err != nil || dir == "" {
		return err
	}
	if p, err := env.Workspace.Resolve(dir); err == nil && p.Abs == env.Workspace.Root() {
		return nil
	}
	return Errorf("bash has no argument %q, so nothing was run. Start the command with cd %.200q && instead.", args.spelt("cwd"), dir)
}
