package scripted

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

func readAnthropic(r *Request) error {
	r.API = "anthropic"
	var body struct {
		Model     string
		Stream    bool
		MaxTokens int `json:"max_tokens"`
		System    content
		Tools     []struct {
			Name   string
			Schema json.RawMessage `json:"input_schema"`
		}
		Thinking struct {
			Budget int `json:"budget_tokens"`
		}
		Messages []struct {
			Role    string
			Content content
		}
	}
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return err
	}
	r.Model = body.Model
	r.System = body.System.text()
	for _, tool := range body.Tools {
		if err := r.addTool(tool.Name, tool.Schema); err != nil {
			return err
		}
	}
	marks := body.System.cacheMarks()
	for i, in := range body.Messages {
		if (in.Role == "user") != (i%2 == 0) {
			return fmt.Errorf("message %d: roles must start with user and take turns", i)
		}
		if err := r.addBlocks(in.Role, in.Content); err != nil {
			return fmt.Errorf("message %d: %w", i, err)
		}
		marks += in.Content.cacheMarks()
	}
	switch {
	case r.Header.Get("anthropic-version") == "":
		return errors.New("the anthropic-version header is required")
	case body.MaxTokens < 1:
		return errors.New("max_tokens is required")
	case body.Thinking.Budget >= body.MaxTokens:
		return errors.New("the budget for reasoning must be below the output limit")
	case marks > 4:
		return errors.New("at most 4 blocks may have cache_control")
	case len(body.Messages)%2 == 0:
		return errors.New("the conversation must end with a user message")
	case len(r.Tools) == 0 && len(r.Results()) > 0:
		return errors.New("a request with tool blocks must define tools")
	}
	return r.check(body.Stream)
}

func (c content) cacheMarks() (n int) {
	for _, b := range c {
		if b.CacheControl != nil {
			n++
		}
	}
	return n
}

func (r *Request) addBlocks(role string, blocks content) error {
	// Results come first in their message, and each counts as a message of its own.
	for len(blocks) > 0 && blocks[0].Type == "tool_result" {
		r.Messages = append(r.Messages, blocks[0].Content.result(blocks[0].ToolUseID))
		if blocks = blocks[1:]; len(blocks) == 0 {
			return nil
		}
	}
	m := blocks.message(role)
	for _, b := range blocks {
		switch b.Type {
		case "tool_result":
			return errors.New("tool_result blocks must come first")
		case "text":
			if strings.TrimSpace(b.Text) == "" {
				return errors.New("text blocks must contain non-whitespace text")
			}
		case "tool_use":
			if slices.ContainsFunc([]byte(b.ID), badInID) {
				return fmt.Errorf("tool_use id %q may hold only letters, digits, _ and -", b.ID)
			}
			m.addCall(b.ID, b.Name, string(b.Input))
		case "thinking":
			var thought string
			if json.Unmarshal(b.Thinking, &thought) != nil || b.Signature != sign(thought) {
				return errors.New("invalid `signature` in `thinking` block")
			}
			m.Reasoning += thought
		}
	}
	r.Messages = append(r.Messages, m)
	return nil
}

func badInID(c byte) bool {
	return (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9') && c != '_' && c != '-'
}

func writeAnthropic(s *stream) {
	index := 0
	open := func(b object) { s.event("content_block_start", object{"index": index, "content_block": b}) }
	delta := func(kind, field, piece string) {
		s.event("content_block_delta", object{"index": index, "delta": object{"type": kind, field: piece}})
	}
	stop := func() {
		s.event("content_block_stop", object{"index": index})
		index++
	}
	s.event("message_start", object{"message": object{"role": "assistant", "usage": object{"input_tokens": s.InputTokens}}})
	if s.Reasoning != "" {
		open(object{"type": "thinking", "thinking": ""})
		for piece := range s.pieces(s.Reasoning, textPiece) {
			delta("thinking_delta", "thinking", piece)
		}
		delta("signature_delta", "signature", sign(s.Reasoning))
		stop()
	}
	if s.Text != "" {
		open(object{"type": "text", "text": ""})
		for piece := range s.pieces(s.Text, textPiece) {
			delta("text_delta", "text", piece)
		}
		stop()
	}
	s.hold()
	for i, call := range s.Calls {
		open(object{"type": "tool_use", "id": s.id("toolu_"), "name": call.Name, "input": object{}})
		s.arguments(i, func(piece string) { delta("input_json_delta", "partial_json", piece) })
		stop()
	}
	s.event("message_delta", object{"delta": object{"stop_reason": s.finish("end_turn", "tool_use", "max_tokens")}, "usage": object{"output_tokens": s.outputTokens()}})
	s.event("message_stop", object{})
}
