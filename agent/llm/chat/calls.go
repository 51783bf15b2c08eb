package chat

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"sayso/agent/llm/wire"
)

type openCall struct {
	*wire.PendingCall
	index *int
	extra json.RawMessage
}

// addFragment adds a piece of a call. Any of its fields may be missing, empty or repeated.
func (d *decoder) addFragment(f openai.ToolCall, extra string) {
	id, name, piece := f.ID, f.Function.Name, f.Function.Arguments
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
	c.ID = cmp.Or(c.ID, id)
	c.Name = cmp.Or(c.Name, name)
	if wire.Present(extra) {
		d.out.Count(len(extra))
		c.extra = json.RawMessage(extra)
	}
	d.out.Arguments(c.PendingCall, piece)
}

// match finds the call that a fragment continues, or nil if it begins one.
func (d *decoder) match(f openai.ToolCall) *openCall {
	id, name := f.ID, f.Function.Name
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
