package loop

import (
	"context"
	"errors"
	"strings"

	"sayso/agent/llm"
)

const (
	assumedWindow = 128_000
	largestResult = 50_000
	// bytesPerToken is on the safe side for code and prose.
	bytesPerToken = 3
)

// Model is a model on a server.
type Model struct {
	Provider, Name, Effort string
	// Key is kept out of what commands print.
	Key string
	// Client is nil if no model is set up.
	Client llm.Client
	// Window is the context window in tokens, or 0 if the settings do not tell.
	Window int
	// AskWindow, if set, asks the server for it. WindowAsked is set once that has been done after a reply.
	AskWindow   func(context.Context) (int, error)
	WindowAsked bool
}

// ContextWindow returns Window, or else what is assumed.
func (m Model) ContextWindow() int {
	if m.Window == 0 {
		return assumedWindow
	}
	return m.Window
}

// MaxResultBytes keeps one result to about a sixth of the window.
func (m Model) MaxResultBytes() int {
	return max(1000, min(largestResult, m.ContextWindow()*bytesPerToken/6))
}

// maxReplyResultBytes keeps all the results of one reply to about half of the window.
func (m Model) maxReplyResultBytes() int { return m.ContextWindow() * bytesPerToken / 2 }

// Answer streams the text of one reply. It is tried once, as a retry could not take back what was shown, and any calls in it are not made.
func (m Model) Answer(ctx context.Context, request llm.Request, text func(string)) error {
	if m.Client == nil {
		return errors.New("no model is set up: choose one with /model")
	}
	reply, err := m.Client.Stream(ctx, request, func(d llm.Delta) {
		if d.Text != "" {
			text(d.Text)
		}
	})
	if err == nil && strings.TrimSpace(reply.Message.Text()) == "" {
		return errors.New("the model gave no answer in words, and no tool runs for a question")
	}
	if err == nil && reply.Truncated {
		text(" [cut off at the output limit]")
	}
	return err
}
