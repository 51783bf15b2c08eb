package wire

import (
	"sayso/agent/llm"
	"sayso/config"
)

// Attempt is one request: what an API shapes it from, and the way to send it.
type Attempt struct {
	config.Endpoint
	Family           config.Family
	System, CacheKey string
	Tools            []llm.ToolSpec
	Turns            []Turn

	lessons  *lessons
	asked    [][]string
	messages []llm.Message
	server   *Server
	dog      *watchdog
	// accepted is set once the server has begun a reply.
	accepted bool
}

// Complaint returns the error, in lower case, with which this server once refused a request in any
// of these words, or "". Asking is also a promise: if this request is refused in those words,
// the next attempt gets the other answer. So ask only where the answer changes the request.
func (a *Attempt) Complaint(words ...string) string {
	said := a.lessons.complaints[words[0]]
	if said == "" {
		a.asked = append(a.asked, words)
	}
	return said
}

// Complained reports whether there is a Complaint.
func (a *Attempt) Complained(words ...string) bool { return a.Complaint(words...) != "" }
