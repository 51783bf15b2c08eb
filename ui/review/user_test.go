package review_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"sayso/agent/event"
	"sayso/diffview/diff"
	"sayso/diffview/paint"
	"sayso/ui/keymap"
	"sayso/ui/review"
)

// user sits in front of a pane, and plays the part of its owner: it runs commands
// and editors to their end, and draws a frame after every message.
type user struct {
	t             testing.TB
	pane          *review.Pane
	width, height int
	frame         []string

	verdict *event.Verdict
	tries   []event.Try
	asks    []event.Ask
	checks  []event.RunChecks
	left    bool
}

func open(t testing.TB, r event.Review, width, height int) *user {
	return openIn(t, r, width, height, paint.NewTheme(true, paint.TrueColour))
}

func openIn(t testing.TB, r event.Review, width, height int, theme *paint.Theme) *user {
	return openWith(t, r, width, height, review.Options{Theme: theme})
}

// usual fills in the options that a test does not care about.
func usual(o review.Options) review.Options {
	o.Theme = cmp.Or(o.Theme, paint.NewTheme(true, paint.TrueColour))
	o.Keys = cmp.Or(o.Keys, keymap.Default())
	return o
}

func openWith(t testing.TB, r event.Review, width, height int, o review.Options) *user {
	pane, cmd := review.New(r, usual(o))
	t.Cleanup(pane.Close)
	u := &user{t: t, pane: pane}
	u.resize(width, height)
	u.run(cmd)
	return u
}

func (u *user) resize(width, height int) *user {
	u.width, u.height = width, height
	u.pane.SetSize(width, height)
	u.draw()
	return u
}

func (u *user) draw() {
	u.frame = u.pane.View()
	if len(u.frame) != u.height {
		u.t.Fatalf("%d lines on a screen of %d:\n%s", len(u.frame), u.height, u.screen())
	}
	for _, line := range u.frame {
		if paint.Width(line) > u.width {
			u.t.Fatalf("%q is wider than %d:\n%s", ansi.Strip(line), u.width, u.screen())
		}
	}
}

func (u *user) run(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	msg := cmd()
	if batch, ok := msg.(tea.BatchMsg); ok {
		for _, cmd := range batch {
			u.run(cmd)
		}
		return
	}
	u.send(msg)
}

func (u *user) send(msg tea.Msg) *user {
	outcome, cmd := u.pane.Update(msg)
	u.draw()
	u.run(cmd)
	switch {
	case outcome.Verdict != nil:
		u.verdict = outcome.Verdict
	case outcome.Send != nil:
		switch sent := outcome.Send.(type) {
		case event.Try:
			u.tries = append(u.tries, sent)
		case event.RunChecks:
			u.checks = append(u.checks, sent)
		case event.Ask:
			u.asks = append(u.asks, sent)
		}
	case outcome.Edit != nil:
		u.send(outcome.Edit.Done(outcome.Edit.Cmd.Run()))
	case outcome.Leave:
		u.left = true
	}
	return u
}

func keyNamed(name string) tea.KeyMsg {
	special, ok := map[string]tea.KeyType{
		"enter": tea.KeyEnter, "esc": tea.KeyEsc, "tab": tea.KeyTab, "shift+tab": tea.KeyShiftTab, "pgdown": tea.KeyPgDown,
		"pgup": tea.KeyPgUp, "ctrl+n": tea.KeyCtrlN, "ctrl+p": tea.KeyCtrlP, "ctrl+u": tea.KeyCtrlU, "home": tea.KeyHome,
	}[name]
	switch {
	case ok:
		return tea.KeyMsg{Type: special}
	case name == "space" || name == " ":
		return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{' '}}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
}

// press presses keys, whose names are separated by spaces.
func (u *user) press(keys string) *user {
	for name := range strings.FieldsSeq(keys) {
		u.send(keyNamed(name))
	}
	return u
}

func (u *user) types(text string) *user {
	for _, r := range text {
		u.send(keyNamed(string(r)))
	}
	return u
}

func (u *user) paste(text string) *user {
	return u.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Paste: true})
}

func (u *user) comment(text string) *user { return u.press("c").types(text).press("enter") }

// mouse uses a button on the first place where the text stands.
func (u *user) mouse(button tea.MouseButton, text string) *user {
	u.t.Helper()
	for y, line := range strings.Split(u.screen(), "\n") {
		if before, _, ok := strings.Cut(line, text); ok {
			return u.send(tea.MouseMsg{X: paint.Width(before), Y: y, Button: button, Action: tea.MouseActionPress})
		}
	}
	u.t.Fatalf("no %q to point at:\n%s", text, u.screen())
	return u
}

func (u *user) screen() string {
	var b strings.Builder
	for _, line := range u.frame {
		b.WriteString(strings.TrimRight(ansi.Strip(line), " ") + "\n")
	}
	return b.String()
}

func (u *user) sees(texts ...string) *user {
	u.t.Helper()
	for _, text := range texts {
		if !strings.Contains(u.screen(), text) {
			u.t.Fatalf("%q is not on screen:\n%s", text, u.screen())
		}
	}
	return u
}

func (u *user) misses(texts ...string) *user {
	u.t.Helper()
	for _, text := range texts {
		if strings.Contains(u.screen(), text) {
			u.t.Fatalf("%q is on screen:\n%s", text, u.screen())
		}
	}
	return u
}

// readsOn presses j until the screen stays the same, and returns all the screens on the way.
func (u *user) readsOn() string {
	var all strings.Builder
	for last := ""; u.screen() != last; u.press("j") {
		last = u.screen()
		all.WriteString(last)
	}
	return all.String()
}

// isOn checks the line that the cursor points at.
func (u *user) isOn(text string) *user {
	u.t.Helper()
	for line := range strings.Lines(u.screen()) {
		if i := strings.LastIndex(line, "▸"); i >= 0 && strings.Contains(line[i:], text) {
			return u
		}
	}
	u.t.Fatalf("the cursor is not on %q:\n%s", text, u.screen())
	return u
}

func (u *user) undecided() *user {
	u.t.Helper()
	if u.verdict != nil {
		u.t.Fatalf("the review was answered: %+v", *u.verdict)
	}
	return u
}

func (u *user) decided() event.Verdict {
	u.t.Helper()
	if u.verdict == nil {
		u.t.Fatalf("the review was not answered:\n%s", u.screen())
	}
	return *u.verdict
}

// applied checks the verdict's files, given as path, content, path, content...
func (u *user) applied(want ...string) {
	u.t.Helper()
	files := u.decided().Files
	if u.verdict.Choice != event.Apply {
		files = nil
	}
	if len(files) != len(want)/2 {
		u.t.Fatalf("the verdict has %d files, want %d", len(files), len(want)/2)
	}
	for i := 0; i < len(want); i += 2 {
		if got := string(files[want[i]].Data); got != want[i+1] {
			u.t.Errorf("%s is %q, want %q", want[i], got, want[i+1])
		}
	}
}

func text(content string) diff.File {
	return diff.File{Data: []byte(content), Mode: 0o644, Exists: true}
}

func changed(path, before, after string) event.ReviewFile {
	return event.ReviewFile{Change: diff.Change{Path: path, Before: text(before), After: text(after)}}
}

func created(path, content string) event.ReviewFile {
	return event.ReviewFile{Change: diff.Change{Path: path, After: text(content)}}
}

func edits(files ...event.ReviewFile) event.Review {
	return event.Review{ID: "r1", Purpose: event.ForEdits, Title: "Review", Files: files}
}

// numbered returns lines "line 1" to "line n", with "changed" for "line" at the given numbers.
// Those lines also get a word of their own, or they would be folded as a repeat.
func numbered(n int, at ...int) string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = fmt.Sprintf("line %d.\n", i+1)
	}
	for _, number := range at {
		lines[number-1] = fmt.Sprintf("changed %d. w%d\n", number, number)
	}
	return strings.Join(lines, "")
}

const (
	cartBefore = `package shop

// Item is one line of a cart.
type Item struct {
	Name  string
	Price int
}

// Total adds up the prices.
func Total(items []Item) int {
	sum := items[0].Price
	for _, item := range items[1:] {
		sum += item.Price
	}
	return sum
}

// Count says how many items there are.
func Count(items []Item) int {
	return len(items)
}

// Discount takes a tenth off.
func Discount(total int) int {
	return total * 90 / 100
}
`
	format = "package shop\n\nimport \"fmt\"\n\n// Format writes cents as dollars.\nfunc Format(cents int) string {\n\treturn fmt.Sprintf(\"$%d.%02d\", cents/100, cents%100)\n}\n"
)

var (
	cartFixed = strings.NewReplacer("items[0].Price", "0", "items[1:]", "items").Replace(cartBefore)
	cartAfter = strings.Replace(cartFixed, "90", "85", 1)
)

func shop() event.Review {
	return edits(changed("cart.go", cartBefore, cartAfter), created("format.go", format))
}

func shopFor(purpose event.Purpose) event.Review {
	r := shop()
	r.Purpose = purpose
	return r
}
