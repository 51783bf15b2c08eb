package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sayso/diffview/diff"
	"sayso/tools/draft"
	"sayso/tools/sandbox"
	"sayso/tools/shell"
	"sayso/tools/workspace"
)

func TestMain(m *testing.M) {
	sandbox.Main()
	os.Exit(m.Run())
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, files map[string]string) *workspace.Workspace {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(root, name), []byte(content), 0o644))
	}
	ws, err := workspace.Open(root, workspace.Options{Recovery: t.TempDir()})
	must(t, err)
	return ws
}

func runnerIn(t testing.TB, ws *workspace.Workspace) Runner {
	data := t.TempDir()
	runner := shell.NewRunner(ws.Root(), []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()})
	t.Cleanup(runner.Close)
	return Runner{Shell: runner, Timeout: time.Minute, Unconfined: true, Draft: draft.Options{
		Workspace: ws, Dir: filepath.Join(data, "drafts", "a"), CacheDir: filepath.Join(data, "caches"),
		Secret: func(name string) bool { return name == ".env" },
	}}
}

func run(t testing.TB, r Runner, command string, changes ...diff.Change) (Result, error) {
	t.Helper()
	project, err := Survey(context.Background(), r.Draft.Workspace)
	must(t, err)
	return r.Run(context.Background(), command, project, changes)
}

func TestACheckSeesTheChangeAndLeavesNothing(t *testing.T) {
	for _, inCopy := range []string{"0", "1"} {
		t.Setenv(draft.CopyVariable, inCopy)
		ws := open(t, map[string]string{"a.txt": "fine\n", ".env": "KEY=1\n"})
		result, err := run(t, runnerIn(t, ws), `grep -n bad "$PWD"/*.txt | sed 's/:bad/: is bad/'; echo a.txt:9: gone; echo .env:1: secret; touch made; exit 1`,
			change("a.txt", "fine\n", "fine\nbad one\n"), change("new.txt", "", "bad two\n"))
		must(t, err)
		same(t, listed(result.Findings), "a.txt:2 is bad one", "new.txt:1 is bad two")
		if result.Passed || result.Trouble || result.Summary != "exit 1" || result.Findings[0].Quote != "bad one" {
			t.Errorf("%+v", result)
		}
		if left, _ := os.ReadDir(ws.Root()); len(left) != 2 {
			t.Errorf("the project now holds %v", left)
		}
	}
}

func TestACheckThatCannotBeConfinedNeedsAYes(t *testing.T) {
	t.Setenv(draft.CopyVariable, "1")
	r := runnerIn(t, open(t, nil))
	r.Unconfined = false
	if _, err := run(t, r, "true"); !errors.As(err, new(*UnconfinedError)) {
		t.Fatalf("got %v", err)
	}
}

func TestACheckThatHangsFloodsOrIsMissingSaysSo(t *testing.T) {
	for command, want := range map[string]string{
		"sleep 600":            "stopped after 0.2 s without a result",
		"yes":                  "stopped after printing 64 MB",
		"seq 100000; exit 2":   "exit 2, with too much output to read the middle of",
		"no-such-linter --all": "a program is not installed",
	} {
		r := runnerIn(t, open(t, nil))
		if strings.HasPrefix(command, "sleep") {
			r.Timeout = 200 * time.Millisecond
		}
		result, err := run(t, r, command)
		must(t, err)
		if result.Passed || !result.Trouble || result.Summary != want || len(result.Output) > keptBytes {
			t.Errorf("%s: %q, with %d bytes", command, result.Summary, len(result.Output))
		}
	}
}

func TestAKeyChangesWithTheChangeAndWithTheProject(t *testing.T) {
	ws := open(t, map[string]string{"a": "1\n", "b": "1\n"})
	key := func(content string) string {
		project, err := Survey(context.Background(), ws)
		must(t, err)
		return project.Key([]diff.Change{change("a", "1\n", content)})
	}
	first := key("2\n")
	if key("2\n") != first || key("3\n") == first {
		t.Error("the key does not follow the change")
	}
	must(t, os.WriteFile(filepath.Join(ws.Root(), "b"), []byte("saved\n"), 0o644))
	if key("2\n") == first {
		t.Error("the key does not follow a save")
	}
}

func TestTheChecksThatAProjectImplies(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"":                                       {"Makefile": "FLAGS := test\n# test: no\nall:\n", "package.json": `{"scripts": {"test": "echo \"Error: no test specified\""}}`},
		"go vet ./..., go test ./...":            {"go.mod": "module a\n", "package.json": "{"},
		"make lint, make test":                   {"go.mod": "module a\n", "Makefile": ".PHONY: check\r\nlint test: all\r\n\tgo test\r\n"},
		"cargo test":                             {"Cargo.toml": "[package]\n"},
		"pnpm run typecheck, pnpm run test":      {"package.json": "\ufeff" + `{"scripts": {"test": "jest", "typecheck": "tsc", "lint": "x --watch"}}`, "pnpm-lock.yaml": ""},
		"mypy ., pytest":                         {"pyproject.toml": "[tool.mypy]\n", "tests/test_a.py": ""},
		".venv/bin/ruff check, .venv/bin/pytest": {"pyproject.toml": "[tool.ruff.lint]\n[tool.pytest]\n", ".venv/pyvenv.cfg": ""},
	} {
		same(t, strings.Join(Implied(open(t, files)), ", "), want)
	}
}

func TestCommandsAreKnownByWhatTheyRun(t *testing.T) {
	for command, want := range map[string]string{
		"go test ./...":                   "go test true",
		"cd api && CI=1 npm run test:all": "npm test:all true",
		"timeout 60 python3 -m pytest -q": "pytest true",
		"sh ./run_tests.sh":               "run_tests.sh true",
		"make -j4 check | tail":           "make true",
		"go vet ./...":                    "go vet false",
		"cat total_test.go":               "cat false",
		"git checkout test":               "git checkout false",
		"test -f latest":                  "test false",
		"A=1":                             "A=1 false",
	} {
		same(t, fmt.Sprint(Name(command), " ", IsTest(command)), want)
	}
}

// BenchmarkOverhead runs a check that does nothing on a change of ten files, so that all of its time is sayso's.
func BenchmarkOverhead(b *testing.B) {
	if err := draft.Probe(); err != nil {
		b.Skip(err)
	}
	for _, size := range []int{500, 5000} {
		files := map[string]string{}
		var changes []diff.Change
		for i := range size {
			name := fmt.Sprintf("p%d/f%d.go", i/20, i)
			files[name] = "package p\n"
			if i < 10 {
				changes = append(changes, change(name, files[name], "package q\n"))
			}
		}
		r := runnerIn(b, open(b, files))
		b.Run(fmt.Sprintf("%d files", size), func(b *testing.B) {
			for b.Loop() {
				result, err := run(b, r, "true", changes...)
				if err != nil || !result.Passed {
					b.Fatal(result, err)
				}
			}
		})
	}
}
