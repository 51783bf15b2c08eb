package tools_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"sayso/tools"
	"sayso/tools/workspace"
)

func searchProject(t *testing.T) *project {
	return newProject(t, tree{
		".gitignore": "build/\n*.log\n", ".git/config": "needle", "build/out.go": "needle\n", "x.log": "needle\n",
		"a.go": "one\nneedle\nthree\nfour\nfive\nsix\nNeedle\n", "src/b.go": "needle\r\n", "src/deep/c.txt": "needle",
		"data.bin": "needle\x00", ".env": "needle=secret\n", "app/[id].tsx": "",
	})
}

func TestGrep(t *testing.T) {
	p := searchProject(t)
	p.env.Readable = func(p workspace.Path) bool { return p.Name != ".env" }
	for want, args := range map[string]arguments{
		"a.go:2:needle\nsrc/b.go:1:needle\nsrc/deep/c.txt:1:needle": {"pattern": "needle"},
		"a.go:2:needle\nsrc/b.go:1:needle":                          {"pattern": "^needle$", "glob": "*.go"},
		"src/deep/c.txt:1:needle":                                   {"pattern": "needle", "glob": "!*.go"},
		"src/b.go:1:needle":                                         {"pattern": "needle", "path": "src", "glob": "src/*.go"},
		"build/out.go:1:needle":                                     {"pattern": "needle", "path": "build"},
		".env:1:needle=secret":                                      {"pattern": "needle", "path": ".env"},
		"a.go-1-one\na.go:2:needle\na.go-3-three\n--\na.go-6-six\na.go:7:Needle": {
			"pattern": "NEEDLE", "path": "a.go", "ignore_case": "true", "context": "1"},
	} {
		wantText(t, p.call("grep", args), want)
	}
	if result, err := p.run("search", arguments{"pattern": "secret"}); err != nil || !strings.HasPrefix(result.Output, "No matches") {
		t.Errorf("no match gave %+v, %v", result, err)
	}
	wantParts(t, p.call("grep", arguments{"pattern": "f(x"}), "[tool] ", "missing closing )")
	wantParts(t, p.call("grep", arguments{"pattern": "x", "glob": "[a"}), "[tool] ", "not a valid glob")
	wantParts(t, p.call("grep", arguments{"pattern": "x", "path": "nowhere"}), "[tool] nowhere does not exist")
	wantParts(t, p.call("grep", arguments{"pattern": "x", "path": "data.bin"}), "binary")
}

func TestGrepReadsEveryEncoding(t *testing.T) {
	p := newProject(t, tree{
		".editorconfig": "[*.latin]\ncharset=latin1", "a.latin": "x\n\xe9t\xe9\n", "mark": "\ufeffété\n", "old-mac": "x\rété\r",
		"wide": "\xfe\xff\x00\xe9\x00t\x00\xe9",
	})
	wantText(t, p.call("grep", arguments{"pattern": "^ÉTÉ$", "ignore_case": true}), "a.latin:2:été\nmark:1:été\nold-mac:2:été\nwide:1:été")
}

func TestGrepShowsAWindowOfALongLine(t *testing.T) {
	p := newProject(t, tree{"min.js": strings.Repeat("é", 1<<19) + "needle" + strings.Repeat("中", 1<<18)})
	got := p.call("grep", arguments{"pattern": "needle"})
	wantParts(t, got, "min.js:1:…é", "éneedle中", "中…")
	if len(got) > 600 {
		t.Errorf("the window has %d bytes", len(got))
	}
}

func TestCutResultsAreTheFirstInOrder(t *testing.T) {
	files := tree{}
	for i := range 600 {
		files[fmt.Sprintf("f%03d", i)] = "hit\n"
	}
	p := newProject(t, files)
	p.env.MaxLines = 2
	wantParts(t, p.call("grep", arguments{"pattern": "hit"}), "f000:1:hit\nf001:1:hit\n[Cut at the limit of 2 lines")
	wantParts(t, p.call("glob", arguments{"pattern": "**"}), "f000\nf001\n[2 of 600 files")
	wantParts(t, p.call("list_files", nil), "f000\nf001\n[2 of 600 entries")
}

func TestGlob(t *testing.T) {
	p := searchProject(t)
	for pattern, want := range map[string]string{
		"**/*.go": "a.go\nsrc/b.go", "*.go": "a.go", "./src/**/*.{go,txt}": "src/b.go\nsrc/deep/c.txt", "src/deep/": "src/deep/c.txt",
		p.abs("src/*"): "src/b.go", "app/[id].tsx": "app/[id].tsx", "nowhere/**": "No files match. Folders and ignored files are left out.",
	} {
		wantText(t, p.call("glob", arguments{"pattern": pattern}), want)
	}
	wantText(t, p.call("glob", arguments{"pattern": "*/*", "path": "src"}), "src/deep/c.txt")
	wantParts(t, p.call("glob", arguments{"pattern": "*.txt"}), "use **/*.txt")
	wantParts(t, p.call("glob", arguments{"pattern": "../*"}), "[permission] ")
	wantParts(t, p.call("glob", arguments{"pattern": "{a"}), "[tool] ")
}

func TestListFiles(t *testing.T) {
	p := searchProject(t)
	wantText(t, p.call("list_files", nil), ".env\n.gitignore\na.go\napp/\ndata.bin\nsrc/\n[3 ignored entries left out.]")
	wantText(t, p.call("list_files", arguments{"path": "src"}), "b.go\ndeep/")
	wantParts(t, p.call("list_files", arguments{"path": "a.go"}), "[tool] a.go is a file")
	wantParts(t, newProject(t, nil).call("list_files", nil), "empty")
}

func TestCancelledCallsStop(t *testing.T) {
	p := searchProject(t)
	args, err := tools.ParseArgs([]byte(`{"pattern":"a"}`))
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	p.env.Readable = func(workspace.Path) bool { cancel(); return true }
	p.save("b", "a")
	for _, name := range []string{"grep", "glob", "list_files"} {
		tool, _ := tools.Builtin().Find(name)
		plan, err := tool.Plan(p.env, args)
		check(t, err)
		if _, err := plan.Run(ctx, nil); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestSearchesAsModelsSpellThem(t *testing.T) {
	p := newProject(t, tree{"app/[id]/page.tsx": "x", "lib/a.ts": "x", "lib/a.go": "x"})
	wantText(t, p.call("glob", arguments{"pattern": "app/[id]/*"}), "app/[id]/page.tsx")
	wantText(t, p.call("glob", arguments{"pattern": "**.ts"}), "lib/a.ts")
	wantText(t, p.call("grep", arguments{"pattern": "x", "glob": "app/[id]/**"}), "app/[id]/page.tsx:1:x")
	wantText(t, p.call("grep", arguments{"pattern": "x", "glob": "*.ts, *.tsx"}), "app/[id]/page.tsx:1:x\nlib/a.ts:1:x")
	wantParts(t, p.call("grep", arguments{"pattern": "x", "glob": "lib"}), "no file fits the glob")
	wantParts(t, p.call("grep", arguments{"pattern": `x\|y`}), "No matches", "write a|b")
	wantParts(t, p.read("a.go"), "Did you mean lib/a.go?")
}
