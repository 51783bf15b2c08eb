// Package doctor checks the whole chain from settings to a tool call, and says how to fix each link.
package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sayso/agent/llm"
	"sayso/agent/llm/connect"
	"sayso/config"
	"sayso/diffview/paint"
	"sayso/tools/draft"
	"sayso/tools/shell"
)

// Setup is what there is to check. With a SettingsErr, the rest is empty.
type Setup struct {
	SettingsErr error
	Warnings    []string
	// Imported says what was found of other assistants' set-ups, and what was left out.
	Imported    []string
	Dirs        config.Dirs
	Workspace   string
	Shell       *shell.Runner
	Endpoint    config.Endpoint
	EndpointErr error
	// Debug, unless it is nil, records the requests for a reply.
	Debug io.Writer
}

type report struct {
	out io.Writer
	// interrupted silences the checks that fail only because the user stopped them.
	interrupted func() error
	failed      bool
}

func (r *report) line(mark, check, format string, args ...any) {
	if r.interrupted() != nil {
		return
	}
	text := strings.ReplaceAll(paint.Clean(fmt.Sprintf(format, args...)), "\n", "\n"+paint.Spaces(16))
	fmt.Fprintf(r.out, "%-5s %-9s %s\n", mark, check, text)
}

func (r *report) ok(check, format string, args ...any)   { r.line("ok", check, format, args...) }
func (r *report) note(check, format string, args ...any) { r.line("note", check, format, args...) }

func (r *report) fail(check, format string, args ...any) {
	r.failed = true
	r.line("FAIL", check, format, args...)
}

// Check writes a line for each check, and reports whether none failed.
func Check(ctx context.Context, p Setup, out io.Writer) bool {
	r := &report{out: out, interrupted: ctx.Err}
	if p.SettingsErr != nil {
		r.fail("settings", "%v", p.SettingsErr)
		return false
	}
	r.ok("settings", "no fault; yours belong in %s", filepath.Join(p.Dirs.Config, "config.toml"))
	for _, warning := range p.Warnings {
		r.note("settings", "%s", warning)
	}
	for _, line := range p.Imported {
		r.note("imported", "%s", line)
	}
	r.checkStorage(p.Dirs.Data)
	if p.EndpointErr != nil {
		r.fail("model", "%v", p.EndpointErr)
	} else if r.checkServer(ctx, p.Endpoint) && r.checkToolCall(ctx, p.Endpoint, p.Debug) {
		r.checkWindow(ctx, p.Endpoint)
	}
	if outcome, err := p.Shell.Run(ctx, shell.Spec{Command: "true", Timeout: 10 * time.Second}); err != nil {
		r.fail("shell", "%v", err)
	} else if !outcome.Succeeded() {
		r.fail("shell", "`true` failed in %s: %s", p.Workspace, outcome.Report())
	} else {
		r.ok("shell", "runs commands")
	}
	if err := draft.ProbeIn(p.Dirs.Data, p.Workspace); err != nil {
		r.note("sandbox", "private copy: in a draft, a command asks as in ask mode. %s\nWhy it is not confined: %v", draft.CopyProtection(), err)
	} else {
		r.ok("sandbox", "overlay: commands are confined, and run unasked")
	}
	return !r.failed
}

func (r *report) checkStorage(dir string) {
	err := os.MkdirAll(dir, 0o700)
	var probe *os.File
	if err == nil {
		probe, err = os.CreateTemp(dir, "doctor")
	}
	if err == nil {
		_, err = probe.Write(make([]byte, 64<<10)) // a full disk still takes an empty file
		err = cmp.Or(err, probe.Close(), os.Remove(probe.Name()))
	}
	if err != nil {
		r.fail("storage", "sessions and undo data cannot be saved: %v. Fix that folder, or set XDG_DATA_HOME.", err)
		return
	}
	r.ok("storage", "%s", dir)
}

// checkServer reports whether a request for a reply is worth trying.
func (r *report) checkServer(ctx context.Context, e config.Endpoint) bool {
	models, err := connect.Models(ctx, e)
	switch fault, ok := errors.AsType[*llm.Error](err); {
	case ok && fault.Kind == llm.Unreachable:
		r.fail("server", "%v", err)
		return false
	case ok && fault.Kind == llm.Transient && fault.Status == 0:
		r.note("server", "no answer came when it was asked for its models: %v", err)
		return true
	}
	r.ok("server", "%s answers (provider %s, API %s)", e.BaseURL, e.Provider, e.API)
	switch {
	case err != nil:
		r.note("model", "the server gave no list of models: %v", err)
	case len(models) == 0:
		r.note("model", "the server lists no model: load or pull %s there", e.Model)
	case slices.Contains(models, e.Model):
		r.ok("model", "%s is on the server's list", e.Model)
	default:
		r.note("model", "%s is not on the server's list, which starts: %s", e.Model, strings.Join(models[:min(len(models), 8)], ", "))
	}
	return true
}

// checkToolCall has the model call a tool and read its result, which is where servers differ most.
func (r *report) checkToolCall(ctx context.Context, e config.Endpoint, debug io.Writer) bool {
	client := connect.New(e, debug)
	request := llm.Request{
		System:   "You are being tested for tool use.",
		Messages: []llm.Message{llm.Text(llm.User, "Call read_file on the path a.txt.")},
		Tools: []llm.ToolSpec{{
			Name:        "read_file",
			Description: "Read a file.",
			Parameters:  json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"}},"required":["path"]}`),
		}},
	}
	reply, err := client.Stream(ctx, request, func(llm.Delta) {})
	switch {
	case llm.IsKind(err, llm.BadKey):
		r.fail("key", "%v", err)
		return false
	case llm.IsKind(err, llm.Transient):
		r.fail("reply", "%v\nThis may pass: run the check again.", err)
		return false
	case err != nil:
		r.fail("reply", "%v", err)
		return false
	case e.Key == "":
		r.ok("key", "none is set, and the server wants none")
	default:
		r.ok("key", "accepted")
	}
	calls := reply.Message.Calls()
	if len(calls) == 0 {
		r.fail("tool call", "the model answered in words. Choose one that is trained for tools. "+
			"llama.cpp needs --jinja, and vLLM needs --enable-auto-tool-choice with a --tool-call-parser.")
		return true
	}
	request.Messages = append(request.Messages, reply.Message)
	for i, call := range calls {
		call.ID = fmt.Sprintf("call%05d", i+1)
		request.Messages = append(request.Messages, llm.Result{CallID: call.ID, Output: "1: hello"}.Message())
	}
	if _, err := client.Stream(ctx, request, func(llm.Delta) {}); err != nil {
		r.fail("tool call", "the model made one, but its result was not taken: %v", err)
	} else {
		r.ok("tool call", "made, and its result taken")
	}
	return true
}

func (r *report) checkWindow(ctx context.Context, e config.Endpoint) {
	const comfortable = 32_000
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	told, _ := connect.Window(ctx, e) // an error means that the server does not tell
	switch window := cmp.Or(e.ContextWindow, told, config.FamilyOf(e.Model).Window); {
	case window == 0:
		r.note("window", "the server does not tell, so 128,000 tokens are assumed. Set the real figure with --context-window or context_window.")
	case told != 0 && told < window:
		r.fail("window", "the settings say %d tokens, but the server has %d. Lower the setting, or raise the server's.", window, told)
	case window < comfortable:
		r.note("window", "%d tokens will need frequent summaries. Raise it if you can (Ollama: OLLAMA_CONTEXT_LENGTH; llama.cpp: -c).", window)
	default:
		r.ok("window", "%d tokens", window)
	}
}
