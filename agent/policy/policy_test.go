package policy_test

import (
	"fmt"
	"strings"
	"testing"

	"sayso/agent/policy"
	"sayso/tools/workspace"
)

func (p project) path(name string) workspace.Path {
	path, err := p.Resolve(name)
	if err != nil {
		p.t.Fatal(err)
	}
	return path
}

func TestModesAndRules(t *testing.T) {
	base := newProject(t)
	read := func(name string) func(project) policy.Decision {
		return func(p project) policy.Decision { return p.Read(p.path(name)) }
	}
	edit := func(name string, suspect bool) func(project) policy.Decision {
		return func(p project) policy.Decision { return p.Edit(p.path(name), suspect) }
	}
	call := func(tool string) func(project) policy.Decision {
		return func(p project) policy.Decision { return p.MCP("db", tool) }
	}
	for i, c := range []struct {
		decide func(project) policy.Decision
		rules  string
		want   string // in plan, ask, draft, edit and auto
	}{
		{read("README.md"), "", "allow allow allow allow allow"},
		{read(".env"), "read(**)", "ask ask ask ask ask"},
		{read("innocent.link/server.key"), "", "ask ask ask ask ask"},
		{read("data/keys"), "", "ask ask ask ask ask"},
		{read(".env"), "!read(.env)", "deny deny deny deny deny"},
		{read("Private/plan.txt"), "!read(./private)", "deny deny deny deny deny"},
		{read("src/a.go"), "!read(" + base.Root + "/src/)", "deny deny deny deny deny"},
		{read("privateer"), "!read(private)", "allow allow allow allow allow"},
		{edit("src/a.go", false), "", "deny ask allow allow allow"},
		{edit("src/a.go", true), "", "deny ask allow ask allow"},
		{edit("src/a.go", false), "edit(src/**)", "deny allow allow allow allow"},
		{edit("src/a.go", false), "edit(*)", "deny ask allow allow allow"},
		{edit("src/a.go", true), "edit(src/**)", "deny ask allow ask allow"},
		{edit("src/a.go", false), "edit(**) !edit(**/*.go)", "deny deny deny deny deny"},
		{edit(".env", false), "edit(.env)", "deny ask ask ask ask"},
		{edit(".sayso/config.toml", false), "edit(**)", "deny ask ask ask ask"},
		{edit(".Sayso/commands/x.md", false), "", "deny ask ask ask ask"},
		{edit("src/.mcp.json", false), "", "deny ask ask ask ask"},
		{edit(".sayso/notes/x.md", false), "", "deny ask allow allow allow"},
		{call("query"), "mcp(db/drop)", "deny ask ask ask allow"},
		{call("query"), "mcp(db/query)", "deny allow ask allow allow"},
		{call("a/b"), "mcp(db)", "deny allow ask allow allow"},
		{call("drop_all"), "mcp(db/*) !mcp(*/drop*)", "deny deny deny deny deny"},
	} {
		var got []string
		for _, mode := range strings.Fields("plan ask draft edit auto") {
			got = append(got, c.decide(base.in(mode, strings.Fields(c.rules)...)).Outcome.String())
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("case %d (%s): got %v, want %s", i, c.rules, got, c.want)
		}
	}
}

func TestAnEditOffersARuleForItsFileAlone(t *testing.T) {
	p := newProject(t).in("ask")
	const name = "app/[id]/(a) *.tsx"
	rules := p.Edit(p.path(name), false).Rules
	if len(rules) != 1 {
		t.Fatal(rules)
	}
	p = p.in("ask", rules[0].String())
	if p.Edit(p.path(name), false).Outcome != policy.Allow || p.Edit(p.path("app/i/(a) b.tsx"), false).Outcome != policy.Ask {
		t.Errorf("%s covers the wrong files", rules[0])
	}
	if d := p.Edit(p.path(".env"), false); len(d.Warnings) != 1 || len(d.Rules) != 0 {
		t.Errorf("a secrets file: %+v", d)
	}
}

func TestSettingsBehindALink(t *testing.T) {
	p := newProject(t)
	p.must("echo {} >servers.json; ln -s servers.json .mcp.json")
	w, err := workspace.Open(p.Root, workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	p.Policy = policy.New(w, nil)
	if d := p.in("auto").Edit(p.path(".mcp.json"), false); d.Outcome != policy.Ask {
		t.Errorf("%+v", d)
	}
}

func TestParseRule(t *testing.T) {
	for text, want := range map[string]string{
		" Bash( go test * ) ":    "bash(go test *)",
		"edit(docs/)":            "edit(docs/**)",
		"bash(rm '*.o')":         "bash(rm '*.o')",
		"go test":                "write bash(WORDS)",
		"bash()":                 "write bash(WORDS)",
		"write(x)":               "write bash(WORDS)",
		"bash(a && b)":           "one command",
		"bash(go test:*)":        "stand alone at the end",
		"bash(git * push)":       "stand alone at the end",
		`bash(echo "a)`:          "quote",
		"fetch(*.go.dev)":        "fetch(*.go.dev) <nil>",
		"fetch(https://go.dev/)": "a host alone",
		"fetch(go.*)":            "a host alone",
		"github(write)":          "github(read)",
		"read([a)":               "unclosed",
	} {
		if got := fmt.Sprint(policy.ParseRule(text)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestSecret(t *testing.T) {
	for want, names := range map[bool]string{
		true:  ".env a/.env.local prod.env .ENV tls.key id_rsa .ssh/config /home/u/.aws/credentials .netrc terraform.tfstate",
		false: ".env.example .env.local.sample example.env id_rsa.pub .ssh/id.pub env.go keys.go .env/bin/python credentials.go",
	} {
		for name := range strings.FieldsSeq(names) {
			if policy.Secret(name) != want {
				t.Errorf("Secret(%q) = %v", name, !want)
			}
		}
	}
}
