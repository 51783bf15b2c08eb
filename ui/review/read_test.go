package review_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
	"sayso/ui/keymap"
)

func distant(at ...int) event.Review {
	return edits(changed("long.txt", numbered(300), numbered(300, at...)))
}

func TestFourDistantChangesFitOneSmallScreen(t *testing.T) {
	u := open(t, distant(20, 100, 200, 280), 80, 24).isOn("line 20.").sees("4 of 4 hunks", "hunk 1 of 4", "y apply")
	u.sees("changed 20.", "changed 100.", "changed 200.", "changed 280.").misses("to read")
}

func TestEveryHunkCanBeReachedAndIsCountedUntilSeen(t *testing.T) {
	at := []int{20, 60, 100, 140, 200, 280}
	for _, size := range [][2]int{{80, 24}, {40, 10}} {
		u := open(t, distant(at...), size[0], size[1]).sees("to read")
		for _, line := range at {
			u.isOn(fmt.Sprintf("line %d.", line)).sees(fmt.Sprintf("changed %d.", line), "y apply", "?").press("]")
		}
		u.misses("to read").sees("No hunk below.").press("[ [").isOn("line 140.")
	}
	open(t, distant(at...), 80, 24).sees("4 to read").press("G").sees("2 to read").press("g").isOn("long.txt")
}

func TestAHunkIsNotSeenUntilAllOfItWas(t *testing.T) {
	u := open(t, edits(created("f", numbered(100))), 80, 24).press("G").sees("1 to read")
	u.press("pgup pgup pgup").misses("to read")
}

func TestContextGrowsToTheWholeFileAndKeepsComments(t *testing.T) {
	u := open(t, distant(150), 80, 24).sees("line 147.", "146 unchanged lines").misses("line 146.")
	u.press("+").sees("line 146.").isOn("line 150.").press("+ +").sees("the whole file").press("G").isOn("line 300.").comment("here")
	u.press("- - - - - -").sees("Context: 0 lines.", "line 300.", "you: here").misses("line 299.", "line 149.")
}

func TestSplitFollowsTheWidthUntilItIsChosen(t *testing.T) {
	const split = "│ 11 +"
	u := open(t, shop(), 160, 45).sees(split).press("]").resize(80, 24).misses(split).isOn("90")
	u.resize(160, 45).sees(split).press("s").misses(split).resize(200, 45).misses(split).isOn("90")
}

func TestSearch(t *testing.T) {
	u := open(t, shop(), 80, 18).press("/").types("cents").isOn("Format writes cents")
	u.press("esc").isOn("items[0]").press("/").types("discount").press("enter").isOn("// Discount")
	u.press("ctrl+n").isOn("func Discount").press("ctrl+n").sees("from the top").isOn("// Discount").press("ctrl+p").isOn("func Discount")
	u.press("/").types("DISCOUNT").sees("No match").press("enter").isOn("func Discount")
}

func TestMouse(t *testing.T) {
	u := open(t, shop(), 120, 16).mouse(tea.MouseButtonLeft, "[x] func Total").sees("[ ] func Total")
	u.mouse(tea.MouseButtonLeft, "sum := 0").isOn("sum := 0")
	u.mouse(tea.MouseButtonLeft, "format.go").isOn("package shop").mouse(tea.MouseButtonLeft, "[x] format.go").sees("1 of 3")
	u.resize(80, 16).mouse(tea.MouseButtonLeft, "cart.go").isOn("items[0]")
	for range 10 {
		u.mouse(tea.MouseButtonWheelDown, "apply")
	}
	u.sees("cents%100").misses("items[0]").isOn("")
}

func TestAllOfAHugeLineCanBeReached(t *testing.T) {
	var line strings.Builder
	for i := range 600 {
		fmt.Fprintf(&line, "é%d, ", i)
	}
	u := open(t, edits(created("min.js", line.String()+"\n")), 40, 10)
	screens, missing := u.readsOn(), 0
	for i := range 600 {
		if !strings.Contains(screens, fmt.Sprintf("é%d,", i)) {
			missing++
		}
	}
	// The line is cut into rows of a thousand bytes, wherever that falls.
	if missing > line.Len()/1000 || strings.Contains(screens, `\x`) {
		t.Errorf("%d words were never on screen whole, or a character was cut", missing)
	}
	u.sees("é599,").misses("to read")
}

func TestTheFileListFollowsTheCursor(t *testing.T) {
	r := edits()
	for i := range 60 {
		r.Files = append(r.Files, created(fmt.Sprintf("some/deep/folder/of/the/project/file%d.go", i), fmt.Sprintln(i)))
	}
	u := open(t, r, 100, 24).press("shift+tab").sees("▸[x] file9.go", "new +1 ✓")
	u.resize(80, 24).sees("▸[x] file9.go", "‹56").press("tab").sees("▸[x] file0.go", "56›")
}

func TestHelpListsTheKeysThatWork(t *testing.T) {
	r := shop()
	r.Rules = []string{"edit(**)"}
	r.OffersDraft = true
	u := open(t, r, 160, 45).press("?")
	for _, group := range keymap.Default().Review.Groups() {
		for _, action := range group.Actions {
			u.sees(action.Help().Desc[:min(len(action.Help().Desc), 30)])
		}
	}
	u.press("?").sees("cart.go")
	open(t, command("ls"), 80, 45).press("?").sees("reject with a note").misses("untick", "stop asking")
}

func TestSplitIsChosenOnlyIfTheLinesFit(t *testing.T) {
	line := strings.Repeat("word ", 18)
	u := open(t, edits(changed("f", line+"old\n", line+"new\n")), 160, 45).misses("│", "↪")
	u.resize(220, 45).sees("│").misses("↪")
}

func TestAChangeInAHugeLineIsOnTheFirstScreen(t *testing.T) {
	for _, half := range []string{strings.Repeat("some wörds, ", 2000), strings.Repeat("é", 12_000)} {
		other := strings.Repeat("context ", 6000) + "\n"
		r := edits(changed("f", other+half+"needle"+half+"\n", other+half+"thread"+half+"\n"))
		for _, width := range []int{80, 160} {
			u := open(t, r, width, 24).sees("KB unchanged›").misses("to read", `\x`)
			if text := regexp.MustCompile(`\n +↪ . `).ReplaceAllString(u.screen(), ""); !strings.Contains(text, "needle") || !strings.Contains(text, "thread") {
				t.Errorf("the change is not on screen:\n%s", u.screen())
			}
			u.press("+ + + +").misses("unchanged›")
		}
	}
}
