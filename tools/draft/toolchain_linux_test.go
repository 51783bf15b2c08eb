package draft

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"sayso/tools/shell"
)

var smallProject = files{
	".gitignore":    "__pycache__/\n.pytest_cache/\n",
	"go.mod":        "module shop\n",
	"shop.go":       "package shop\n\nconst Total = 1\n",
	"shop_test.go":  "package shop\n\nimport \"testing\"\n\nfunc TestTotal(t *testing.T) {\n\tif Total != 1 {\n\t\tt.Fatal(\"total is\", Total)\n\t}\n}\n",
	"package.json":  `{"scripts": {"test": "node check.js"}}`,
	"check.js":      "require('assert').strictEqual(1, 1)\n",
	"test_total.py": "def test_total():\n    assert 1 == 1\n",
}

// withGoCache gives commands the build cache that has just built this test.
func (f *fixture) withGoCache() *fixture {
	needs(f.t, "go")
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	must(f.t, err)
	f.env = append(f.env, "GOCACHE="+strings.TrimSpace(string(cache)), "CGO_ENABLED=0", "GOFLAGS=-buildvcs=false")
	return f
}

func TestGoTestRunsOnTheDraftThroughTheShellRunner(t *testing.T) {
	home := scratch(t)
	f := fixtureAt(t, home, home+"/shop", smallProject).withGoCache()
	runner := shell.NewRunner(f.root, f.env)
	defer runner.Close()
	f.put("shop.go", "package shop\n\nconst Total = 2")
	outcome, err := runner.Run(t.Context(), shell.Spec{Command: "go test -vet=off", Confine: f.Confine})
	must(t, err)
	if wantIn(t, outcome.Output, "total is 2"); outcome.ExitCode != 1 {
		t.Errorf("exit %d", outcome.ExitCode)
	}

	outcome, err = runner.Run(t.Context(), shell.Spec{Command: "sleep 60 | cat", Timeout: 50 * time.Millisecond, Confine: f.Confine})
	if must(t, err); !outcome.TimedOut {
		t.Errorf("got %+v", outcome)
	}
	outcome, err = runner.Run(t.Context(), shell.Spec{Command: "sleep 60 &", Confine: f.Confine})
	if must(t, err); outcome.Job != 0 {
		t.Errorf("a job outlived its command: %+v", outcome)
	}
	f.wantChanges("shop.go: package shop\n\nconst Total = 1 → package shop\n\nconst Total = 2")
}

// BenchmarkCommand times commands with the user's own tools and caches, for real and on a draft.
func BenchmarkCommand(b *testing.B) {
	for name, script := range map[string]string{"true": "true", "go": "go test -count=1", "npm": "npm test --no-update-notifier", "pytest": "pytest -q"} {
		home := scratch(b)
		f := fixtureAt(b, home, home+"/shop", smallProject)
		if name == "go" {
			f.withGoCache()
		}
		for way, run := range map[string]func(*fixture){
			"real":  func(f *fixture) { f.runForReal(script) },
			"draft": func(f *fixture) { f.run(script) },
		} {
			b.Run(name+"/"+way, func(b *testing.B) {
				needs(b, name)
				f.t = b
				run(f)
				for b.Loop() {
					run(f)
				}
			})
		}
	}
}
