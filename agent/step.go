package agent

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
func (a *Agent) step(ctx context.Context, t *turn) (llm.Reply, error) {
	const overflowsMended = 3
	a.makeRoom(ctx)
	for overflows := 0; ; overflows++ {
		a.preparePrefix()
		a.publish()
		reply, err := a.stream(ctx, t)
		if !llm.IsKind(err, llm.Overflow) || overflows == overflowsMended {
			return reply, err
		}
		if failure := a.mendOverflow(ctx, err); failure != nil {
			fault, _ := errors.AsType[*llm.Error](err)
			fault.Hint = "No room could be made: " + failure.Error()
			return reply, err
		}
	}
}

func (a *Agent) stream(ctx context.Context, t *turn) (reply llm.Reply, err error) {
	if err := ctx.Err(); err != nil {
		return reply, err
	}
	request, client := a.log.Context.Request(), a.model.Client
	request.CacheKey = a.log.ID()
	began := time.Now()
	a.emit(event.ModelStart{Step: t.steps + 1})
	relay := relay{agent: a}
	a.await(func() { reply, err = llm.StreamWithRetry(ctx, client, request, relay.delta, relay.retry) })

	end := event.ModelEnd{Step: t.steps + 1, DurationMS: time.Since(began).Milliseconds()}
	if err != nil {
		// What the user has read stays, in the transcript and for the model.
		if relay.text.Len() > 0 && !llm.IsKind(err, llm.Overflow) {
			end.Message, end.Interrupted = llm.Text(llm.Assistant, relay.text.String()), true
			a.record(end)
		} else {
			relay.reset()
		}
		return reply, err
	}
	for n, call := range reply.Message.Calls() {
		call.ID, call.Arguments = a.log.CallID(n), compactJSON(call.Arguments)
	}
	end.Message, end.Usage, end.Truncated = reply.Message, reply.Usage, reply.Truncated
	t.steps, t.usage = t.steps+1, t.usage.Add(reply.Usage)
	a.record(end)
	a.remarkOn(request, reply)
	a.learnWindow()
	a.publish()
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
func (a *Agent) remarkOn(request llm.Request, reply llm.Reply) {
	switch {
	case reply.Truncated:
		a.record(event.Notice{Warning: true, Text: "The reply was cut off at the model's output limit."})
	case len(reply.Message.Calls()) == 0 && strings.TrimSpace(reply.Message.Text()) == "":
		a.record(event.Notice{Text: "The model ended its turn without an answer."})
	}
	// No tokenizer halves the estimate, and no server's window is as small as 1,000.
	if counted := reply.Usage.InputTokens; counted >= 1000 && !a.warnedOfCut {
		if sent := llm.EstimateTokens(request); counted < sent*55/100 && !slices.ContainsFunc(request.Messages, hasImage) {
			a.warnedOfCut = true
			a.record(event.Notice{Warning: true, Text: fmt.Sprintf("The server seems to have cut the prompt: about %d tokens were sent "+
				"and it counted %d, so the model may have lost your task. Raise the server's context window (for Ollama: "+
				"OLLAMA_CONTEXT_LENGTH=64000 ollama serve), or give sayso the real one with --context-window.", sent, counted)})
		}
	}
}

// hasImage reports whether a message's size can only be guessed at: servers count images very differently.
func hasImage(message llm.Message) bool {
	return slices.ContainsFunc(message.Parts, func(part llm.Part) bool { return part.Image != nil })
}

// relay turns a stream's pieces into events, on the worker's goroutine.
type relay struct {
	agent *Agent
	text  strings.Builder
	shown bool
	// calling and kilobytes are what the user was last told of a call's arguments.
	calling   string
	kilobytes int
}

func (r *relay) delta(d llm.Delta) {
	if d.Reasoning != "" {
		r.shown = true
		r.agent.emit(event.MessageUpdate{Reasoning: d.Reasoning})
	}
	if d.Text != "" {
		r.shown = true
		r.text.WriteString(d.Text)
		r.agent.emit(event.MessageUpdate{Text: d.Text})
	}
	if kilobytes := d.ArgumentBytes / 1000; d.Calling != "" && (d.Calling != r.calling || kilobytes != r.kilobytes) {
		r.calling, r.kilobytes = d.Calling, kilobytes
		doing := "preparing " + d.Calling
		if kilobytes > 0 {
			doing += fmt.Sprintf(" (%d KB)", kilobytes)
		}
		r.agent.emit(event.Doing{Text: doing})
	}
}

func (r *relay) retry(cause error, attempt int, wait time.Duration) {
	r.reset()
	r.agent.warn("%v. Trying again in %s (retry %d).", strings.TrimSuffix(cause.Error(), "."), wait.Round(100*time.Millisecond), attempt)
	r.agent.emit(event.Doing{Text: "retrying", Until: time.Now().Add(wait)})
}

func (r *relay) reset() {
	if r.shown {
		r.agent.emit(event.MessageReset{})
	}
	*r = relay{agent: r.agent}
}
