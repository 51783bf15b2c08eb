// Package keymap is the one table of actions and their keys. The footers, the help,
// `sayso keys` and the manual derive from it, and the user's settings change it.
package keymap

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"

	"sayso/ui/field/edit"
)

// Map holds a binding for each action. It does not change once it is made.
type Map struct {
	Conversation Conversation
	Review       Review
	List         List
}

// Action is a row of the table.
type Action struct {
	// Name is what the settings call the action.
	Name string
	// Binding points into the Map.
	*key.Binding

	help     string
	defaults []string
}

// Group is a heading with its actions.
type Group struct {
	// Table is the table of the settings that rebinds these actions, or empty if none does.
	Table   string
	Title   string
	Actions []Action
}

func action(binding *key.Binding, name, help string, keys ...string) Action {
	return Action{Name: name, Binding: binding, help: help, defaults: keys}
}

// Default returns the keys as they are without settings.
func Default() *Map {
	m := new(Map)
	for _, group := range slices.Concat(m.Conversation.Groups(), m.Review.Groups(), m.List.Groups()) {
		for _, a := range group.Actions {
			a.bind(a.defaults)
		}
	}
	return m
}

// Groups returns every action, in the order of the help.
func (m *Map) Groups() []Group {
	editing := Group{Title: "Editing text"}
	for _, binding := range edit.Keys() {
		editing.Actions = append(editing.Actions, Action{Binding: &binding})
	}
	return slices.Concat(m.Conversation.Groups(), m.Review.Groups(), m.List.Groups(), []Group{editing})
}

// Bindings returns the bindings of the group's actions.
func (g Group) Bindings() []key.Binding {
	var bindings []key.Binding
	for _, a := range g.Actions {
		bindings = append(bindings, *a.Binding)
	}
	return bindings
}

// bind gives the action keys, named as a user names them. The first stands for it in footers.
func (a Action) bind(names []string) {
	var keys []string
	for _, name := range names {
		keys = append(keys, teaName(name))
	}
	*a.Binding = key.NewBinding(key.WithKeys(keys...), key.WithHelp(names[0], a.help))
}

// Names returns all the keys of a binding, named as a user names them.
func Names(binding key.Binding) []string {
	names := []string{binding.Help().Key}
	for _, name := range binding.Keys()[1:] {
		names = append(names, strings.Replace(name, " ", "space", 1))
	}
	return names
}

// teaName returns what tea.KeyMsg.String gives for a key.
func teaName(name string) string {
	switch name {
	case "space":
		return " "
	case "alt+space":
		return "alt+ "
	case "shift+enter": // Bubble Tea has no such key, so the input decoder gives this one
		return "alt+enter"
	}
	return name
}
