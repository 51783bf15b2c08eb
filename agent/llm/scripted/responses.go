package scripted

import (
	"encoding/json"
	"errors"
	"fmt"
)

type item struct {
	Type, Role, Name, Arguments string
	CallID                      string `json:"call_id"`
	Encrypted                   string `json:"encrypted_content"`
	Content, Summary, Output    content
}

func readResponses(r *Request) error {
	r.API = "responses"
	var body struct {
		Model, Instructions string
		Stream              bool
		Tools               []struct {
			Name       string
			Parameters json.RawMessage
		}
		Input []item
	}
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return err
	}
	r.Model = body.Model
	r.System = body.Instructions
	for _, tool := range body.Tools {
		if err := r.addTool(tool.Name, tool.Parameters); err != nil {
			return err
		}
	}
	for i, in := range body.Input {
		if in.Type == "reasoning" && (i+1 == len(body.Input) || !body.Input[i+1].byAssistant()) {
			return fmt.Errorf("item %d of type 'reasoning' was provided without its required following item", i)
		}
		if err := r.addItem(in); err != nil {
			return fmt.Errorf("item %d: %w", i, err)
		}
	}
	return r.check(body.Stream)
}

func (in item) byAssistant() bool {
	return in.Role == "assistant" || in.Type == "reasoning" || in.Type == "function_call"
}

func (r *Request) addItem(in item) error {
	if in.Type == "function_call_output" {
		r.Messages = append(r.Messages, in.Output.result(in.CallID))
		return nil
	}
	if !in.byAssistant() {
		r.Messages = append(r.Messages, in.Content.message(in.Role))
		return nil
	}
	if n := len(r.Messages); n == 0 || r.Messages[n-1].Role != "assistant" {
		r.Messages = append(r.Messages, Message{Role: "assistant"})
	}
	m := &r.Messages[len(r.Messages)-1]
	switch in.Type {
	case "function_call":
		m.addCall(in.CallID, in.Name, in.Arguments)
	case "reasoning":
		if in.Encrypted != sign(in.Summary.text()) {
			return errors.New("the encrypted content could not be verified")
		}
		m.Reasoning += in.Summary.text()
	default:
		m.Text += in.Content.text()
	}
	return nil
}

func writeResponses(s *stream) {
	var output []object
	step := func(name string, fields object) {
		fields["output_index"] = len(output)
		s.event("response."+name, fields)
	}
	done := func(finished object) {
		step("output_item.done", object{"item": finished})
		output = append(output, finished)
	}
	s.event("response.created", object{"response": object{"status": "in_progress"}})
	if s.Reasoning != "" {
		id := s.id("rs_")
		step("output_item.added", object{"item": object{"type": "reasoning", "id": id, "encrypted_content": "unfinished"}})
		for piece := range s.pieces(s.Reasoning, textPiece) {
			step("reasoning_summary_text.delta", object{"delta": piece})
		}
		done(object{"type": "reasoning", "id": id, "encrypted_content": sign(s.Reasoning), "summary": []object{{"type": "summary_text", "text": s.Reasoning}}})
	}
	if s.Text != "" {
		id := s.id("msg_")
		step("output_item.added", object{"item": object{"type": "message", "id": id, "role": "assistant"}})
		for piece := range s.pieces(s.Text, textPiece) {
			step("output_text.delta", object{"delta": piece})
		}
		done(object{"type": "message", "id": id, "role": "assistant", "content": []object{{"type": "output_text", "text": s.Text}}})
	}
	s.hold()
	for i, call := range s.Calls {
		added := object{"type": "function_call", "id": s.id("fc_"), "call_id": s.id("call_"), "name": call.Name, "arguments": ""}
		step("output_item.added", object{"item": added})
		s.arguments(i, func(piece string) { step("function_call_arguments.delta", object{"delta": piece}) })
		added["arguments"] = call.Arguments
		done(added)
	}
	response := object{"object": "response", "output": output, "usage": object{"input_tokens": s.InputTokens, "output_tokens": s.outputTokens()}}
	status := "completed"
	if reason := s.finish("", "", "max_output_tokens"); reason != "" {
		status = "incomplete"
		response["incomplete_details"] = object{"reason": reason}
	}
	response["status"] = status
	s.event("response."+status, object{"response": response})
}
