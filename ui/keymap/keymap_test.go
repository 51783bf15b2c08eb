package keymap_test

import (
	"strings"
	"testing"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"sayso/config"
	"sayso/diffview/paint"
	"sayso/diffview/paint/painttest"
	"sayso/ui/keymap"
	"sayso/ui/terminal/input"
)

var theme = paint.NewTheme(true, paint.TrueColour)

func bind(action string, keys ...string) config.KeyBinding {
	table, action, _ := strings.Cut(action, ".")
	return config.KeyBinding{Table: table, Action: action, Keys: keys, Origin: "config.toml:3"}
}

func pressed(sent string) tea.KeyMsg { return new(input.Decoder).Feed([]byte(sent))[0].(tea.KeyMsg) }

func TestTheDefaultsWouldPassAsSettings(t *testing.T) {
	var all []config.KeyBinding
	for _, group := range keymap.Default().Groups() {
		for _, action := range group.Actions {
			if group.Table != "" {
				all = append(all, bind(group.Table+"."+action.Name, keymap.Names(*action.Binding)...))
			}
		}
	}
	if _, err := keymap.New(all); err != nil || len(all) == 0 {
		t.Errorf("%d actions: %v", len(all), err)
	}
}

func TestABindingReplacesTheDefaults(t *testing.T) {
	m, err := keymap.New([]config.KeyBinding{
		bind("review.apply", "n"), bind("review.reject", "y", "f5"), bind("review.tick", "é"), bind("review.next_hunk", "]", "space"),
		bind("conversation.send", "shift+enter"), bind("conversation.new_line", "enter"),
	})
	if err != nil {
		t.Fatal(err)
	}
	for sent, binding := range map[string]key.Binding{
		"n": m.Review.Apply, "\x1b[15~": m.Review.Reject, "é": m.Review.Tick, " ": m.Review.NextHunk, "\x1b[13;2u": m.Conversation.Send,
	} {
		if !key.Matches(pressed(sent), binding) {
			t.Errorf("%q does not %s", sent, binding.Help().Desc)
		}
	}
	if key.Matches(pressed("y"), m.Review.Apply) || !key.Matches(pressed("y"), keymap.Default().Review.Apply) {
		t.Error("y should apply by default only")
	}
}

func TestAFaultNamesItsPlaceAndCause(t *testing.T) {
	for want, binding := range map[string]config.KeyBinding{
		"keys.review.aply: there is no such action":                         bind("review.aply", "Y"),
		`keys.review.apply: "hyper+y" is not a key`:                         bind("review.apply", "Y", "hyper+y"),
		`keys.review.apply: "" is not a key`:                                bind("review.apply", ""),
		`keys.review.apply: "runes" is not a key`:                           bind("review.apply", "runes"),
		"keys.review.apply: give it at least one key":                       bind("review.apply"),
		`"space" is the key of both keys.review.apply and keys.review.tick`: bind("review.apply", "space"),
		"both keys.conversation.review and keys.review.apply":               bind("review.apply", "ctrl+t"),
		"both keys.conversation.new_line and keys.conversation.stop":        bind("conversation.stop", "alt+enter"),
		`keys.conversation.next_mode: "m" could no longer be typed`:         bind("conversation.next_mode", "m"),
	} {
		_, err := keymap.New([]config.KeyBinding{binding})
		if err == nil || !strings.HasPrefix(err.Error(), "config.toml:3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAFooterKeepsItsLastHint(t *testing.T) {
	keys := keymap.Default().Review
	for width, want := range map[int]string{
		27: "y apply  j k scroll  ? keys",
		26: "y apply  ? keys",
		10: "? keys",
		3:  "? k",
	} {
		got := keymap.Footer(theme, width, keymap.Hint("apply", keys.Apply), keymap.Hint("scroll", keys.Down, keys.Up), keymap.Hint("keys", keys.Help))
		if ansi.Strip(got) != want {
			t.Errorf("at %d: got %q, want %q", width, ansi.Strip(got), want)
		}
	}
}

func TestTheHelpFitsAndLosesNoWord(t *testing.T) {
	sections := []keymap.Section{{Title: "Own", Entries: []key.Binding{keymap.Fixed(painttest.Hostile, painttest.Hostile)}}}
	for _, group := range keymap.Default().Groups() {
		sections = append(sections, keymap.Section{Title: group.Title, Entries: group.Bindings()})
	}
	words := len(strings.Fields(ansi.Strip(keymap.Help(theme, 400, sections...))))
	for _, width := range []int{38, 78, 131, 158} {
		view := keymap.Help(theme, width, sections...)
		painttest.Safe(t, strings.Split(view, "\n"), width)
		if got := len(strings.Fields(ansi.Strip(view))); got != words {
			t.Errorf("at %d: %d of %d words", width, got, words)
		}
	}
}
