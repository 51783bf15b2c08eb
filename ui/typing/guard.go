// Package typing tells a key that answers a review from the start of a
// sentence, typed by someone who has not yet seen the review open.
package typing

import (
	"slices"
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
	// reading is the pause after a move which shows that the user is looking at the review.
	reading = time.Second
)

// Keys sorts the keys of a review by what a stray one would do.
type Keys struct {
	// All holds every key that works.
	All []key.Binding
	// Answers decide the review, or hand the keyboard to something else.
	Answers []key.Binding
	// Moves only change the view and Fields open a text field, so they need not wait.
	Moves, Fields []key.Binding
}

// Guard watches the first keys of a review that opened by itself. The zero value lets all through.
type Guard struct {
	// Permanent keeps the guard up, for a question that has no prompt behind it to take over the typing.
	Permanent bool

	armed bool
	keys  Keys
	held  *tea.KeyMsg
	// moved holds the movement keys just typed, in case they turn out to begin a word.
	moved []tea.KeyMsg
	// typing is set while keys follow closely on some that were ruled to be text.
	typing bool
	last   time.Time
}

// Ruling says where keys go.
type Ruling struct {
	// Meant is for the review, and Typed for the composer.
	Meant, Typed []tea.KeyMsg
	// Held asks for a call to Release after Hold.
	Held bool
}

// Arm starts to watch a review that has these keys.
func (g *Guard) Arm(keys Keys) { *g = Guard{Permanent: g.Permanent, armed: true, keys: keys} }

// Disarm stops watching, unless the guard is Permanent, and returns the key that was held, if any.
func (g *Guard) Disarm() (held []tea.KeyMsg) {
	if g.held != nil {
		held = append(held, *g.held)
	}
	g.held = nil
	g.moved = nil
	g.armed = g.armed && g.Permanent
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
	pause := now.Sub(g.last)
	g.last = now
	if g.held == nil && len(g.moved) > 0 && pause >= reading {
		g.Disarm()
	}
	if !g.armed {
		return Ruling{Meant: []tea.KeyMsg{msg}}
	}
	quick := pause < Hold
	if !quick {
		g.moved = nil
		g.typing = false
	}
	bound := key.Matches(msg, g.keys.All...)
	switch {
	case g.typing && isText(msg), g.held != nil && quick && g.continuesText(msg), g.held == nil && isCharacter(msg) && !bound:
		g.typing = true
		moved := g.moved
		return Ruling{Typed: slices.Concat(moved, g.Disarm(), []tea.KeyMsg{msg})}
	case g.held != nil && quick && g.isMove(msg):
		// It may be a command and a move, or a word such as "okay".
		keys := []tea.KeyMsg{*g.held, msg}
		g.held = nil
		g.moved = append(g.moved, keys...)
		return Ruling{Meant: keys}
	case g.held != nil:
		return Ruling{Meant: append(g.Disarm(), msg)}
	case !bound:
		// A key that does nothing, such as enter, does not show that the user has seen the review.
	case g.mustWait(msg):
		g.held = &msg
		return Ruling{Held: true}
	case g.isMove(msg), msg.Type == tea.KeySpace && len(g.moved) > 0:
		g.moved = append(g.moved, msg)
	default:
		g.Disarm()
	}
	return Ruling{Meant: []tea.KeyMsg{msg}}
}

func (g *Guard) mustWait(msg tea.KeyMsg) bool {
	return isText(msg) && key.Matches(msg, g.keys.Answers...) || g.beginsWord(msg)
}

// continuesText reports whether the held key and a quick second one read as the start of a sentence.
func (g *Guard) continuesText(second tea.KeyMsg) bool {
	if key.Matches(*g.held, g.keys.Answers...) {
		// Nothing that one could type follows an answer, as in "a bug" or "n/a".
		return isText(second)
	}
	return isText(second) && !g.isMove(second) && (!isCharacter(second) || isLetter(second) || !key.Matches(second, g.keys.All...))
}

func (g *Guard) isMove(msg tea.KeyMsg) bool {
	return isCharacter(msg) && key.Matches(msg, g.keys.Moves...)
}

// beginsWord reports whether the key is a letter that neither moves nor opens a field.
func (g *Guard) beginsWord(msg tea.KeyMsg) bool {
	return isLetter(msg) && !g.isMove(msg) && !key.Matches(msg, g.keys.Fields...)
}

func isCharacter(msg tea.KeyMsg) bool {
	return msg.Type == tea.KeyRunes && !msg.Alt && len(msg.Runes) > 0
}

func isLetter(msg tea.KeyMsg) bool { return isCharacter(msg) && unicode.IsLetter(msg.Runes[0]) }

func isText(msg tea.KeyMsg) bool {
	return isCharacter(msg) || msg.Type == tea.KeySpace || msg.Type == tea.KeyBackspace
}

// OtherLayout reports whether the key is a letter of another script than the Latin one.
func OtherLayout(msg tea.KeyMsg) bool {
	return isLetter(msg) && !msg.Paste && !unicode.Is(unicode.Latin, msg.Runes[0])
}
