package typing_test

import (
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
	"sayso/config"
	"sayso/ui/keymap"
	"sayso/ui/review"
	"sayso/ui/typing"
)

// armed returns a guard for a review in which every key works.
func armed(bindings ...config.KeyBinding) *typing.Guard {
	keys, err := keymap.New(bindings)
	if err != nil {
		panic(err)
	}
	pane, _ := review.New(event.Review{Purpose: event.ForEdits, Files: make([]event.ReviewFile, 1), Rules: []string{"edit(**)"}}, review.Options{Keys: keys})
	guard := new(typing.Guard)
	guard.Arm(pane.Keys())
	return guard
}

func play(script string) (meant, typed string) { return playTo(armed(), script) }

// playTo presses the keys of a script, in which _ is a short pause and ⏎ is enter.
// It returns what reached the review, and what the composer.
func playTo(guard *typing.Guard, script string) (meant, typed string) {
	now := time.Unix(1, 0)
	for _, r := range script + "_" {
		now = now.Add(typing.Hold / 3)
		switch {
		case r == '_':
			now = now.Add(typing.Hold)
			meant += spell(guard.Release(now)...)
		case typed != "" && !guard.Permanent: // the review has stepped back
			typed += string(r)
		default:
			ruling := guard.Key(keyFor(r), now)
			meant += spell(ruling.Meant...)
			typed += spell(ruling.Typed...)
		}
	}
	return meant, typed
}

func keyFor(r rune) tea.KeyMsg {
	switch r {
	case ' ':
		return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{r}}
	case '⏎':
		return tea.KeyMsg{Type: tea.KeyEnter}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}}
}

func spell(keys ...tea.KeyMsg) string {
	var text strings.Builder
	for _, key := range keys {
		text.WriteString(strings.Replace(key.String(), "enter", "⏎", 1))
	}
	return text.String()
}

func TestASentenceGoesWholeToTheComposerAndAnswersNothing(t *testing.T) {
	for _, sentence := range []string{
		"yes, but", "no", "any day now", "a bug", "n/a", "explain", "stop", "Yes", "go ahead", "keep it", "just one", "k yes",
		"1. yes", "@main.go is wrong", "!ls -las", `"yes"`, "(as I said)", "- also this", "+1 yes", "i need", "i'm sure", "okay", "or not", "A bug", "try again", "very good", "はい", "нет, не так",
	} {
		if meant, typed := play(sentence); typed != sentence || strings.ContainsAny(meant, "ynae") {
			t.Errorf("%q: the review got %q, and the composer %q", sentence, meant, typed)
		}
	}
}

func TestAKeyThatDoesNothingLeavesTheGuardUp(t *testing.T) {
	if meant, typed := play("⏎_yes"); meant != "⏎" || typed != "yes" {
		t.Errorf("the review got %q, and the composer %q", meant, typed)
	}
}

func TestDeliberateKeysReachTheReviewInOrder(t *testing.T) {
	for _, script := range []string{"y", "n", "y⏎", "a_s", "jjy", "j y", " y", "] y", "vj y", "x_y", "rno", "cnote⏎y", "/any", "+++y", "s_xy", "j_____l", "sj", "i]"} {
		if meant, typed := play(script); meant != strings.ReplaceAll(script, "_", "") || typed != "" {
			t.Errorf("%q: the review got %q, and the composer %q", script, meant, typed)
		}
	}
}

func TestAHeldKeyWaitsItsTimeAndIsNeverLost(t *testing.T) {
	guard := armed()
	now := time.Unix(1, 0)
	if !guard.Key(keyFor('y'), now).Held || len(guard.Release(now.Add(typing.Hold-1))) > 0 {
		t.Error("y did not wait")
	}
	if held := spell(guard.Disarm()...); held != "y" {
		t.Errorf("got back %q", held)
	}
}

func TestWhicheverKeyAnswersIsGuarded(t *testing.T) {
	for answer, sentence := range map[string]string{"1": "1. first", "w": "wait", "]": "] and so"} {
		rebound := []config.KeyBinding{{Table: "review", Action: "apply", Keys: []string{answer}}, {Table: "review", Action: "next_hunk", Keys: []string{"l"}}}
		if meant, typed := playTo(armed(rebound...), sentence); meant != "" || typed != sentence {
			t.Errorf("%q: the review got %q, and the composer %q", sentence, meant, typed)
		}
		if meant, _ := playTo(armed(rebound...), answer); meant != answer {
			t.Errorf("%q alone: the review got %q", answer, meant)
		}
	}
}

func TestAPermanentGuardTakesOnlyAnAnswerThatStandsAlone(t *testing.T) {
	for script, want := range map[string]bool{"hey": false, "j_____only": false, "tidy up_any": false, "/any": false, "hello_y": true, "j_y": true} {
		guard := armed()
		guard.Permanent = true
		if meant, _ := playTo(guard, script); strings.Contains(meant, "y") != want {
			t.Errorf("%q: the review got %q", script, meant)
		}
	}
}
