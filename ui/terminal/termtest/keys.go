//go:build unix

package termtest

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Type sends text byte for byte, as if typed very fast.
func (s *Session) Type(text string) {
	s.t.Helper()
	_, err := s.master.WriteString(text)
	s.must(err)
}

// Press sends keys by their Bubble Tea names, such as "y", "enter", "ctrl+t" or
// "alt+b"; "space" and "shift+enter" are known too.
func (s *Session) Press(keys ...string) {
	s.t.Helper()
	for _, name := range keys {
		sequence := encode(name)
		if sequence == "" {
			s.t.Fatalf("no key is named %q", name)
		}
		s.Type(sequence)
	}
}

func encode(name string) string {
	named := map[string]string{
		// In this form esc cannot be taken for the alt of the next key, so no pause is needed.
		"esc":   "\x1b[27u",
		"enter": "\r", "shift+enter": "\x1b[13;2u", "tab": "\t", "shift+tab": "\x1b[Z", "space": " ",
		"backspace": "\x7f", "delete": "\x1b[3~", "pgup": "\x1b[5~", "pgdown": "\x1b[6~", "f1": "\x1bOP", "f2": "\x1bOQ",
	}
	for key, final := range map[string]string{"up": "A", "down": "B", "right": "C", "left": "D", "home": "H", "end": "F"} {
		for modifier, code := range map[string]string{"": "", "shift+": "1;2", "alt+": "1;3", "ctrl+": "1;5"} {
			named[modifier+key] = "\x1b[" + code + final
		}
	}
	if sequence, ok := named[name]; ok {
		return sequence
	}
	if key, ok := strings.CutPrefix(name, "ctrl+"); ok && len(key) == 1 {
		return string(rune(key[0] & 0x1f))
	}
	if key, ok := strings.CutPrefix(name, "alt+"); ok && encode(key) != "" {
		return "\x1b" + encode(key)
	}
	if utf8.RuneCountInString(name) == 1 {
		return name
	}
	return ""
}

// Paste sends text as a bracketed paste.
func (s *Session) Paste(text string) {
	s.t.Helper()
	s.Type(ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd)
}

// Wheel turns the wheel over a cell, counted from 0: down for positive notches, up for negative.
func (s *Session) Wheel(x, y, notches int) {
	s.t.Helper()
	button := 65
	if notches < 0 {
		button, notches = 64, -notches
	}
	s.Type(strings.Repeat(fmt.Sprintf("\x1b[<%d;%d;%dM", button, x+1, y+1), notches))
}

// Click presses and releases the left button on a cell, counted from 0.
func (s *Session) Click(x, y int) {
	s.t.Helper()
	s.Type(fmt.Sprintf("\x1b[<0;%d;%dM\x1b[<0;%[1]d;%[2]dm", x+1, y+1))
}
