package scripted

import (
	"encoding/json"
	"errors"
)

func readChat(r *Request) error {
	r.API = "chat"
	var body struct {
		Model    string
		Stream   bool
		Tools    []struct{ Function struct{ Name string } }
		Messages []struct {
			Role      string
			Content   content
			Reasoning string `json:"reasoning_content"`
			CallID    string `json:"tool_call_id"`
			Calls     []struct {
				ID       string
				Function Call
			} `json:"tool_calls"`
		}
	}
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return err
	}
	r.Model = body.Model
	for _, tool := range body.Tools {
		r.Tools = append(r.Tools, tool.Function.Name)
	}
	for i, in := range body.Messages {
		m := in.Content.message(in.Role)
		m.Reasoning = in.Reasoning
		if in.Role == "system" && i == 0 {
			r.System = m.Text
			continue
		}
		if in.Role == "tool" {
			m.ids = []string{in.CallID}
		}
		for _, call := range in.Calls {
			m.addCall(call.ID, call.Function.Name, call.Function.Arguments)
		}
		r.Messages = append(r.Messages, m)
	}
	if body.Tools != nil && len(body.Tools) == 0 {
		return errors.New("tools may not be an empty list")
	}
	return r.check(body.Stream)
}

func writeChat(s *stream) {
	delta := func(d object) { s.data(object{"choices": []object{{"index": 0, "delta": d}}}) }
	delta(object{"role": "assistant", "content": ""})
	for piece := range s.pieces(s.Reasoning, textPiece) {
		delta(object{"reasoning_content": piece})
	}
	for piece := range s.pieces(s.Text, textPiece) {
		delta(object{"content": piece})
	}
	s.hold()
	for i, call := range s.Calls {
		delta(object{"tool_calls": []object{{"index": i, "id": s.id("call_"), "type": "function", "function": object{"name": call.Name, "arguments": ""}}}})
		s.arguments(i, func(piece string) {
			delta(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}})
		})
	}
	s.data(object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": s.finish("stop", "tool_calls", "length")}}})
	s.data(object{"choices": []object{}, "usage": object{"prompt_tokens": s.InputTokens, "completion_tokens": s.outputTokens()}})
	s.send("data: [DONE]\n\n")
}
