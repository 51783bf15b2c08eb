package undo

import (
	"slices"

	"sayso/agent/event"
)

// History knows which turn an undo or a redo acts on. It is derived from the log's
// FilesChanged events alone, so it is the same after a restart. The zero value is ready.
type History struct {
	log []event.FilesChanged
	// done and undone are stacks.
	done, undone []turn
}

// turn holds a turn's events as indexes into the log. They include its undos and redos,
// so that reversing them all is right however much of each was ticked.
type turn struct {
	number int
	events []int
	// undo holds, while the turn is undone, the events that undid it.
	undo []int
}

// Apply adds the log's next FilesChanged event.
// An undo or redo without files passes over its turn, such as one that is all conflicts.
func (h *History) Apply(e event.FilesChanged) {
	at := len(h.log)
	h.log = append(h.log, e)
	switch e.Cause {
	case event.ByUndo:
		t, found := take(&h.done, e.Turn)
		if !found {
			t, _ = take(&h.undone, e.Turn)
		}
		t.events = append(t.events, at)
		t.undo = append(t.undo, at)
		h.undone = append(h.undone, t)
	case event.ByRedo:
		t, _ := take(&h.undone, e.Turn)
		h.add(e.Turn, append(t.events, at)...)
	case event.ByRevert:
		if i := last(h.done, e.Turn); i >= 0 {
			h.done[i].events = append(h.done[i].events, at)
		} else {
			h.add(e.Turn, at)
		}
	default:
		h.add(e.Turn, at)
		if len(e.Files) > 0 {
			h.undone = nil
		}
	}
}

// add puts events on top of what is done. It looks no deeper for their
// turn, as a number may come again after the conversation is rewound.
func (h *History) add(number int, events ...int) {
	if n := len(h.done); n == 0 || h.done[n-1].number != number {
		h.done = append(h.done, turn{number: number})
	}
	top := &h.done[len(h.done)-1]
	top.events = append(top.events, events...)
	slices.Sort(top.events)
}

func last(stack []turn, number int) int {
	for i, t := range slices.Backward(stack) {
		if t.number == number {
			return i
		}
	}
	return -1
}

func take(stack *[]turn, number int) (t turn, found bool) {
	i := last(*stack, number)
	if i < 0 {
		return turn{number: number}, false
	}
	t = (*stack)[i]
	*stack = slices.Delete(*stack, i, i+1)
	return t, true
}

// Undoable returns the last turn whose changes stand, and the events to Reverse to undo it. A turn whose changes
// are all uncovered counts too: to undo the one before it instead, without a word, would mislead.
// There are no events if there is nothing to undo. Turn 0 is what came before the first prompt.
func (h *History) Undoable() (turn int, changes []event.FilesChanged) {
	for _, t := range slices.Backward(h.done) {
		if changes := h.events(t.events); len(steps(changes)) > 0 || slices.ContainsFunc(changes, hasUncovered) {
			return t.number, changes
		}
	}
	return 0, nil
}

func hasUncovered(e event.FilesChanged) bool { return len(e.Uncovered) > 0 }

// Redoable returns the turn that was undone last, and the events to Reverse to redo it.
// There are no events if there is nothing to redo.
func (h *History) Redoable() (turn int, changes []event.FilesChanged) {
	for _, t := range slices.Backward(h.undone) {
		if changes := h.events(t.undo); len(steps(changes)) > 0 {
			return t.number, changes
		}
	}
	return 0, nil
}

// Since returns the events to Reverse to take the files back to just before a turn.
func (h *History) Since(turn int) []event.FilesChanged {
	first := slices.IndexFunc(h.log, func(e event.FilesChanged) bool { return e.Turn >= turn })
	if first < 0 {
		return nil
	}
	return slices.Clone(h.log[first:])
}

// All returns every event, oldest first.
func (h *History) All() []event.FilesChanged { return slices.Clone(h.log) }

func (h *History) events(indexes []int) []event.FilesChanged {
	events := make([]event.FilesChanged, len(indexes))
	for i, at := range indexes {
		events[i] = h.log[at]
	}
	return events
}
