package loop

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sayso/agent/event"
	"sayso/agent/llm"
)

// step gets the model's next reply and logs it, making room in the context if need be.
func (t *turn) step(ctx context.Context) (llm.Reply, error) {
	const recoveries = 3
	t.takeModel()
	for _, note := range t.Inbox.TakeNotes() {
		t.Log.Inform(note)
	}
	t.makeRoom(ctx)
	for overflows := 0; ; overflows++ {
		t.preparePrefix()
		t.updateInstructions()
		t.Publish()
		reply, err := t.stream(ctx)
		if !llm.IsKind(err, llm.Overflow) || overflows == recoveries {
			return reply, err
		}
		if failure := t.recoverFromOverflow(ctx, err, overflows > 0); failure != nil {
			fault, _ := errors.AsType[*llm.Error](err)
			fault.Hint = "No room could be made: " + strings.TrimSuffix(failure.Error(), ".") + ". " + fault.Hint
			return reply, err
		}
	}
}

func (t *turn) stream(ctx context.Context) (reply llm.Reply, err error) {
	if err := ctx.Err(); err != nil {
		return reply, err
	}
	request := t.Log.Context.Request()
	request.CacheKey = t.Log.ID()
	began := time.Now()
	t.Log.Emit(event.ModelStart{Step: t.steps + 1})
	relay := relay{log: t.Log}
	reply, err = llm.StreamWithRetry(ctx, t.model.Client, request, relay.delta, relay.retry)

	end := event.ModelEnd{Step: t.steps + 1, DurationMS: time.Since(began).Milliseconds()}
	if err != nil {
		// What the user has read stays, in the transcript and for the model.
		if relay.text.Len() > 0 && !llm.IsKind(err, llm.Overflow) && !llm.IsKind(err, llm.TooLong) {
			end.Message = llm.Text(llm.Assistant, relay.text.String())
			end.Interrupted = true
			t.Log.Record(end)
		} else {
			relay.reset()
		}
		return reply, err
	}
	for n, call := range reply.Message.Calls() {
		call.ID = t.Log.CallID(n)
		call.Arguments = compactJSON(call.Arguments)
	}
	end.Message = reply.Message
	end.Usage = reply.Usage
	end.Truncated = reply.Truncated
	end.Paused = reply.Unfinished != nil && reply.Unfinished.Paused
	end.NotAnswer = reply.Unfinished != nil && !end.Paused
	t.steps++
	t.usage = t.usage.Add(reply.Usage)
	t.Log.Record(end)
	t.Gate.Hear(reply.Message.Text())
	t.remarkOn(request, reply)
	t.learnWindow()
	t.Publish()
	return reply, nil
}

// compactJSON gives arguments the form that the log keeps, so that a resumed request is the same to the byte.
func compactJSON(raw json.RawMessage) json.RawMessage {
	var compact bytes.Buffer
	if json.Compact(&compact, raw) != nil {
		return raw
	}
	return compact.Bytes()
}

// remarkOn tells the user what is odd about a reply.
func (t *turn) remarkOn(request llm.Request, reply llm.Reply) {
	for _, notice := range reply.Notices {
		t.Log.Record(event.Notice{Warning: true, Text: notice})
	}
	switch {
	case reply.Unfinished != nil: // askAgain says so.
	case reply.Truncated:
		t.Log.Record(event.Notice{Warning: true, Text: "The reply was cut off at the model's output limit."})
	case len(reply.Message.Calls()) == 0 && strings.TrimSpace(reply.Message.Text()) == "":
		t.Log.Record(event.Notice{Text: "The model ended its turn without an answer."})
	}
	// No tokenizer halves the estimate, and no server's window is as small as 1,000. Servers count images very differently.
	if counted := reply.Usage.InputTokens; counted >= 1000 {
		if sent := llm.EstimateTokens(request); counted < sent*55/100 && !slices.ContainsFunc(request.Messages, llm.Message.HasImages) && !slices.ContainsFunc(t.Log.History, warnsOfCut) {
			t.Log.Record(event.Notice{Warning: true, Text: promptWasCut + fmt.Sprintf(": about %d tokens were sent "+
				"and it counted %d, so the model may have lost your task. Raise the server's context window (for Ollama: "+
				"OLLAMA_CONTEXT_LENGTH=64000 ollama serve), or give sayso the real one with --context-window.", sent, counted)})
		}
	}
}

const promptWasCut = "The server seems to have cut the prompt"

func warnsOfCut(e event.Event) bool {
	notice, ok := e.(event.Notice)
	return ok && strings.HasPrefix(notice.Text, promptWasCut)
}

// askAgain tells the model why its reply was no answer, or fails if it has been told too often in a row.
func (t *turn) askAgain(reply llm.Unfinished) error {
	const tries = 4
	if t.unfinished++; t.unfinished == tries {
		return fmt.Errorf("%s, %d times in a row: say \"go on\", or choose another model", reply.Cause, tries)
	}
	t.Log.Record(event.Notice{Text: "Asking again, as " + reply.Cause + "."})
	t.Log.Inform(reply.Prompt)
	return nil
}
