package session

import (
	"slices"

	"sayso/agent/event"
	"sayso/agent/llm"
)

const droppedOutput = "[Old output dropped to save space. Call again if you need it.]"

// Tail returns how many of the latest messages fit in a number of tokens,
// without parting a result from its call.
func (c *Context) Tail(tokens int) int {
	keep := 0
	for i, message := range slices.Backward(c.messages) {
		if tokens -= message.EstimateTokens(); tokens < 0 {
			break
		}
		if message.Role != llm.Tool {
			keep = len(c.messages) - i
		}
	}
	return keep
}

// Unread returns how many of the latest messages the model has yet to answer, with the reply that their results belong to.
func (c *Context) Unread() int {
	for i, message := range slices.Backward(c.messages) {
		if message.Role != llm.Assistant {
			continue
		}
		if len(message.Calls()) == 0 {
			i++
		}
		return len(c.messages) - i
	}
	return len(c.messages)
}

// Droppable returns the tokens saved by dropping the tool output of all but the latest messages.
func (c *Context) Droppable(keep int) int {
	saved := 0
	for _, message := range c.messages[:len(c.messages)-keep] {
		saved += message.EstimateTokens() - withoutOutput(message).EstimateTokens()
	}
	return saved
}

func (c *Context) compact(e event.Compaction) {
	cut := max(0, len(c.messages)-max(0, e.Keep))
	// Keep can only point at a result if lines of the log were lost.
	for cut < len(c.messages) && c.messages[cut].Role == llm.Tool {
		cut++
	}
	length := len(c.messages)
	if e.Summary == "" {
		for i, message := range c.messages[:cut] {
			c.messages[i] = withoutOutput(message)
		}
	} else {
		if cut == len(c.messages) {
			c.unanswered = nil
		}
		c.messages = append([]llm.Message{llm.Text(llm.User, e.Summary)}, c.messages[cut:]...)
		c.Prefix = nil
		c.Summary = e.Summary
	}
	// The model no longer has the files that it read before the cut, so it must read again before it replaces one.
	for path, seen := range c.known {
		if seen.slot < cut {
			delete(c.known, path)
		} else {
			c.known[path] = sighting{seen.hash, seen.slot + len(c.messages) - length}
		}
	}
	c.Open = nil
	c.restart()
}

func withoutOutput(message llm.Message) llm.Message {
	if message.Role != llm.Tool {
		return message
	}
	result := *message.Parts[0].Result
	if len(result.Output) <= 4*len(droppedOutput) && len(result.Images) == 0 {
		return message
	}
	result.Output = droppedOutput
	result.Images = nil
	return result.Message()
}
