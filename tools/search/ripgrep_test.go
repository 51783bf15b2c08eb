//go:build unix

package search_test

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"sayso/tools"
	"sayso/tools/workspace"
)

// BenchmarkGrepBesideRipgrep runs the whole grep tool and rg by turns on Go's source tree, or on $SAYSO_BENCH_TREE,
// and fails if they find different lines.
func BenchmarkGrepBesideRipgrep(b *testing.B) {
	if _, err := exec.LookPath("rg"); err != nil {
		b.Skip("needs ripgrep")
	}
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	check(b, err)
	w, err := workspace.Open(cmp.Or(os.Getenv("SAYSO_BENCH_TREE"), filepath.Join(strings.TrimSpace(string(goroot)), "src")), workspace.Options{})
	check(b, err)
	for _, c := range []struct{ name, pattern, flag string }{
		{"literal", "ErrUnexpectedEOF", "-s"},
		{"ignore_case", "deadline", "-i"},
		{"alternation", "Mutex|WaitGroup|Semaphore|Barrier", "-s"},
		{"regexp", `func \(\w+ \*Reader\) Read\w+`, "-s"},
	} {
		b.Run(c.name, func(b *testing.B) {
			plan := planGrep(b, w, c.pattern, c.flag == "-i")
			_, err := plan.Run(b.Context(), nil) // fills the page cache, which would otherwise help only ripgrep
			check(b, err)
			var wall, cpu, rgWall, rgCPU time.Duration
			for b.Loop() {
				start, startCPU := time.Now(), cpuTime(b)
				result, err := plan.Run(b.Context(), nil)
				check(b, err)
				wall, cpu = wall+time.Since(start), cpu+cpuTime(b)-startCPU

				rg := exec.Command("rg", "--no-config", "--hidden", "--no-require-git", "-g", "!.git", "-n", c.flag, c.pattern)
				rg.Dir, start = w.Root(), time.Now()
				output, err := rg.Output()
				check(b, err)
				rgWall, rgCPU = rgWall+time.Since(start), rgCPU+rg.ProcessState.UserTime()+rg.ProcessState.SystemTime()
				if ours, theirs := places(result.Output), places(string(output)); !slices.Equal(ours, theirs) {
					b.Fatalf("found %d lines, ripgrep %d", len(ours), len(theirs))
				}
			}
			b.ReportMetric(0, "ns/op")
			for unit, d := range map[string]time.Duration{"ms": wall, "cpu-ms": cpu, "rg-ms": rgWall, "rg-cpu-ms": rgCPU} {
				b.ReportMetric(d.Seconds()*1000/float64(b.N), unit)
			}
		})
	}
}

func planGrep(b *testing.B, w *workspace.Workspace, pattern string, ignoreCase bool) tools.Plan {
	raw, err := json.Marshal(map[string]string{"pattern": pattern, "ignore_case": strconv.FormatBool(ignoreCase)})
	check(b, err)
	args, err := tools.ParseArgs(raw)
	check(b, err)
	tool, err := tools.Builtin().Find("grep")
	check(b, err)
	// Without the usual bounds, so that the search does not stop early.
	plan, err := tool.Plan(&tools.Env{Workspace: w, MaxLines: 1 << 30, MaxBytes: 1 << 30}, args)
	check(b, err)
	return plan
}

// places returns the sorted "path:line" of each line of output.
func places(output string) (found []string) {
	for line := range strings.Lines(output) {
		if fields := strings.SplitN(line, ":", 3); len(fields) == 3 {
			found = append(found, fields[0]+":"+fields[1])
		}
	}
	slices.Sort(found)
	return found
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
