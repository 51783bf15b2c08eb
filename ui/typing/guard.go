// Package typing tells a key that answers a review from the start of a
// sentence, typed by someone who has not yet seen the review open.
package typing

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
)

const (
	// Pause is how long the keyboard must have been still for a review to open by itself.
	Pause = 500 * time.Millisecond
	// Hold is how long a first letter waits for a second.
	Hold = 250 * time.Millisecond
)

// The review's characters. Those that only change the view, or open a field, decide nothing, so they need not wait.
const (
	moves      = "jkgG+-="
	openFields = "rc"
	answers    = "ynae"
)

// Guard watches the first keys of a review that opened by itself. The zero value lets all through.
type Guard struct {
	armed    bool
	bindings []key.Binding
	held     *tea.KeyMsg
	// moved holds the movement keys just typed, in case they turn out to begin a word.
	moved []tea.KeyMsg
	last  time.Time
}

// Ruling says where keys go.
type Ruling struct {
	// Meant is for the review, and Typed for the composer.
	Meant, Typed []tea.KeyMsg
	// Held asks for a call to Release after Hold.
	Held bool
}

// Arm starts to watch a review that has these keys.
func (g *Guard) Arm(bindings []key.Binding) { *g = Guard{armed: true, bindings: bindings} }

// Disarm stops watching, and returns the key that was held, if any.
func (g *Guard) Disarm() (held []tea.KeyMsg) {
	if g.held != nil {
		held = append(held, *g.held)
	}
	*g = Guard{}
	return held
}

// Release returns the held key for the review, once it has waited in vain for a second one.
func (g *Guard) Release(now time.Time) []tea.KeyMsg {
	if g.held == nil || now.Sub(g.last) < Hold {
		return nil
	}
	return g.Disarm()
}

// Key rules on a key.
func (g *Guard) Key(msg tea.KeyMsg, now time.Time) Ruling {
	if !g.armed {
		return Ruling{Meant: []tea.KeyMsg{msg}}
	}
	quick := now.Sub(g.last) < Hold
	if g.last = now; !quick {
		g.moved = nil
	}
	if g.held != nil {
		if quick && continuesText(*g.held, msg) {
			moved := g.moved
			return Ruling{Typed: slices.Concat(moved, g.Disarm(), []tea.KeyMsg{msg})}
		}
		return Ruling{Meant: append(g.Disarm(), msg)}
	}
	bound := key.Matches(msg, g.bindings...)
	switch {
	case isCharacter(msg) && !bound:
		moved := g.moved
		g.Disarm()
		return Ruling{Typed: append(moved, msg)}
	case !bound:
		// A key that does nothing, such as enter, does not show that the user has seen the review.
	case isOneOf(msg, moves), msg.Type == tea.KeySpace && len(g.moved) > 0:
		g.moved = append(g.moved, msg)
	case isLetter(msg) && !isOneOf(msg, openFields):
		g.held = &msg
		return Ruling{Held: true}
	default:
		g.Disarm()
	}
	return Ruling{Meant: []tea.KeyMsg{msg}}
}

// continuesText reports whether two quick keys read as the start of a sentence.
func continuesText(first, second tea.KeyMsg) bool {
	if isOneOf(first, answers) {
		// Nothing that one could type follows an answer, as in "a bug" or "n/a".
		return second.Type == tea.KeyRunes || second.Type == tea.KeySpace || second.Type == tea.KeyBackspace
	}
	return isLetter(second) && !isOneOf(second, moves+openFields)
}

func isCharacter(msg tea.KeyMsg) bool {
	return msg.Type == tea.KeyRunes && !msg.Alt && len(msg.Runes) > 0
}

func isLetter(msg tea.KeyMsg) bool { return isCharacter(msg) && unicode.IsLetter(msg.Runes[0]) }

func isOneOf(msg tea.KeyMsg, characters string) bool {
	return isCharacter(msg) && strings.ContainsRune(characters, msg.Runes[0])
}
