package scripted

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Request is what the server was sent, in one form for every API.
type Request struct {
	// API is chat, responses or anthropic.
	API      string
	Body     []byte
	Header   http.Header
	Model    string
	System   string
	Tools    []string
	Messages []Message
}

// Message is one entry of a request's history. Its Role is user, assistant or, for a result, tool.
type Message struct {
	Role, Text, Reasoning string
	Calls                 []Call
	Images                int

	// ids are those of the calls, or of the one call that a result answers.
	ids []string
}

// Results returns the text of every tool result in the history, in order.
func (r Request) Results() []string {
	var results []string
	for _, m := range r.Messages {
		if m.Role == "tool" {
			results = append(results, m.Text)
		}
	}
	return results
}

func (m *Message) addCall(id, name, arguments string) {
	m.ids = append(m.ids, id)
	m.Calls = append(m.Calls, Call{name, arguments})
}

// check applies the rules that all three APIs share.
func (r *Request) check(streamed bool) error {
	switch {
	case r.Model == "":
		return errors.New("a model must be named")
	case !streamed:
		return errors.New("only streamed replies are served")
	case len(r.Messages) == 0:
		return errors.New("the history is empty")
	}
	var owed []string
	seen := map[string]bool{}
	for i, m := range r.Messages {
		if m.Role == "tool" {
			at := slices.Index(owed, m.ids[0])
			if at < 0 || m.Text == "" {
				return fmt.Errorf("message %d: a tool result must have content and answer an open call", i)
			}
			owed = slices.Delete(owed, at, at+1)
			continue
		}
		if len(owed) > 0 {
			break
		}
		if err := m.check(seen); err != nil {
			return fmt.Errorf("message %d: %w", i, err)
		}
		owed = slices.Clone(m.ids)
	}
	if len(owed) > 0 {
		return fmt.Errorf("tool calls have no result straight after them: %v", owed)
	}
	return nil
}

func (m *Message) check(seen map[string]bool) error {
	if m.Role != "user" && m.Role != "assistant" {
		return fmt.Errorf("unknown role %q", m.Role)
	}
	if m.Text == "" && m.Images == 0 && len(m.Calls) == 0 {
		return errors.New("it has neither content nor calls")
	}
	for i, call := range m.Calls {
		id := m.ids[i]
		if id == "" || len(id) > 40 || seen[id] {
			return fmt.Errorf("call id %q is empty, too long or used twice", id)
		}
		seen[id] = true
		if !namePattern().MatchString(call.Name) || !strings.HasPrefix(call.Arguments, "{") || !json.Valid([]byte(call.Arguments)) {
			return fmt.Errorf("call %s needs a valid name, and a JSON object as its arguments", id)
		}
	}
	return nil
}

// block is any of the APIs' pieces of content.
type block struct {
	Type, Text, ID, Name string
	Thinking             json.RawMessage
	Signature            string
	Input                json.RawMessage
	ToolUseID            string `json:"tool_use_id"`
	Content              content
	CacheControl         json.RawMessage `json:"cache_control"`
}

// content is a list of blocks, or a string that stands for one text block.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]block)(c))
	}
	*c = content{{Type: "text"}}
	return json.Unmarshal(data, &(*c)[0].Text)
}

func (c content) message(role string) Message {
	m := Message{Role: role}
	for _, b := range c {
		m.Text += b.Text
		if strings.Contains(b.Type, "image") {
			m.Images++
		}
	}
	return m
}

func (c content) result(callID string) Message {
	m := c.message("tool")
	m.ids = []string{callID}
	return m
}

func (c content) text() string { return c.message("").Text }

// sign stands in for a server's signature: it shows whether reasoning came back as it was sent.
func sign(reasoning string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(reasoning))) }
