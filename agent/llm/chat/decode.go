package chat

import (
	"cmp"
	"encoding/json"

	"sayso/agent/llm"
	"sayso/agent/llm/wire"
)

type chunk struct {
	Choices []struct {
		Delta delta `json:"delta"`
		// Message stands in for Delta when the server did not stream.
		Message *delta          `json:"message"`
		Finish  string          `json:"finish_reason"`
		Usage   *usage          `json:"usage"`
		Error   json.RawMessage `json:"error"`
	} `json:"choices"`
	Usage *usage `json:"usage"`
	Groq  struct {
		Usage *usage `json:"usage"`
	} `json:"x_groq"`
}

type delta struct {
	Content          content         `json:"content"`
	Refusal          string          `json:"refusal"`
	ReasoningContent string          `json:"reasoning_content"`
	Reasoning        string          `json:"reasoning"`
	Details          []detail        `json:"reasoning_details"`
	Extra            json.RawMessage `json:"extra_content"`
	Calls            []fragment      `json:"tool_calls"`
}

// content is a string, or Mistral's list of text and thinking parts.
type content struct{ text, thinking string }

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, &c.text)
	}
	var parts []struct {
		Text     string
		Thinking content
	}
	err := json.Unmarshal(data, &parts)
	for _, p := range parts {
		c.text += p.Text
		c.thinking += p.Thinking.text
	}
	return err
}

type usage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Total      int `json:"total_tokens"`
	Details    struct {
		Cached  int `json:"cached_tokens"`
		Written int `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
	DeepSeekCached int             `json:"prompt_cache_hit_tokens"`
	MoonshotCached int             `json:"cached_tokens"`
	Cost           json.RawMessage `json:"cost"`
	// Ticks are xAI's unit: ten thousand million to the dollar.
	Ticks float64 `json:"cost_in_usd_ticks"`
}

type decoder struct {
	out     *wire.Builder
	tags    tagSplitter
	calls   []*openCall
	details details
	kept    opaque
}

func newDecoder(out *wire.Builder) wire.Decoder {
	return &decoder{out: out, tags: tagSplitter{out: out}}
}

func (d *decoder) Decode(event []byte) error {
	var c chunk
	if err := wire.Unmarshal(event, &c); err != nil {
		return err
	}
	if len(c.Choices) > 0 {
		choice := &c.Choices[0]
		if wire.Present(choice.Error) {
			return wire.ErrorIn([]byte(`{"error":` + string(choice.Error) + "}"))
		}
		// Some servers repeat the whole message beside the deltas.
		if choice.Message != nil && !d.started() && choice.Delta.Content.text == "" {
			choice.Delta, choice.Finish = *choice.Message, cmp.Or(choice.Finish, "stop")
		}
		d.add(&choice.Delta)
		if choice.Finish != "" {
			d.out.Finish(choice.Finish)
		}
		c.Usage = cmp.Or(c.Usage, choice.Usage)
	}
	if u := cmp.Or(c.Usage, c.Groq.Usage); u != nil && u.Prompt+u.Completion > 0 {
		d.count(u)
	}
	return nil
}

func (d *decoder) started() bool { return d.tags.state != undecided || len(d.calls) > 0 }

func (d *decoder) add(in *delta) {
	before := d.details.size
	detailed := d.details.add(in.Details)
	d.out.Count(d.details.size - before)
	// Servers that send the same thought in two fields are read from one.
	switch {
	case in.ReasoningContent != "":
		d.think(asReasoningContent, in.ReasoningContent)
	case in.Reasoning != "":
		d.think(asReasoning, in.Reasoning)
	case in.Content.thinking != "":
		d.think(asParts, in.Content.thinking)
	default:
		d.out.Reasoning(detailed)
	}
	d.tags.write(in.Content.text + in.Refusal)
	if wire.Present(in.Extra) {
		d.kept.MessageExtra = in.Extra
	}
	for _, f := range in.Calls {
		d.addFragment(f)
	}
}

func (d *decoder) think(form, piece string) {
	d.kept.Form = form
	d.out.Reasoning(piece)
}

func (d *decoder) count(u *usage) {
	cost := u.Ticks / 1e10
	_ = json.Unmarshal(u.Cost, &cost) // It may be absent, or an object of some server's own.
	d.out.CacheWrites = u.Details.Written
	d.out.Usage = llm.Usage{
		InputTokens: u.Prompt,
		// xAI and Gemini count reasoning only in the total.
		OutputTokens: max(u.Completion, u.Total-u.Prompt),
		CachedTokens: cmp.Or(u.Details.Cached, u.DeepSeekCached, u.MoonshotCached),
		Cost:         cost,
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
