package scripted

import (
	"encoding/json"
	"errors"
	"fmt"
)

func readChat(r *Request) error {
	r.API = "chat"
	var body struct {
		Model  string
		Stream bool
		Tools  []struct {
			Function struct {
				Name       string
				Parameters json.RawMessage
			}
		}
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
	if len(body.Tools) > maxChatTools {
		return fmt.Errorf("invalid 'tools': array too long. Expected an array with maximum length %d, but got an array with length %d instead", maxChatTools, len(body.Tools))
	}
	for _, tool := range body.Tools {
		if err := r.addTool(tool.Function.Name, tool.Function.Parameters); err != nil {
			return err
		}
	}
	for i, in := range body.Messages {
		m := in.Content.message(in.Role)
		m.Reasoning = in.Reasoning
		if m.Images > 0 && in.Role != "user" {
			return fmt.Errorf("message %d: only the user's may hold an image", i)
		}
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
