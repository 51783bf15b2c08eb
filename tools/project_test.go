package tools_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sayso/tools"
	"sayso/tools/shell"
	"sayso/tools/spool"
	"sayso/tools/workspace"
)

type (
	tree      map[string]string
	arguments map[string]any
)

// project calls tools on real files the way the agent's loop does.
type project struct {
	t     *testing.T
	root  string
	env   *tools.Env
	known map[string]string
}

func newProject(t *testing.T, files tree) *project {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	root := filepath.Join(home, "project")
	check(t, os.Mkdir(root, 0o755))
	w, err := workspace.Open(root, workspace.Options{Recovery: filepath.Join(home, "recovery")})
	check(t, err)
	p := &project{t: t, root: w.Root(), known: map[string]string{}}
	p.env = &tools.Env{Workspace: w, Staged: workspace.NewStaged(w), Known: func(name string) string { return p.known[name] }}
	p.env.Shell = shell.NewRunner(p.root, []string{"PATH=" + os.Getenv("PATH")})
	p.env.Shell.Spool = spool.Folder(filepath.Join(home, "output"))
	t.Cleanup(p.env.Shell.Close)
	for name, content := range files {
		p.save(name, content)
	}
	return p
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (p *project) abs(name string) string { return filepath.Join(p.root, name) }

// save writes a file as its user would.
func (p *project) save(name, content string) {
	p.t.Helper()
	check(p.t, os.MkdirAll(filepath.Dir(p.abs(name)), 0o755))
	check(p.t, os.WriteFile(p.abs(name), []byte(content), 0o644))
}

func (p *project) wantFile(name, want string) {
	p.t.Helper()
	if got, err := os.ReadFile(p.abs(name)); err != nil || string(got) != want {
		p.t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func (p *project) run(name string, args arguments) (tools.Result, error) {
	p.t.Helper()
	raw, err := json.Marshal(args)
	check(p.t, err)
	parsed, err := tools.ParseArgs(raw)
	check(p.t, err)
	tool, err := tools.Builtin().Route(name, parsed)
	check(p.t, err)
	plan, err := tool.Plan(p.env, parsed)
	if err != nil {
		return tools.Result{}, err
	}
	result, err := plan.Run(p.t.Context(), func(string) {})
	if result.Hash != "" {
		p.known[plan.Path.Name] = result.Hash
	}
	for _, file := range result.Files {
		p.known[file.Path.Name] = file.Hash
	}
	return result, err
}

// call returns what the model reads.
func (p *project) call(name string, args arguments) string {
	p.t.Helper()
	result, err := p.run(name, args)
	if err != nil {
		return err.Error()
	}
	return result.Output
}

func (p *project) read(name string) string { return p.call("read_file", arguments{"path": name}) }

func (p *project) write(name, content string) string {
	return p.call("write_file", arguments{"path": name, "content": content})
}

func (p *project) edit(name, old, updated string) string {
	return p.call("edit_file", arguments{"path": name, "old_string": old, "new_string": updated})
}

// accept applies the draft.
func (p *project) accept() {
	p.t.Helper()
	check(p.t, p.env.Workspace.Commit(p.env.Staged.Changes()))
	p.env.Staged = workspace.NewStaged(p.env.Workspace)
}

func wantParts(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("missing %q in:\n%.2000s", part, got)
		}
	}
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%.2000s\nwant:\n%.2000s", got, want)
	}
}
