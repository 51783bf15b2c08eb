package review_test

import (
	"io/fs"
	"reflect"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
	"sayso/config"
	"sayso/diffview/diff"
	"sayso/diffview/paint"
	"sayso/ui/keymap"
	"sayso/ui/review"
)

func TestYesAppliesEverythingAtFirst(t *testing.T) {
	u := open(t, shop(), 80, 24).sees("y apply", "2 files", "3 of 3 hunks ticked").isOn("sum := items[0].Price")
	u.press("y").applied("cart.go", cartAfter, "format.go", format)
	if v := u.decided(); v.ID != "r1" || v.Choice != event.Apply || v.Grant != "" {
		t.Errorf("verdict %+v", v)
	}
}

func TestUntickAHunkAndSayWhy(t *testing.T) {
	u := open(t, shop(), 80, 24).press("] space j").comment("leave the discount alone")
	u.sees("2 of 3 hunks ticked", "[~] cart.go", "[ ] func Discount(total int) int", "↳ you: leave the discount alone", "1 comment")
	if !u.pane.HasWork() {
		t.Error("a comment is work")
	}
	u.press("y").applied("cart.go", cartFixed, "format.go", format)
	want := []event.Note{{Path: "cart.go", Line: 25, EndLine: 25, Quote: "\treturn total * 85 / 100", Text: "leave the discount alone"}}
	if got := u.decided().Notes; !reflect.DeepEqual(got, want) {
		t.Errorf("comments %+v", got)
	}
}

func TestTicks(t *testing.T) {
	const before, after = "a\nb\nc\n", "a\nB\none\ntwo\nc\n"
	for keys, want := range map[string]string{
		"space space":           after,
		"x x":                   after,
		"g space space":         after,
		"j j v j space":         "a\nB\nc\n",
		"j j j v k space":       "a\nB\nc\n",
		"space j j v space":     "a\nb\none\nc\n",
		"j v G space":           "a\nc\n",
		"v space space":         after,
		"v j esc j j space x":   after,
		"s v space":             "a\nb\none\ntwo\nc\n",
		"j j v s j space":       "a\nB\nc\n",
		"k space j j j v space": "a\nb\none\nc\n",
	} {
		t.Run(keys, func(t *testing.T) {
			open(t, edits(changed("f", before, after)), 80, 24).press(keys+" y").applied("f", want)
		})
	}
}

func TestPartOfAHunkIsToldWithoutColour(t *testing.T) {
	open(t, edits(changed("f", "a\n", "a\none\ntwo\n")), 80, 24).press("v space j").
		sees("0 of 1 hunk ticked, 1 in part", "[~] f", "✗    2 + one", "✓    3 + two")
}

func TestAnUntickedFileIsLeftOut(t *testing.T) {
	open(t, shop(), 80, 24).press("tab x y").applied("cart.go", cartAfter)
	open(t, shop(), 80, 24).press("X shift+tab x y").applied("format.go", format)
}

func TestYesWithNothingTickedIsNo(t *testing.T) {
	if v := open(t, shop(), 80, 24).press("X y").decided(); v.Choice != event.Discard {
		t.Errorf("verdict %+v", v)
	}
}

func TestChangesThatAreNotLines(t *testing.T) {
	script, link := changed("run.sh", "a\n", "b\n"), changed("link", "here", "there")
	script.Change.After.Mode = 0o755
	link.Change.Before.Mode, link.Change.After.Mode = fs.ModeSymlink|0o777, fs.ModeSymlink|0o777
	gone := event.ReviewFile{Change: diff.Change{Path: "gone", Before: text("x\ny\n")}}
	u := open(t, edits(script, changed("logo.png", "\x00a", "\x00ab"), created("empty", ""), gone, link, changed("marked", "a\n", "\ufeffa\n")), 90, 40)
	u.sees("mode 0644 → 0755", "binary content, 2 B → 3 B", "create an empty file", "gone -2  deleted", "link +1 -1  link", "byte-order mark")
	files := u.press("tab v space tab v space tab space tab tab").isOn("mode").press("space y").decided().Files
	for path, want := range map[string]diff.File{"run.sh": text("b\n"), "empty": text(""), "gone": text("x\n"), "marked": text("\ufeffa\n")} {
		if !files[path].Equal(want) {
			t.Errorf("%s is %+v", path, files[path])
		}
	}
	if len(files) != 4 {
		t.Errorf("the unticked binary file or link is among %v", files)
	}
}

func TestRejecting(t *testing.T) {
	v := open(t, shop(), 80, 24).comment("why?").press("n").decided()
	want := []event.Note{{Path: "cart.go", Line: 11, EndLine: 11, Old: true, Quote: "\tsum := items[0].Price", Text: "why?"}}
	if v.Choice != event.SendBack || !reflect.DeepEqual(v.Notes, want) {
		t.Errorf("verdict %+v", v)
	}
	u := open(t, shop(), 80, 24).press("r enter").undecided().sees("a note needs words")
	if v := u.press("r").types("yes, any other way").undecided().press("enter").decided(); v.Message != "yes, any other way" || v.Choice != event.SendBack {
		t.Errorf("verdict %+v", v)
	}
}

func TestCommentsCanBeChangedAndRemoved(t *testing.T) {
	u := open(t, shop(), 80, 24).press("v j j j").comment("both").sees("you, on lines 11-12: both")
	u.press("c").types(" of these").press("enter").sees("both of these", "1 comment")
	u.press("c").types(" not").press("esc").misses("these not")
	if u.press("c ctrl+u enter").misses("both", "1 comment").pane.HasWork() {
		t.Error("no work is left")
	}
	v := u.press("g").comment("split this file").press("y").decided()
	if want := []event.Note{{Path: "cart.go", Text: "split this file"}}; !reflect.DeepEqual(v.Notes, want) {
		t.Errorf("comments %+v", v.Notes)
	}
}

func TestALongCommentStaysReadableAsItIsTyped(t *testing.T) {
	u := open(t, shop(), 40, 12).press("c").types("first "+strings.Repeat("字", 30)+" last").sees("first", "last")
	x, y, ok := u.pane.Cursor()
	if line := strings.Split(u.screen(), "\n")[y]; !ok || !strings.HasSuffix(line, "last") || x != paint.Width(line) {
		t.Errorf("the caret is at %d, %d, %v:\n%s", x, y, ok, u.screen())
	}
	if _, _, ok := u.press("enter").pane.Cursor(); ok {
		t.Error("there is a caret without a field")
	}
}

func TestAlwaysShowsTheRuleFirst(t *testing.T) {
	r := shop()
	open(t, r, 160, 24).misses("always").press("a p").undecided()
	r.Rules = []string{"edit(src/**)"}
	u := open(t, r, 160, 24).sees("a always").press("] space a").sees("edit(src/**)", "this session", "this project")
	u.press("enter y a").paste("s").undecided().press("esc").sees("y apply")
	u.press("a p").applied("cart.go", cartFixed, "format.go", format)
	if got := u.decided().Grant; got != event.ThisProject {
		t.Errorf("grant %q", got)
	}
	if got := open(t, r, 80, 24).press("a s").decided().Grant; got != event.ThisSession {
		t.Errorf("grant %q", got)
	}
	open(t, r, 80, 24).press("X a s").undecided()
}

func TestEnterAndPastesNeverAnswer(t *testing.T) {
	for _, r := range []event.Review{shop(), command("ls")} {
		u := open(t, r, 80, 24).press("enter").paste("y").paste("yes, but\n").send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("y"), Alt: true})
		u.press("r").paste("no\nreally\n").undecided().sees("no really")
	}
}

func TestNoAnswerBeforeTheDiffIsOnScreen(t *testing.T) {
	pane, load := review.New(shop(), usual(review.Options{}))
	pane.SetSize(80, 24)
	answers := func() bool {
		outcome, _ := pane.Update(keyNamed("y"))
		return outcome.Verdict != nil
	}
	if pane.View(); answers() {
		t.Fatal("answered while loading")
	}
	if got, want := len(pane.Keys().All), len(open(t, shop(), 80, 24).pane.Keys().All); got != want {
		t.Errorf("%d keys while loading, %d after", got, want)
	}
	if pane.Update(load()); answers() {
		t.Fatal("answered before the first frame")
	}
	pane.SetSize(20, 4)
	if pane.View(); answers() {
		t.Fatal("answered in a window too small for the diff")
	}
	pane.SetSize(80, 24)
	if pane.View(); !answers() || answers() {
		t.Fatal("want exactly one answer")
	}
}

func TestAnEarlierPanesWorkIsIgnored(t *testing.T) {
	_, earlier := review.New(edits(created("earlier.txt", "x\n")), usual(review.Options{}))
	open(t, shop(), 80, 24).send(earlier()).misses("earlier").sees("cart.go")
}

func TestEscClosesTheInnermostThingFirst(t *testing.T) {
	u := open(t, shop(), 80, 24).press("/").types("sum").press("enter v c esc esc esc ? y esc")
	if u.undecided().left {
		t.Fatal("left too early")
	}
	if !u.press("esc").undecided().left {
		t.Fatal("did not leave")
	}
}

func TestStartingTicksAndComments(t *testing.T) {
	const added = "// Added meanwhile.\n\n"
	r := edits(changed("cart.go", added+cartBefore, added+cartAfter))
	r.Files[0].Ticked = new(text(added + cartFixed))
	r.Warnings = []string{"You saved cart.go meanwhile."}
	r.Notes = []event.Note{
		{Path: "cart.go", Line: 4, EndLine: 5, Quote: "type Item struct {\n\tName  string", Text: "far from any hunk"},
		{Path: "cart.go", Line: 25, EndLine: 25, Old: true, Quote: "\treturn total * 90 / 100", Text: "keep"},
		{Path: "stale.go", Line: 1, EndLine: 1, Quote: "x", Text: "elsewhere"},
	}
	u := open(t, r, 80, 40).sees("! You saved cart.go meanwhile.", "1 of 2 hunks ticked", "lines 6-7: far from any hunk", "you: keep", "stale.go: elsewhere")
	u.press("y").applied("cart.go", added+cartFixed)
	if got := u.decided().Notes; len(got) != 3 || got[0].Line != 6 || got[1].Line != 27 || !reflect.DeepEqual(got[2], r.Notes[2]) {
		t.Errorf("comments %+v", got)
	}
}

func TestStartingContentThatNoTicksGiveIsAHandEdit(t *testing.T) {
	r := edits(changed("f", "a\n", "b\n"))
	r.Files[0].Ticked = new(text("mine\n"))
	u := open(t, r, 80, 24).sees("edited by you", "+ mine")
	if !u.pane.HasWork() {
		t.Error("a hand edit is work")
	}
	u.press("y").applied("f", "mine\n")
}

func TestWorkIsNotThrownAwayWithoutAQuestion(t *testing.T) {
	editor(t, "myed", "", `echo mine >>"$file"`)
	for _, work := range []string{"space", "e", ""} {
		u := open(t, shop(), 80, 24).press(work + " /").types("sum").press("enter")
		before := u.screen()
		u.press("n").sees("Reject all").press("n n esc").undecided()
		if u.screen() != before {
			t.Errorf("after %q the review is not as it was:\n%s", work, u.screen())
		}
		if v := u.press("n y").decided(); v.Choice != event.Discard {
			t.Errorf("verdict %+v", v)
		}
	}
	open(t, shop(), 80, 24).press("space space n").applied()
}

func TestReboundKeys(t *testing.T) {
	keys, err := keymap.New([]config.KeyBinding{
		{Table: "review", Action: "apply", Keys: []string{"Y"}}, {Table: "review", Action: "next_hunk", Keys: []string{"l"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	u := openWith(t, shop(), 80, 24, review.Options{Keys: keys}).sees("Y apply", "l next").press("y ]").undecided()
	u.press("l space Y").applied("cart.go", cartFixed, "format.go", format)
}

func TestALetterOfAnotherLayoutGetsAHint(t *testing.T) {
	open(t, shop(), 80, 24).press("j н").sees("Latin keyboard layout").undecided().comment("нет").sees("you: нет")
}
