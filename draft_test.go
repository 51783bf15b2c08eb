//go:build unix

package main

import (
	"path/filepath"
	"testing"

	"sayso/tools/sandbox"
)

func needsConfinement(t *testing.T) {
	t.Helper()
	if err := sandbox.Probe(); err != nil {
		t.Skip(err)
	}
}

func TestACommandRunsInTheDraftOfARealisticProject(t *testing.T) {
	t.Parallel()
	needsConfinement(t)
	p := newProject(t, map[string]string{"a": ten},
		calls(edit("a", "2", "two"), bash("cat a dist/app.js GUIDE.md vendor/library/library.txt; git status --short")), says("Done")).realistic()
	p.run(0, "-p", "go", "--patch", "../out.patch")
	wantIn(t, p.told(), "two\n", "built\n# Guide\nlibrary\n M a")
	p.wantFile("a", ten)
}

// unconfinable makes the trial of confinement fail, as it has no folder to work in.
func (p *project) unconfinable() *project {
	p.env = append(p.env, "TMPDIR="+filepath.Join(p.home, "missing"))
	return p
}

func TestWithoutConfinementADraftIsReviewedBeforeACommandAsks(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": ten}, calls(edit("a", "2", "two"), bash("cp a copy")), says("Copied")).unconfinable()
	u := p.open("--mode", "draft", "--allow", "bash(cp *)")
	u.say("go")
	u.WaitFor(editsOpen)
	p.wantFile("a", ten)
	u.answer(editsOpen, "y")
	u.WaitFor("on your real files")
	p.wantFile("copy", absent)
	u.answer(runOpen, "y")
	u.turnEnds("Copied")
	p.wantFile("copy", tenWith("2", "two"))
}

func TestWithoutConfinementACommandIsSkippedIfItsEditsAreAmended(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": ten},
		calls(edit("a", "2", "two"), edit("a", "ten", "10"), bash("cp a copy")), says("Noted")).unconfinable()
	u := p.open("--mode", "draft")
	u.say("go")
	u.answer(editsOpen, "space", "y")
	u.turnEnds("Noted")
	wantIn(t, p.told(), "were not all applied")
	p.wantFile("a", tenWith("ten", "10"))
	p.wantFile("copy", absent)
}

func TestWithoutConfinementAPatchStillLeavesTheTreeAlone(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": ten},
		calls(bash("touch early")), calls(edit("a", "2", "two"), bash("touch late"))).unconfinable()
	r := p.run(3, "-p", "go", "--patch", "../out.patch", "--allow", "bash(touch *)")
	wantIn(t, r.stderr, "cannot be confined")
	wantIn(t, p.read("../out.patch"), "-2\n+two\n")
	p.wantFile("a", ten)
	p.wantFile("early", absent)
	p.wantFile("late", absent)
}
