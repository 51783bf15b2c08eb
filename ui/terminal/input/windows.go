package input

import (
	"time"
	"unicode"
	"unicode/utf16"

	tea "github.com/charmbracelet/bubbletea"
)

// pasteGap is less than a person leaves between two keys.
const pasteGap = 20 * time.Millisecond

// WindowsKeys gives the keys from Bubble Tea's reader of the Windows console the
// form that Decoder gives them. The zero value is ready.
type WindowsKeys struct {
	firstHalf rune
	lastKey   time.Time
}

// Tidy returns the key, or nil if it is not one yet.
func (w *WindowsKeys) Tidy(key tea.KeyMsg, now time.Time) tea.Msg {
	// The console gives a paste as keys. Its line ends must start a line, not send one.
	if key.Type == tea.KeyEnter && now.Sub(w.lastKey) < pasteGap {
		key.Alt = true
	}
	w.lastKey = now
	if key.Type != tea.KeyRunes || key.Paste || len(key.Runes) != 1 {
		return key
	}
	r := key.Runes[0]
	switch {
	case r == 0: // a modifier by itself
		return nil
	case utf16.IsSurrogate(r) && w.firstHalf == 0:
		w.firstHalf = r
		return nil
	case utf16.IsSurrogate(r):
		r = utf16.DecodeRune(w.firstHalf, r)
	}
	w.firstHalf = 0
	// AltGr, which types @ and braces on many layouts, is reported as alt.
	return character(r, key.Alt && r <= unicode.MaxASCII && unicode.IsLetter(r))
}
