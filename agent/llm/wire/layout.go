package wire

import (
	"encoding/json"
	"unicode/utf8"

	"sayso/agent/llm"
)

// Slot is one block of a reply, for the APIs that want a reply back in its own order.
// A list of them is the message's Opaque. Text and calls are referred to, so the log holds them once.
type Slot struct {
	// Thought is a block of reasoning as the server wants it back.
	Thought json.RawMessage `json:"thought,omitempty"`
	// Length counts the bytes of the message's text that a text block held.
	Length int `json:"length,omitempty"`
	// IsCall marks the place of the message's next call.
	IsCall bool   `json:"call,omitempty"`
	ID     string `json:"id,omitempty"`
	Phase  string `json:"phase,omitempty"`

	// Text and Call are filled in by Layout.
	Text string    `json:"-"`
	Call *llm.Call `json:"-"`
}

// Layout returns an assistant turn's blocks in order: as the server sent them where that is
// known and still fits the message, and otherwise its text and then its calls.
func (t Turn) Layout() []Slot {
	var slots []Slot
	if t.Opaque != nil && json.Unmarshal(t.Opaque, &slots) == nil && t.fill(slots) {
		return slots
	}
	slots = make([]Slot, 0, len(t.Calls)+1)
	if t.Text != "" {
		slots = append(slots, Slot{Text: t.Text})
	}
	for i := range t.Calls {
		slots = append(slots, Slot{Call: &t.Calls[i]})
	}
	return slots
}

func (t Turn) fill(slots []Slot) bool {
	text, calls := t.Text, t.Calls
	for i, slot := range slots {
		switch {
		case slot.IsCall && len(calls) > 0:
			slots[i].Call = &calls[0]
			calls = calls[1:]
		case slot.IsCall || slot.Length < 0:
			return false
		case t.Text == "": // It was only white space, and is left out.
		case slot.Length > len(text) || slot.Length < len(text) && !utf8.RuneStart(text[slot.Length]):
			return false
		default:
			slots[i].Text = text[:slot.Length]
			text = text[slot.Length:]
		}
	}
	return text == "" && len(calls) == 0
}
