package responses

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"sayso/agent/llm"
	"sayso/agent/llm/wire"
)

type event struct {
	Type         string          `json:"type"`
	Delta        json.RawMessage `json:"delta"`
	Index        *int            `json:"output_index"`
	ItemID       string          `json:"item_id"`
	SummaryIndex int             `json:"summary_index"`
	Item         json.RawMessage `json:"item"`
	Response     json.RawMessage `json:"response"`
	// Object is "response" when the server did not stream.
	Object string `json:"object"`
}

type response struct {
	Status     string
	Output     []json.RawMessage
	Incomplete struct{ Reason string } `json:"incomplete_details"`
	Usage      struct {
		Input   int `json:"input_tokens"`
		Output  int `json:"output_tokens"`
		Details struct {
			Cached  int `json:"cached_tokens"`
			Written int `json:"cache_write_tokens"`
		} `json:"input_tokens_details"`
		Cost float64
	}
}

type outputItem struct {
	Type, ID, Phase, Name, Arguments string
	CallID                           string `json:"call_id"`
	Encrypted                        string `json:"encrypted_content"`
	Content, Summary                 []struct{ Text, Refusal string }
}

// output is an item of the reply as far as it has come.
type output struct {
	wire.Slot
	kind     string
	index    *int
	call     *wire.PendingCall
	streamed bool
	done     bool
}

type decoder struct {
	out     *wire.Builder
	items   []*output
	thought bool
}

func newDecoder(out *wire.Builder) wire.Decoder { return &decoder{out: out} }

func (d *decoder) Decode(data []byte) error {
	var e event
	if err := wire.Unmarshal(data, &e); err != nil {
		return err
	}
	if e.Object == "response" {
		return d.finish(data)
	}
	var piece string
	_ = json.Unmarshal(e.Delta, &piece) // Most events have none.
	switch strings.TrimPrefix(e.Type, "response.") {
	case "output_text.delta", "refusal.delta":
		d.text(d.find("message", e.Index, e.ItemID), piece)
	case "reasoning_summary_text.delta", "reasoning_text.delta", "reasoning.delta":
		d.think(d.find("reasoning", e.Index, e.ItemID), piece)
	case "reasoning_summary_part.added":
		if e.SummaryIndex > 0 {
			d.out.Reasoning("\n\n")
		}
	case "function_call_arguments.delta":
		d.out.Arguments(d.find("function_call", e.Index, e.ItemID).call, piece)
	case "output_item.added":
		return d.item(e.Item, e.Index, false)
	case "output_item.done":
		return d.item(e.Item, e.Index, true)
	case "completed", "incomplete", "failed", "done":
		return d.finish(e.Response)
	}
	return nil
}

// find returns the item that an event is about, and begins it if it is new.
// Some servers send no index, and some gateways a new id with every event.
func (d *decoder) find(kind string, index *int, id string) *output {
	for _, o := range slices.Backward(d.items) {
		indexed := index != nil && o.index != nil
		if o.kind == kind && (indexed && *index == *o.index || !indexed && (id == "" || id == o.ID)) {
			return o
		}
	}
	d.out.Count(wire.BlockBytes)
	o := &output{Slot: wire.Slot{ID: id, IsCall: kind == "function_call"}, kind: kind, index: index}
	if o.IsCall {
		o.call = d.out.StartCall("", "")
	}
	d.items = append(d.items, o)
	return o
}

func (d *decoder) text(o *output, piece string) {
	o.Length += len(piece)
	d.out.Text(piece)
}

func (d *decoder) think(o *output, piece string) {
	if piece == "" {
		return
	}
	if d.thought && !o.streamed {
		d.out.Reasoning("\n\n")
	}
	d.thought, o.streamed = true, true
	d.out.Reasoning(piece)
}

// item reads an item as it begins or ends. Only at its end is it whole, and it may not have been streamed.
func (d *decoder) item(raw json.RawMessage, index *int, done bool) error {
	var in outputItem
	if err := wire.Unmarshal(raw, &in); err != nil {
		return err
	}
	d.out.Count(len(raw))
	o := d.find(in.Type, index, cmp.Or(in.ID, in.CallID))
	o.Phase, o.done = cmp.Or(in.Phase, o.Phase), done
	var whole string
	for _, p := range slices.Concat(in.Summary, in.Content) {
		whole += p.Text + p.Refusal
	}
	switch {
	case o.IsCall:
		o.ID, o.call.ID, o.call.Name = in.ID, cmp.Or(in.CallID, o.call.ID), cmp.Or(in.Name, o.call.Name)
		if done && in.Arguments != "" {
			o.call.Arguments = []byte(in.Arguments)
		} else if !done {
			o.ID = cmp.Or(in.ID, in.CallID)
		}
		d.out.Arguments(o.call, "")
	case !done:
	case in.Type == "message" && o.Length == 0:
		d.text(o, whole)
	case in.Type == "reasoning":
		if !o.streamed {
			d.think(o, whole)
		}
		// With nothing stored, an id alone refers to nothing.
		if in.Encrypted != "" || len(in.Content) > 0 {
			o.Thought = raw
		}
	}
	return nil
}

func (d *decoder) finish(raw json.RawMessage) error {
	var r response
	if err := wire.Unmarshal(raw, &r); err != nil {
		return err
	}
	// The list matters only if the items did not each come to an end of their own.
	if len(d.items) == 0 || slices.ContainsFunc(d.items, func(o *output) bool { return !o.done }) {
		for i, listed := range r.Output {
			if err := d.item(listed, &i, true); err != nil {
				return err
			}
		}
	}
	u := r.Usage
	d.out.Usage = llm.Usage{InputTokens: u.Input, OutputTokens: u.Output, CachedTokens: u.Details.Cached, Cost: u.Cost}
	d.out.CacheWrites = u.Details.Written
	d.out.Finish(map[string]string{"incomplete": cmp.Or(r.Incomplete.Reason, "length"), "failed": "error", "cancelled": "error"}[r.Status])
	d.out.End()
	return nil
}

func (d *decoder) Close() any {
	// An item's id ties it to the reasoning before it, so ids go back only with all of that.
	lost := slices.ContainsFunc(d.items, func(o *output) bool { return o.kind == "reasoning" && o.Thought == nil })
	var slots []wire.Slot
	for _, o := range d.items {
		if lost {
			o.Thought = nil
		}
		if lost || o.Thought != nil {
			o.ID = ""
		}
		if o.Thought != nil || o.IsCall || o.Length > 0 {
			slots = append(slots, o.Slot)
		}
	}
	if slots == nil {
		return nil
	}
	return slots
}
