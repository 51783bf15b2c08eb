package wire

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"sayso/agent/llm"
)

// What stands in where a server demands words and the conversation has none.
const (
	carryOn       = "Continue."
	noOutput      = "(no output)"
	noResult      = "This call was interrupted before it gave a result."
	imageRefused  = "[An image was attached here, but the server refused it. Tell the user so.]"
	imageTooLarge = "[An image was attached here. It is left out, as the request was too large with it.]"
)

// Turn is one side's part of a history. Turns alternate, the user's first and last, and none is empty.
type Turn struct {
	Assistant bool
	Text      string

	// Results answer the calls of the turn before, one each and in order. They precede Text and Images.
	Results []llm.Result
	Images  []llm.Image

	// Calls have ids that are unique in the request and that this server takes.
	Calls []llm.Call
	// Reasoning and Opaque are set only when this server and model wrote the turn.
	Reasoning string
	Opaque    json.RawMessage
	// OldPrefix is set when the turn was written under another system prompt, tool list or history.
	OldPrefix bool
}

func (t Turn) hasImages() bool {
	return len(t.Images) > 0 || slices.ContainsFunc(t.Results, func(r llm.Result) bool { return len(r.Images) > 0 })
}

// ImagesApart returns the turn with its results' images moved after them, for a server whose results hold only text.
func (t Turn) ImagesApart() Turn {
	var images []llm.Image
	t.Results = slices.Clone(t.Results)
	for i, result := range t.Results {
		if len(result.Images) > 0 {
			t.Results[i].Output = paragraphs(result.Output, fmt.Sprintf("[See image %d in the next message.]", len(images)+1))
			t.Results[i].Images = nil
			images = append(images, result.Images...)
		}
	}
	t.Images = append(images, t.Images...)
	return t
}

// DataURL returns an image in the form that OpenAI's APIs take.
func DataURL(image llm.Image) string {
	return "data:" + image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
}

// history fits any conversation to the strictest server's rules. What it makes of a message depends
// only on those before it, so a longer conversation keeps the prefix that caches and signatures rest on.
func history(r llm.Request, origin string, known *lessons) []Turn {
	h := transcript{turns: make([]Turn, 1, len(r.Messages)+2), used: make(map[string]bool, len(r.Messages)/2), callsAsText: len(r.Tools) == 0}
	h.turns[0].Text = r.Preamble
	for i, m := range r.Messages {
		if m.Role != llm.Assistant {
			imageNote := ""
			if i < known.imagesBefore {
				imageNote = known.imageNote
			}
			h.addUser(m, imageNote)
			continue
		}
		turn := Turn{Assistant: true, Text: m.Text(), OldPrefix: i < r.PrefixStart}
		own := m.Origin == origin
		if own && i >= known.staleBefore {
			turn.Reasoning = m.Reasoning()
			turn.Opaque = m.Opaque
		}
		h.addAssistant(turn, m.Calls(), own)
	}
	h.closeUser()
	return h.turns
}

// transcript is a history in the making. Its last turn is always the user's, and still open.
type transcript struct {
	turns []Turn
	used  map[string]bool
	// open holds the calls that the last turn's Results stand for; one that has its answer is set to nil.
	open []*llm.Call
	// callsAsText is for a request without tools, in which some servers refuse calls and results.
	callsAsText bool
}

// addUser puts imageNote, unless it is empty, in place of the message's images.
func (h *transcript) addUser(m llm.Message, imageNote string) {
	turn := &h.turns[len(h.turns)-1]
	for _, part := range m.Parts {
		switch {
		case part.Result != nil:
			result := *part.Result
			if len(result.Images) > 0 && imageNote != "" {
				result.Output = paragraphs(result.Output, imageNote)
				result.Images = nil
			}
			h.addResult(turn, result)
		case part.Image != nil && imageNote == "":
			turn.Images = append(turn.Images, *part.Image)
		case part.Image != nil:
			turn.Text = paragraphs(turn.Text, imageNote)
		}
	}
	turn.Text = paragraphs(turn.Text, m.Text())
}

func (h *transcript) addResult(turn *Turn, result llm.Result) {
	if blank(result.Output) {
		result.Output = noOutput
	}
	at := slices.IndexFunc(h.open, func(call *llm.Call) bool { return call != nil && call.ID == result.CallID })
	if at < 0 {
		turn.Text = paragraphs(turn.Text, "[Tool result]\n"+result.Output)
		turn.Images = append(turn.Images, result.Images...)
		return
	}
	h.open[at] = nil
	result.CallID = turn.Results[at].CallID
	turn.Results[at] = result
}

func (h *transcript) addAssistant(turn Turn, calls []*llm.Call, own bool) {
	if blank(turn.Text) {
		turn.Text = ""
	}
	if h.callsAsText && len(calls) > 0 {
		for _, call := range calls {
			turn.Text = paragraphs(turn.Text, fmt.Sprintf("[Called %s with %s]", call.Name, call.Arguments))
		}
		calls = nil
		turn.Reasoning = ""
		turn.Opaque = nil
	}
	if turn.Text == "" && len(calls) == 0 {
		return
	}
	var next Turn
	for _, call := range calls {
		sent := llm.Call{ID: h.id(call, own), Name: callName(call.Name), Arguments: call.Arguments}
		if len(sent.Arguments) == 0 || sent.Arguments[0] != '{' {
			sent.Arguments = json.RawMessage("{}")
		}
		turn.Calls = append(turn.Calls, sent)
		next.Results = append(next.Results, llm.Result{CallID: sent.ID, Output: noResult, Failed: true})
	}
	h.closeUser()
	h.turns = append(h.turns, turn, next)
	h.open = calls
}

func (h *transcript) closeUser() {
	if turn := &h.turns[len(h.turns)-1]; turn.Text == "" && len(turn.Results)+len(turn.Images) == 0 {
		turn.Text = carryOn
	}
}

// id prefers the server's own id, which its signatures may name and its model expects to see.
func (h *transcript) id(call *llm.Call, own bool) string {
	id := call.ID
	if own && call.ServerID != "" && !h.used[call.ServerID] {
		id = call.ServerID
	}
	for n := len(h.used); id == "" || h.used[id]; n++ {
		id = fmt.Sprintf("call%05d", n)
	}
	h.used[id] = true
	return id
}

// callName makes a name that a model invented fit the pattern that servers demand of a history.
func callName(name string) string {
	name = strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, name)
	return cmp.Or(name[:min(len(name), 64)], "unnamed")
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

func paragraphs(first, second string) string {
	switch {
	case blank(second):
		return first
	case first == "":
		return second
	}
	return first + "\n\n" + second
}
