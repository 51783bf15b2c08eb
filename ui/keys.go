package ui

import "github.com/charmbracelet/bubbles/key"

// keyMap holds the keys of the conversation screen. The rest are the composer's.
type keyMap struct {
	stop, cancel, quit, suspend, help   key.Binding
	nextMode, flip, events, editor      key.Binding
	pageUp, pageDown, lineUp, lineDown  key.Binding
	redraw                              key.Binding
	top, bottom, folds, mouse, takeBack key.Binding
}

func newKeyMap() keyMap {
	bind := func(name, help string) key.Binding {
		return key.NewBinding(key.WithKeys(name), key.WithHelp(name, help))
	}
	return keyMap{
		stop:     bind("esc", "stop the run, rejecting a waiting review"),
		cancel:   bind("ctrl+c", "clear the prompt, else stop the run, else (twice) quit"),
		quit:     bind("ctrl+d", "quit, if the prompt is empty"),
		suspend:  bind("ctrl+z", "suspend"),
		redraw:   bind("ctrl+l", "draw the screen again"),
		help:     bind("?", "this help, if the prompt is empty"),
		nextMode: bind("shift+tab", "next mode (never auto)"),
		flip:     bind("ctrl+t", "between a waiting review and the conversation"),
		events:   bind("ctrl+o", "into the event pane"),
		editor:   bind("ctrl+g", "write the prompt in your editor"),
		pageUp:   bind("pgup", "scroll up a page"),
		pageDown: bind("pgdown", "scroll down a page"),
		lineUp:   bind("shift+up", "scroll up a line"),
		lineDown: bind("shift+down", "scroll down a line"),
		top:      bind("ctrl+home", "to the start"),
		bottom:   bind("ctrl+end", "to the end"),
		folds:    bind("alt+o", "open or fold reasoning and long text"),
		mouse:    bind("alt+m", "release the mouse to select text, or take it back"),
		takeBack: bind("up", "take back a queued message, if the prompt is empty"),
	}
}

// Keys returns the keys of the conversation screen, apart from the composer's.
func Keys() []key.Binding {
	k := newKeyMap()
	return []key.Binding{
		k.stop, k.cancel, k.quit, k.nextMode, k.flip, k.events, k.editor, k.takeBack,
		k.pageUp, k.pageDown, k.lineUp, k.lineDown, k.top, k.bottom, k.folds, k.mouse, k.redraw, k.suspend, k.help,
	}
}
