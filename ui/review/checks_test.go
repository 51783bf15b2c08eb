package review_test

import (
	"slices"
	"strings"
	"testing"

	"sayso/agent/event"
	"sayso/diffview/diff"
	"sayso/ui/review"
)

func finding(path string, line int, quote string) event.Note {
	return event.Note{Kind: event.Finding, Path: path, Line: line, EndLine: line, Quote: quote, Text: "it is wrong"}
}

func failing(findings ...event.Note) event.Check {
	return event.Check{Command: "go vet ./...", Name: "go vet", State: event.CheckFailed, Summary: "exit 1", Output: "# shop\nthe \x1b[2Jraw output\n", Findings: findings}
}

var passing = event.Check{Command: "go test ./...", Name: "go test", State: event.CheckPassed, Summary: "exit 0", Output: "ok\n"}

// checked returns the results of checks on what is now ticked.
func checked(u *user, checks ...event.Check) event.CheckUpdate {
	return event.CheckUpdate{Review: "r1", Files: u.pane.Work().Files, Checks: checks}
}

func TestAFindingStandsUnderItsLineUntilItIsGone(t *testing.T) {
	u := open(t, shop(), 160, 45).press("s")
	running := event.Check{Command: "go vet ./...", Name: "go vet", State: event.CheckRunning}
	u.send(checked(u, running, passing)).sees("go vet running · go test passed")
	u.send(checked(u, failing(finding("cart.go", 25, "\treturn total * 85 / 100")), passing)).isOn("items[0]")
	u.sees("go vet failed").resize(50, 30).sees("checks: 1 failed").resize(80, 30).sees("85 / 100\n         ✗ go vet: it is wrong\n")
	u.press("O").sees("$ go vet ./... · failed: exit 1\n # shop\n the raw output\n\n $ go test").press("O ] R").sees("no comment here")
	if notes := u.pane.Work().Notes; len(notes) > 0 {
		t.Errorf("notes %+v", notes)
	}
	u.press("space").sees("go vet out of date", "go vet, out of date: it is wrong").press("T")
	if len(u.checks) != 1 || string(u.checks[0].Files["cart.go"].Data) != cartFixed {
		t.Fatalf("sent %+v", u.checks)
	}
	u.send(checked(u, running)).sees("out of date: it is wrong").send(checked(u, passing)).misses("it is wrong", "out of date")
}

func TestAFindingCountsItsLineInWhatIsTicked(t *testing.T) {
	r := edits(changed("f", "gone\ngone too\n"+numbered(20), "new\n"+numbered(20, 15)))
	for _, c := range []struct {
		keys  string
		line  int
		under string
	}{{"", 16, "+ changed 15. w15"}, {"space", 17, "+ changed 15. w15"}, {"space", 2, "- gone too"}, {"] space", 16, "- line 15."}, {"space", 10, "line 8."}} {
		u := open(t, r, 80, 40).press(c.keys)
		u.send(checked(u, failing(finding("f", c.line, "")))).sees(c.under + "\n         ✗ go vet")
	}
}

func TestAFindingUnfoldsItsLineAndIsToBeRead(t *testing.T) {
	u := open(t, renaming(), 80, 24)
	old := finding("api/get.go", 5, "")
	old.Before = true
	u.send(checked(u, failing(finding("web/view.go", 20, ""), old))).isOn("+ 2").sees("1 to read")
	u.press("] ]").sees("cart.Sum() + 3\n         ✗ go vet: it is wrong").misses("to read", "without the change")
	if !strings.Contains(u.press("Z g").readsOn(), "go vet, without the change too: it is wrong") {
		t.Error("the old finding is nowhere")
	}
}

func TestWhatTwoChecksFindStandsOnce(t *testing.T) {
	vet := failing(finding("format.go", 7, ""))
	test := vet
	test.Command = "go test ./..."
	test.Name = "go test"
	u := open(t, shop(), 80, 24)
	u.send(checked(u, vet, test)).sees("2 to read").press("G").sees("cents%100)\n         ✗ go vet, go test: it is wrong\n▸  8")
}

func TestAFindingOutsideTheChange(t *testing.T) {
	u := open(t, distant(20), 120, 24)
	update := checked(u, failing(finding("main.go", 50, "line 50.")))
	update.Outside = map[string]diff.File{"main.go": text(numbered(99))}
	u.send(update).isOn("line 20.").press("]").isOn("line 50.").sees("main.go", "line 47.", "line 53.", "✗ go vet").misses("line 46.", "2 files")
	u.press("space x c").sees("not part of the change").types("why").press("enter").undecided()
	u.send(checked(u, passing)).press("g").send(checked(u, passing)).misses("main.go").press("y").applied("long.txt", numbered(300, 20))
}

func TestChecksThatComeBeforeTheDiffIsReady(t *testing.T) {
	pane, load := review.New(shop(), usual(review.Options{}))
	u := &user{t: t, pane: pane}
	u.resize(80, 24).send(checked(u, failing(finding("cart.go", 11, "")))).run(load)
	u.sees("sum := 0\n         ✗ go vet")
}

func TestWhatTheFindingsLeaveUnsaid(t *testing.T) {
	u := open(t, shop(), 80, 24).press("T").sees("No checks are set")
	hung := failing()
	hung.Remark = "go vet was stopped after 5 minutes."
	u.press("j").send(checked(u, hung)).sees("after 5 minutes. O shows its output.")
	u.send(event.CheckUpdate{Review: "r1", Unconfined: "They can reach everything.", Checks: []event.Check{{Name: "make", State: event.CheckWaiting}}})
	u.sees("not run", "T runs the checks, which are not confined here. They can reach everything.")
	u.send(event.CheckUpdate{Review: "r1", LastTest: &event.LastTest{TestRun: event.TestRun{Command: "make", Summary: "exit 2", Failed: true}, Stale: true}})
	u.sees("The model last ran `make`: exit 2. Files changed after that.")
}

func TestChecksAreOfferedBeforeTheyRun(t *testing.T) {
	offer := event.CheckUpdate{Review: "r1", Offer: []string{"go vet ./...", "go test ./..."}, SuggestsOffer: true}
	u := open(t, shop(), 80, 24).send(offer).sees("T offers: go vet ./..., go test ./...").press("T").sees("│   go test ./...")
	u.press("y esc T p T n").undecided()
	if !slices.EqualFunc(u.checks, []event.RunChecks{{Keep: event.ThisProject}, {Decline: true}}, func(a, b event.RunChecks) bool {
		return a.Keep == b.Keep && a.Decline == b.Decline
	}) {
		t.Errorf("sent %+v", u.checks)
	}
}
