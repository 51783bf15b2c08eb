//go:build unix

package main

import (
	"testing"

	"sayso/tools/draft"
)

// demoReview opens the tour, and takes it to its first review of edits.
func demoReview(t *testing.T) user {
	t.Parallel()
	u := newProject(t, nil).openBare("--demo")
	u.answer("scripted, not an AI", "enter")
	u.answer(runOpen, "y")
	u.answer(editsOpen)
	return u
}

func TestTheDemoShowsTheOddOneOutAndItsFindingGoesWithItsTick(t *testing.T) {
	needsConfinement(t)
	u := demoReview(t)
	u.WaitFor("members must pay 900")
	wantIn(t, u.Screen(), "4 places", "* 85 / 100")
	u.Press("]", "space")
	u.WaitGone("members must pay 900")
	u.WaitFor("passed")
	u.Press("y")
	u.WaitFor("your version stands")
}

func TestTheDemoHasASecondRound(t *testing.T) {
	u := demoReview(t)
	if draft.Probe() == nil { // The check's findings then go to the script with the verdict.
		u.WaitFor("members must pay 900")
	}
	u.Press("]", "c")
	u.say("leave the discount")
	u.Press("n")
	u.WaitFor("round 2")
	wantIn(t, u.Screen(), "changed since round 1", "back at 90%", "seen")
	wantNotIn(t, u.Screen(), "sum=0")
}

func TestTheDemoAnswersACommentOnADraft(t *testing.T) {
	t.Parallel()
	needsConfinement(t)
	u := newProject(t, nil).openBare("--demo", "--mode", "draft")
	u.answer("scripted, not an AI", "enter")
	u.answer("check.sh passed", "down")
	u.comment("why?")
	u.Press("n")
	u.WaitFor("model: A script has one answer")
	u.Press("y")
	u.WaitFor(idle)
	u.quit()
}
