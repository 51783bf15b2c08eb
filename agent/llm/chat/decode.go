package chat

import (
	"cmp"
	"encoding/json"

	openai "github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"sayso/agent/llm"
	"sayso/agent/llm/wire"
)

// decoder reads a chunk's standard fields with go-openai's types, and vendors' extras from the same JSON.
type decoder struct {
	out     *wire.Builder
	tags    tagSplitter
	calls   []*openCall
	details details
	kept    opaque
}

func newDecoder(out *wire.Builder) wire.Decoder {
	return &decoder{out: out, tags: tagSplitter{out: out}, details: details{out: out}}
}

func (d *decoder) Decode(event []byte) error {
	var chunk openai.ChatCompletionStreamResponse
	if err := wire.Unmarshal(event, &chunk); err != nil {
		return err
	}
	raw := gjson.ParseBytes(event)
	// Moonshot and Groq each have a place of their own for the usage.
	for _, path := range []string{"x_groq.usage", "choices.0.usage", "usage"} {
		d.count(raw.Get(path))
	}
	if len(chunk.Choices) == 0 {
		return nil
	}
	choice := chunk.Choices[0]
	raw = raw.Get("choices.0")
	if err := wire.ErrorAt(raw); err != nil {
		return err
	}
	extras := raw.Get("delta")
	// A server that did not stream sends a whole message. Some repeat it beside the deltas.
	if whole := raw.Get("message"); whole.IsObject() && !d.started() && choice.Delta.Content == "" {
		_ = wire.Unmarshal([]byte(whole.Raw), &choice.Delta) // It has been read once.
		choice.FinishReason = cmp.Or(choice.FinishReason, openai.FinishReasonStop)
		extras = whole
	}
	d.add(choice.Delta, extras)
	if choice.FinishReason != "" {
		d.out.Finish(string(choice.FinishReason))
	}
	return nil
}

func (d *decoder) started() bool { return d.tags.state != undecided || len(d.calls) > 0 }

func (d *decoder) add(delta openai.ChatCompletionStreamChoiceDelta, extras gjson.Result) {
	// Mistral's content is a list of text and thinking parts.
	var thinking string
	if content := extras.Get("content"); content.IsArray() {
		for _, part := range content.Array() {
			delta.Content += part.Get("text").Str
			for _, thought := range part.Get("thinking").Array() {
				thinking += cmp.Or(thought.Str, thought.Get("text").Str)
			}
		}
	}
	detailed := d.details.add(extras.Get("reasoning_details"))
	// Servers that send the same thought in two fields are read from one.
	switch reasoning := extras.Get("reasoning").Str; {
	case delta.ReasoningContent != "":
		d.think(asReasoningContent, delta.ReasoningContent)
	case reasoning != "":
		d.think(asReasoning, reasoning)
	case thinking != "":
		d.think(asParts, thinking)
	default:
		d.out.Reasoning(detailed)
	}
	d.tags.write(delta.Content + delta.Refusal)
	if extra := extras.Get("extra_content").Raw; wire.Present(extra) {
		d.kept.MessageExtra = json.RawMessage(extra)
	}
	raws := extras.Get("tool_calls").Array()
	for i, call := range delta.ToolCalls[:min(len(raws), len(delta.ToolCalls))] {
		// An id may come as a number, and arguments as an object.
		call.ID = cmp.Or(call.ID, raws[i].Get("id").String())
		call.Function.Arguments = cmp.Or(call.Function.Arguments, raws[i].Get("function.arguments").String())
		d.addFragment(call, raws[i].Get("extra_content").Raw)
	}
}

func (d *decoder) think(form, piece string) {
	d.kept.Form = form
	d.out.Reasoning(piece)
}

func (d *decoder) count(raw gjson.Result) {
	var u openai.Usage
	if !raw.IsObject() || wire.Unmarshal([]byte(raw.Raw), &u) != nil || u.PromptTokens+u.CompletionTokens == 0 {
		return
	}
	cached := cmp.Or(u.PromptTokensDetails, &openai.PromptTokensDetails{}).CachedTokens
	d.out.CacheWrites = int(raw.Get("prompt_tokens_details.cache_write_tokens").Int())
	d.out.Usage = llm.Usage{
		InputTokens: u.PromptTokens,
		// xAI and Gemini count reasoning only in the total.
		OutputTokens: max(u.CompletionTokens, u.TotalTokens-u.PromptTokens),
		CachedTokens: cmp.Or(cached, int(raw.Get("prompt_cache_hit_tokens").Int()), int(raw.Get("cached_tokens").Int())),
		// Ticks are xAI's unit.
		Cost: cmp.Or(raw.Get("cost").Num, raw.Get("cost_in_usd_ticks").Num/1e10),
	}
}

func (d *decoder) Close() any {
	d.tags.flush()
	if d.tags.found {
		d.kept.Form = cmp.Or(d.kept.Form, asTags)
	}
	d.kept.Details = d.details.whole()
	for i, c := range d.calls {
		if c.extra != nil {
			d.kept.Extra = append(append(d.kept.Extra, make([]json.RawMessage, i-len(d.kept.Extra))...), c.extra)
		}
	}
	if d.kept.Form == "" && d.kept.Details == nil && d.kept.Extra == nil && d.kept.MessageExtra == nil {
		return nil
	}
	return d.kept
}
