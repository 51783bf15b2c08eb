package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sayso/config/crash"
)

const panicVariable = "SAYSO_TEST_PANIC"

func TestAPanicWithoutAScreenExitsWith1(t *testing.T) {
	if os.Getenv(panicVariable) != "" {
		panicWhileReading(t)
	}
	home := t.TempDir()
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = []string{panicVariable + "=1", "HOME=" + home, "USERPROFILE=" + home}
	cmd.Dir = t.TempDir()
	said, _ := cmd.CombinedOutput()
	traces, _ := filepath.Glob(filepath.Join(home, ".local/share/sayso/crashes/*"))
	if cmd.ProcessState.ExitCode() != 1 || len(traces) != 1 || string(said) != "sayso: crashed: oops\nThe trace is in "+traces[0]+"\n" {
		t.Errorf("%v, traces %q:\n%s", cmd.ProcessState, traces, said)
	}
}

// panicWhileReading panics once sayso has read more than a pipe holds, and so is known to run.
func panicWhileReading(t *testing.T) {
	in, out, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	os.Stdin = in
	crash.Go(func() {
		_, _ = out.Write(make([]byte, 1<<20))
		panic("oops")
	})
	os.Exit(Main("", []string{"review", "--outline", "-"}))
}

func TestHelpWritesSwitchesBare(t *testing.T) {
	root := (&invocation{}).rootCommand()
	for _, cmd := range append(root.Commands(), root) {
		var help strings.Builder
		cmd.SetOut(&help)
		cmd.HelpFunc()(cmd, nil)
		if usage := help.String(); strings.Contains(usage, "true|false") || !strings.Contains(usage, "--trust  ") {
			t.Errorf("%s", usage)
		}
	}
}
