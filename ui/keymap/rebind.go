package keymap

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"sayso/config"
)

// New returns the default keys with the user's bindings in their place.
// The error names every fault in those, a line each.
func New(bindings []config.KeyBinding) (*Map, error) {
	m := Default()
	origins := map[*key.Binding]string{}
	var faults []error
	for _, binding := range bindings {
		rebound, err := m.rebind(binding)
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: keys.%s.%s: %w", binding.Origin, binding.Table, binding.Action, err))
		}
		origins[rebound] = binding.Origin
	}
	if len(faults) == 0 {
		faults = m.clashes(origins)
	}
	return m, errors.Join(faults...)
}

func (m *Map) actions(table string) []Action {
	var actions []Action
	for _, group := range m.Groups() {
		if group.Table == table {
			actions = append(actions, group.Actions...)
		}
	}
	return actions
}

func (m *Map) rebind(to config.KeyBinding) (*key.Binding, error) {
	actions := m.actions(to.Table)
	i := slices.IndexFunc(actions, func(a Action) bool { return a.Name == to.Action })
	if i < 0 {
		return nil, errors.New("there is no such action; `sayso keys --default` lists them")
	}
	if len(to.Keys) == 0 {
		return nil, errors.New("give it at least one key")
	}
	for _, name := range to.Keys {
		if !isKey(teaName(name)) {
			return nil, fmt.Errorf(`%q is not a key; write one character, or a name such as "space", "pgdown", "f5", "ctrl+j" or "alt+x"`, name)
		}
		if to.Table == conversationTable && isCharacter(teaName(name)) && !m.Conversation.needsEmptyPrompt(actions[i]) {
			return nil, fmt.Errorf("%q could no longer be typed in the prompt; use a key with ctrl or alt", name)
		}
	}
	actions[i].bind(to.Keys)
	return actions[i].Binding, nil
}

// clashes finds the keys that two actions would answer at once.
func (m *Map) clashes(origins map[*key.Binding]string) []error {
	var faults []error
	conversation, review := m.actions(conversationTable), m.actions(reviewTable)
	compare := func(a Action, aTable string, others []Action, otherTable string) {
		for _, b := range others {
			if i := slices.IndexFunc(a.Keys(), func(k string) bool { return slices.Contains(b.Keys(), k) }); i >= 0 {
				faults = append(faults, fmt.Errorf("%s: %q is the key of both keys.%s.%s and keys.%s.%s; give one of them another",
					cmp.Or(origins[a.Binding], origins[b.Binding]), Names(*a.Binding)[i], aTable, a.Name, otherTable, b.Name))
			}
		}
	}
	for i, a := range conversation {
		compare(a, conversationTable, conversation[i+1:], conversationTable)
		if m.Conversation.worksInReview(a) {
			compare(a, conversationTable, review, reviewTable)
		}
	}
	for i, a := range review {
		compare(a, reviewTable, review[i+1:], reviewTable)
	}
	return faults
}

func isCharacter(name string) bool {
	r, size := utf8.DecodeRuneInString(name)
	return name != "" && size == len(name) && unicode.IsGraphic(r)
}

// isKey reports whether Bubble Tea has a key of this name. It numbers them without gaps, from F20 to backspace.
func isKey(name string) bool {
	name = strings.TrimPrefix(name, "alt+")
	for k := tea.KeyF20; k <= tea.KeyBackspace; k++ {
		if k != tea.KeyRunes && name != "" && k.String() == name {
			return true
		}
	}
	return isCharacter(name)
}
