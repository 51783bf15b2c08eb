package edit

import (
	"slices"
	"sync"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
)

type action struct {
	binding key.Binding
	do      func(*Buffer)
}

var actions = sync.OnceValue(func() []action {
	bind := func(help string, do func(*Buffer), keys ...string) action {
		return action{key.NewBinding(key.WithKeys(keys...), key.WithHelp(keys[0], help)), do}
	}
	return []action{
		bind("back a character", func(b *Buffer) { b.MoveTo(b.previousCharacter()) }, "ctrl+b", "left"),
		bind("forward a character", func(b *Buffer) { b.MoveTo(b.nextCharacter()) }, "ctrl+f", "right"),
		bind("back a word", func(b *Buffer) { b.MoveTo(b.wordStart(isWord)) }, "alt+b", "alt+left", "ctrl+left"),
		bind("forward a word", func(b *Buffer) { b.MoveTo(b.wordEnd()) }, "alt+f", "alt+right", "ctrl+right"),
		bind("start of the line", func(b *Buffer) { b.MoveTo(b.lineStart()) }, "ctrl+a", "home"),
		bind("end of the line", func(b *Buffer) { b.MoveTo(b.lineEnd()) }, "ctrl+e", "end"),
		bind("start of the text", func(b *Buffer) { b.MoveTo(0) }, "alt+<"),
		bind("end of the text", func(b *Buffer) { b.MoveTo(b.Len()) }, "alt+>"),
		bind("delete back", func(b *Buffer) { b.DeleteTo(b.previousCharacter()) }, "backspace", "ctrl+h"),
		bind("delete forward", func(b *Buffer) { b.DeleteTo(b.nextCharacter()) }, "delete", "ctrl+d"),
		bind("cut back to a space", func(b *Buffer) { b.killTo(b.wordStart(isNotSpace)) }, "ctrl+w"),
		bind("cut the word before", func(b *Buffer) { b.killTo(b.wordStart(isWord)) }, "alt+backspace", "alt+ctrl+h"),
		bind("cut the word after", func(b *Buffer) { b.killTo(b.wordEnd()) }, "alt+d", "alt+delete"),
		// At the edge of a line, these two take the line end itself.
		bind("cut to the line's start", func(b *Buffer) { b.killTo(min(b.lineStart(), b.previousCharacter())) }, "ctrl+u"),
		bind("cut to the line's end", func(b *Buffer) { b.killTo(max(b.lineEnd(), b.nextCharacter())) }, "ctrl+k"),
		bind("put back what was cut", func(b *Buffer) { b.Insert(b.killed) }, "ctrl+y"),
	}
})

// Keys lists the keys that Apply knows.
func Keys() []key.Binding {
	var bindings []key.Binding
	for _, a := range actions() {
		bindings = append(bindings, a.binding)
	}
	return bindings
}

// Typed returns the text that a key or a paste stands for, or "" for any other key.
func Typed(msg tea.KeyMsg) string {
	switch {
	case msg.Alt:
		return ""
	case msg.Type == tea.KeySpace:
		return " "
	case msg.Type == tea.KeyRunes:
		return string(msg.Runes)
	}
	return ""
}

// Apply carries out a key that moves or deletes, and ignores any other.
// Inserting what is Typed is left to the caller, who knows what it may hold.
func (b *Buffer) Apply(msg tea.KeyMsg) {
	name := msg.String()
	for _, a := range actions() {
		if slices.Contains(a.binding.Keys(), name) {
			a.do(b)
			return
		}
	}
}
