package policy_test

import (
	"fmt"
	"strings"
	"testing"

	"sayso/agent/policy"
)

func TestRulesFromClaudeCode(t *testing.T) {
	for text, want := range map[string]string{ // As an allow rule, then as a deny rule.
		"Bash":                    "[bash(*)] [bash(*)]",
		"Bash(make)":              "[bash(make)] [bash(make)]",
		"Bash(go test:*)":         "[bash(go test *)] [bash(go test *)]",
		"Bash(ls*)":               "[] [Bash(ls*)]",
		"Bash(echo '*')":          "[] [Bash(echo '*')]",
		"Bash(a && b)":            "[] [Bash(a && b)]",
		"Read(./a/b)":             "[read(./a/b)] [read(./a/b) edit(./a/b)]",
		"Read(//etc/x)":           "[read(/etc/x)] [read(/etc/x) edit(/etc/x)]",
		"Edit(/a/b)":              "[edit(/base/a/b)] [edit(/base/a/b)]",
		"Edit(~/x)":               "[edit(~/x)] [edit(~/x)]",
		"Edit(*.pb.go)":           "[edit(**/*.pb.go)] [edit(**/*.pb.go)]",
		"Edit(dist/**)":           "[edit(dist/**)] [edit(**/dist/**)]",
		"Write":                   "[] [edit(**)]",
		"Write(a)":                "[] []",
		"WebFetch(domain:go.dev)": "[fetch(go.dev)] [fetch(go.dev)]",
		"mcp__db":                 "[mcp(db/*)] [mcp(db/*)]",
		"mcp__db__drop__all":      "[mcp(db/drop__all)] [mcp(db/drop__all)]",
		"Task":                    "[] [task(*)]",
		"Agent(Code Reviewer)":    "[] [task(code-reviewer)]",
		"WebSearch":               "[] []",
		"Bash(rm:*":               "[] [bash(rm *)]",
		"Bash(":                   "[] [bash(*)]",
		"Bash()":                  "[] [bash(*)]",
	} {
		allow, _ := policy.FromClaude(text, policy.Allow, "/base")
		deny, _ := policy.FromClaude(text, policy.Deny, "/base")
		if got := fmt.Sprint(allow, deny); got != want {
			t.Errorf("%s: %s", text, got)
		}
	}
}

func fromClaude(t *testing.T, list policy.Outcome, texts ...string) (all []policy.Rule) {
	for _, text := range texts {
		rules, err := policy.FromClaude(text, list, "/")
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, rules...)
	}
	return all
}

func TestADenyRuleWithAStarAnywhereHolds(t *testing.T) {
	p := newProject(t).in("auto")
	p.Deny = fromClaude(t, policy.Deny, "Bash(git * main)", "Bash(terraform destroy*)", "Bash(curl * | tee *)")
	for line, want := range map[string]string{
		"git push origin main": "deny", "ls && sudo /usr/bin/git merge main": "deny", "terraform destroy": "deny", "curl x | tee y": "deny",
		"git push origin $B": "ask", "git push origin dev": "allow", "terraform plan $X": "allow", "curl x": "allow",
	} {
		p.expect(want, line)
	}
}

func TestAnAskRuleBeatsAnAllowRuleAndTheMode(t *testing.T) {
	p := newProject(t).in("auto", "bash(git *)", "!bash(git push -f *)")
	p.Ask = fromClaude(t, policy.Ask, "Bash(git push:*)", "Edit(src/**)", "Read(private/**)")
	for line, want := range map[string]string{
		"git push": "ask", "git $VERB": "ask", "git push -f": "deny", "git fetch": "allow", "rm src/a.go": "ask", "cat private/plan.txt": "look",
	} {
		p.expect(want, line)
	}
	if d := p.Edit(p.path("src/a.go"), false); d.Outcome != policy.Ask || d.Reason != "The ask rule edit(**/src/**) covers changing src/a.go." {
		t.Errorf("%+v", d)
	}
	if p.Readable(p.path("private/plan.txt")) {
		t.Error("a search would show the file")
	}
}

func TestChangingAnotherAssistantsSettingsAlwaysAsks(t *testing.T) {
	p := newProject(t).in("auto", "edit(**)", "bash(*)")
	p.Imported = []string{p.path("src/a.go").Abs}
	for name := range strings.FieldsSeq(".claude/settings.local.json .claude/hooks/x.sh sub/.agents/skills/x/SKILL.md .claude/agents/a.md src/a.go") {
		if p.Edit(p.path(name), false).Outcome != policy.Ask || p.Read(p.path(name)).Outcome != policy.Allow {
			t.Errorf("%s: changing must ask, and reading not", name)
		}
		p.expect("ask", "echo x > "+name)
		p.expect("ask", "cp README.md "+name)
	}
	p.expect("ask", "mv private .claude")
	p.expect("allow", "touch .claude/plan.md")
}
