// Package shell runs commands with no terminal and no input, keeps a bounded,
// clean copy of their output, and looks after what they leave running.
package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"sayso/config/crash"
	"sayso/tools/shell/group"
	"sayso/tools/spool"
)

const (
	// jobLinger is how long output is awaited from what a command left running.
	jobLinger = 100 * time.Millisecond
	// drainLimit is how long output is awaited when only a daemon can be holding the pipe.
	drainLimit = time.Second
)

var errClosed = errors.New("sayso is quitting, so the command was not run")

// Confine rewrites cmd before it starts. done is called when it has ended.
type Confine func(ctx context.Context, cmd *exec.Cmd, network bool) (done func(), err error)

// Spec says what to run, and within which limits.
type Spec struct {
	Command string
	// Timeout is 0 for none.
	Timeout time.Duration
	// StopAfter, if set, stops a command soon after it has printed more bytes.
	StopAfter int64
	// Network is passed to Confine, which is nil for an unconfined command.
	Network bool
	Confine Confine
	// MaxLines and MaxBytes bound the report; 0 means 2,000 lines and 50 KB.
	MaxLines, MaxBytes int
	// Output, if set, is given clean text as it comes, on Run's goroutine. It misses parts of a flood.
	Output func(string)
	// Env adds to the environment, and Stdin is the input.
	Env   []string
	Stdin io.Reader
	// Stdout, if set, takes that stream as it is, and leaves only stderr for the outcome.
	Stdout io.Writer
	// Secret, if set, is written as [key] where the output is saved.
	Secret string
}

// Runner runs commands in one folder. It is safe for concurrent use.
type Runner struct {
	// Spool, set before the first command, keeps the whole of an output that is cut and of a job's.
	Spool spool.Folder

	dir     string
	env     []string
	closing chan struct{}
	busy    sync.WaitGroup

	mu      sync.Mutex
	closed  bool
	jobs    []*job
	lastJob int
}

// NewRunner returns a runner whose commands get env, with pagers, editors and prompts turned off.
func NewRunner(dir string, env []string) *Runner {
	return &Runner{dir: dir, env: Environment(env), closing: make(chan struct{})}
}

// Run runs a command in a new shell. An error means that it did not start: a
// failure, a timeout and a cancellation are Outcomes, with the output so far.
func (r *Runner) Run(ctx context.Context, spec Spec) (Outcome, error) {
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	if !r.enter() {
		return Outcome{}, errClosed
	}
	defer r.busy.Done()
	cmd, err := r.command(spec.Command)
	if err != nil {
		return Outcome{}, err
	}
	cmd.Env = append(cmd.Env, spec.Env...)
	cmd.Stdin = spec.Stdin
	if spec.Confine != nil {
		done, err := spec.Confine(ctx, cmd, spec.Network)
		if err != nil {
			return Outcome{}, fmt.Errorf("the command was not run, as it could not be confined: %w", err)
		}
		if done != nil {
			defer done()
		}
	}
	p, err := start(cmd, spec.Stdout, newCapture(spec, r.Spool))
	if errors.Is(err, syscall.E2BIG) {
		return Outcome{}, fmt.Errorf("the command is too long for the system (%d bytes): put it in a file and run that", len(spec.Command))
	}
	if err != nil {
		return Outcome{}, fmt.Errorf("cannot start a shell in %s: %w", r.dir, err)
	}
	return r.see(ctx, p, spec), nil
}

// Close ends every command and job, and returns when they have gone.
func (r *Runner) Close() {
	r.mu.Lock()
	if !r.closed {
		r.closed = true
		close(r.closing)
	}
	r.mu.Unlock()
	r.busy.Wait()
}

func (r *Runner) enter() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed {
		r.busy.Add(1)
	}
	return !r.closed
}

func (r *Runner) command(line string) (*exec.Cmd, error) {
	program, err := findShell()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(program, "-c", line)
	cmd.Dir = r.dir
	cmd.Env = append(append([]string(nil), r.env...), "PWD="+r.dir)
	group.Detach(cmd)
	return cmd, nil
}

// see follows a started command to its end.
func (r *Runner) see(ctx context.Context, p *process, spec Spec) Outcome {
	outcome := r.wait(ctx, p, spec)
	finished := !outcome.TimedOut && !outcome.Interrupted && !outcome.Flooded
	if finished {
		outcome.ExitCode = exitCode(p.cmd.ProcessState)
	}
	stays := finished && spec.Confine == nil && p.group.Alive() && p.outlives(jobLinger)
	if !stays {
		p.end()
	}
	p.output.show(spec.Output, true)
	p.output.report(&outcome, stays)
	p.output.flush(!stays)
	if stays {
		outcome.Job = r.keep(p, spec.Command)
	}
	return outcome
}

func (r *Runner) wait(ctx context.Context, p *process, spec Spec) Outcome {
	var timeout, tick <-chan time.Time
	if spec.Timeout > 0 {
		timeout = time.After(spec.Timeout)
	}
	if spec.Output != nil || spec.StopAfter > 0 {
		tick = time.Tick(liveInterval)
	}
	for {
		select {
		case <-p.exited:
			return Outcome{}
		case <-tick:
			p.output.show(spec.Output, false)
			if spec.StopAfter > 0 && p.output.exceeds(spec.StopAfter) {
				return Outcome{ExitCode: -1, Flooded: true}
			}
		case <-timeout:
			return Outcome{ExitCode: -1, TimedOut: true, timeout: spec.Timeout}
		case <-ctx.Done():
			return Outcome{ExitCode: -1, Interrupted: true}
		case <-r.closing:
			return Outcome{ExitCode: -1, Interrupted: true}
		}
	}
}

// process is a running shell and the pipe that its whole group writes to.
type process struct {
	cmd     *exec.Cmd
	group   *group.Group
	output  *capture
	started time.Time
	// exited is closed when the shell has ended, and drained when the pipe has.
	exited, drained chan struct{}
}

// start gives stdout and stderr one pipe, which keeps them in the order written.
func start(cmd *exec.Cmd, stdout io.Writer, output *capture) (*process, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	cmd.Stdout = cmp.Or[io.Writer](stdout, writer)
	cmd.Stderr = writer
	cmd.WaitDelay = drainLimit // What is left running may hold the pipes of Stdin and Stdout.
	members, err := group.Start(cmd)
	if err != nil {
		reader.Close()
		return nil, err
	}
	p := &process{
		cmd: cmd, group: members, output: output, started: time.Now(),
		exited: make(chan struct{}), drained: make(chan struct{}),
	}
	go func() {
		defer crash.Catch()
		defer close(p.exited)
		_ = cmd.Wait() // ProcessState says how it went.
	}()
	go func() {
		defer crash.Catch()
		defer close(p.drained)
		defer reader.Close()
		_, _ = io.Copy(p.output, reader) // A failed read ends the output like a closed pipe.
	}()
	return p, nil
}

// outlives reports whether the group still runs after its output has had time to come.
func (p *process) outlives(linger time.Duration) bool {
	await(p.drained, linger)
	return p.group.Alive()
}

func (p *process) end() {
	p.group.End()
	await(p.exited, drainLimit)
	await(p.drained, drainLimit)
}

func await(done <-chan struct{}, limit time.Duration) {
	select {
	case <-done:
	case <-time.After(limit):
	}
}

// exitCode follows the shell's custom of 128 plus the number of a fatal signal.
func exitCode(state *os.ProcessState) int {
	if state == nil {
		return -1
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
