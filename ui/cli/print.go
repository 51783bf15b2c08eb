package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"sayso/agent/event"
	"sayso/config/crash"
	"sayso/diffview/diff/text"
	"sayso/ui/composer"
	"sayso/ui/headless"
)

// largestInput is far beyond any context window, and keeps an endless pipe from filling memory.
const largestInput = 20 << 20

// interruptible returns a context that a signal cancels, so that children are stopped and the log is closed.
func interruptible() (context.Context, context.CancelFunc) {
	// With SIGPIPE caught, a closed stdout is an error that can be handled, not sudden death.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

func (a *app) runHeadless() error {
	if err := checkPatchFile(a.patch); err != nil {
		return err
	}
	running, err := a.start(modelNow)
	if err != nil {
		return err
	}
	defer running.close()
	for _, warning := range a.warnings() {
		complain("%s", warning)
	}
	ctx, stop := interruptible()
	defer stop()
	piped, err := readPiped(ctx)
	if err != nil {
		return err
	}
	// Only what the user wrote can attach a file, not what a pipe brought.
	prompt := event.Prompt{Text: a.expandedPrompt(), Mentions: composer.Mentions(a.prompt())}
	if prompt.Text != "" && piped != "" {
		prompt.Text += "\n\n"
	}
	if prompt.Text += piped; strings.TrimSpace(prompt.Text) == "" {
		return usagef("-p needs a prompt, as an argument or on standard input")
	}
	crash.Go(running.Run)
	return exitCode(headless.Run(ctx, running, headless.Options{
		Prompt: prompt, JSON: a.json, Patch: a.patch, PatchPath: a.patchPath, ResumeCommand: a.resumeCommand,
		Stdout: os.Stdout, Stderr: os.Stderr,
	}))
}

// checkPatchFile finds a slip before the model's work is paid for.
func checkPatchFile(path string) error {
	isFolder := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.IsDir()
	}
	switch {
	case path == "-" || isFolder(path):
		return usagef("--patch needs a file's name, such as out.patch")
	case path != "" && !isFolder(filepath.Dir(path)):
		return usagef("--patch: there is no folder %s to write it in", filepath.Dir(path))
	}
	return nil
}

// patchPath names a file from the top of the repository. Given any other name,
// git apply skips the file in silence or changes its namesake at the top.
func (a *app) patchPath(name string) string {
	top, _, ok := a.ws.Repository(a.ws.Root())
	if rest, err := filepath.Rel(top, a.ws.PathOf(name).Abs); ok && err == nil && filepath.IsLocal(rest) {
		return filepath.ToSlash(rest)
	}
	return name
}

// expandedPrompt returns the prompt, or what it stands for if it is one of the user's slash commands.
func (a *app) expandedPrompt() string {
	rest, ok := strings.CutPrefix(a.prompt(), "/")
	words := strings.Fields(rest)
	if !ok || len(words) == 0 {
		return a.prompt()
	}
	commands, err := a.commands()
	if err != nil {
		complain("%v", err)
	}
	for _, command := range commands {
		if command.Name == words[0] {
			return command.Expand(strings.TrimPrefix(rest, command.Name))
		}
	}
	return a.prompt()
}

// readPiped returns standard input, unless that is a terminal.
func readPiped(ctx context.Context) (string, error) {
	if info, err := os.Stdin.Stat(); err != nil || info.Mode()&os.ModeCharDevice != 0 {
		return "", nil //nolint:nilerr // a closed input holds nothing
	}
	var data []byte
	done := make(chan error, 1)
	go func() {
		defer crash.Catch()
		var err error
		data, err = io.ReadAll(io.LimitReader(os.Stdin, largestInput+1))
		done <- err
	}()
	for slow := time.After(time.Second); ; {
		select {
		case <-slow:
			complain("waiting for standard input to end; add </dev/null if there is none")
		case <-ctx.Done():
			return "", exitCode(headless.Interrupted)
		case err := <-done:
			if err != nil {
				return "", fmt.Errorf("reading standard input: %w", err)
			}
			if len(data) > largestInput {
				return "", usagef("standard input is over the limit of %d MB: save it as a file, which the model can search", largestInput>>20)
			}
			codec := text.Detect(data, "")
			return codec.Decode(data[len(codec.BOM()):]), nil
		}
	}
}
