//go:build unix

package main

import (
	"os/exec"
	"testing"
)

const commitAll = "git -c user.name=test -c user.email=test@example.com commit -qam Spell"

func (p *project) committed(name string) string {
	cmd := exec.Command("git", "show", "HEAD:"+name)
	cmd.Dir = p.root
	cmd.Env = p.bare().Env
	return p.finish(cmd, 0).stdout
}

func committing(t *testing.T) *project {
	t.Parallel()
	return newProject(t, map[string]string{"a": ten},
		calls(edit("a", "2", "two"), edit("a", "9", "nine"), bash(commitAll), write("later", "x\n")), says("Finished")).realistic()
}

func TestOneYesAppliesADraftAndCommitsAndTheTurnGoesOnInANewDraft(t *testing.T) {
	for _, backEnd := range []string{"as found", "copy"} {
		t.Run(backEnd, func(t *testing.T) {
			p := committing(t)
			if backEnd == "copy" {
				p.unconfinable()
			}
			u := p.open("--mode", "draft", "go")
			u.WaitFor("commit -qam Spell")
			u.answer("apply and run", "y")
			u.WaitFor("later +1")
			wantIn(t, p.committed("a"), tenWith("2", "two", "9", "nine"))
			p.wantFile("later", absent)
		})
	}
}

func TestACommitIsSkippedIfOnlyAPartOfTheDraftIsApplied(t *testing.T) {
	p := committing(t)
	u := p.open("--mode", "draft", "go")
	u.answer("apply and run", "space")
	u.answer("1 of 2 hunks", "y")
	u.WaitFor("later +1")
	p.wantFile("a", tenWith("9", "nine"))
	wantIn(t, p.committed("a"), ten)
	wantIn(t, p.told(), "only a part of the draft")
}

func TestWithNothingDraftedACommitAsksAsUsual(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": ten}, calls(bash(commitAll)), says("Finished")).realistic()
	p.write("a", "mine\n")
	u := p.open("--mode", "draft", "go")
	u.answer(runOpen, "y")
	u.turnEnds("Finished")
	wantIn(t, p.committed("a"), "mine\n")
}

func TestAPushIsSkippedWithTheCommitThatWasSentBack(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": ten}, calls(edit("a", "2", "two"), bash(commitAll), bash("git push")), says("Understood")).realistic()
	u := p.open("--mode", "draft", "go")
	u.answer("apply and run", "r")
	u.say("not yet")
	u.WaitFor("Understood")
	wantIn(t, p.request().Results()[2], "Not run")
	wantIn(t, p.told(), "not yet")
}
