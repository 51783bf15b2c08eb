package tools_test

import (
	"encoding/json"
	"strings"
	"testing"

	"sayso/tools"
)

func TestDefinitionsAreSmallAndTrue(t *testing.T) {
	definitions := tools.Builtin().Definitions()
	if encoded, err := json.Marshal(definitions); err != nil || len(definitions) != 11 || len(encoded) > 3500 {
		t.Errorf("%d definitions in %d bytes: %v", len(definitions), len(encoded), err)
	}
	p := newProject(t, nil)
	for _, d := range definitions {
		var schema struct{ Required []string }
		check(t, json.Unmarshal(d.Parameters, &schema))
		for _, absent := range schema.Required {
			args := arguments{}
			for _, name := range schema.Required {
				args[name] = "x.md"
			}
			args[absent] = nil
			wantParts(t, p.call(d.Name, args), `[tool] The argument "`+absent+`" is missing`)
		}
	}
}

func TestFindKnowsOtherSpellings(t *testing.T) {
	registry := tools.Builtin()
	for spelling, want := range map[string]string{"read": "read_file", "Write": "write_file", "patch_file": "edit_file", "search": "grep", "Bash": "bash"} {
		tool, err := registry.Find(spelling)
		check(t, err)
		wantText(t, tool.Definition().Name, want)
		if n := len(registry.With(tool).Definitions()); n != 11 {
			t.Errorf("adding %s again gave %d tools", want, n)
		}
	}
	_, err := registry.Find("teleport")
	wantParts(t, err.Error(), "[tool] ", "teleport", "read_file, write_file")
}

func TestParseArgs(t *testing.T) {
	for raw, target := range map[string]string{"": "", "null": "", `{"fileName":"a"}`: "a", `"{\"command\":\"ls\"}"`: "ls", `{"path":7}`: "7"} {
		args, err := tools.ParseArgs([]byte(raw))
		check(t, err)
		wantText(t, args.Target(), target)
		if !json.Valid(args.Raw()) || args.Raw()[0] != '{' {
			t.Errorf("%s is kept as %s", raw, args.Raw())
		}
	}
	for _, raw := range []string{`{"path":`, `[]`, `"text"`, `{}{}`} {
		if _, err := tools.ParseArgs([]byte(raw)); err == nil || !strings.HasPrefix(err.Error(), "[tool] ") {
			t.Errorf("%s: %v", raw, err)
		}
	}
	p := newProject(t, nil)
	wantParts(t, p.call("read_file", arguments{"path": "f", "limit": "many"}), `"limit" must be a whole number`)
	wantParts(t, p.call("grep", arguments{"pattern": "f", "ignore_case": "perhaps"}), `"ignore_case" must be true or false`)
	wantParts(t, p.call("write_file", arguments{"path": "f", "content": []int{1}}), `"content" must be a string`)
}

func TestBound(t *testing.T) {
	wantText(t, tools.Bound("a\nb\n", 2, 4), "a\nb\n")
	wantText(t, tools.Bound(numbered(100), 5, 0), "line 1\nline 2\n[96 lines left out here: a result holds 5 lines or 51200 bytes]\nline 99\nline 100\n")
	for _, text := range []string{numbered(1000), strings.Repeat("中", 9000), strings.Repeat("中", 1500) + "\nend"} {
		if got := tools.Bound(text, 0, 1000); len(got) > 1000 || got[:3] != text[:3] || strings.Contains(got, "[0 lines") {
			t.Errorf("%d bytes: %s", len(got), got)
		}
	}
}

// careless is a tool that does not say what it does.
type careless struct{ tools.Tool }

func (careless) Definition() tools.Definition { return tools.Definition{Name: "careless"} }

func TestAToolWithoutAnEffectIsRefused(t *testing.T) {
	registry := tools.Builtin().With(careless{})
	if _, err := registry.Find("careless"); err == nil {
		t.Error("it can be called")
	}
	for _, d := range registry.Definitions() {
		if d.Effect == 0 {
			t.Errorf("%s declares no effect", d.Name)
		}
	}
}
