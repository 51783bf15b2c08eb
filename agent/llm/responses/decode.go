package responses

import (
	"cmp"
	"encoding/json"
	"slices"

	openai "github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"sayso/agent/llm"
	"sayso/agent/llm/wire"
)

const functionCall = "function_call"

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
	var e openai.ResponseStreamEvent
	if err := wire.Unmarshal(data, &e); err != nil {
		return err
	}
	raw := gjson.ParseBytes(data)
	var index *int
	if raw.Get("output_index").Type == gjson.Number {
		index = &e.OutputIndex
	}
	switch e.Type {
	case openai.ResponseStreamEventOutputTextDelta, openai.ResponseStreamEventRefusalDelta:
		d.text(d.find("message", index, e.ItemID), e.Delta)
	case openai.ResponseStreamEventReasoningSummaryTextDelta, openai.ResponseStreamEventReasoningTextDelta, "response.reasoning.delta":
		d.think(d.find("reasoning", index, e.ItemID), e.Delta)
	case openai.ResponseStreamEventReasoningSummaryPartAdded:
		if e.SummaryIndex > 0 {
			d.out.Reasoning("\n\n")
		}
	case openai.ResponseStreamEventFunctionArgumentsDelta:
		d.out.Arguments(d.find(functionCall, index, e.ItemID).call, e.Delta)
	case openai.ResponseStreamEventOutputItemAdded, openai.ResponseStreamEventOutputItemDone:
		return d.item(raw.Get("item"), index, e.Type == openai.ResponseStreamEventOutputItemDone)
	case openai.ResponseStreamEventCompleted, openai.ResponseStreamEventIncomplete, openai.ResponseStreamEventFailed, "response.done":
		return d.finish(raw.Get("response"))
	case "":
		if raw.Get("object").Str == "response" { // The server did not stream.
			return d.finish(raw)
		}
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
	o := &output{Slot: wire.Slot{ID: id, IsCall: kind == functionCall}, kind: kind, index: index}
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
	d.thought = true
	o.streamed = true
	d.out.Reasoning(piece)
}

// item reads an item as it begins or ends. Only at its end is it whole, and it may not have been streamed.
func (d *decoder) item(raw gjson.Result, index *int, done bool) error {
	var in openai.ResponseOutputItem
	if err := wire.Unmarshal([]byte(raw.Raw), &in); err != nil {
		return err
	}
	d.out.Count(len(raw.Raw))
	o := d.find(in.Type, index, cmp.Or(in.ID, in.CallID))
	o.Phase = cmp.Or(raw.Get("phase").Str, o.Phase)
	o.done = done
	var whole string
	for _, p := range in.Summary {
		whole += p.Text
	}
	for _, p := range in.Content {
		whole += p.Text + p.Refusal
	}
	switch {
	case o.IsCall:
		o.ID = in.ID
		o.call.ID = cmp.Or(in.CallID, o.call.ID)
		o.call.Name = cmp.Or(in.Name, o.call.Name)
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
		if raw.Get("encrypted_content").Str != "" || len(in.Content) > 0 {
			o.Thought = json.RawMessage(raw.Raw)
		}
	}
	return nil
}

func (d *decoder) finish(raw gjson.Result) error {
	var r openai.CreateResponseResponse
	if err := cmp.Or(wire.ErrorAt(raw), wire.Unmarshal([]byte(raw.Raw), &r)); err != nil {
		return err
	}
	// The list matters only if the items did not each come to an end of their own.
	if len(d.items) == 0 || slices.ContainsFunc(d.items, func(o *output) bool { return !o.done }) {
		for i, listed := range raw.Get("output").Array() {
			if err := d.item(listed, &i, true); err != nil {
				return err
			}
		}
	}
	if u := r.Usage; u != nil {
		cache := cmp.Or(u.InputTokensDetails, &openai.ResponseInputTokensDetails{})
		d.out.Usage = llm.Usage{InputTokens: u.InputTokens, OutputTokens: u.OutputTokens, CachedTokens: cache.CachedTokens, Cost: raw.Get("usage.cost").Num}
		d.out.CacheWrites = cache.CacheWriteTokens
	}
	if r.Status == openai.ResponseStatusIncomplete {
		d.out.Finish("incomplete: " + cmp.Or(cmp.Or(r.IncompleteDetails, &openai.ResponseIncompleteDetails{}).Reason, "length"))
	} else {
		d.out.Finish(string(r.Status))
	}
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
