package draft

import (
	"bufio"
	"io"
	"maps"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"sayso/tools/shell/group"
)

func (f *fixture) command(script string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-ec", script)
	cmd.Dir, cmd.Env = f.root, f.env
	group.Detach(cmd)
	return cmd
}

func (f *fixture) confined(script string, network bool) (cmd *exec.Cmd, done func()) {
	f.t.Helper()
	cmd = f.command(script)
	done, err := f.Confine(f.t.Context(), cmd, network)
	must(f.t, err)
	return cmd, done
}

// needsOverlay skips a test of what only namespaces give.
func (f *fixture) needsOverlay() *fixture {
	f.t.Helper()
	if err := f.Confinable(); err != nil {
		f.t.Skip(err)
	}
	return f
}

// try runs a script on the draft, and returns its output and exit code.
func (f *fixture) try(script string, network bool) (string, int) {
	f.t.Helper()
	cmd, done := f.confined(script, network)
	defer done()
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || cmd.ProcessState.ExitCode() == 125 {
		f.t.Fatalf("%v: %s", err, output)
	}
	code := cmd.ProcessState.ExitCode()
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		code = 128 + int(status.Signal())
	}
	return strings.TrimSpace(f.Translate(string(output))), code
}

func (f *fixture) run(script string) string {
	f.t.Helper()
	output, code := f.try(script, false)
	if code != 0 {
		f.t.Fatalf("%s: exit %d: %s", script, code, output)
	}
	return output
}

func (f *fixture) wantOutput(script, want string) {
	f.t.Helper()
	if got := f.run(script); got != want {
		f.t.Errorf("%s printed %q, want %q", script, got, want)
	}
}

func (f *fixture) runForReal(script string) {
	f.t.Helper()
	if output, err := f.command(script).CombinedOutput(); err != nil {
		f.t.Fatalf("%s: %v: %s", script, err, output)
	}
}

// paused is a confined command that has printed a line and waits for its input to close.
type paused struct {
	cmd    *exec.Cmd
	input  io.Closer
	output io.Reader
	done   func()
}

const pause = "; echo ready; read -r line || true; "

func (f *fixture) start(script string) *paused {
	f.t.Helper()
	return f.await(f.confined(script, false))
}

func (f *fixture) await(cmd *exec.Cmd, done func()) *paused {
	f.t.Helper()
	f.t.Cleanup(done)
	input, err := cmd.StdinPipe()
	must(f.t, err)
	pipe, err := cmd.StdoutPipe()
	must(f.t, err)
	cmd.Stderr = cmd.Stdout
	must(f.t, cmd.Start())
	output := bufio.NewReader(pipe)
	if line, _ := output.ReadString('\n'); line != "ready\n" {
		f.t.Fatalf("%s printed %q", cmd, line)
	}
	return &paused{cmd: cmd, input: input, output: output, done: done}
}

// wait returns the rest of the output, which ends only when every process that holds the pipe has.
func (p *paused) wait() string {
	rest, _ := io.ReadAll(p.output)
	_ = p.cmd.Wait()
	p.done()
	return strings.TrimSpace(string(rest))
}

func (p *paused) resume() string {
	p.input.Close()
	return p.wait()
}

func needs(t testing.TB, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(err)
	}
}

func withoutGit(content files) files {
	maps.DeleteFunc(content, func(name, _ string) bool { return strings.HasPrefix(name, ".git/") })
	return content
}
