package ui

import (
	"strings"
	"sync"
	"time"

	"sayso/agent/event"
)

// streamFrame is the least time between two frames that only show more streamed text.
const streamFrame = time.Second / 16

// mailMsg says that the mailbox holds events.
type mailMsg struct{}

// mailbox gathers the agent's events, so that a flood of them costs one frame.
type mailbox struct {
	wake func()

	mu     sync.Mutex
	events []event.Event
	// woken is set from a wake until the next take, and timed while one is on its way.
	woken, timed bool
	lastTake     time.Time
}

func (b *mailbox) collect(events <-chan event.Event) {
	for e := range events {
		b.add(e)
	}
}

func (b *mailbox) add(e event.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.events = append(b.events, e)
	wait := time.Duration(0)
	switch e.(type) {
	case event.MessageUpdate, event.ToolOutput, event.TrialOutput:
		wait = streamFrame - time.Since(b.lastTake)
	}
	switch {
	case b.woken:
	case wait <= 0:
		b.woken = true
		b.wake()
	case !b.timed:
		b.timed = true
		time.AfterFunc(wait, b.ring)
	}
}

func (b *mailbox) ring() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if wait := streamFrame - time.Since(b.lastTake); wait > 0 { // another frame has taken the mail meanwhile
		time.AfterFunc(wait, b.ring)
		return
	}
	b.timed = false
	if !b.woken && len(b.events) > 0 {
		b.woken = true
		b.wake()
	}
}

// take empties the mailbox, joining each run of a reply's text, or of its reasoning, into one piece.
func (b *mailbox) take() (joined []event.Event) {
	b.mu.Lock()
	events := b.events
	b.events, b.woken, b.lastTake = nil, false, time.Now()
	b.mu.Unlock()

	var text, reasoning strings.Builder
	flush := func() {
		if text.Len()+reasoning.Len() > 0 {
			joined = append(joined, event.MessageUpdate{Text: text.String(), Reasoning: reasoning.String()})
			text.Reset()
			reasoning.Reset()
		}
	}
	for _, e := range events {
		piece, isPiece := e.(event.MessageUpdate)
		if !isPiece || (piece.Text != "" && reasoning.Len() > 0) || (piece.Reasoning != "" && text.Len() > 0) {
			flush()
		}
		if !isPiece {
			joined = append(joined, e)
		}
		text.WriteString(piece.Text)
		reasoning.WriteString(piece.Reasoning)
	}
	flush()
	return joined
}
