package session

import (
	"iter"
	"maps"
	"slices"

	"sayso/agent/event"
	"sayso/agent/llm"
	"sayso/config"
)

// NoResult stands for the result of a call that was never closed.
const NoResult = "[tool] sayso stopped before this call finished, so it may have done all, part or none of its work. Check before you repeat it."

// Context is what the model is given. It is valid after any event: each call
// gets the place for its result at once, in the order of the calls.
type Context struct {
	// Prefix is nil until one is logged, and again after a summary.
	Prefix *event.Prefix
	// Mode is the one that the model was last told of.
	Mode config.Mode
	// Summary is the text of the first message, if that stands for earlier ones.
	Summary string
	// Open holds the calls that have no result yet.
	Open []OpenCall

	messages    []llm.Message
	prefixStart int
	known       map[string]sighting
	// counted is the server's count of tokens for the messages before uncounted, or 0.
	counted, uncounted int
	// unanswered is the prompt that the messages end with, if they do.
	unanswered *event.UserMessage
}

// sighting is the version of a file that the model last saw, and the index of the message in which it did.
type sighting struct {
	hash string
	slot int
}

// OpenCall is a call that waits for its result.
type OpenCall struct {
	*llm.Call
	// Started is set once its ToolStart is logged.
	Started bool
	slot    int
}

// Request returns the next request. It shares the context's messages, so it is good until the next event.
func (c *Context) Request() llm.Request {
	request := llm.Request{Messages: slices.Clip(c.messages), PrefixStart: c.prefixStart}
	if c.Prefix != nil {
		request.System = c.Prefix.System
		request.Tools = c.Prefix.Tools
		request.Preamble = c.Prefix.Preamble
	}
	return request
}

// Aside returns a request that puts a question to the model apart from the conversation, with the same start for the prompt cache.
func (c *Context) Aside(question string) llm.Request {
	request := c.Request()
	request.Messages = append(slices.Clone(request.Messages), llm.Text(llm.User, question))
	for _, call := range c.Open {
		request.Messages[call.slot] = llm.Result{CallID: call.ID, Output: "[tool] Not done yet: the user is reviewing it."}.Message()
	}
	return request
}

// Known returns the hash of the version of a file that the model last saw, or "".
func (c *Context) Known(path string) string { return c.known[path].hash }

// KnownFiles returns the paths of the files that the model has seen.
func (c *Context) KnownFiles() iter.Seq[string] { return maps.Keys(c.known) }

// Tokens returns the size of the next request, and whether any of that is an estimate.
func (c *Context) Tokens() (tokens int, estimated bool) {
	if c.counted == 0 {
		if c.Prefix == nil && len(c.messages) == 0 {
			return 0, false
		}
		return llm.EstimateTokens(c.Request()), true
	}
	tokens = c.counted
	for _, message := range c.messages[c.uncounted:] {
		tokens += message.EstimateTokens()
	}
	return tokens, c.uncounted < len(c.messages)
}

func (c *Context) apply(e event.Event) {
	switch e := e.(type) {
	case event.Prefix:
		c.Prefix = &e
		c.Mode = e.Mode
		c.restart()
	case event.UserMessage:
		c.addUserMessage(e)
	case event.ModelEnd:
		c.addReply(e)
	case event.ToolStart:
		if at := c.indexOfOpen(e.ID); at >= 0 {
			c.Open[at].Started = true
		}
	case event.ToolEnd:
		c.addResult(e)
	case event.Compaction:
		c.compact(e)
	case event.RunEnd:
		if e.Withdrawn {
			c.withdraw()
		}
	}
}

// restart notes that earlier messages were written under another prefix, and counted under it.
func (c *Context) restart() {
	c.prefixStart = len(c.messages)
	c.counted = 0
}

func (c *Context) addUserMessage(e event.UserMessage) {
	// A prompt that is sent again after a failure is said once.
	if c.unanswered != nil && e.Source == event.FromPrompt && c.unanswered.Text == e.Text {
		c.withdraw()
	}
	text := e.Text
	if e.Source == event.FromShell {
		text = "I ran this command myself:\n" + text
	}
	message := llm.Text(llm.User, text)
	for _, attachment := range e.Attachments {
		message.Parts = append(message.Parts, attachment.Part)
	}
	c.messages = append(c.messages, message)
	c.unanswered = nil
	if e.Source == event.FromPrompt {
		c.unanswered = &e
	}
	if e.Mode != "" {
		c.Mode = e.Mode
	}
}

func (c *Context) withdraw() {
	if c.unanswered == nil {
		return
	}
	c.messages = c.messages[:len(c.messages)-1]
	c.unanswered = nil
	c.prefixStart = min(c.prefixStart, len(c.messages))
}

func (c *Context) addReply(e event.ModelEnd) {
	calls := e.Message.Calls()
	if e.Message.Role != llm.Assistant || e.Message.Text() == "" && len(calls) == 0 {
		return // servers refuse a message that says nothing, or that a damaged log has given another role
	}
	c.messages = append(c.messages, e.Message)
	c.unanswered = nil
	c.Open = nil
	if e.InputTokens > 0 {
		c.counted = e.InputTokens + e.OutputTokens
		c.uncounted = len(c.messages)
	}
	for _, call := range calls {
		c.Open = append(c.Open, OpenCall{Call: call, slot: len(c.messages)})
		c.messages = append(c.messages, llm.Result{CallID: call.ID, Output: NoResult, Failed: true}.Message())
	}
}

func (c *Context) addResult(e event.ToolEnd) {
	at := c.indexOfOpen(e.ID)
	if at < 0 {
		return
	}
	slot := c.Open[at].slot
	c.messages[slot] = llm.Result{CallID: e.ID, Output: e.Output, Images: e.Images, Failed: e.ErrorKind != ""}.Message()
	c.Open = slices.Delete(c.Open, at, at+1)
	for _, file := range append([]event.KnownFile{{Path: e.Details.Path, Hash: e.Details.Hash}}, e.Details.Files...) {
		if file.Hash == "" {
			continue
		}
		if c.known == nil {
			c.known = map[string]sighting{}
		}
		c.known[file.Path] = sighting{file.Hash, slot}
	}
}

func (c *Context) indexOfOpen(id string) int {
	return slices.IndexFunc(c.Open, func(call OpenCall) bool { return call.ID == id })
}
