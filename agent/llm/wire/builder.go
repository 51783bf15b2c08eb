package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"strings"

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
	// shown counts the bytes of text passed on. It lags while the text may be a call.
	shown           int
	finish          string
	finished, ended bool
	size            int
}

// PendingCall is a call whose arguments may still be arriving.
type PendingCall struct {
	ID, Name  string
	Arguments []byte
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
	if b.shown == 0 && len(b.Calls) == 0 {
		if name, maybe := mayBeCall(b.text.String(), b.tools); maybe {
			if name != "" {
				b.emit(llm.Delta{Calling: name, ArgumentBytes: b.text.Len()})
			}
			return
		}
	}
	b.showText()
}

func (b *Builder) showText() {
	if rest := b.text.String()[b.shown:]; rest != "" {
		b.shown += len(rest)
		b.emit(llm.Delta{Text: rest})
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
	call.Arguments = append(call.Arguments, piece...)
	if call.Name != "" {
		b.emit(llm.Delta{Calling: call.Name, ArgumentBytes: len(call.Arguments)})
	}
}

// Finish notes the server's word for why the model stopped. Usage or an error may still follow.
func (b *Builder) Finish(reason string) { b.finish, b.finished = reason, true }

// End says that no event will follow.
func (b *Builder) End() { b.ended = true }

func (b *Builder) reply(origin string, decoder Decoder, prices config.Prices) (llm.Reply, error) {
	opaque := decoder.Close()
	truncated, err := b.outcome()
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
		if call := callInText(text, b.tools); call != nil {
			b.Calls, text = []*PendingCall{call}, ""
		}
	}
	if b.reasoning.Len() > 0 {
		message.Parts = append(message.Parts, llm.Part{Type: llm.ReasoningPart, Text: b.reasoning.String()})
	}
	if text != "" {
		b.showText()
		message.Parts = append(message.Parts, llm.Part{Type: llm.TextPart, Text: text})
	}
	for i, pending := range b.Calls {
		call := pending.call(truncated && i == len(b.Calls)-1)
		if call.Malformed != "" && !b.finished {
			return llm.Reply{}, io.ErrUnexpectedEOF
		}
		message.Parts = append(message.Parts, llm.Part{Type: llm.CallPart, Call: call})
	}
	return llm.Reply{Message: message, Usage: b.priced(prices), Truncated: truncated}, nil
}

// outcome reads the finish, in any API's words.
func (b *Builder) outcome() (truncated bool, err error) {
	empty := b.text.Len() == 0 && len(b.Calls) == 0
	switch strings.ToLower(b.finish) {
	case "length", "max_tokens", "max_output_tokens", "model_length":
		return true, nil
	case "model_context_window_exceeded":
		if empty {
			return false, &llm.Error{Kind: llm.Overflow, Cause: overflowCause, Hint: overflowHint}
		}
		return true, nil
	case "content_filter", "refusal", "sensitive":
		return false, &llm.Error{Kind: llm.Refused, Cause: "the server's content filter stopped the reply", Said: b.finish, Hint: "Reword the request, or choose another model."}
	case "error", "failed", "cancelled", "network_error", "abort", "insufficient_system_resource", "malformed_function_call":
		return false, &llm.Error{Kind: llm.Transient, Cause: "the server gave up on the reply", Said: b.finish}
	case "":
		if empty && !b.finished {
			return false, &llm.Error{Kind: llm.Transient, Cause: "the server ended the stream without a reply"}
		}
	}
	return false, nil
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
