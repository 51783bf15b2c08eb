package review_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sayso/agent/event"
	"sayso/diffview/diff"
)

// again returns the next round of a review: new content for its files, with what the user had seen.
func again(r event.Review, work event.Work, contents ...string) event.Review {
	r.Round = max(r.Round, 1) + 1
	r.Files = slices.Clone(r.Files)
	r.Notes = work.Notes
	for i, content := range contents {
		f := &r.Files[i]
		f.Change.After = text(content)
		f.Earlier = nil
		if seen, ok := work.Seen[f.Change.Path]; ok {
			f.Earlier = &seen
		}
	}
	return r
}

// reworded is numbered with other words on some lines, which no fold takes for a repeat.
func reworded(n int, words map[int]string) string {
	lines := strings.SplitAfter(numbered(n), "\n")
	for number, word := range words {
		lines[number-1] = fmt.Sprintf("%s %d.\n", word, number)
	}
	return strings.Join(lines, "")
}

// secondRound has a hunk that was seen, one that has changed since, one that was taken back and one that is new.
func secondRound() event.Review {
	r := edits(changed("f", numbered(90), reworded(90, map[int]string{10: "kept", 30: "second try", 70: "fresh"})))
	r.Files[0].Earlier = new(text(reworded(90, map[int]string{10: "kept", 30: "first try", 50: "dropped"})))
	r.Round = 2
	return r
}

func TestASecondRoundOpensOnWhatChanged(t *testing.T) {
	u := open(t, secondRound(), 80, 45).isOn("- first try 30.")
	u.sees("round 2", "1 folded", "changed since round 1", "+ second try 30.", "taken back since round 1", "- dropped 50.", "+ fresh 70.", "1 hunk · seen")
	u.misses("kept 10.", "line 30.")
	u.press("i").sees("whole diff", "+ kept 10.", "- line 30.").misses("first try", "dropped", "folded").isOn("line 30.")
	u.press("i G z").sees("+ kept 10.").press("z").misses("kept 10.")
	u.press("y").applied("f", string(secondRound().Files[0].Change.After.Data))
}

func TestTheNextKeyVisitsAllThatIsUnread(t *testing.T) {
	u := open(t, secondRound(), 80, 10).sees("2 to read")
	u.press("]").isOn("dropped 50.").sees("1 to read").press("]").isOn("line 70.").misses("to read")

	// It goes on within a long hunk, and comes back for what was passed over.
	u = open(t, edits(created("f", numbered(100))), 80, 24).press("G").sees("1 to read")
	for range 3 {
		u.press("]")
	}
	u.misses("to read")
}

func TestAChangedHunkTicksAgainstTheDisk(t *testing.T) {
	open(t, secondRound(), 80, 45).press("space").sees("All of this hunk is left out").press("y").
		applied("f", reworded(90, map[int]string{10: "kept", 70: "fresh"}))
	open(t, secondRound(), 80, 45).press("] space").sees("nothing to tick", "3 of 3 hunks ticked")
	open(t, secondRound(), 80, 45).press("G space y").applied("f", reworded(90, map[int]string{30: "second try", 70: "fresh"}))
	// Once a part is unticked, the lines on disk are what matters.
	u := open(t, secondRound(), 80, 45).press("j v space").sees("- line 30.", "changed since round 1").misses("first try")
	u.press("y").applied("f", strings.Replace(reworded(90, map[int]string{10: "kept", 70: "fresh"}), "line 30.\n", "", 1))
}

func TestOfANewFileOnlyTheChangeIsReadAgain(t *testing.T) {
	first := edits(created("f", numbered(100)))
	u := open(t, first, 80, 24)
	u.readsOn()
	after := reworded(100, map[int]string{60: "better"})
	u = open(t, again(first, u.pane.Work(), after), 80, 24).sees("- line 60.", "+ better 60.", "≡ line 59.").misses("line 1.", "to read")
	if seen := u.pane.Work().Seen["f"]; string(seen.Data) != after {
		t.Errorf("seen: %q", seen.Data)
	}
}

func TestFilesThatWereReadComeLastAndTakeALineEach(t *testing.T) {
	first := edits(created("a", "one\n"), created("b", "two\n"), created("c", "three\n"))
	work := open(t, first, 80, 24).pane.Work()
	u := open(t, again(first, work, "one\n", "two\n", "drei\n"), 80, 24).isOn("three").sees("a +1  new  ≡ seen\n [x] b").misses("one", "two")
	u.press("tab z").sees("+ one")
	if got := u.pane.Work().Seen; len(got) != 3 {
		t.Errorf("seen: %v", got)
	}
}

func TestAReviewOpensAsItWasLeft(t *testing.T) {
	editor(t, "myed", "", `echo '// Mine.' >>"$file"`)
	r := edits(changed("a.txt", numbered(300), numbered(300, 20, 100)), created("b.txt", "b\n"), changed("c.txt", numbered(300), numbered(300, 200)))
	work := open(t, r, 80, 14).press("space tab e").comment("mine").pane.Work()
	r.Notes = work.Notes
	for i, f := range r.Files {
		for field, contents := range map[**diff.File]map[string]diff.File{&r.Files[i].Ticked: work.Files, &r.Files[i].Edited: work.Edited, &r.Files[i].Seen: work.Seen} {
			if content, ok := contents[f.Change.Path]; ok {
				*field = &content
			}
		}
	}
	r.Files[2].Conflict = true
	u := open(t, r, 80, 14).sees("3 of 4 hunks ticked")
	for _, want := range []string{"edited by you", "you: mine", "conflicts with the disk"} {
		if !strings.Contains(u.press("g").readsOn(), want) {
			t.Errorf("%q was never on screen", want)
		}
	}
	u.press("g tab u").misses("Mine").press("u y").applied("a.txt", numbered(300, 100), "b.txt", "b\n// Mine.\n", "c.txt", numbered(300, 200))
}

func TestWorkIsSavedWhenItChangesAndOnlyThen(t *testing.T) {
	u := open(t, distant(20, 60, 100, 200, 280), 80, 10)
	for _, step := range []struct {
		keys    string
		changes bool
	}{{"", true}, {"j k", false}, {"space", true}, {"c w h y enter", true}, {"G", true}, {"g", false}} {
		u.press(step.keys)
		unsaved := u.pane.Unsaved(true)
		if save, changed := u.pane.Save(); changed != step.changes || unsaved != changed || changed && save.Review != "r1" {
			t.Errorf("after %q: unsaved %v, saved %v", step.keys, unsaved, changed)
		}
	}
	u.press("]")
	if u.pane.Update(keyNamed("]")); !u.pane.Unsaved(true) || u.pane.Unsaved(false) {
		t.Error("a hunk that is about to be drawn should count, on the screen only")
	}
}

func TestACommentIsSavedWhileItIsTyped(t *testing.T) {
	u := open(t, distant(20), 80, 24)
	for _, step := range [][2]string{{"c w h", "wh"}, {"y enter", "why"}, {"c ?", "why?"}, {"esc", "why"}} {
		u.press(step[0])
		if save, _ := u.pane.Save(); len(save.Work.Notes) != 1 || save.Work.Notes[0].Text != step[1] {
			t.Errorf("after %q: saved %+v", step[0], save.Work.Notes)
		}
	}
}

func TestNoTimerRunsWhileAHugeLineIsHalfRead(t *testing.T) {
	if open(t, edits(created("f", strings.Repeat("word ", 2000))), 80, 24).sees("1 to read").pane.Unsaved(true) {
		t.Error("there is nothing to save")
	}
}

// mutate changes, adds and drops some lines. Each line that it writes is unlike any other.
func mutate(rng *rand.Rand, lines []string) []string {
	lines = slices.Clone(lines)
	for range rng.IntN(7) {
		at := rng.IntN(len(lines))
		var added []string
		for range rng.IntN(4) {
			added = append(added, fmt.Sprintf("w%x.\n", rng.Uint32()))
		}
		lines = slices.Replace(lines, at, min(at+rng.IntN(3), len(lines)-1), added...)
	}
	return lines
}

// twoProposals returns a file and two changes to it, of which the second keeps, alters and takes back parts of the first.
func twoProposals(rng *rand.Rand) (before, first, second string) {
	lines := strings.SplitAfter(strings.TrimSuffix(numbered(60), "\n"), "\n")
	before = strings.Join(lines, "")
	first = strings.Join(mutate(rng, lines), "")
	d := diff.Compare(diff.Change{Before: text(before), After: text(first)})
	kept := d.None()
	for _, h := range d.Hunks {
		kept.Set(h, rng.IntN(4) > 0)
	}
	return before, first, strings.Join(mutate(rng, strings.SplitAfter(string(d.Pick(kept).Data), "\n")), "")
}

var signedLine = regexp.MustCompile(`[-+] (?:line |w)[0-9a-f]+\.`)

// For any two proposals, what round 2 shows and what was on screen in round 1 cover every changed line.
func TestNoChangedLineGoesUnseenOverTwoRounds(t *testing.T) {
	for seed := range uint64(80) {
		rng := rand.New(rand.NewPCG(seed, 2))
		before, first, second := twoProposals(rng)
		r := edits(changed("f", before, first))
		u := open(t, r, 80, 16)
		screens := u.screen()
		for range rng.IntN(5) {
			screens += u.press([]string{"]", "pgdown", "G", "j"}[rng.IntN(4)]).screen()
		}
		u = open(t, again(r, u.pane.Work(), second), 80, 16)
		for step := 0; strings.Contains(u.screen(), "to read"); step++ {
			if screens += u.screen(); step > 60 {
				t.Fatalf("seed %d: ] never ends:\n%s", seed, u.screen())
			}
			u.press("]")
		}
		shown := signedLine.FindAllString(screens+u.screen(), -1)
		d := diff.Compare(diff.Change{Before: text(before), After: text(second)})
		for _, h := range d.Hunks {
			for sign, lines := range map[string][]diff.Line{"- ": d.Old[h.OldStart:h.OldEnd], "+ ": d.New[h.NewStart:h.NewEnd]} {
				for _, line := range lines {
					if !slices.Contains(shown, sign+line.Text) {
						t.Fatalf("seed %d: %q was never on screen", seed, sign+line.Text)
					}
				}
			}
		}
		if seen := u.pane.Work().Seen["f"]; second != before && string(seen.Data) != second {
			t.Fatalf("seed %d: not all of it counts as seen", seed)
		}
	}
}

// Whatever view the ticks were made in, and whichever is open, a yes gives the lines that the whole diff shows as ticked.
func TestAYesGivesWhatIsTickedInAnyView(t *testing.T) {
	keys := strings.Fields("j j j k ] ] space space v i z Z s")
	marked := regexp.MustCompile(`(?m)^.(.)[ \d]{6}([-+]) (.*)$`)
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 3))
		before, first, second := twoProposals(rng)
		r := edits(changed("f", before, second))
		r.Files[0].Earlier = new(text(first))
		users := []*user{open(t, r, 80, 24), open(t, r, 80, 24)}
		for range 25 {
			key := keys[rng.IntN(len(keys))]
			users[0].press(key)
			users[1].press(key)
		}
		result, ok := users[0].pane.Work().Files["f"]
		if !ok {
			result = text(before)
		}
		if v := users[0].press("y").verdict; v != nil && v.Choice == event.Apply && !v.Files["f"].Equal(result) {
			t.Fatalf("seed %d: the verdict is not the work", seed)
		}

		whole := users[1].resize(80, 200).press("g g")
		if strings.Contains(whole.screen(), "tick lines") {
			whole.press("esc")
		}
		if !strings.Contains(strings.Split(whole.screen(), "\n")[0], "whole") {
			whole.press("i")
		}
		if strings.Contains(whole.screen(), "│") {
			whole.press("s")
		}
		want := strings.Split(before, "\n")
		for _, m := range marked.FindAllStringSubmatch(whole.screen(), -1) {
			switch line := strings.TrimSuffix(m[3], " ‹no final newline›"); {
			case m[1] == "✗":
			case m[2] == "+":
				want = append(want, line)
			default:
				want = slices.DeleteFunc(want, func(other string) bool { return other == line })
			}
		}
		if got := strings.Split(string(result.Data), "\n"); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Fatalf("seed %d: got\n%s\nfor\n%s", seed, result.Data, whole.screen())
		}
	}
}
