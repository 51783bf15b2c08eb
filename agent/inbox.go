package agent

import (
	"context"
	"slices"
	"sync"

	"sayso/agent/event"
	"sayso/agent/llm"
)

// inbox holds what the user has asked for that a job has yet to take up. It implements loop.Inbox and gate.Model.
type inbox struct {
	outbox *outbox

	mu sync.Mutex
	// backlog holds the commands that wait for the job to end or, if prompts, for its next step.
	backlog []event.Command
	notes   []string
	model   Model
}

// update makes a change, and publishes it.
func (in *inbox) update(change func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	change()
	in.outbox.update(func(s *event.State) {
		s.Provider = in.model.Provider
		s.Model = in.model.Name
		s.Effort = in.model.Effort
		s.Context.Window = in.model.ContextWindow()
		s.Context.Assumed = in.model.Window == 0
		s.Queued = nil
		for _, command := range in.backlog {
			if prompt, ok := command.(event.Prompt); ok && s.Busy {
				s.Queued = append(s.Queued, prompt.Text)
			}
		}
	})
}

func (in *inbox) add(command event.Command) {
	in.update(func() { in.backlog = append(in.backlog, command) })
}

func (in *inbox) next() (command event.Command, ok bool) {
	in.update(func() {
		if ok = len(in.backlog) > 0; ok {
			command = in.backlog[0]
			in.backlog = in.backlog[1:]
		}
	})
	return command, ok
}

// TakePrompts leaves those that wait behind a switch of session, as they are meant for that one.
func (in *inbox) TakePrompts() (prompts []event.Prompt) {
	in.update(func() {
		switched := false
		in.backlog = slices.DeleteFunc(in.backlog, func(command event.Command) bool {
			switch command := command.(type) {
			case event.Open, event.Rewind:
				switched = true
			case event.Prompt:
				if !switched {
					prompts = append(prompts, command)
					return true
				}
			}
			return false
		})
	})
	return prompts
}

func (in *inbox) takeLastPrompt() (prompt event.Prompt, ok bool) {
	in.update(func() {
		for i, command := range slices.Backward(in.backlog) {
			if prompt, ok = command.(event.Prompt); ok {
				in.backlog = slices.Delete(in.backlog, i, i+1)
				return
			}
		}
	})
	return prompt, ok
}

func (in *inbox) addNote(note string) { in.update(func() { in.notes = append(in.notes, note) }) }

func (in *inbox) TakeNotes() (notes []string) {
	in.update(func() {
		notes = in.notes
		in.notes = nil
	})
	return notes
}

func (in *inbox) Model() Model {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.model
}

func (in *inbox) setModel(model Model) { in.update(func() { in.model = model }) }

func (in *inbox) SetWindow(of Model, tokens int) {
	in.update(func() {
		if in.model.Client != of.Client {
			return
		}
		in.model.WindowAsked = true
		if tokens > 0 {
			in.model.Window = tokens
		}
	})
}

func (in *inbox) Key() string         { return in.Model().Key }
func (in *inbox) MaxResultBytes() int { return in.Model().MaxResultBytes() }

func (in *inbox) Answer(ctx context.Context, request llm.Request, text func(string)) error {
	return in.Model().Answer(ctx, request, text)
}
