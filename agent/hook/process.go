package hook

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"sayso/config"
	"sayso/config/claude"
	"sayso/config/crash"
	"sayso/tools/shell"
)

func (r Runner) runOne(ctx context.Context, h claude.Hook, stdin []byte) Outcome {
	defer crash.Catch()
	for _, script := range h.Scripts {
		if text, err := config.ReadText(script.Path); err != nil || text != script.Text {
			outcome := failed(h, "did not run, as "+script.Path+" has changed since it was trusted. Start sayso again to be asked")
			outcome.Permission = MustAsk // It may be a guard.
			return outcome
		}
	}
	var stdout limitedBuffer
	root := r.Policy.Root
	spec := shell.Spec{
		Command:  h.Command,
		Timeout:  h.Timeout,
		MaxBytes: maxText,
		Env:      []string{projectVariable + root},
		Stdin:    bytes.NewReader(stdin),
		Stdout:   &stdout,
	}
	if r.Confine != nil {
		// A draft in a private copy lies at another path, to which the hook's input must lead too.
		spec.Confine = func(ctx context.Context, cmd *exec.Cmd, network bool) (func(), error) {
			done, err := r.Confine(ctx, cmd, network)
			for _, entry := range cmd.Env {
				if dir, ok := strings.CutPrefix(entry, projectVariable); ok {
					root = dir
				}
			}
			cmd.Stdin = strings.NewReader(movePaths(string(stdin), r.Policy.Root, root))
			return done, err
		}
	}
	ended, err := r.Shell.Run(ctx, spec)
	switch {
	case ctx.Err() != nil || ended.Interrupted:
		return Outcome{}
	case err != nil:
		return failed(h, "could not start: "+err.Error())
	case ended.TimedOut:
		return failed(h, fmt.Sprintf("was stopped after %g s", h.Timeout.Seconds()))
	}
	return understand(h, ended.ExitCode, strings.ReplaceAll(string(stdout), root, r.Policy.Root), strings.ReplaceAll(ended.Output, root, r.Policy.Root))
}

const projectVariable = "CLAUDE_PROJECT_DIR="

// movePaths has the paths in a hook's input start at another folder.
func movePaths(input, from, to string) string {
	var pairs []string
	for _, field := range []string{`"cwd":`, `"file_path":`, `"filePath":`, `"path":`} {
		for _, end := range []string{"", string(filepath.Separator)} {
			quoted := func(dir string) string {
				text := field + string(encode(dir+end))
				if end != "" {
					return strings.TrimSuffix(text, `"`)
				}
				return text
			}
			pairs = append(pairs, quoted(from), quoted(to))
		}
	}
	return strings.NewReplacer(pairs...).Replace(input)
}

// limitedBuffer keeps the start of what is written to it.
type limitedBuffer []byte

func (b *limitedBuffer) Write(p []byte) (int, error) {
	const limit = 32 << 20 // New arguments may hold a whole file.
	*b = append(*b, p[:min(len(p), limit-len(*b))]...)
	return len(p), nil
}
