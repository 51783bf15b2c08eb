package review_test

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
)

func tryable() event.Review {
	r := shop()
	r.Trial = "go test"
	return r
}

func TestTryingWhatIsTicked(t *testing.T) {
	for _, width := range []int{80, 160} {
		u := open(t, tryable(), width, 24).press("] space tab x t").sees("Try: go test").types(" -v").press("enter").sees("$ go test -v · running")
		try := u.tries[0]
		if unticked, named := try.Files["format.go"]; try.Review != "r1" || try.Command != "go test -v" || string(try.Files["cart.go"].Data) != cartFixed || !named || unticked.Exists {
			t.Fatalf("try %+v", try)
		}
		u.send(event.TrialOutput{Review: "r1", Text: "ok\tsh"}).send(event.TrialOutput{Review: "r0", Text: "stray"})
		u.send(event.TrialOutput{Review: "r1", Text: "op\x1b[2J\n", Summary: "exit 0"}).sees("ok  shop", "exit 0", "package shop").misses("ticks changed")
		u.press("x").sees("ticks changed since").press("x").misses("ticks changed")
		if u.press("esc").misses("exit 0").undecided().left || len(u.tries) != 1 {
			t.Error("esc should only close the output")
		}
		u.press("t").sees("Try: go test -v")
	}
}

func TestEscStopsATrial(t *testing.T) {
	u := open(t, tryable(), 80, 24).press("t enter t").sees("still running").types("pytest").press("esc esc").undecided().sees("stopped")
	u.send(event.TrialOutput{Review: "r1", Text: "late"}).sees("stopped").misses("late")
	if stop := u.tries[len(u.tries)-1]; len(u.tries) != 2 || stop.Command != "" || stop.Review != "r1" {
		t.Errorf("tries %+v", u.tries)
	}
}

func TestTrialOutputIsBoundedAndScrolls(t *testing.T) {
	u := open(t, tryable(), 160, 24).press("t enter").send(event.TrialOutput{Review: "r1", Text: numbered(2050)}).sees("line 2050.")
	u.press("K").misses("line 2050.").send(event.TrialOutput{Review: "r1", Text: "more\n"}).sees("line 2047.").misses("line 2048.")
	u.mouse(tea.MouseButtonWheelDown, "line 2047.").press("J").sees("more")
	u.press(strings.Repeat("K ", 700)).sees("52 earlier lines left out", "line 53.").press("J").misses("line 53.")
}

func TestAnUnconfinedTrialSaysSoFirst(t *testing.T) {
	r := tryable()
	r.TrialRisk = "Nothing confines it."
	u := open(t, r, 80, 24).misses(r.TrialRisk).press("t").sees(r.TrialRisk).press("enter").undecided()
	if len(u.tries) != 1 {
		t.Errorf("tries %+v", u.tries)
	}
}
