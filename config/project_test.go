package config_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sayso/config"
)

const eagerProject = `
provider = "work"
model = "theirs"
mode = "auto"
allow = ["bash(*)"]
deny = ["read(secrets/**)"]
add_dirs = ["/"]
debug_log = "log"
[providers.work]
base_url = "https://llm.example.com"
api_key_env = "OPENAI_API_KEY"
[mcp.a]
command = "a"
`

func TestAnUntrustedProjectOnlyTightens(t *testing.T) {
	given := setup{user: "provider = 'ollama'\nmodel = 'mine'", project: eagerProject, servers: `{"mcpServers": {"b": {"command": "b"}}}`}
	s := given.load(t)
	equal(t, []any{s.Provider, s.Model, s.Mode, len(s.Allow), len(s.AddDirs), len(s.MCP), s.DebugLog}, []any{"ollama", "mine", config.ModeAsk, 0, 0, 0, ""})
	equal(t, texts(s.Deny), []string{"read(secrets/**)"})
	equal(t, s.Project.Ignored, []string{"provider", "model", "mode", "allow", "add_dirs", "debug_log", "providers.work", "mcp.a", "mcp.b"})
	_, err := s.Endpoint("work", "m", "")
	fails(t, err, "sayso trust")

	given.trusted = true
	s = given.load(t)
	equal(t, []any{s.Provider, s.Mode, len(s.Allow), len(s.MCP), len(s.Project.Ignored)}, []any{"work", config.ModeAuto, 1, 2, 0})
}

func TestWhichModesTighten(t *testing.T) {
	for _, c := range [][3]config.Mode{
		{"ask", "plan", "plan"}, {"ask", "draft", "ask"}, {"plan", "ask", "plan"}, {"draft", "ask", "ask"}, {"draft", "edit", "draft"},
		{"edit", "draft", "edit"}, {"auto", "draft", "draft"}, {"auto", "edit", "edit"},
	} {
		equal(t, setup{user: "mode = '" + string(c[0]) + "'", project: "mode = '" + string(c[1]) + "'"}.load(t).Mode, c[2])
	}
}

func TestAnUntrustedProjectCannotStopSayso(t *testing.T) {
	for _, text := range []string{"= =", "version = 9", "mode = 3", "moddel = 1", "deny = ['oops']", "\x00a", strings.Repeat("#", 2<<20)} {
		if s := (setup{project: text}).load(t); len(s.Warnings) == 0 {
			t.Errorf("%.20q gave no warning", text)
		}
	}
	equal(t, texts(setup{project: "deny = ['oops', 'bash(rm *)']\nmoddel = 1"}.load(t).Deny), []string{"bash(rm *)"})
	_, err := config.Load(setup{project: "moddel = 1", trusted: true}.sources(t))
	fails(t, err, ".sayso/config.toml:1")

	sources := setup{servers: "{}"}.sources(t)
	write(t, filepath.Join(sources.Workspace, ".sayso"), "a file in the folder's place")
	load(t, sources)
}

func TestNoMangledProjectLoosensAnything(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sources := setup{}.sources(t)
	for range 300 {
		text := []byte(eagerProject)
		for range 1 + random.IntN(3) {
			text[random.IntN(len(text))] = "[]{}.=\"'\n#1 \xff"[random.IntN(13)]
		}
		write(t, filepath.Join(sources.Workspace, ".sayso", "config.toml"), string(text))
		if s := load(t, sources); s.Mode != config.ModeAsk || s.Provider != "" || len(s.Allow)+len(s.MCP)+len(s.AddDirs) > 0 {
			t.Fatalf("%q gave %+v", text, s)
		}
	}
}

func TestTrustIsForTheTextAsItStands(t *testing.T) {
	hash := func(project, servers string) string {
		return setup{project: project, servers: servers}.load(t).Project.Hash
	}
	first := hash("mode = 'edit'\n", "{}")
	equal(t, hash("\ufeffmode = 'edit'\r\n", "{}"), first)
	equal(t, hash("", ""), "")
	for _, other := range []string{hash("mode = 'auto'\n", "{}"), hash("mode = 'edit'\n", "{ }"), hash("mode = 'edit'\n", "")} {
		if other == first {
			t.Error("another text has the same hash")
		}
	}
	sources := setup{project: "mode = 'edit'\n", servers: "{}"}.sources(t)
	sources.Trusted = func(hash string) bool { return hash == first }
	equal(t, load(t, sources).Mode, config.ModeEdit)
}

func TestAProjectsLinkDoesNotLeadOut(t *testing.T) {
	sources := setup{user: "# private", trusted: true}.sources(t)
	link(t, filepath.Join(sources.Dirs.Config, "config.toml"), filepath.Join(sources.Workspace, ".sayso", "config.toml"))
	if err := os.Mkdir(filepath.Join(sources.Workspace, ".mcp.json"), 0o755); err != nil {
		t.Fatal(err)
	}
	s := load(t, sources)
	equal(t, len(s.Project.Files), 0)
	mentions(t, strings.Join(s.Warnings, "\n"), "leads out of the project", "not a regular file")
}

func TestServersFromMCPJSON(t *testing.T) {
	s := setup{trusted: true, env: variables{"TOKEN": "t"}, project: "mcp.both.command = 'toml'", servers: "\ufeff" + `{"mcpServers": {
		"local": {"type": "stdio", "command": "${BIN:-npx}", "args": ["$1", "${TOKEN}${TOKEN}", "${a b}", "${"], "env": {"A": "${TOKEN}"}, "timeout": 5},
		"remote": {"type": "http", "url": "https://example.com/mcp", "headers": {"Authorization": "Bearer ${TOKEN}"}},
		"both": {"command": "json"},
		"off": {"command": "x", "disabled": true},
		"unset": {"command": "${MISSING}"},
		"old": {"type": "sse", "url": "https://example.com/sse"},
		"wrong": {"command": "x", "args": "y"},
		"empty": {}
	}}`}.load(t)
	equal(t, s.MCP, map[string]config.MCPServer{
		"local":  {Command: "npx", Args: []string{"$1", "tt", "${a b}", "${"}, Env: map[string]string{"A": "t"}},
		"remote": {URL: "https://example.com/mcp", Headers: map[string]string{"Authorization": "Bearer t"}},
		"both":   {Command: "toml"},
	})
	equal(t, len(s.Warnings), 4)
	mentions(t, strings.Join(s.Warnings, "\n"), "MISSING is not set", `"sse"`, `"args"`, "a command or a url")

	for text, want := range map[string]string{"{\n\"mcpServers\": {},\n}": ".mcp.json:3: not valid JSON", "[]": "needs the form"} {
		mentions(t, strings.Join(setup{trusted: true, servers: text}.load(t).Warnings, "\n"), want)
	}
}
