//go:build unix

package main

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"sayso/agent/llm/scripted"
)

const threeFilePatch = "*** Begin Patch\n*** Update File: a\n-2\n+two\n*** Update File: b\n*** Move to: docs/b\n*** Add File: c\n+new\n*** End Patch"

func TestAPatchIsAnEditInEveryForm(t *testing.T) {
	t.Parallel()
	for _, call := range []scripted.Call{scripted.With("apply_patch", "input", threeFilePatch), bash("apply_patch <<'EOF'\n" + threeFilePatch + "\nEOF")} {
		p := newProject(t, map[string]string{"a": ten, "b": ten}, calls(call), says("Refused."), calls(call), says("Denied."),
			calls(call), calls(scripted.Write("c", "newer\n")), says("Finished."))
		wantIn(t, p.run(3, "-p", "go", "--allow", "bash(*)").stderr, "apply_patch a, b, c", "--mode edit")
		_ = p.command("-p", "go", "--mode", "auto", "--deny", "edit(docs/**)").Run() // The model is told either way.
		wantIn(t, p.told(), "[permission]", "docs/b")
		p.wantFile("a", ten)

		p.run(0, "-p", "go", "--mode", "edit")
		wantIn(t, p.request().Results()[0], "Updated a", "Wrote docs/b, moved from b.", "Created c")
		for name, want := range map[string]string{"a": tenWith("2", "two"), "b": absent, "docs/b": ten, "c": "newer\n"} {
			p.wantFile(name, want)
		}
		p.run(0, "undo", "--yes")
		for name, want := range map[string]string{"a": ten, "b": ten, "docs/b": absent, "c": absent} {
			p.wantFile(name, want)
		}
	}
}

func TestAPatchGoesIntoADraft(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": ten, "b": ten},
		calls(scripted.With("apply_patch", "input", threeFilePatch)), calls(read("docs/b"), read("b")), says("Finished."))
	p.run(0, "-p", "go", "--patch", "../out.patch")
	wantIn(t, p.request().Results()[1], "1: 1\n")
	wantIn(t, p.request().Results()[2], "does not exist")
	p.wantFile("b", ten)
	p.git("apply", "../out.patch")
	for name, want := range map[string]string{"a": tenWith("2", "two"), "b": absent, "docs/b": ten, "c": "new\n"} {
		p.wantFile(name, want)
	}
}

func TestEachModelIsOfferedTheEditToolThatItKnows(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	for model, want := range map[string][2]string{"gpt-5-codex": {"apply_patch", "edit_file"}, "qwen3-coder": {"edit_file", "apply_patch"}} {
		p.run(0, "-p", "go", "--model", model)
		if r := p.request(); !slices.Contains(r.Tools, want[0]) || slices.Contains(r.Tools, want[1]) || strings.Contains(r.System, want[1]) {
			t.Errorf("%s is offered %q, after:\n%s", model, r.Tools, r.System)
		}
	}
}

func TestAnImageThatIsReadReachesTheModelAndStays(t *testing.T) {
	t.Parallel()
	var picture bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))))
	p := newProject(t, map[string]string{"shot.png": picture.String()}, calls(read("shot.png")))
	wantNotIn(t, p.run(0, "-p", "go", "--json").stdout, `"images"`)
	p.run(0, "-p", "again", "-c")
	if !slices.ContainsFunc(p.request().Messages, func(m scripted.Message) bool { return m.Images == 1 }) {
		t.Errorf("no image in %+v", p.request().Messages)
	}
}

func TestOutputThatWasCutIsReadUnasked(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"ask", "draft"} {
		p := newProject(t, nil, calls(bash("seq 10000; echo FAILED; seq 10000")))
		p.run(0, "-p", "go", "--mode", mode, "--allow", "bash(*)")
		path := regexp.MustCompile(`The whole output is in (\S+)`).FindStringSubmatch(p.request().Results()[0])[1]
		p.server.Add(calls(scripted.With("grep", "pattern", "FAILED", "path", path), scripted.With("read_file", "path", path, "offset", "10001", "limit", "1")))
		p.run(0, "-p", "again", "-c")
		wantIn(t, p.request().Results()[1], ":10001:FAILED")
		wantIn(t, p.request().Results()[2], "10001: FAILED")
	}
}

func TestAReadOutsideNeedsARuleWhenNobodyCanBeAsked(t *testing.T) {
	t.Parallel()
	outside, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	must(t, os.WriteFile(filepath.Join(outside, "f"), []byte("text\n"), 0o644))
	reads := calls(read(outside+"/f"), scripted.With("grep", "pattern", "text", "path", outside), edit(outside+"/f", "text", "x"))
	p := newProject(t, nil, reads, says("No."), reads)
	wantIn(t, p.run(0, "-p", "go", "--mode", "auto").stderr, "--allow 'read("+outside+"/**)'.")
	for _, result := range p.request().Results() {
		wantIn(t, result, "[permission]", "is outside the workspace")
	}
	p.run(0, "-p", "go", "--mode", "auto", "--allow", "read("+outside+"/**)")
	results := p.request().Results()
	wantIn(t, results[0], "1: text")
	wantIn(t, results[1], "/f:1:text")
	wantIn(t, results[2], "[permission]")
}

func TestAPageIsFetchedOnlyFromHostsThatAreAllowed(t *testing.T) {
	t.Parallel()
	var reached atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		reached.Add(1)
		fmt.Fprint(w, "<html><h1>Guide</h1>")
		for i := range 1500 {
			fmt.Fprintf(w, "<p>Step %d", i)
		}
	}))
	defer site.Close()
	front := httptest.NewServer(http.RedirectHandler(site.URL, http.StatusFound))
	defer front.Close()
	allow := func(server *httptest.Server) string { return "--allow=fetch(" + server.Listener.Addr().String() + ")" }
	fetch := calls(scripted.With("web_fetch", "url", front.URL))
	p := newProject(t, nil, fetch, says("No."), fetch, says("No."), fetch, calls(scripted.With("web_fetch", "url", site.URL, "offset", "2001")))

	wantIn(t, p.run(3, "-p", "go", "--mode", "auto").stderr, "fetch("+front.Listener.Addr().String()+")")
	wantIn(t, p.run(3, "-p", "go", allow(front)).stderr, "fetch("+site.Listener.Addr().String()+")")
	if reached.Load() != 0 {
		t.Error("the redirect was followed")
	}
	p.run(0, "-p", "go", "--mode", "draft", allow(front), allow(site))
	wantIn(t, p.request().Results()[0], "[Redirected to "+site.URL, "# Guide\n\nStep 0\n", "Go on with offset=2001.")
	wantIn(t, p.request().Results()[1], "Step 999\n", "Step 1499")
}

func TestAPatchThatIsTakenInPartIsReportedFileByFile(t *testing.T) {
	t.Parallel()
	patch := "*** Begin Patch\n*** Update File: a\n-2\n+two\n*** Update File: b\n-3\n+drei\n*** End Patch"
	p := newProject(t, map[string]string{"a": ten, "b": ten}, calls(bash("apply_patch <<EOF\n"+patch+"\nEOF"), bash("ls")))
	p.write(projectClaude, hooks("PostToolUse", "Edit", "cat >> ../heard"))
	u := p.open("--trust", "go")
	u.answer(editsOpen, "space", "y")
	u.turnEnds("Done.")
	p.wantFile("a", ten)
	p.wantFile("b", tenWith("3", "drei"))
	wantIn(t, p.request().Results()[0], "a is as it was", "Updated b")
	wantIn(t, p.request().Results()[1], "Not run")
	wantIn(t, p.read("../heard"), `shop/b"`)
	wantNotIn(t, p.read("../heard"), `shop/a"`)
}

func TestAHostAndAFolderOutsideAreAskedAboutOnTheScreen(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "page ", r.URL.Path) }))
	defer site.Close()
	outside := t.TempDir()
	must(t, os.WriteFile(filepath.Join(outside, "f"), []byte("text\n"), 0o644))
	fetch := func(path string) scripted.Reply { return calls(scripted.With("web_fetch", "url", site.URL+path)) }
	p := newProject(t, nil, fetch("/one"), fetch("/two"), calls(read(outside+"/f")))
	u := p.openAt(140, 30, "--mode", "auto", "go")
	u.WaitFor("private network")
	u.answer("Fetch page?", "y")
	u.answer("is outside the workspace", "y")
	u.turnEnds("Done.")
	if got := p.request().Results(); !slices.Equal(got, []string{"page /one", "page /two", "1: text"}) {
		t.Errorf("%q", got)
	}
}

func TestAnEditThatARuleOrAHookAsksAboutSaysWhy(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{projectClaude: `{"permissions": {"ask": ["Edit(a)"]}}`},
		calls(write("a", "a\n")), says("ok"), calls(write("a", "a\n")))
	wantIn(t, p.run(3, "-p", "go", "--trust", "--mode", "auto").stderr, "The ask rule")

	p.write(projectClaude, hooks("PreToolUse", "Write", deciding(`"permissionDecision": "ask"`)))
	p.open("--trust", "--mode", "auto", "go").WaitFor("A hook asks")
}
