package chat

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"sayso/agent/llm/wire"
)

// fragment is a piece of a call. Any of its fields may be missing, empty or repeated.
type fragment struct {
	Index    *int  `json:"index"`
	ID       loose `json:"id"`
	Function struct {
		Name      string `json:"name"`
		Arguments loose  `json:"arguments"`
	} `json:"function"`
	Extra json.RawMessage `json:"extra_content"`
}

// loose is a string, or the JSON of whatever a server sent in place of one.
type loose string

func (l *loose) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || string(data) == "null" {
		return json.Unmarshal(data, (*string)(l))
	}
	*l = loose(data)
	return nil
}

type openCall struct {
	*wire.PendingCall
	index *int
	extra json.RawMessage
}

func (d *decoder) addFragment(f fragment) {
	id, name, piece := string(f.ID), f.Function.Name, string(f.Function.Arguments)
	c := d.match(f)
	if c != nil && strings.HasPrefix(piece, "{") {
		// A second object cannot be more of the first.
		switch {
		case string(c.Arguments) == "{}" && (name == "" || id != ""):
			c.Arguments = nil // It was a placeholder.
		case string(c.Arguments) == piece && (name == "" || id != "") && wire.IsObject(c.Arguments):
			piece = "" // The whole call was sent again.
		case name != "" && wire.IsObject(c.Arguments):
			c = nil
		}
	}
	if c == nil {
		if id == "" && name == "" && piece == "" {
			return
		}
		c = &openCall{PendingCall: d.out.StartCall(id, name), index: f.Index}
		d.calls = append(d.calls, c)
	}
	c.ID, c.Name = cmp.Or(c.ID, id), cmp.Or(c.Name, name)
	if wire.Present(f.Extra) {
		d.out.Count(len(f.Extra))
		c.extra = f.Extra
	}
	d.out.Arguments(c.PendingCall, piece)
}

// match finds the call that a fragment continues, or nil if it begins one.
func (d *decoder) match(f fragment) *openCall {
	id, name := string(f.ID), f.Function.Name
	sameIndex := func(c *openCall) bool { return f.Index == nil || c.index == nil || *f.Index == *c.index }
	if name == "" {
		// Without a name it can begin a call only at a new index, even if its id is new.
		return cmp.Or(
			d.latest(func(c *openCall) bool { return id != "" && c.ID == id && sameIndex(c) }),
			d.latest(func(c *openCall) bool { return sameIndex(c) && (id == "" || f.Function.Arguments != "") }),
			d.latest(func(c *openCall) bool { return id != "" && c.ID == id }))
	}
	c := d.latest(func(c *openCall) bool { return sameIndex(c) && (id == "" || c.ID == "" || c.ID == id) })
	switch {
	case c == nil || c.Name == "":
		return c
	case c.Name != name:
		return nil
	case id == "" && f.Index == nil && wire.IsObject(c.Arguments):
		return nil
	}
	return c
}

func (d *decoder) latest(fits func(*openCall) bool) *openCall {
	for _, c := range slices.Backward(d.calls) {
		if fits(c) {
			return c
		}
	}
	return nil
}
