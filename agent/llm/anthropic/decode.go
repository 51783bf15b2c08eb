package anthropic

import (
	"cmp"
	"encoding/json"
	"slices"

	"sayso/agent/llm"
	"sayso/agent/llm/wire"
)

type event struct {
	Type    string `json:"type"`
	Index   int    `json:"index"`
	Message struct {
		Usage usage `json:"usage"`
	} `json:"message"`
	Block piece `json:"content_block"`
	Delta piece `json:"delta"`
	Usage usage `json:"usage"`
	// Content and StopReason are set when the server did not stream.
	Content    []piece `json:"content"`
	StopReason string  `json:"stop_reason"`
}

// piece is a block as it begins, or more of it.
type piece struct {
	Type       string          `json:"type"`
	Text       string          `json:"text"`
	Thinking   string          `json:"thinking"`
	Signature  string          `json:"signature"`
	Data       string          `json:"data"`
	ID         string          `json:"id"`
	Name       string          `json:"name"`
	Input      json.RawMessage `json:"input"`
	JSON       string          `json:"partial_json"`
	StopReason string          `json:"stop_reason"`
}

type usage struct {
	Input   int `json:"input_tokens"`
	Output  int `json:"output_tokens"`
	Read    int `json:"cache_read_input_tokens"`
	Written int `json:"cache_creation_input_tokens"`
}

// openBlock is a block of the reply as far as it has come.
type openBlock struct {
	index     int
	start     piece
	length    int
	thinking  []byte
	signature []byte
	call      *wire.PendingCall
}

type decoder struct {
	out     *wire.Builder
	blocks  []*openBlock
	usage   usage
	thought bool
}

func newDecoder(out *wire.Builder) wire.Decoder { return &decoder{out: out} }

func (d *decoder) Decode(data []byte) error {
	var e event
	if err := wire.Unmarshal(data, &e); err != nil {
		return err
	}
	switch e.Type {
	case "message_start":
		d.count(e.Message.Usage)
	case "content_block_start":
		d.add(d.start(e.Index, e.Block), e.Block)
	case "content_block_delta":
		d.add(d.find(e.Index), e.Delta)
	case "message_delta":
		d.count(e.Usage)
		if e.Delta.StopReason != "" {
			d.out.Finish(e.Delta.StopReason)
		}
	case "message":
		for i, whole := range e.Content {
			d.add(d.start(i, whole), whole)
		}
		d.count(e.Usage)
		d.out.Finish(e.StopReason)
		d.out.End()
	case "message_stop":
		d.out.End()
	}
	return nil
}

func (d *decoder) start(index int, p piece) *openBlock {
	d.out.Count(wire.BlockBytes)
	b := &openBlock{index: index, start: p}
	if p.Type == "tool_use" {
		b.call = d.out.StartCall(p.ID, p.Name)
	}
	d.blocks = append(d.blocks, b)
	return b
}

func (d *decoder) find(index int) *openBlock {
	for _, b := range slices.Backward(d.blocks) {
		if b.index == index {
			return b
		}
	}
	return d.start(index, piece{Type: "text"})
}

func (d *decoder) add(b *openBlock, p piece) {
	b.length += len(p.Text)
	d.out.Text(p.Text)
	if p.Thinking != "" {
		if d.thought && len(b.thinking) == 0 {
			d.out.Reasoning("\n\n")
		}
		d.thought = true
		b.thinking = append(b.thinking, p.Thinking...)
		d.out.Reasoning(p.Thinking)
	}
	d.out.Count(len(p.Signature) + len(p.Data) + len(p.Input))
	b.signature = append(b.signature, p.Signature...)
	if b.call != nil {
		d.out.Arguments(b.call, p.JSON)
	}
}

// count takes the latest of each figure, as a later event may give only some.
func (d *decoder) count(u usage) {
	old := d.usage
	u = usage{cmp.Or(u.Input, old.Input), cmp.Or(u.Output, old.Output), cmp.Or(u.Read, old.Read), cmp.Or(u.Written, old.Written)}
	d.usage = u
	d.out.CacheWrites = u.Written
	d.out.Usage = llm.Usage{InputTokens: u.Input + u.Read + u.Written, OutputTokens: u.Output, CachedTokens: u.Read}
}

func (d *decoder) Close() any {
	var slots []wire.Slot
	signed := false
	for _, b := range d.blocks {
		if b.call != nil && len(b.call.Arguments) == 0 && wire.Present(b.start.Input) {
			b.call.Arguments = b.start.Input
		}
		slot := wire.Slot{Thought: b.signedThought(), Length: b.length, IsCall: b.call != nil}
		signed = signed || slot.Thought != nil
		slots = append(slots, slot)
	}
	if !signed {
		return nil
	}
	return slots
}

// signedThought returns a thinking block in the form in which it goes back, or nil.
func (b *openBlock) signedThought() json.RawMessage {
	var fields map[string]string
	switch {
	case b.start.Type == "redacted_thinking":
		fields = map[string]string{"type": b.start.Type, "data": b.start.Data}
	case b.start.Type == "thinking" && len(b.signature) > 0:
		fields = map[string]string{"type": b.start.Type, "thinking": string(b.thinking), "signature": string(b.signature)}
	default:
		return nil
	}
	encoded, _ := json.Marshal(fields) // Strings always encode.
	return encoded
}
