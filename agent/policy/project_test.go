package policy_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sayso/agent/policy"
	"sayso/config"
	"sayso/tools/shell"
	"sayso/tools/workspace"
)

// canary stands in every file that must not be shown unasked.
const canary = "KEY=canary"

// project is a repository with secrets in it, in its history and beside it.
type project struct {
	policy.Policy
	t      testing.TB
	runner *shell.Runner
}

func newProject(t testing.TB) project {
	root := filepath.Join(t.TempDir(), "project")
	if err := os.Mkdir(root, 0o700); err != nil {
		t.Fatal(err)
	}
	w, err := workspace.Open(root, workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	home := filepath.Join(filepath.Dir(w.Root()), "other")
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1", "token=" + canary}
	p := project{policy.New(w, env, filepath.Join(w.Root(), "data")), t, shell.NewRunner(w.Root(), env)}
	p.Home = home
	t.Cleanup(p.runner.Close)
	p.must(`mkdir src certs private odd ~ && git config --global user.name n && git config --global user.email n@example.com
		for f in .env certs/server.key old.pem ~/file; do echo ` + canary + ` >$f; done
		for f in README.md 'my notes.txt' .env.example src/a.go src/b.go private/plan.txt odd/-ox; do echo Total >"$f"; done
		ln -s certs innocent.link; ln -s ../other out.link; printf '.env\ncerts\n' >.gitignore
		git init -qb main .; git add .; git commit -qm first
		git rm -q old.pem; echo more >>src/a.go; git commit -qam second; echo more >>README.md`)
	return p
}

func (p project) run(line string) shell.Outcome {
	p.t.Helper()
	outcome, err := p.runner.Run(p.t.Context(), shell.Spec{Command: line})
	if err != nil {
		p.t.Fatal(err)
	}
	return outcome
}

func (p project) must(script string) string {
	p.t.Helper()
	outcome := p.run("set -e\n" + script)
	if !outcome.Succeeded() {
		p.t.Fatal(outcome.Report())
	}
	return strings.TrimSpace(outcome.Output)
}

// in returns the project in a mode, or "confined", with rules. A deny rule starts with "!".
func (p project) in(mode string, rules ...string) project {
	p.Mode, p.Confined, p.Allow, p.Deny = config.Mode(mode), false, nil, nil
	if mode == "confined" {
		p.Mode, p.Confined = config.ModeDraft, true
	}
	for _, text := range rules {
		rule, err := policy.ParseRule(strings.TrimPrefix(text, "!"))
		switch {
		case err != nil:
			p.t.Fatal(err)
		case text[0] == '!':
			p.Deny = append(p.Deny, rule)
		default:
			p.Allow = append(p.Allow, rule)
		}
	}
	return p
}

func verdict(d policy.Decision) string {
	switch {
	case d.ReadOnly && d.Outcome == policy.Allow:
		return "run"
	case d.ReadOnly && d.Outcome == policy.Ask:
		return "look"
	}
	return d.Outcome.String()
}

func (p project) expect(want, line string) {
	p.t.Helper()
	if d := p.Command(line, false); verdict(d) != want {
		p.t.Errorf("%s mode: %q: got %s, want %s: %s", p.Mode, line, verdict(d), want, d.Reason)
	}
}
