//go:build unix

package main

import (
	"strings"
	"testing"

	"sayso/tools/draft"
)

// needsConfinement skips a test whose commands must run unasked.
func needsConfinement(t *testing.T) {
	t.Helper()
	if err := draft.Probe(); err != nil {
		t.Skip(err)
	}
}

func TestACommandRunsInTheDraftOfARealisticProject(t *testing.T) {
	t.Parallel()
	for _, copied := range []string{"", "1"} {
		p := newProject(t, map[string]string{"a": ten},
			calls(edit("a", "2", "two"), bash("cat a dist/app.js GUIDE.md vendor/library/library.txt; git status --short")), says("Done")).realistic()
		p.env = append(p.env, draft.CopyVariable+"="+copied)
		p.run(0, "-p", "go", "--patch", "../out.patch")
		wantIn(t, p.told(), "two\n", "built\n# Guide\nlibrary\n M a")
		p.wantFile("a", ten)
	}
}

// unconfinable has drafts use a private copy, as on a system without user namespaces.
func (p *project) unconfinable() *project {
	p.env = append(p.env, draft.CopyVariable+"=1")
	return p
}

func TestWithoutConfinementACommandAsksAndRunsInACopy(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": ten}, calls(edit("a", "2", "two"), bash("cp a copy; pwd -P")), says("Copied")).unconfinable()
	u := p.open("--mode", "draft")
	u.say("go")
	u.WaitFor("It runs in a private copy")
	u.answer(runOpen, "y")
	u.WaitFor(editsOpen)
	p.wantFile("a", ten)
	p.wantFile("copy", absent)
	u.answer(editsOpen, "y")
	u.WaitFor(idle)
	p.wantFile("copy", tenWith("2", "two"))
	if told := p.told(); !strings.Contains(told, p.root) || strings.Contains(told, "caches") {
		t.Errorf("the model was told %q", told)
	}
}

func TestWithoutConfinementACommandSentToADraftAsksAgainOnlyToWarn(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": ten}, calls(bash("cp a copy")), says("Copied"), calls(bash("cp a other")), says("Again")).unconfinable()
	u := p.open("go")
	u.answer(runOpen, "d")
	u.answer("It runs in a private copy", "y")
	u.WaitFor(editsOpen)
	p.wantFile("copy", absent)
	u.answer(editsOpen, "y")
	u.WaitFor(idle)
	p.wantFile("copy", ten)

	u.say("more")
	u.answer(runOpen, "d")
	u.WaitFor("other +10")
}

func TestWithoutConfinementATrialSaysSoAndRunsOnWhatIsTicked(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": ten}, calls(edit("a", "2", "two"), edit("a", "9", "nine"))).unconfinable()
	u := p.openAt(160, 45, "go")
	u.answer(editsOpen, "space", "t")
	u.WaitFor("It runs in a private copy")
	u.say("tr -d '\\n' < a; rm a")
	u.WaitFor("12345678nineten")
	p.wantFile("a", ten)
}

func TestWithoutConfinementAPatchHoldsWhatAllowedCommandsDid(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": ten},
		calls(edit("a", "2", "two"), bash("cp a copy")), calls(bash("touch unlisted"))).unconfinable()
	r := p.run(3, "-p", "go", "--patch", "../out.patch", "--allow", "bash(cp *)")
	wantIn(t, r.stderr, "private copy")
	wantIn(t, p.read("../out.patch"), "-2\n+two\n", "+++ b/copy", "+1\n+two\n")
	p.wantFile("a", ten)
	p.wantFile("copy", absent)
	p.wantFile("unlisted", absent)
}
