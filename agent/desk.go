package agent

import (
	"context"
	"fmt"
	"sync"

	"sayso/agent/event"
)

// desk hands the front end's answers to the review that a job waits on. It implements gate.Reviewer.
type desk struct {
	outbox *outbox

	mu     sync.Mutex
	opened int
	// id names the review that can be answered, if there is one, and answers holds the commands about it.
	id      string
	answers *queue[event.Command]
}

func (d *desk) Open(review event.Review) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.opened++
	d.id = fmt.Sprintf("review-%d", d.opened)
	d.answers = newQueue[event.Command]()
	review.ID = d.id
	d.outbox.emit(event.ReviewOpen{Review: review})
	return d.id
}

// Next gives the commands that came before ctx ended too, as the last of them may hold the reviewer's work.
func (d *desk) Next(ctx context.Context) event.Command {
	command, _ := d.answers.pop(ctx)
	return command
}

// deliver passes a command on, unless its review is closed or answered already.
func (d *desk) deliver(id string, command event.Command) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if id == "" || id != d.id {
		return
	}
	d.answers.push(command)
	if _, last := command.(event.Verdict); last {
		d.id = ""
	}
}

// putOff ends the open review, if there is one, without an answer.
func (d *desk) putOff() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.id != "" {
		d.answers.push(nil)
		d.id = ""
	}
}
