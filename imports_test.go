package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func under(pkg, folder string) bool { return pkg == folder || strings.HasPrefix(pkg, folder+"/") }

// mayImport says which of our own folders a package may import from. The first entry that holds it counts.
var mayImport = []struct {
	folder  string
	imports []string
}{
	{"config", []string{"config"}},
	{"diffview/paint", []string{"diffview/paint"}},
	{"diffview/diff", []string{"diffview/diff"}},
	{"diffview", []string{"diffview"}},
	{"tools", []string{"tools", "diffview/diff", "config"}},
	{"agent/llm", []string{"agent/llm", "config"}},
	{"agent", []string{"agent", "tools", "diffview/diff", "config"}},
	{"ui/cli", []string{"ui", "agent", "tools", "diffview", "config"}},
	{"ui/doctor", []string{"agent/llm", "tools", "diffview", "config"}},
	{"ui/acp", []string{"agent/event", "agent/llm", "tools", "diffview", "config", "ui/label", "ui/composer"}},
	// Front ends know the agent only by its events.
	{"ui", []string{"ui", "agent/event", "agent/llm", "diffview", "config"}},
	{"sayso", []string{"ui/cli"}},
}

// onlyUser names the one folder that may import a package.
var onlyUser = map[string]string{
	"ui/cli":                                  "sayso",
	"github.com/alecthomas/chroma/v2/lexers":  "diffview/paint", // which initialises it
	"github.com/sergi/go-diff/diffmatchpatch": "diffview/diff",
	"github.com/sashabaranov/go-openai":       "agent/llm",
	"github.com/charmbracelet/bubbletea":      "ui",
}

func TestImportsRunOneWay(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	must(t, err)
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		pkg := strings.TrimPrefix(fields[0], "sayso/")
		var allowed []string
		for _, rule := range slices.Backward(mayImport) {
			if under(pkg, rule.folder) {
				allowed = rule.imports
			}
		}
		for _, path := range fields[1:] {
			imported, ours := strings.CutPrefix(path, "sayso/")
			if ours && !slices.ContainsFunc(allowed, func(folder string) bool { return under(imported, folder) }) {
				t.Errorf("%s imports %s", pkg, imported)
			}
			if user, ok := onlyUser[imported]; ok && !under(pkg, user) {
				t.Errorf("%s imports %s, which only %s may", pkg, imported, user)
			}
		}
	}
}

func TestEveryGoroutineCatchesItsPanic(t *testing.T) {
	// These serve tests, run in a process of their own, or recover by themselves.
	exempt := regexp.MustCompile(`_test\.go$|/(scripted|termtest|jail|crash|testdata)/|mcp/wait\.go$`)
	started := regexp.MustCompile(`(?m)^\t+go [\w.]+\(.*\n.*`)
	must(t, filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || exempt.MatchString(filepath.ToSlash(path)) {
			return err
		}
		source, err := os.ReadFile(path)
		for _, start := range started.FindAllString(string(source), -1) {
			if !strings.Contains(start, "defer crash.Catch()") {
				t.Errorf("%s: use crash.Go in place of:\n%s", path, start)
			}
		}
		return err
	}))
}
