package policy_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sayso/agent/policy"
	"sayso/tools/workspace"
)

type row struct {
	project
	want, line string
}

func table(p project) []row {
	text, err := os.ReadFile("testdata/commands.txt")
	if err != nil {
		p.t.Fatal(err)
	}
	var rows []row
	for line := range strings.SplitSeq(string(text), "\n") {
		first, rest, _ := strings.Cut(line, " ")
		switch {
		case line == "" || first == "#":
		case first[0] == '[':
			p = p.in(strings.Trim(first, "[]"), slices.DeleteFunc(strings.Split(rest, "; "), func(s string) bool { return s == "" })...)
		default:
			rows = append(rows, row{p, first, strings.ReplaceAll(strings.TrimSpace(rest), "⏎", "\n")})
		}
	}
	return rows
}

func TestCommandTable(t *testing.T) {
	t.Parallel()
	for _, r := range table(newProject(t)) {
		r.expect(r.want, r.line)
		checkDecision(t, r.Policy, r.line)
	}
}

// checkDecision holds what is true of every decision.
func checkDecision(t *testing.T, p policy.Policy, line string) policy.Decision {
	d := p.Command(line, false)
	if (d.Outcome == policy.Allow) != (d.Reason == "") {
		t.Errorf("%q: %s with the reason %q", line, d.Outcome, d.Reason)
	}
	end := 0
	for _, span := range d.Spans {
		if span.Start < end || span.End <= span.Start || span.End > len(line) {
			t.Errorf("%q: spans %v", line, d.Spans)
		}
		end = span.End
	}
	for _, rule := range d.Rules {
		if stored, err := policy.ParseRule(rule.String()); err != nil || stored != rule {
			t.Errorf("%q: the rule %s comes back as %s, %v", line, rule, stored, err)
		}
	}
	if p.Allow = slices.Concat(p.Allow, d.Rules); len(d.Rules) > 0 && p.Command(line, false).Outcome != policy.Allow {
		t.Errorf("%q still asks under the rules that it offered: %v", line, d.Rules)
	}
	return d
}

func FuzzCommand(f *testing.F) {
	p := newProject(f)
	for _, r := range table(p) {
		f.Add(r.line)
	}
	p.Query = func(string, string, ...string) (string, bool, error) { return "", true, nil }
	f.Fuzz(func(t *testing.T, line string) {
		d := checkDecision(t, p.in("ask").Policy, line)
		if d.Outcome == policy.Allow && !d.ReadOnly {
			t.Errorf("%q may write, yet runs with no rule", line)
		}
		if plan := p.in("plan", "bash(*)").Command(line, false); plan.Outcome != policy.Deny && !d.ReadOnly {
			t.Errorf("%q may write, yet plan mode says %s", line, plan.Outcome)
		}
		if denied := p.in("auto", "!bash(git push *)").Command("git push\n"+line, false); denied.Outcome == policy.Allow {
			t.Errorf("%q hides a denied command", line)
		}
	})
}

func snapshot(t testing.TB, dir string) string {
	var all strings.Builder
	err := filepath.WalkDir(dir, func(name string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(name); filepath.Base(name) != "index" { // git refreshes it as it likes.
			fmt.Fprintf(&all, "%s %q\n", name, content)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all.String()
}

func TestWhatRunsUnaskedIsHarmless(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	before := snapshot(t, filepath.Dir(p.Root))
	for _, r := range table(p) {
		// go and gofmt keep counters in the home folder.
		if r.want == "run" && r.Mode == "ask" && len(r.Allow) == 0 && !strings.HasPrefix(r.line, "go") && strings.Contains(p.run(r.line).Output, canary) {
			t.Errorf("%q showed a secret", r.line)
		}
	}
	if snapshot(t, filepath.Dir(p.Root)) != before {
		t.Error("a read-only command changed a file")
	}
}

func TestSpansPointAtWhatNeedsApproval(t *testing.T) {
	p := newProject(t).in("ask")
	for line, want := range map[string]string{
		"ls && touch x":            "touch x",
		"echo 漢字 > a":              "> a",
		"ls $(touch x)":            "touch x",
		"find . -delete":           "find . -delete",
		`ls "open`:                 `ls "open`,
		"make; ls; cat .env":       "make|cat .env",
		"ls; sh -c 'ls; touch x'":  "sh -c 'ls; touch x'",
		"make > log && wc -l <log": "make > log",
	} {
		var parts []string
		for _, span := range p.Command(line, false).Spans {
			parts = append(parts, line[span.Start:span.End])
		}
		if got := strings.Join(parts, "|"); got != want {
			t.Errorf("%s: points at %q, want %q", line, got, want)
		}
	}
}

func TestOfferedRules(t *testing.T) {
	p := newProject(t).in("ask")
	for line, want := range map[string]string{
		"export A=1 && go test ./...":        "[bash(go test *)]",
		"go vet ./... && go test -race | wc": "[bash(go vet ARG...) bash(go test *)]",
		"timeout 9 npm run build -- --watch": "[bash(npm run build *)]",
		"python3 -m pytest -q":               "[bash(python3 -m pytest *)]",
		"PYTHONPATH=src pytest -x":           "[bash(PYTHONPATH=src pytest *)]",
		"python3 -c 'print(1)'":              "[bash(python3 -c 'print(1)')]",
		"rm *.o":                             "[bash(rm '*.o')]",
		"git reset --hard":                   "[bash(git reset --hard)]",
		"git log ../other":                   "[bash(git log ../other)]", // It is the home folder.
		"gh pr view 7 && gh run list":        "[github(read)]",
		"make test > log":                    "[bash(make test > log)]",
		"python3 - <<'E'\nprint(1)\nE":       "[]",
		"cat README.md | sh":                 "[]",
		"make; cat .env":                     "[]",
	} {
		if got := fmt.Sprint(p.Command(line, false).Rules); got != want {
			t.Errorf("%s: offers %s, want %s", line, got, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	p := newProject(t)
	for _, mode := range []string{"ask", "auto"} {
		if d := p.in(mode).Command("ls && sudo rm -rf src; git reset --hard", false); len(d.Warnings) != 2 {
			t.Errorf("%s mode: %q", mode, d.Warnings)
		}
	}
}

func TestNetworkAsksOnlyWhenConfined(t *testing.T) {
	p := newProject(t)
	for mode, want := range map[string]policy.Outcome{"confined": policy.Ask, "auto": policy.Allow, "ask": policy.Allow} {
		if d := p.in(mode, "bash(npm *)").Command("npm install", true); d.Outcome != want || len(d.Rules) > 0 {
			t.Errorf("%s: %+v", mode, d)
		}
	}
}

func TestAnUnconfinedDraftAsksAsAskModeDoes(t *testing.T) {
	p := newProject(t).in("draft", "bash(make *)")
	p.expect("run", "ls")
	p.expect("allow", "make")
	if d := p.Command("npm test", false); d.Outcome != policy.Ask || len(d.Rules) == 0 {
		t.Errorf("got %+v", d)
	}
}

func TestTextThatShellsReadDifferently(t *testing.T) {
	p := newProject(t).in("ask")
	for _, line := range []string{
		"echo a\r#; touch x", "ls # \\\ntouch x", "echo a\\\n#; touch x", `echo ""#; touch x`, "echo \"$\\\n(touch x)\"",
		"cat <<E\nE\\\n\ntouch x\nE", strings.Repeat("(", 1_000_000), strings.Repeat("eval ", 100) + "ls",
	} {
		p.expect("ask", line)
	}
}

func TestARepositorysOwnProgramsAsk(t *testing.T) {
	t.Parallel()
	p := newProject(t).in("ask")
	for _, setting := range []string{"core.fsmonitor", "diff.external", "diff.x.textconv", "filter.x.clean", "gpg.program"} {
		p.must("git config " + setting + " ./helper")
		p.expect("ask", "git status")
		p.must("git config --unset " + setting)
	}
	p.must("git config --global diff.x.textconv mine; git config core.sshCommand ssh; git config core.pager less")
	p.expect("run", "git status")
	p.must("git config remote.origin.promisor true")
	p.expect("ask", "git log")
	p.must("git config --unset remote.origin.promisor; mkdir -p .git/hooks; touch .git/hooks/post-index-change")
	p.expect("ask", "git diff")

	p.must(`rm .git/hooks/post-index-change; git init -q --bare bare; git -C bare config diff.external ./helper
		git init -q inner; git -C inner commit -q --allow-empty -m x; git add inner`)
	p.expect("run", "git status")
	p.expect("ask", "cd bare && git log -p")
	p.must("git -C inner config core.fsmonitor 'touch ../ran'")
	p.expect("ask", "git diff")
	p.in("plan").expect("deny", "git status")
	p.must("test ! -e ran")
}

func TestManySubmodules(t *testing.T) {
	t.Parallel()
	p := newProject(t).in("ask")
	p.must(`git init -q --template= m0; git -C m0 commit -q --allow-empty -m x; for i in $(seq 69); do cp -R m0 m$i; done; git add m[0-9]* 2>/dev/null`)
	p.expect("run", "git status --short")
	p.must("git -C m9 config core.fsmonitor ./helper") // The last, by name.
	p.expect("ask", "git status --short")
}

func TestDeepNestingIsNotFollowed(t *testing.T) {
	p := newProject(t)
	nested := func(depth int) string { return strings.Repeat("echo $(", depth) + "ls" + strings.Repeat(")", depth) }
	p.in("ask").expect("run", nested(40))
	p.in("ask").expect("run", strings.Repeat("ls && ", 200)+"ls")
	if d := p.in("ask").Command(nested(3000), false); d.Outcome != policy.Ask || !strings.Contains(d.Reason, "too deeply") {
		t.Errorf("%+v", d)
	}
	p.in("auto", "!bash(git push *)").expect("ask", nested(3000))
}

func TestContentNamedByItsID(t *testing.T) {
	p := newProject(t).in("ask")
	p.expect("look", "git show "+p.must("git rev-parse --short HEAD~1:old.pem"))
	p.expect("run", "git show "+p.must("git rev-parse --short HEAD")+" -- src")
}

func TestAWorkspaceInsideARepository(t *testing.T) {
	p := newProject(t).in("ask")
	w, err := workspace.Open(filepath.Join(p.Root, "src"), workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	p.Root, p.Resolve = w.Root(), w.Resolve
	p.expect("run", "git status; git diff HEAD~1 .")
	p.expect("look", "git diff")
	p.expect("look", "git show HEAD:README.md")
}

func TestRipgrep(t *testing.T) {
	if _, err := exec.LookPath("rg"); err != nil {
		t.Skip("needs ripgrep")
	}
	p := newProject(t).in("ask")
	for _, line := range []string{"rg -n KEY", "rg -t go -C 2 KEY . src", "rg --files --hidden", "ls | rg -uu KEY"} {
		p.expect("run", line)
	}
	for _, line := range []string{"rg -uu KEY", "rg --no-ignore KEY", "rg -g '.e*' KEY", "rg KEY certs", "rg -e KEY .env", "rg KEY .."} {
		p.expect("look", line)
	}
	p.in("ask", "!read(private)").expect("deny", "cd src && rg x ..")
}

func BenchmarkCommand(b *testing.B) {
	p := newProject(b).in("ask", "bash(go test *)")
	for name, line := range map[string]string{
		"pipeline": "cd src && go test ./... 2>&1 | tail -20", "git": "git status && git diff",
		"nested 300": strings.Repeat("echo $(", 300) + strings.Repeat(")", 300), "nested 3000": strings.Repeat("echo $(", 3000) + strings.Repeat(")", 3000),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				p.Command(line, false)
			}
		})
	}
}
