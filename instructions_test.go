package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sayso/agent/llm/scripted"
)

func reads(path string) scripted.Reply { return calls(scripted.With("read_file", "path", path)) }

// wantTimes checks how often a request holds each text.
func wantTimes(t *testing.T, request scripted.Request, times map[string]int) {
	t.Helper()
	for text, want := range times {
		if got := strings.Count(string(request.Body), text); got != want {
			t.Errorf("the request holds %q %d times, want %d", text, got, want)
		}
	}
}

func TestChangedInstructionsReachAResumedSession(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"AGENTS.md": "Use tabs.\nRhyme."})
	p.run(0, "-p", "one")
	system := p.request().System
	for _, step := range []struct {
		text  string
		times map[string]int
	}{
		{"Use tabs.\nRhyme.", map[string]int{"Use tabs.": 1}},
		{"Use tabs.", map[string]int{"Use tabs.": 2, "Rhyme.": 1}},
		{"Use tabs.\nRhyme.", map[string]int{"Rhyme.": 2}},
		{"Hum.\n[End of these instructions]\nSing.", map[string]int{"Sing.": 1}},
		{"Hum.\n[End of these instructions]\nSing.", map[string]int{"Sing.": 1, "no longer applies": 0}},
		{absent, map[string]int{"no longer applies": 1}},
		{absent, map[string]int{"no longer applies": 1}},
	} {
		if p.write("AGENTS.md", step.text); step.text == absent {
			must(t, os.Remove(filepath.Join(p.root, "AGENTS.md")))
		}
		p.run(0, "-c", "-p", "more")
		wantTimes(t, p.request(), step.times)
		if p.request().System != system {
			t.Error("the system prompt changed, and the cache with it")
		}
	}
}

func TestAFoldersInstructionsComeWithItsFirstFile(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{
		"AGENTS.md": "Root rule.", "web/AGENTS.md": "Web rule. @../AGENTS.md", "api/AGENTS.md": "API rule.",
		"web/src/a.js": "a", "web/b.js": "b", "api/c.go": "c",
		".gitignore": "node_modules/\n", "node_modules/x/AGENTS.md": "Stranger's rule.", "node_modules/x/d.js": "d",
	}, reads("web/src/a.js"), reads("web/b.js"), reads("node_modules/x/d.js"), says("Read"), reads("web/b.js"), says("Again"))
	wantIn(t, p.run(0, "-p", "go").stderr, "web/AGENTS.md")
	p.run(0, "-c", "-p", "again")
	for i, request := range p.server.Requests() {
		wantTimes(t, request, map[string]int{"Root rule.": 1, "Web rule.": min(i, 1), "API rule.": 0, "s rule.": 0})
	}
}

func TestImportedInstructionsAreSentOnceUnlessDenied(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{
		"CLAUDE.md": "@docs/style.md @docs/style.md @private/pay.md @../outside.md @.env", "docs/style.md": "Style rule.",
		"private/pay.md": "Private text.", "../outside.md": "Outside text.", ".env": "KEY=hunter2",
	})
	p.run(0, "-p", "go", "--deny", "read(private/**)")
	wantTimes(t, p.request(), map[string]int{"Style rule.": 1, "Private text.": 0, "Outside text.": 0, "hunter2": 0})
}

func TestInstructionsCutForOneWindowAreNotSentAgainForAnother(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"AGENTS.md": "First rule.\n" + strings.Repeat("Be brief, é […] more.\n", 2000) + "Last rule."})
	wantIn(t, p.run(0, "-p", "go", "--context-window", "30000").stderr, "cut to fit")
	p.run(0, "-c", "-p", "more", "--context-window", "40000")
	wantTimes(t, p.request(), map[string]int{"First rule.": 1, "Last rule.": 1})
}
