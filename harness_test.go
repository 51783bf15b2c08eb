package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"sayso/agent/llm/scripted"
	"sayso/tools/sandbox"
)

// binary is the program under test, built as a user builds it.
var binary string

func TestMain(m *testing.M) {
	sandbox.Main() // for sandbox.Probe
	os.Exit(buildAndRun(m))
}

func buildAndRun(m *testing.M) int {
	dir, err := os.MkdirTemp("", "sayso-test-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(dir)
	if binary = filepath.Join(dir, "sayso"); runtime.GOOS == "windows" {
		binary += ".exe"
	}
	if output, err := exec.Command("go", "build", fmt.Sprint("-race=", withRace()), "-o", binary, ".").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "building sayso: %v\n%s", err, output)
		return 1
	}
	return m.Run()
}

func withRace() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// project is a folder, a scratch home and a scripted server of its own.
type project struct {
	t          testing.TB
	root, home string
	server     *scripted.Server
	// env is added to an otherwise clean environment.
	env []string
}

func newProject(t testing.TB, files map[string]string, replies ...scripted.Reply) *project {
	t.Helper()
	server, err := scripted.Start(replies...)
	must(t, err)
	return projectOn(t, files, server)
}

func projectOn(t testing.TB, files map[string]string, server *scripted.Server) *project {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	p := &project{t: t, home: home, root: filepath.Join(home, "shop"), server: server}
	must(t, os.Mkdir(p.root, 0o755))
	for name, content := range files {
		p.write(name, content)
	}
	t.Cleanup(func() {
		server.Close()
		if refused := server.Refused(); len(refused) > 0 {
			t.Errorf("the server refused requests: %q", refused)
		}
		if reports, _ := filepath.Glob(filepath.Join(home, "race.*")); len(reports) > 0 {
			report, _ := os.ReadFile(reports[0])
			t.Errorf("%s", report)
		}
	})
	return p
}

// realistic makes the project look as real ones do: a repository with ignored build folders, a submodule and a link.
func (p *project) realistic() *project {
	p.t.Helper()
	p.write("../library/library.txt", "library\n")
	p.git("-C", "../library", "init", "-q")
	p.git("-C", "../library", "add", ".")
	p.git("-C", "../library", "commit", "-qm", "Start")

	p.write(".gitignore", "dist/\ntarget/\n.venv/\nnode_modules/\n")
	for _, built := range []string{"dist/app.js", "target/debug/app", ".venv/pyvenv.cfg", "node_modules/left/index.js"} {
		p.write(built, "built\n")
	}
	p.write("docs/guide.md", "# Guide\n")
	must(p.t, os.Symlink("docs/guide.md", filepath.Join(p.root, "GUIDE.md")))
	p.git("init", "-q", "-b", "main")
	p.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", "../library", "vendor/library")
	p.git("add", ".")
	p.git("commit", "-qm", "Start")
	return p
}

// bare returns sayso with no model set up.
func (p *project) bare(args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Dir = p.root
	cmd.Env = append([]string{
		"HOME=" + p.home, "PATH=" + os.Getenv("PATH"), "TERM=xterm-256color", "LANG=C.UTF-8", "TMPDIR=" + p.t.TempDir(),
		"GORACE=atexit_sleep_ms=0 log_path=" + filepath.Join(p.home, "race"),
	}, p.env...)
	return cmd
}

// command returns sayso set up for the project's server.
func (p *project) command(args ...string) *exec.Cmd {
	return p.bare(append([]string{"--base-url", p.server.URL(), "--model", scripted.Model}, args...)...)
}

type result struct {
	stdout, stderr string
	code           int
}

// finish runs a command to its end, and checks its exit code.
func (p *project) finish(cmd *exec.Cmd, code int) result {
	p.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		p.t.Fatal(err)
	}
	r := result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
	if r.code != code {
		p.t.Fatalf("%q ended with %d, want %d\n%s%s", cmd.Args[1:], r.code, code, r.stdout, r.stderr)
	}
	return r
}

func (p *project) run(code int, args ...string) result {
	p.t.Helper()
	return p.finish(p.command(args...), code)
}

func (p *project) git(args ...string) {
	p.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = p.root, p.bare().Env
	p.finish(cmd, 0)
}

func (p *project) request() scripted.Request {
	p.t.Helper()
	requests := p.server.Requests()
	if len(requests) == 0 {
		p.t.Fatal("the server got no request")
	}
	return requests[len(requests)-1]
}

// told returns the text of every message in the last request.
func (p *project) told() string {
	p.t.Helper()
	var texts []string
	for _, message := range p.request().Messages {
		texts = append(texts, message.Text)
	}
	return strings.Join(texts, "\n")
}

// write makes a file in the project or, through "../", in the home folder.
func (p *project) write(name, content string) {
	p.t.Helper()
	path := filepath.Join(p.root, name)
	must(p.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(p.t, os.WriteFile(path, []byte(content), 0o644))
}

const absent = "<no such file>"

func (p *project) read(name string) string {
	data, err := os.ReadFile(filepath.Join(p.root, name))
	if errors.Is(err, fs.ErrNotExist) {
		return absent
	}
	return string(data)
}

func (p *project) wantFile(name, want string) {
	p.t.Helper()
	if got := p.read(name); got != want {
		p.t.Fatalf("%s holds %q, want %q", name, got, want)
	}
}

var (
	calls, says             = scripted.Calling, scripted.Saying
	edit, write, read, bash = scripted.Edit, scripted.Write, scripted.Read, scripted.Bash
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantIn(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

func wantNotIn(t testing.TB, text, part string) {
	t.Helper()
	if strings.Contains(text, part) {
		t.Fatalf("%q is in:\n%s", part, text)
	}
}

const ten = "1\n2\n3\n4\n5\n6\n7\n8\n9\nten\n"

// tenWith returns ten with some lines replaced, given as pairs.
func tenWith(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(ten) }
