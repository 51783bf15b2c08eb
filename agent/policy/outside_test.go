package policy_test

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"sayso/agent/policy"
	"sayso/tools/workspace"
)

func (p project) beside(name string) workspace.Path {
	abs := filepath.Join(filepath.Dir(p.Root), name)
	return workspace.Path{Abs: abs, Name: filepath.ToSlash(abs)}
}

func TestAReadOutsideAsksAndOffersItsFolder(t *testing.T) {
	p := newProject(t)
	p.must("mkdir -p '../lib [1]/sub' ../lib2; cd '../lib [1]'; echo x | tee a.txt sub/b.txt .env ../lib2/c.txt; ln -s ../lib2 link")
	for mode := range strings.FieldsSeq("plan ask draft edit auto") {
		if d := p.in(mode, "read(**)").Read(p.beside("lib [1]/a.txt")); d.Outcome != policy.Ask || !d.Outside {
			t.Errorf("%s: %+v", mode, d)
		}
	}
	p = p.in("ask")
	rules := p.Read(p.beside("lib [1]/a.txt")).Rules
	if byCommand := p.Command("cat '../lib [1]/a.txt'", false).Rules; len(rules) != 1 || fmt.Sprint(byCommand) != fmt.Sprint(rules) {
		t.Fatal(rules, byCommand)
	}
	p = p.in("ask", rules[0].String())
	for name, want := range map[string]policy.Outcome{
		"lib [1]": policy.Allow, "lib [1]/sub/b.txt": policy.Allow, "lib [1]/.env": policy.Ask, "lib2/c.txt": policy.Ask, ".": policy.Ask,
	} {
		if got := p.Read(p.beside(name)).Outcome; got != want {
			t.Errorf("%s: %s", name, got)
		}
	}
	p.expect("run", "cd '../lib [1]' && cat sub/b.txt")
	p.expect("look", "cat '../lib [1]/link/c.txt'")
	p.expect("look", "grep -r x '../lib [1]'")
	if d := p.Edit(p.beside("lib [1]/a.txt"), false); d.Outcome == policy.Allow {
		t.Error("leave to read is leave to write")
	}
}

func TestTheHomeFolderIsNeverOffered(t *testing.T) {
	p := newProject(t).in("ask")
	for name, want := range map[string]string{"other/file": "[read(" + p.beside("other/file").Name + ")]", "other": "[]", ".": "[]"} {
		if got := fmt.Sprint(p.Read(p.beside(name)).Rules); got != want {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestDependenciesAreReadUnasked(t *testing.T) {
	p := newProject(t).in("ask")
	dirs := []string{"other/go/pkg/mod/x@v1", "other/.cargo/registry/src/x", "venv/lib/python3.13/site-packages/x"}
	for _, dir := range dirs {
		p.must("mkdir -p ../" + dir)
	}
	for _, dir := range dirs {
		if d := p.Read(p.beside(dir + "/a.txt")); d.Outcome != policy.Allow {
			t.Errorf("%s: %+v", dir, d)
		}
		p.expect("run", "grep -rn x ../"+dir)
		p.expect("look", "cat ../"+dir+"/server.key")
		p.in("ask", "!read(../"+dir+")").expect("deny", "cat ../"+dir+"/a.txt")
	}
	p.expect("look", "cat ~/.cargo/credentials.toml")
}

func TestFetch(t *testing.T) {
	base := newProject(t)
	for _, c := range []struct {
		mode, rules, address string
		private              bool
		want                 string
	}{
		{"ask", "", "https://Go.dev./doc", false, "ask [fetch(go.dev)]"},
		{"plan", "fetch(go.dev)", "https://go.dev:8443/", false, "allow []"},
		{"ask", "fetch(go.dev)", "https://go.dev@example.com/", false, "ask [fetch(example.com)]"},
		{"ask", "fetch(*.go.dev)", "https://pkg.go.dev/", false, "allow []"},
		{"ask", "fetch(*.go.dev)", "https://notgo.dev/", false, "ask [fetch(notgo.dev)]"},
		{"auto", "", "https://go.dev/", false, "allow []"},
		{"auto", "fetch(*)", "http://localhost/", false, "ask [fetch(localhost:80)]"},
		{"auto", "", "http://[::ffff:10.0.0.1]/", false, "ask [fetch([::ffff:10.0.0.1]:80)]"},
		{"auto", "", "https://wiki.example/", true, "ask [fetch(wiki.example:443)]"},
		{"auto", "fetch(127.0.0.1:81)", "http://127.0.0.1:82/", false, "ask [fetch(127.0.0.1:82)]"},
		{"ask", "fetch([::1]:81)", "http://[::1]:81/", false, "allow []"},
		{"auto", "fetch(go.dev) !fetch(GO.dev:443)", "https://go.dev./", false, "deny []"},
	} {
		page, err := url.Parse(c.address)
		if err != nil {
			t.Fatal(err)
		}
		d := base.in(c.mode, strings.Fields(c.rules)...).Fetch(page, c.private)
		if got := fmt.Sprint(d.Outcome, " ", d.Rules); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
