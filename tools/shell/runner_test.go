//go:build unix

package shell_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/creack/pty"

	"sayso/tools/shell"
)

// TestMain lets the test binary play a sayso that runs one command and then waits.
func TestMain(m *testing.M) {
	line := os.Getenv("PLAY_COMMAND")
	if line == "" {
		os.Exit(m.Run())
	}
	outcome, err := shell.NewRunner(".", []string{"PATH=" + os.Getenv("PATH")}).Run(context.Background(), shell.Spec{Command: line})
	fmt.Println(outcome.Summary(), err)
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func newRunner(t testing.TB, env ...string) (*shell.Runner, string) {
	dir := t.TempDir()
	r := shell.NewRunner(dir, append(env, "PATH="+os.Getenv("PATH"), "HOME="+dir, "GIT_CONFIG_NOSYSTEM=1"))
	t.Cleanup(r.Close)
	return r, dir
}

func run(t testing.TB, r *shell.Runner, spec shell.Spec) shell.Outcome {
	t.Helper()
	outcome, err := r.Run(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// lifeline makes the named pipe "life" in dir. The function returns once everyone who opened it has ended.
func lifeline(t *testing.T, dir string) (awaitEnd func()) {
	name := filepath.Join(dir, "life")
	if err := syscall.Mkfifo(name, 0o600); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		_, _ = os.ReadFile(name)
		close(ended)
	}()
	return func() {
		t.Helper()
		select {
		case <-ended:
		case <-time.After(15 * time.Second):
			t.Error("a process outlived its group")
		}
	}
}

func TestReports(t *testing.T) {
	r, _ := newRunner(t, "KEPT=yes", "PAGER=less", "CDPATH=/")
	for line, want := range map[string]string{
		"echo a; echo b >&2; echo c; exit 3": "a\nb\nc\n[exit code 3]",
		"true":                               "(no output)\n[exit code 0]",
		"kill -9 $$":                         "(no output)\n[exit code 137]",
		"read x":                             "(no output)\n[exit code 1]",
		`echo "$KEPT $PAGER [$CDPATH]"`:      "yes cat []\n[exit code 0]",
		`printf '1%%\r9%%\033[2J'`:           "9%\n[exit code 0]",
		`printf 'a\r\nb\033]0;title\007c\033[1;31md\033(B\033]8;;x\033\\e'`: "a\nbcde\n[exit code 0]",
		`printf 'ab\bc\342\200\256d\377\000\302\233\n\033]open\nnext'`:      "acd\uFFFD\n\nnext\n[exit code 0]",
	} {
		if got := run(t, r, shell.Spec{Command: line}).Report(); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestOnlyTheGivenEnvironmentIsPassed(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "sk-test")
	r := shell.NewRunner(t.TempDir(), nil)
	defer r.Close()
	if got := run(t, r, shell.Spec{Command: "export -p"}).Output; strings.Contains(got, "sk-test") || !strings.Contains(got, "GIT_PAGER") {
		t.Error(got)
	}
}

func TestGitNeverWaits(t *testing.T) {
	r, _ := newRunner(t)
	got := run(t, r, shell.Spec{Timeout: time.Minute, Command: `git init -q . && git config user.name n && git config user.email n@example.com &&
		git config core.editor 'sleep 100' && git config core.pager 'sleep 100' &&
		git commit -q --allow-empty -m first && git -p log && git commit --allow-empty`})
	if got.ExitCode != 1 || !strings.Contains(got.Output, "first") || !strings.Contains(got.Output, "empty commit message") {
		t.Error(got.Report())
	}
}

func play(t *testing.T, dir, line string) (*exec.Cmd, string) {
	program, _ := os.Executable()
	cmd := exec.Command(program)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "PLAY_COMMAND=" + line}
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Skip("no pseudo-terminal:", err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		terminal.Close()
	})
	screen, _ := bufio.NewReader(terminal).ReadString('\n')
	return cmd, strings.TrimSpace(screen)
}

func TestTheTerminalIsOutOfReach(t *testing.T) {
	if _, screen := play(t, t.TempDir(), "echo scribble >/dev/tty || read x </dev/tty || exit 5"); screen != "exit 5 <nil>" {
		t.Errorf("the screen shows %q", screen)
	}
}

func TestJobsEndWhenSaysoIsKilled(t *testing.T) {
	t.Parallel()
	lines := []string{"trap '' TERM; sleep 60 &"}
	if runtime.GOOS == "linux" {
		// timeout makes a process group of its own.
		lines = append(lines, `mkfifo up; timeout 60 sh -c "trap '' TERM; echo >up; sleep 60" & read x <up`)
	}
	for _, line := range lines {
		dir := t.TempDir()
		awaitEnd := lifeline(t, dir)
		cmd, screen := play(t, dir, "exec 3>life; "+line)
		if screen != "exit 0, job 1 <nil>" {
			t.Fatalf("the screen shows %q", screen)
		}
		_ = cmd.Process.Kill()
		awaitEnd()
	}
}

func TestTimeout(t *testing.T) {
	t.Parallel()
	r, dir := newRunner(t)
	awaitEnd := lifeline(t, dir)
	got := run(t, r, shell.Spec{Command: "exec 3>life; echo so far; sleep 60 | cat", Timeout: time.Second})
	if !got.TimedOut || got.Succeeded() || !strings.HasPrefix(got.Report(), "so far\n[timed out after 1 s") {
		t.Error(got.Report())
	}
	awaitEnd()
}

func TestCancelEndsTheWholeGroup(t *testing.T) {
	t.Parallel()
	lines := []string{"trap '' TERM; sleep 60 & echo ready; wait", "(sleep 60 &); echo ready; kill -STOP $$"}
	if runtime.GOOS == "linux" {
		lines = append(lines, "timeout 60 sh -c 'echo ready; sleep 60'; true") // It makes a process group of its own.
	}
	for _, line := range lines {
		r, dir := newRunner(t)
		awaitEnd := lifeline(t, dir)
		ctx, cancel := context.WithCancel(t.Context())
		got, err := r.Run(ctx, shell.Spec{Command: "exec 3>life; " + line, Output: func(string) { cancel() }})
		cancel()
		if err != nil || !got.Interrupted || !strings.HasPrefix(got.Output, "ready\n") {
			t.Errorf("%s: %+v, %v", line, got, err)
		}
		awaitEnd()
	}
}

func TestJobs(t *testing.T) {
	t.Parallel()
	r, dir := newRunner(t)
	awaitEnd := lifeline(t, dir)
	const line = "exec 3>life; sleep 30 & echo ok"
	got := run(t, r, shell.Spec{Command: line})
	if jobs := r.Jobs(); got.Output != "ok\n" || len(jobs) != 1 || jobs[0].ID != got.Job || jobs[0].Command != line {
		t.Fatalf("%+v, jobs %+v", got, jobs)
	}
	if err := r.Stop(got.Job); err != nil || len(r.Jobs()) != 0 || r.Stop(got.Job) == nil {
		t.Errorf("stop: %v, jobs %+v", err, r.Jobs())
	}
	awaitEnd()

	// A job can write far more than a pipe holds, and leaves the list when it ends.
	run(t, r, shell.Spec{Command: "mkfifo go; (read x <go; seq 200000 && touch finished) &"})
	run(t, r, shell.Spec{Command: "echo >go"})
	for deadline := time.Now().Add(15 * time.Second); len(r.Jobs()) > 0 && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
	if _, err := os.Stat(filepath.Join(dir, "finished")); err != nil || len(r.Jobs()) != 0 {
		t.Errorf("%v, jobs %+v", err, r.Jobs())
	}
}

func TestCloseEndsJobsAndCommands(t *testing.T) {
	r, dir := newRunner(t)
	awaitEnd := lifeline(t, dir)
	run(t, r, shell.Spec{Command: "exec 3>life; sleep 30 >/dev/null 2>&1 &"})
	if got := run(t, r, shell.Spec{Command: "echo ready; sleep 30", Output: func(string) { go r.Close() }}); !got.Interrupted {
		t.Errorf("%+v", got)
	}
	awaitEnd()
	if _, err := r.Run(t.Context(), shell.Spec{Command: "true"}); err == nil {
		t.Error("a closed runner ran a command")
	}
}

func TestOutputIsBounded(t *testing.T) {
	r, _ := newRunner(t)
	for line, wants := range map[string][]string{
		"seq 100000":                       {"1\n2\n", "\n49\n[… 99902 of 100000 lines left out; the output was 588895 bytes …]\n99952\n", "\n100000\n"},
		"seq 99":                           {"\n49\n[… 1 of 99 lines left out", "\n51\n"},
		"seq 98":                           {"\n49\n50\n"},
		"seq 100000 | tr -d '\n'":          {"12345", "99999100000", "line cut"},
		"seq 100000 | tr '\n' '\r'":        {"100000"},
		"head -c 300000 /dev/urandom":      {"left out"},
		"yes 漢字 | head -5000 | tr -d '\n'": {"漢字"},
	} {
		got := run(t, r, shell.Spec{Command: line, MaxLines: 100, MaxBytes: 5000}).Report()
		control := strings.ContainsFunc(got, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' })
		if len(got) > 5000 || strings.Count(got, "\n") >= 100 || !utf8.ValidString(got) || control {
			t.Errorf("%s: %d bytes: %q", line, len(got), got)
		}
		for _, want := range wants {
			if !strings.Contains(got, want) {
				t.Errorf("%s: %q lacks %q", line, got, want)
			}
		}
	}
}

func TestAFloodTakesFlatMemory(t *testing.T) {
	r, _ := newRunner(t)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := run(t, r, shell.Spec{Command: "yes | head -c 100000000", Output: func(string) {}})
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 30<<20 || !strings.Contains(got.Output, "of 50000000 lines") {
		t.Errorf("%d bytes allocated; %.100q", used, got.Output)
	}
}

func TestLiveOutputJoinsSplitSequences(t *testing.T) {
	r, dir := newRunner(t)
	var live strings.Builder
	run(t, r, shell.Spec{
		Command: `next() { until rm seen 2>/dev/null; do sleep 0.01; done; }
			printf 'a\033[3'; next; printf '1mb\346\274'; next; printf '\242\r'; next; printf '\n1%%'; next; printf '\r2%%'`,
		Timeout: time.Minute,
		Output: func(text string) {
			live.WriteString(text)
			_ = os.WriteFile(filepath.Join(dir, "seen"), nil, 0o600)
		},
	})
	if want := "ab漢\n1%\n2%"; live.String() != want {
		t.Errorf("got %q, want %q", live.String(), want)
	}
}

func TestConfine(t *testing.T) {
	r, dir := newRunner(t)
	awaitEnd, done := lifeline(t, dir), false
	got := run(t, r, shell.Spec{Command: "exec 3>life; sleep 30 & echo $NETWORK", Network: true,
		Confine: func(_ context.Context, cmd *exec.Cmd, network bool) (func(), error) {
			if cmd.Path == "" || cmd.Dir != dir || cmd.SysProcAttr == nil {
				t.Errorf("not filled in: %+v", cmd)
			}
			cmd.Env = append(cmd.Env, fmt.Sprint("NETWORK=", network))
			return func() { done = true }, nil
		}})
	if got.Output != "true\n" || got.Job != 0 || !done {
		t.Errorf("%+v, done %v", got, done)
	}
	awaitEnd()

	failure := errors.New("no namespaces")
	_, err := r.Run(t.Context(), shell.Spec{Command: "touch ran", Confine: func(context.Context, *exec.Cmd, bool) (func(), error) { return nil, failure }})
	if _, missing := os.Stat(filepath.Join(dir, "ran")); !errors.Is(err, failure) || missing == nil {
		t.Errorf("error %v, file %v", err, missing)
	}
}

func TestCommandsThatCannotStart(t *testing.T) {
	r, dir := newRunner(t)
	if _, err := r.Run(t.Context(), shell.Spec{Command: ": " + strings.Repeat("x", 4<<20)}); err == nil || !strings.Contains(err.Error(), "put it in a file") {
		t.Errorf("a huge command: %v", err)
	}
	_ = os.Remove(dir)
	if _, err := r.Run(t.Context(), shell.Spec{Command: "true"}); err == nil || !strings.Contains(err.Error(), dir) {
		t.Errorf("a missing folder: %v", err)
	}
}

func BenchmarkRun(b *testing.B) {
	for name, line := range map[string]string{"nothing": "true", "gigabyte": "yes | head -c 1073741824"} {
		b.Run(name, func(b *testing.B) {
			r, _ := newRunner(b)
			b.ReportAllocs()
			for b.Loop() {
				run(b, r, shell.Spec{Command: line})
			}
		})
	}
}

func TestAFloodCanBeStopped(t *testing.T) {
	r, _ := newRunner(t)
	if got := run(t, r, shell.Spec{Command: "yes", StopAfter: 1 << 20}); !got.Flooded || !got.Cut || got.Succeeded() {
		t.Error(got.Summary(), got.Flooded, got.Cut)
	}
}
