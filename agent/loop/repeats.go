package loop

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"sayso/agent/event"
	"sayso/agent/llm"
)

// repeatLimit is how often a call may give the same result before the model is told.
const repeatLimit = 5

// repeats notices a model that goes round in circles. A change to a file starts
// the count again, as the same failing test after another fix is no circle.
type repeats struct {
	seen map[[sha256.Size]byte]int
	// tool names the call that was repeated even after the model was told.
	tool string
}

// note counts a result, and returns what the model should be told with it, if anything.
func (r *repeats) note(call *llm.Call, output string) string {
	if r.seen == nil {
		r.seen = map[[sha256.Size]byte]int{}
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s%s\x00%s", call.Name, call.Arguments, call.Malformed, output))
	r.seen[key]++
	times := r.seen[key]
	if times < repeatLimit {
		return ""
	}
	if times > repeatLimit {
		r.tool = call.Name
	}
	return fmt.Sprintf("\n\n[sayso] You have repeated this call %d times with the same result. Try another way, or tell the user what is in your way.", times)
}

func (r *repeats) stuck() bool { return r.tool != "" }

// askToGoOn lets the user decide whether a model that repeats itself may go on.
func (t *turn) askToGoOn(ctx context.Context) error {
	problem := fmt.Sprintf("the model keeps repeating the same %s call with the same result", t.repeats.tool)
	t.repeats = repeats{}
	verdict := t.Gate.Confirm(ctx, event.Review{
		Purpose: event.ForAccess,
		Title:   "Go on?",
		Request: &event.Request{Text: "Let the model go on", Reason: "It seems stuck: " + problem + "."},
	})
	switch verdict.Choice {
	case event.Apply:
	case event.Unattended:
		return errors.New(problem + ": reword the task, or try another model")
	case event.SendBack:
		t.Log.Inform("You were repeating yourself. The user says: " + verdict.Message)
	default:
		t.ended = true
	}
	return nil
}
