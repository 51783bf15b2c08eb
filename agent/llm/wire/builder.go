package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"sayso/agent/llm"
	"sayso/config"
)

const (
	// cacheWriteRate is what writing to a prompt cache costs, as a share of the input price.
	cacheWriteRate = 1.25
	// maxReplyBytes limits all that a reply holds. It is far above real replies, and stops a server that never does.
	maxReplyBytes = 32 << 20
	// BlockBytes is what a call or a block counts for while it is empty, which limits their number.
	BlockBytes = 4 << 10
	// pathWithin is how far into a call's arguments its file is looked for.
	pathWithin = 1 << 10
)

var errTooLong = &llm.Error{Kind: llm.TooLong, Cause: "the reply passed the limit of 32 MB and was stopped",
	Hint: "The model may be repeating itself: try again, or limit it with the setting max_output."}

// Builder assembles a reply from its pieces, and passes them on as deltas.
type Builder struct {
	// Usage is the last that the server reported. CacheWrites are the input tokens that it stored.
	Usage       llm.Usage
	CacheWrites int
	// Calls are in the order in which they began.
	Calls []*PendingCall

	emit            func(llm.Delta)
	tools           []llm.ToolSpec
	text, reasoning strings.Builder
	// shown counts the bytes of text passed on. It lags while the rest may be a call.
	shown           int
	finish          string
	finished, ended bool
	size            int
}

// PendingCall is a call whose arguments may still be arriving.
type PendingCall struct {
	ID, Name  string
	Arguments []byte
	path      string
}

// Count charges bytes that a decoder keeps for itself to the limit on a reply.
func (b *Builder) Count(bytes int) { b.size += bytes }

// Text adds a piece of the answer.
func (b *Builder) Text(piece string) {
	if piece == "" {
		return
	}
	b.Count(len(piece))
	b.text.WriteString(piece)
	end := b.text.Len()
	name := ""
	if len(b.Calls) == 0 {
		end, name = callStart(b.text.String(), b.shown, b.tools)
	}
	b.show(end)
	if name != "" {
		b.emit(llm.Delta{Calling: name, ArgumentBytes: b.text.Len() - end})
	}
}

// show passes on the text up to end.
func (b *Builder) show(end int) {
	if end > b.shown {
		b.emit(llm.Delta{Text: b.text.String()[b.shown:end]})
		b.shown = end
	}
}

// Reasoning adds a piece of the model's reasoning.
func (b *Builder) Reasoning(piece string) {
	if piece != "" {
		b.Count(len(piece))
		b.reasoning.WriteString(piece)
		b.emit(llm.Delta{Reasoning: piece})
	}
}

// StartCall begins a call.
func (b *Builder) StartCall(id, name string) *PendingCall {
	b.Count(BlockBytes + len(id) + len(name))
	call := &PendingCall{ID: id, Name: name}
	b.Calls = append(b.Calls, call)
	return call
}

// Arguments adds a piece of a call's arguments.
func (b *Builder) Arguments(call *PendingCall, piece string) {
	b.Count(len(piece))
	atStart := len(call.Arguments) < pathWithin
	call.Arguments = append(call.Arguments, piece...)
	if atStart && call.path == "" {
		call.path = pathIn(string(call.Arguments[:min(len(call.Arguments), pathWithin)]))
	}
	if call.Name != "" {
		b.emit(llm.Delta{Calling: call.Name, ArgumentBytes: len(call.Arguments), Path: call.path})
	}
}

// pathIn returns the file that the start of a call's arguments names, in an argument or at the head of a patch.
func pathIn(head string) string {
	path := cmp.Or(gjson.Get(head, "path").Str, gjson.Get(head, "file_path").Str)
	if _, rest, patch := strings.Cut(head, " File: "); path == "" && patch && strings.Contains(head, "*** Begin Patch") {
		if name, _, whole := strings.Cut(rest, `\n`); whole {
			path = gjson.Parse(`"` + name + `"`).Str
		}
	}
	return oneLine(path)
}

// Finish notes the server's word for why the model stopped. Usage or an error may still follow.
func (b *Builder) Finish(reason string) {
	b.finish = reason
	b.finished = true
}

// End says that no event will follow.
func (b *Builder) End() { b.ended = true }

func (b *Builder) reply(origin string, decoder Decoder, prices config.Prices) (llm.Reply, error) {
	opaque := decoder.Close()
	end := endingOf(b.finish)
	truncated := end == outputLimit
	err := b.fault(end)
	if err != nil {
		return llm.Reply{}, err
	}
	message := llm.Message{Role: llm.Assistant, Origin: origin}
	if opaque != nil {
		if message.Opaque, err = json.Marshal(opaque); err != nil {
			return llm.Reply{}, &garbledError{err}
		}
	}
	text := b.text.String()
	if len(b.Calls) == 0 && !truncated {
		if call := callInText(text[b.shown:], b.tools); call != nil {
			b.Calls = []*PendingCall{call}
			text = text[:b.shown]
		}
	}
	if b.reasoning.Len() > 0 {
		message.Parts = append(message.Parts, llm.Part{Type: llm.ReasoningPart, Text: b.reasoning.String()})
	}
	if text != "" {
		b.show(len(text))
		message.Parts = append(message.Parts, llm.Part{Type: llm.TextPart, Text: text})
	}
	for i, pending := range b.Calls {
		call := pending.call((truncated || end == paused) && i == len(b.Calls)-1)
		if call.Malformed != "" && !b.finished {
			return llm.Reply{}, io.ErrUnexpectedEOF
		}
		message.Parts = append(message.Parts, llm.Part{Type: llm.CallPart, Call: call})
	}
	return llm.Reply{Message: message, Usage: b.priced(prices), Truncated: truncated, Unfinished: b.unfinished(end)}, nil
}

// call parses the arguments. When the reply may have been cut, their absence cannot be taken for "none".
func (p *PendingCall) call(mayBeCut bool) *llm.Call {
	call := &llm.Call{ServerID: p.ID, Name: p.Name, Arguments: json.RawMessage("{}")}
	sent := bytes.TrimSpace(p.Arguments)
	var quoted string
	if len(sent) > 0 && sent[0] == '"' && json.Unmarshal(sent, &quoted) == nil && IsObject([]byte(quoted)) {
		sent = []byte(quoted)
	}
	var compact bytes.Buffer
	switch {
	case IsObject(sent) && json.Compact(&compact, sent) == nil:
		call.Arguments = compact.Bytes()
	case len(sent) == 0 && mayBeCut:
		call.Malformed = "(cut off before the arguments)"
	case string(sent) != "null":
		call.Malformed = string(sent)
	}
	return call
}

// IsObject reports whether data is one whole JSON object.
func IsObject(data []byte) bool {
	data = bytes.TrimSpace(data)
	return len(data) > 1 && data[0] == '{' && data[len(data)-1] == '}' && json.Valid(data)
}

// priced returns the usage, with a cost from the user's prices where the server gave none.
func (b *Builder) priced(p config.Prices) llm.Usage {
	u := b.Usage
	if u.Cost == 0 {
		fresh := max(0, u.InputTokens-u.CachedTokens-b.CacheWrites)
		u.Cost = (p.Input*(float64(fresh)+cacheWriteRate*float64(b.CacheWrites)) +
			cmp.Or(p.CachedInput, p.Input)*float64(u.CachedTokens) + p.Output*float64(u.OutputTokens)) / 1e6
	}
	return u
}
