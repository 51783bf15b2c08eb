package loop

import (
	"sayso/agent/event"
	"sayso/agent/wording"
)

// rereadInstructions has the turn see the files, the rules and the model's window as they now are.
func (t *turn) rereadInstructions() {
	t.instructions = t.Instructions
	t.instructions.Denied = t.Gate.Policy().Denied
	t.instructions.MaxBytes = t.model.ContextWindow() * bytesPerToken / 5
}

// updateInstructions adds a message, and so keeps the cached prefix, for instructions that the model lacks.
func (t *turn) updateInstructions() {
	update := t.instructions.Update(t.Log.Context.Request(), t.Log.Context.KnownFiles())
	// A fault in a file that the model already has was reported when it got it.
	if update.Body != "" {
		t.Log.Record(event.UserMessage{Source: event.FromSayso, Text: update.Body})
		t.reportLoaded(update.Loaded, update.Problem)
	}
}

func (t *turn) reportLoaded(loaded []string, problem error) {
	if problem != nil {
		t.Log.Record(event.Notice{Warning: true, Text: problem.Error()})
	}
	if len(loaded) > 0 {
		t.Log.Record(event.Notice{Text: "Loaded " + wording.List(loaded) + "."})
	}
}
