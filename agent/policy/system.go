package policy

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"sayso/tools/shell"
	"sayso/tools/workspace"
)

// queryLimit bounds a Query. One that takes longer leaves the question to the user.
const queryLimit = 3 * time.Second

// New returns a policy for w that looks at the real disk; the caller sets the
// mode and the rules. env is what the shell.Runner was given, and settings
// names sayso's own folders.
func New(w *workspace.Workspace, env []string, settings ...string) Policy {
	p := Policy{Root: w.Root(), Resolve: w.Resolve, Stat: os.Stat, ReadDir: os.ReadDir, Query: querier(shell.Environment(env))}
	p.Home, _ = os.UserHomeDir() // Without one, ~ is not known until run time.
	p.Getenv = lookup(env)
	home := p.Home
	getenv := p.Getenv
	p.Dependencies = sync.OnceValue(func() []string { return dependencyGlobs(cmp.Or(getenv("HOME"), home), getenv) })
	for _, name := range projectSettings {
		p.Settings = append(p.Settings, filepath.Join(p.Root, name))
	}
	p.Settings = append(p.Settings, settings...)
	for _, name := range p.Settings {
		if target, err := filepath.EvalSymlinks(name); err == nil && target != name {
			p.Settings = append(p.Settings, target)
		}
	}
	return p
}

func lookup(env []string) func(name string) string {
	return func(name string) string {
		for _, entry := range slices.Backward(env) {
			if value, ok := strings.CutPrefix(entry, name+"="); ok {
				return value
			}
		}
		return ""
	}
}

func querier(env []string) func(dir, program string, args ...string) (string, bool, error) {
	return func(dir, program string, args ...string) (string, bool, error) {
		ctx, cancel := context.WithTimeout(context.Background(), queryLimit)
		defer cancel()
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Dir = dir
		cmd.Env = env
		cmd.WaitDelay = time.Second
		output, err := cmd.Output()
		if _, exited := errors.AsType[*exec.ExitError](err); exited {
			return string(output), false, ctx.Err()
		}
		return string(output), err == nil, err
	}
}
