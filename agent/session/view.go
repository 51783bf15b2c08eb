package session

import (
	"slices"
	"strconv"
	"strings"

	"sayso/agent/event"
	"sayso/agent/llm"
	"sayso/agent/undo"
)

// View is all that follows from a log's events. Nothing else changes it.
type View struct {
	// History is the durable events, without the conversation that was rewound.
	History []event.Event
	Context Context
	Changes undo.History
	// Usage is what the session has cost, rewound turns included.
	Usage llm.Usage
	// Prompts is the number of the last prompt. Numbers are never used again.
	Prompts int
	// Running is set between a turn's start and its end, so also after a crash.
	Running bool
	// Pending is the write or command that is under way, or was when sayso was killed. It has no Cause if there is none.
	Pending event.Intent
	// Comments is the number of the last comment that was sent.
	Comments int

	lastCall int64
}

const callPrefix, callDigits = "call", 5

// CallID returns the id for the nth call, from 0, of the next reply.
func (v *View) CallID(n int) string {
	digits := strconv.FormatInt(v.lastCall+int64(n)+1, 36)
	return callPrefix + strings.Repeat("0", max(0, callDigits-len(digits))) + digits
}

// Prompt returns the prompt with this number, unless it was rewound.
func (v *View) Prompt(number int) (event.UserMessage, bool) {
	at := v.indexOfPrompt(number)
	if at < 0 {
		return event.UserMessage{}, false
	}
	prompt, ok := v.History[at].(event.UserMessage)
	return prompt, ok
}

func (v *View) indexOfPrompt(number int) int {
	return slices.IndexFunc(v.History, func(e event.Event) bool {
		message, ok := e.(event.UserMessage)
		return ok && message.Source == event.FromPrompt && message.Number == number
	})
}

func (v *View) apply(e event.Event) {
	switch e := e.(type) {
	case event.RunStart:
		v.Running = true
	case event.RunEnd:
		v.Running = false
	case event.UserMessage:
		v.Prompts = max(v.Prompts, e.Number)
	case event.ModelEnd:
		v.Usage = v.Usage.Add(e.Usage)
		for _, call := range e.Message.Calls() {
			if n, err := strconv.ParseInt(strings.TrimPrefix(call.ID, callPrefix), 36, 64); err == nil {
				v.lastCall = max(v.lastCall, n)
			}
		}
	case event.TaskStep:
		v.Usage = v.Usage.Add(e.Usage)
	case event.Compaction:
		v.Usage = v.Usage.Add(e.Usage)
	case event.ReviewClose:
		for _, comment := range e.Comments {
			v.Comments = max(v.Comments, comment.Number)
		}
	case event.Intent:
		v.Pending = e
		return
	case event.FilesChanged:
		v.Pending = event.Intent{}
		v.Changes.Apply(e)
	case event.Rewound:
		v.rewind(e.Prompt)
		return
	}
	v.History = append(v.History, e)
	v.Context.apply(e)
}

// rewind drops the conversation from a prompt on. Changes to files stay in the
// history, as they stay on disk until they are undone.
func (v *View) rewind(number int) {
	cut := v.indexOfPrompt(number)
	if cut < 0 {
		return
	}
	cut = v.startOfTurn(cut)
	kept := slices.Clone(v.History[:cut])
	for _, e := range v.History[cut:] {
		if _, ok := e.(event.FilesChanged); ok {
			kept = append(kept, e)
		}
	}
	v.History = kept
	v.Context = Context{}
	for _, e := range kept {
		v.Context.apply(e)
	}
}

// startOfTurn returns the index of the RunStart that the prompt at this index
// caused, or the prompt's own if it joined a turn that was under way.
func (v *View) startOfTurn(prompt int) int {
	for i := prompt - 1; i >= 0; i-- {
		switch e := v.History[i].(type) {
		case event.RunStart:
			return i
		case event.ModelEnd, event.RunEnd:
			return prompt
		case event.UserMessage:
			if e.Source == event.FromPrompt {
				return prompt
			}
		}
	}
	return prompt
}
