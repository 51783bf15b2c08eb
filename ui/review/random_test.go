package review_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
	"sayso/diffview/diff"
)

func randomText(rng *rand.Rand, lines int) []string {
	bodies := []string{"", "a", "\tb := 1 ", "func f() {", "}", "汉字 😀", "\xff\x1b", strings.Repeat("长 word ", 20), strings.Repeat("é", 700)}
	ends := []string{"\n", "\n", "\n", "\r\n", "\r"}
	text := make([]string, lines)
	for i := range text {
		text[i] = bodies[rng.IntN(len(bodies))] + ends[rng.IntN(len(ends))]
	}
	return text
}

func randomReview(rng *rand.Rand) event.Review {
	purposes := []event.Purpose{event.ForEdits, event.ForEdits, event.ForDraft, event.ForUndo, event.ForViewing}
	r := event.Review{ID: "r1", Purpose: purposes[rng.IntN(len(purposes))], Trial: "make", Rules: []string{"edit(**)"}, Warnings: randomText(rng, rng.IntN(2))}
	for i := range 1 + rng.IntN(3) {
		lines := randomText(rng, rng.IntN(30))
		file := changed(fmt.Sprintf("%s%d.txt", strings.Repeat("目录/", rng.IntN(9)), i), strings.Join(lines, ""), "")
		for range min(len(lines), 4) {
			lines[rng.IntN(len(lines))] = strings.Join(randomText(rng, rng.IntN(3)), "")
		}
		file.Change.After = text(strings.Join(lines, "") + "end")
		switch rng.IntN(6) {
		case 0:
			file.Change.Before = diff.File{}
		case 1:
			file.Change.After = diff.File{}
		case 2:
			file.Change.After.Mode = 0o755
		}
		if rng.IntN(2) == 0 {
			lines = append(lines, randomText(rng, 2)...)
			file.Earlier = new(text(strings.Join(lines[rng.IntN(2):], "")))
		}
		r.Files = append(r.Files, file)
		r.Notes = append(r.Notes, event.Note{Number: 1, Path: file.Change.Path, Line: rng.IntN(40), Old: rng.IntN(2) == 0, Text: "why?"})
	}
	renamed := []event.ReviewFile{{Change: diff.Change{Path: "old.go", Before: text(cartBefore)}}, created("new.go", strings.Replace(cartAfter, "\tName  string\n", "", 1))}
	for _, file := range [][]event.ReviewFile{nil, renaming().Files, moving().Files, renamed}[rng.IntN(4)] {
		earlier := file.Change.After
		earlier.Data = bytes.Replace(earlier.Data, []byte("return"), []byte("yield"), rng.IntN(2))
		if rng.IntN(2) == 0 {
			file.Earlier = &earlier
		}
		r.Files = append(r.Files, file)
	}
	return r
}

func doSomething(u *user, r event.Review, rng *rand.Rand) {
	keys := strings.Fields("j j j k k ] [ tab shift+tab pgdown pgup g G space space x X v v s + - / c t r a ? J K u i z z Z o R A T O enter esc ctrl+n ctrl+p 1")
	buttons := []tea.MouseButton{tea.MouseButtonLeft, tea.MouseButtonWheelUp, tea.MouseButtonWheelDown}
	switch rng.IntN(12) {
	case 0:
		u.resize(20+rng.IntN(160), 3+rng.IntN(30))
	case 1:
		u.send(tea.MouseMsg{X: rng.IntN(u.width), Y: rng.IntN(u.height), Button: buttons[rng.IntN(len(buttons))], Action: tea.MouseActionPress})
	case 2:
		u.send(event.TrialOutput{Review: "r1", Text: strings.Join(randomText(rng, 3), "")})
	case 4:
		path := r.Files[rng.IntN(len(r.Files))].Change.Path
		update := checked(u, failing(finding(path, rng.IntN(40), ""), finding("main.go", 1+rng.IntN(9), "")))
		if rng.IntN(2) == 0 {
			update.Outside = map[string]diff.File{"main.go": text(numbered(9))}
		}
		u.send(update)
	case 3:
		u.press("esc")
	default:
		u.press(keys[rng.IntN(len(keys))])
	}
}

// Whatever is pressed at whatever size, every frame fits (user.draw checks that),
// ] leads to all that is unread, and ticking everything in the end gives exactly the proposal.
func TestRandomUse(t *testing.T) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(seed, 1))
			r := randomReview(rng)
			u := open(t, r, 80, 24)
			for step := 0; step < 150 && u.verdict == nil; step++ {
				doSomething(u, r, rng)
			}
			if u.verdict != nil || r.Purpose == event.ForViewing {
				return
			}
			u.resize(200, 24).press("esc esc esc esc esc esc")
			for step := 0; strings.Contains(u.screen(), "to read"); step++ {
				if u.press("]"); step > 200 {
					t.Fatalf("] does not lead to what is left:\n%s", u.screen())
				}
			}
			u.press("X")
			if strings.Contains(u.screen(), "· 0 of") || strings.Contains(u.screen(), "· 0/") {
				u.press("X")
			}
			files := u.press("y").decided().Files
			for _, f := range r.Files {
				if !files[f.Change.Path].Equal(f.Change.After) {
					t.Errorf("%s differs from the proposal", f.Change.Path)
				}
			}
		})
	}
}
