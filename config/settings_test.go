package config_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"sayso/config"
)

func asUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

// savedForms gives a text as editors save it.
func savedForms(text string) map[string]string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	return map[string]string{
		"clean": text, "BOM": "\ufeff" + text, "CRLF": crlf, "CR": strings.ReplaceAll(text, "\n", "\r"),
		"UTF-16 LE": asUTF16(binary.LittleEndian, "\ufeff"+crlf), "UTF-16 BE": asUTF16(binary.BigEndian, "\ufeff"+text),
		"UTF-16 without a mark": asUTF16(binary.LittleEndian, text), "Windows-1252": strings.ReplaceAll(crlf, "é", "\xe9"),
		"no final newline": strings.TrimSpace(text), "DOS end mark": crlf + "\x1a",
	}
}

func TestTheSampleLoadsHoweverItIsSaved(t *testing.T) {
	sample, err := config.ReadText("testdata/config-v1.toml")
	if err != nil {
		t.Fatal(err)
	}
	forms := savedForms(sample)
	forms["capitals and spaces"] = strings.NewReplacer(`"edit"`, `"Edit "`, `"work"`, `"Work"`, `"high"`, `"HIGH"`, `"chat"`, `"Chat"`, `"light"`, `"Light"`).Replace(sample)
	forms["trailing slash"] = strings.ReplaceAll(sample, "/v1", "/v1/")
	forms["whole address"] = strings.ReplaceAll(sample, "/v1", "/v1/chat/completions")
	forms["dollar sign"] = strings.ReplaceAll(sample, "WORK_KEY", "$WORK_KEY")
	forms["no version"] = strings.ReplaceAll(sample, "version = 1", "")
	for name, text := range forms {
		t.Run(name, func(t *testing.T) {
			given := setup{user: text, env: variables{"WORK_KEY": "key\r\n", "WORK_TOKEN": "token\n"}}
			equal(t, given.endpoint(t), config.Endpoint{
				Provider: "work", BaseURL: "https://llm.example.com/v1", API: "chat", Key: "key", KeyEnv: "WORK_KEY",
				Model: "big-coder", Effort: "high", ContextWindow: 131072, MaxOutput: 8192,
				Headers: map[string]string{"X-Team": "tools", "X-Token": "token"},
				Body:    map[string]json.RawMessage{"temperature": []byte("0.2"), "provider": []byte(`{"order":["a","b"]}`)},
				Prices:  config.Prices{Input: 3, CachedInput: 0.3, Output: 15},
			})
			s := given.load(t)
			equal(t, []any{s.Mode, s.MaxSteps, s.Theme, s.Notify, s.Mouse}, []any{config.ModeEdit, 50, "light", false, true})
			equal(t, texts(s.Allow), []string{"bash(go test *)", "edit(docs/café/**)"})
			mentions(t, s.Deny[0].Origin, "config.toml:7")
			equal(t, s.MCP, map[string]config.MCPServer{"files": {Command: "mcp-server-filesystem", Args: []string{"."}}})
		})
	}
}

func TestDefaults(t *testing.T) {
	s := load(t, config.Sources{})
	equal(t, []any{s.Mode, s.MaxSteps, s.Theme, s.Notify, s.Mouse, s.Model}, []any{config.ModeAsk, 200, "auto", true, true, ""})
}

func TestStrongerLayersWinAndListsAddUp(t *testing.T) {
	home := t.TempDir()
	sources := setup{
		user:    "mode = 'auto'\nmax_steps = 1\nmouse = false\nnotify = false\ndeny = ['bash(a)']\nadd_dirs = ['~/lib']\ndebug_log = '~/log'",
		project: "mode = 'edit'\nmax_steps = 2\nmouse = true\ndeny = ['bash(b)']\ncharset = 'GBK'", trusted: true,
		flags: config.Flags{Mode: "Plan", Deny: []string{"bash(c)"}, AddDirs: []string{"../other", "~/lib"}},
		env:   variables{"HOME": home},
	}.sources(t)
	s := load(t, sources)
	equal(t, []any{s.Mode, s.MaxSteps, s.Mouse, s.Notify, s.Charset}, []any{config.ModePlan, 2, true, false, "gbk"})
	equal(t, s.Deny[1:], []config.RuleText{{Text: "bash(b)", Origin: ".sayso/config.toml:4"}, {Text: "bash(c)", Origin: "--deny"}})
	equal(t, s.AddDirs, []string{filepath.Join(home, "lib"), filepath.Join(sources.Workspace, "..", "other")})
	equal(t, s.DebugLog, filepath.Join(home, "log"))
}

func TestAFaultNamesItsPlaceAndFix(t *testing.T) {
	for text, want := range map[string][]string{
		"\n\nmoddel = 'x'":                          {"config.toml:3: moddel", `nearest is "model"`},
		"Mode = 'ask'":                              {`nearest is "mode"`},
		"timeout = 1":                               {`nearest is "stall_timeout"`},
		"temperature = 0.2":                         {"body = {"},
		"[mcp_servers.a]":                           {"those here are version, provider", "mcp"},
		"max-steps = 1":                             {`nearest is "max_steps"`},
		"[provider.a]\nbase_url = 'x'":              {":1: provider: needs text in quotes, not a table"},
		"[providers.ollama]\n\nbase_ulr = 'x'":      {":3: providers.ollama.base_ulr", `"base_url"`},
		"[providers.ollama]\nmode = 'ask'":          {":2:", "top of the file"},
		"[providers.openai.models.gpt-4.1]":         {":1:", "needs quotes"},
		"[providers.openai]\napi_key = 'hunter2'":   {":2:", "api_key_env"},
		"providers.a.api_key_env = 'sk-hunter2'":    {":1:", "not the key"},
		"[providers.olama]\napi = 'chat'":           {":1:", "needs a base_url", `"ollama"`},
		"[providers.openai]\nbody = { a = nan }":    {":2:", "JSON"},
		"provider = 'antropic'":                     {":1:", `nearest is "anthropic"`},
		"mode = 'yolo'":                             {":1: mode", "plan, ask, draft, edit or auto"},
		"effort = 'very high'":                      {"not one word"},
		"```toml\n```":                              {"backticks"},
		"api = 'rest'":                              {"chat, responses or anthropic"},
		"base_url = 'ftp://x'":                      {":1: base_url", "http://"},
		"max_steps = '5'":                           {":1: max_steps: needs a whole number above 0, without quotes, not text"},
		"context_window = -1":                       {"not -1"},
		"notify = 'no'":                             {"true or false"},
		"allow = 'bash(ls)'":                        {"needs a list"},
		"deny = [1]":                                {"needs a list"},
		"\nallow = ['ls']":                          {":2: not a rule"},
		"[mcp.a]\nenv = { PORT = 1 }":               {":2: mcp.a.env.PORT: needs text"},
		"[mcp.a]\nargs = []":                        {":1: mcp.a", "a command or a url"},
		"providers.xai.models.m.prices.input = 'a'": {"a number such as"},
		"\nmodel = qwen":                            {":2: not valid TOML", "needs quotes"},
		"model = “qwen”":                            {"straight quotes"},
		"model\u00a0= 'qwen'":                       {"unusual space"},
		"model: qwen":                               {`name = "value"`},
		`debug_log = "C:\Users\log"`:                {"single quotes"},
		"model = 'a'\nmodel = 'b'":                  {":2: not valid TOML"},
		"moddel = 1\nthem = 2":                      {":1: moddel", ":2: them"},
		"version = 2\nfuture = true":                {":1: version 2 needs a newer sayso"},
		"a\x00b":                                    {"not text"},
	} {
		t.Run(text, func(t *testing.T) {
			_, err := config.Load(setup{user: text}.sources(t))
			if fails(t, err, want...); strings.Contains(err.Error(), "hunter2") {
				t.Errorf("the key is quoted: %v", err)
			}
		})
	}
}

func TestBadFlagsAreNamed(t *testing.T) {
	_, err := config.Load(config.Sources{Flags: config.Flags{Mode: "x", API: "x", BaseURL: "ftp://x", MaxSteps: -1}})
	fails(t, err, "--mode:", "--api:", "--base-url:", "--max-steps:")
	_, err = config.Load(setup{env: variables{"SAYSO_PROVIDER": "x"}}.sources(t))
	fails(t, err, "SAYSO_PROVIDER:")
}

func TestUserDirs(t *testing.T) {
	home, other := t.TempDir(), t.TempDir()
	env := variables{"HOME": home, "XDG_CONFIG_HOME": "relative", "XDG_DATA_HOME": other}
	dirs, _ := config.UserDirs(func(name string) string { return env[name] })
	equal(t, dirs, config.Dirs{Config: filepath.Join(home, ".config", "sayso"), Data: filepath.Join(other, "sayso")})
	_, err := config.UserDirs(func(string) string { return "" })
	fails(t, err, "set HOME")
}

func TestTheManualHasExactlyTheSettingsAndItsExamplesLoad(t *testing.T) {
	data, err := os.ReadFile("../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	var documented []string
	for _, table := range regexp.MustCompile(`(?m)^\| Setting .*\n(\|.*\n)+`).FindAll(data, -1) {
		for _, row := range regexp.MustCompile("(?m)^\\| `(.*?)`").FindAllSubmatch(table, -1) {
			documented = append(documented, string(row[1]))
		}
	}
	equal(t, slices.Sorted(slices.Values(documented)), slices.Sorted(slices.Values(config.SettingNames())))
	for _, example := range regexp.MustCompile("(?s)```toml\r?\n(.*?)```").FindAllSubmatch(data, -1) {
		setup{user: string(example[1])}.load(t)
	}
}

func TestTheDefaultEffortUndoesAWeakerOne(t *testing.T) {
	given := setup{user: "provider = 'ollama'\nmodel = 'm'\neffort = 'high'", flags: config.Flags{Effort: "Default"}}
	equal(t, given.endpoint(t).Effort, "")
}

func TestAKeyIsTakenAsPeopleCopyIt(t *testing.T) {
	for _, raw := range []string{"sk-1\r\n", `"sk-1"`, "Bearer sk-1", "\u200bsk-1 "} {
		equal(t, setup{user: "provider = 'groq'\nmodel = 'm'", env: variables{"GROQ_API_KEY": raw}}.endpoint(t).Key, "sk-1")
	}
}

func TestChecksAddUpAndAProjectsNeedTrust(t *testing.T) {
	s := setup{user: `checks = ["go vet"]`, project: `checks = ["make", " go vet "]`, flags: config.Flags{Checks: []string{"go test"}}}
	untrusted := s.load(t)
	equal(t, untrusted.Checks, []string{"go vet", "go test"})
	equal(t, untrusted.Project.Ignored, []string{"checks"})
	s.trusted = true
	equal(t, s.load(t).Checks, []string{"go vet", "make", "go test"})
}

func TestKeysComeFromTheUserOnly(t *testing.T) {
	settings := setup{
		user:    "[keys.review]\napply = 'Y'\nnext_hunk = [']', 'ctrl+j']",
		project: "[keys.review]\napply = 'j'",
		trusted: true,
	}.load(t)
	var got []string
	for _, binding := range settings.Keys {
		got = append(got, fmt.Sprint(filepath.Base(binding.Origin), " ", binding.Table, ".", binding.Action, binding.Keys))
	}
	equal(t, got, []string{"config.toml:2 review.apply[Y]", "config.toml:3 review.next_hunk[] ctrl+j]"})
	equal(t, settings.Warnings, []string{".sayso/config.toml:1: keys are ignored here: only your own settings can change them"})
}
