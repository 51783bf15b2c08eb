package composer

import (
	"sync"

	"github.com/charmbracelet/bubbles/key"

	"sayso/ui/field/edit"
)

type keyMap struct{ send, newLine, up, down, complete, search key.Binding }

var keys = sync.OnceValue(func() keyMap {
	bind := func(help string, names ...string) key.Binding {
		return key.NewBinding(key.WithKeys(names...), key.WithHelp(names[0], help))
	}
	return keyMap{
		send:     bind("send", "enter"),
		newLine:  bind(`new line (also alt+enter, ctrl+j, \ enter)`, "shift+enter", "alt+enter", "ctrl+j"),
		up:       bind("row above, or an earlier prompt", "up", "ctrl+p"),
		down:     bind("row below, or a later prompt", "down", "ctrl+n"),
		complete: bind("complete, or open a folded paste", "tab"),
		search:   bind("search earlier prompts", "ctrl+r"),
	}
})

// Keys lists the composer's own keys.
func Keys() []key.Binding {
	k := keys()
	return []key.Binding{k.send, k.newLine, k.up, k.down, k.complete, k.search}
}

// EditingKeys lists the readline keys, which work in every text field.
func EditingKeys() []key.Binding { return edit.Keys() }
