package review_test

import (
	"fmt"
	"strings"
	"testing"

	"sayso/agent/event"
	"sayso/ui/review"
)

func command(line string, spans ...event.Span) event.Review {
	return event.Review{ID: "r1", Purpose: event.ForCommand, Title: "Run a command",
		Request: &event.Request{Text: line, Reason: "It may write.", Spans: spans}}
}

func TestDiscardingADraftIsConfirmed(t *testing.T) {
	for _, keys := range []string{"n", "X y"} {
		u := open(t, shopFor(event.ForDraft), 80, 24).sees("y apply", "sends the model back", "esc keeps the draft")
		u.press(keys).sees("Discard the whole draft?").press("enter n").undecided().misses("Discard the")
		if v := u.press("n esc n y").decided(); v.Choice != event.Discard || u.left {
			t.Errorf("%s: verdict %+v", keys, v)
		}
	}
	if v := open(t, shopFor(event.ForDraft), 80, 24).comment("again").sees("n send back").press("n").decided(); len(v.Notes) != 1 {
		t.Errorf("verdict %+v", v)
	}
}

func TestUndoTakesNoWords(t *testing.T) {
	r := shopFor(event.ForUndo)
	r.Rules = []string{"edit(**)"}
	u := open(t, r, 160, 24).sees("y apply", "n cancel").misses("comment", "note", "always")
	for _, key := range []string{"c", "r"} {
		u.press(key).sees(key + " does nothing").types("why not").press("enter").undecided().misses("why not")
	}
	u.press("x y").applied("format.go", format)
}

func TestKeepingPutsBackWhatIsUnticked(t *testing.T) {
	r := shopFor(event.ForKeeping)
	u := open(t, r, 80, 24).sees("already on disk", "y keep ticked, put back the rest")
	u.press("X y").applied("cart.go", cartBefore, "format.go", "")
	if u.decided().Files["format.go"].Exists {
		t.Error("the new file is not taken away")
	}
	for _, key := range []string{"n", "esc"} {
		open(t, r, 80, 24).press(key).applied()
		open(t, r, 80, 24).press("x " + key).undecided().press("y").applied()
	}
}

func TestViewingDecidesNothing(t *testing.T) {
	for _, key := range []string{"q", "esc"} {
		u := open(t, shopFor(event.ForViewing), 80, 24).press("y n r a space x c e t").sees("read-only", "3 hunks").misses("[x]", "y apply")
		if !u.press(key).undecided().left {
			t.Errorf("%s did not leave", key)
		}
	}
}

func TestOnlyWarnings(t *testing.T) {
	r := event.Review{ID: "r1", Purpose: event.ForUndo, Title: "Undo"}
	for i := range 40 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("file%d.go: changed since", i))
	}
	open(t, r, 80, 24).sees("! file0.go").press("space x ] tab e t esc s / esc G").sees("! file39.go").press("n").applied()
}

func TestManyWarningsCanAllBeReadAboveTheDiff(t *testing.T) {
	r := shop()
	for i := range 40 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("warning %d.", i))
	}
	screens := open(t, r, 80, 24).readsOn()
	for _, want := range append(r.Warnings, "sum := 0") {
		if !strings.Contains(screens, want) {
			t.Errorf("%q was never on screen", want)
		}
	}
}

func TestACommandPointsAtWhatNeedsApproval(t *testing.T) {
	r := command("echo 你好 && touch x", event.Span{Start: 15, End: 22})
	r.Warnings = []string{"This destroys work."}
	u := open(t, r, 80, 24).sees("y run", "It may write.", "! This destroys work.", "   echo 你好 && touch x\n                ^^^^^^^\n")
	if v := u.press("y").decided(); v.Choice != event.Apply {
		t.Errorf("verdict %+v", v)
	}
	if v := open(t, r, 80, 24).press("r").types("use make").press("enter").decided(); v.Choice == event.Apply || v.Message != "use make" {
		t.Errorf("verdict %+v", v)
	}
}

func TestAllOfAHeredocCanBeRead(t *testing.T) {
	line := "cat <<EOF\n" + numbered(60) + "EOF\nrm x"
	r := command(line, event.Span{Start: len(line) - 4, End: len(line)})
	u := open(t, r, 80, 24).sees("63 lines", "44 lines not seen yet", "j k scroll")
	for i := range 60 {
		u.sees(fmt.Sprintf("line %d.", i+1), "y run").press("j")
	}
	u.misses("not seen")
	open(t, r, 80, 24).misses("rm x").press("]").sees("rm x", "^^^^", "not seen yet")
}

func TestALongCommandIsWrappedWhole(t *testing.T) {
	line := "echo" + strings.Repeat(" some  words", 12) + strings.Repeat("x", 60)
	screen := open(t, command(line), 40, 24).screen()
	if got := strings.NewReplacer(" ", "", "\n", "", "↪", "").Replace(screen); !strings.Contains(got, strings.ReplaceAll(line, " ", "")) {
		t.Errorf("part of the command is missing:\n%s", screen)
	}
}

func TestAccess(t *testing.T) {
	r := command("Read .env")
	r.Purpose = event.ForAccess
	if v := open(t, r, 80, 24).sees("y allow", "Read .env").press("n").decided(); v.Choice == event.Apply {
		t.Errorf("verdict %+v", v)
	}
}

func TestHiddenCharactersAreShownAndNeverSent(t *testing.T) {
	const sly = "a\x1b[2Kb\u202ec\u200bd\re"
	file := changed("p\x1b[2K\u202e.txt", "x\n", "x\n"+sly+"\n")
	file.Warnings = []string{sly}
	diffs, run := edits(file, created("other", "")), command(sly)
	diffs.Title, diffs.Notes = sly, []event.Note{{Path: sly, Text: sly}}
	run.Rules, run.Request.Reason = []string{sly}, sly
	for _, u := range []*user{
		open(t, diffs, 80, 24).sees("‹CR›"), open(t, diffs, 160, 24),
		open(t, run, 80, 24).sees("d^Me"), open(t, run, 80, 24).press("a"),
	} {
		u.sees("a^[[2Kb<U+202E>c<U+200B>d")
		if raw := strings.Join(u.frame, ""); strings.Contains(raw, "\x1b[2K") || strings.ContainsAny(raw, "\r\u202e\u200b") {
			t.Errorf("the terminal would get %q", raw)
		}
	}
}

func TestOneYesAnswersADraftAndItsCommit(t *testing.T) {
	r := shopFor(event.ForDraft)
	r.Request = &event.Request{Text: "git commit -F - <<EOF\n" + numbered(9) + "EOF", Reason: "It commits."}
	for _, width := range []int{80, 160} {
		u := open(t, r, width, 24).sees("sum := 0", "It commits.", "git commit", "y apply and run", "command not").misses("line 9.")
		u.press("J J J").sees("line 9.").press("space").misses("and run").press("space y").applied("cart.go", cartAfter, "format.go", format)
	}
}

func TestAReviewWithNoModel(t *testing.T) {
	alone := review.Options{Standalone: true}
	u := openWith(t, shopFor(event.ForViewing), 80, 24, alone).sees("q quit", "c comment").press("v j").comment("why?").press("y n")
	if u.undecided().press("q"); !u.left || len(u.pane.Work().Notes) != 1 {
		t.Errorf("left: %v, with %+v", u.left, u.pane.Work().Notes)
	}
	u = openWith(t, shopFor(event.ForKeeping), 160, 24, alone).misses("note", "try").press("space q").sees("drop your ticks")
	if u.left || !u.press("y").undecided().left {
		t.Error("q should ask, and then leave")
	}
	openWith(t, shop(), 80, 24, alone).comment("why?").press("tab x y").applied("cart.go", cartAfter)
}

func TestGoingOnInADraft(t *testing.T) {
	open(t, shop(), 80, 24).misses("draft").press("d").undecided()
	r, run := shop(), command("make")
	r.OffersDraft = true
	run.OffersDraft = true
	run.SuggestsDraft = true
	v := open(t, r, 80, 24).sees("d draft").misses("rest of this turn").press("X d").undecided().press("x d").decided()
	if v.Choice != event.InDraft || len(v.Files) != 1 {
		t.Errorf("verdict %s with %d files", v.Choice, len(v.Files))
	}
	if v := open(t, run, 80, 24).sees("d does the rest of this turn in a draft").press("d").decided(); v.Choice != event.InDraft {
		t.Errorf("verdict %s", v.Choice)
	}
}
