package loop

import (
	"fmt"
	"strings"
	"time"

	"sayso/agent/event"
	"sayso/agent/llm"
	"sayso/agent/session"
)

// relay turns a stream's pieces into events.
type relay struct {
	log   *session.Recorder
	text  strings.Builder
	shown bool
	// doing is what the user was last told of a call's arguments.
	doing string
}

func (r *relay) delta(d llm.Delta) {
	if d.Reasoning != "" {
		r.shown = true
		r.log.Emit(event.MessageUpdate{Reasoning: d.Reasoning})
	}
	if d.Text != "" {
		r.shown = true
		r.text.WriteString(d.Text)
		r.log.Emit(event.MessageUpdate{Text: d.Text})
	}
	if d.Calling == "" {
		return
	}
	doing := strings.TrimSpace("preparing " + d.Calling + " " + d.Path)
	if kilobytes := d.ArgumentBytes / 1000; kilobytes > 0 {
		doing += fmt.Sprintf(" (%d KB)", kilobytes)
	}
	if doing != r.doing {
		r.doing = doing
		r.log.Emit(event.Doing{Text: doing})
	}
}

func (r *relay) retry(cause error, attempt int, wait time.Duration) {
	r.reset()
	r.log.Warn("%v. Trying again in %s (retry %d).", strings.TrimSuffix(cause.Error(), "."), wait.Round(100*time.Millisecond), attempt)
	r.log.Emit(event.Doing{Text: "retrying", Until: time.Now().Add(wait)})
}

func (r *relay) reset() {
	if r.shown {
		r.log.Emit(event.MessageReset{})
	}
	*r = relay{log: r.log}
}
