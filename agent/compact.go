package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/agent/llm"
)

const summarySystem = `You write hand-over notes. A coding assistant is running out of context and will go on from your note alone. ` +
	`From the record, state briefly: the task as it now stands; what is done, with file paths; what was learned that is still needed, ` +
	`such as names, commands and errors; what the user rejected or corrected; and the next step. Write only the note.`

var errNothingToCompact = errors.New("there is no earlier conversation to drop: shorten the prompt, or raise the model's context window")

// makeRoom shortens the context if it is nearly full. A failure is not the turn's: the request may still fit.
func (a *Agent) makeRoom(ctx context.Context) {
	if !a.full() {
		return
	}
	if err := a.compact(ctx, a.window(), false); err != nil && ctx.Err() == nil && !errors.Is(err, errNothingToCompact) {
		a.warn("The context is nearly full and could not be shortened: %v", err)
	}
}

func (a *Agent) compactNow(ctx context.Context) {
	if a.model.Client == nil {
		a.warn("No model is set up to write a summary: choose one with /model.")
		return
	}
	err := a.compact(ctx, a.window(), true)
	switch {
	case errors.Is(err, errNothingToCompact):
		a.tell("There is nothing to compact yet.")
	case err != nil && ctx.Err() == nil:
		a.warn("The context is as it was: %v", err)
	}
}

// compact brings the context well under a number of tokens. It drops old tool output if that
// is enough, and else has the model summarise all but the latest messages, or with whole all.
func (a *Agent) compact(ctx context.Context, window int, whole bool) error {
	conversation := &a.log.Context
	before, _ := conversation.Tokens()
	messages := conversation.Request().Messages
	compaction := event.Compaction{Keep: conversation.Tail(window / 4)}
	if whole {
		compaction.Keep = 0
	}
	if last := len(messages) - 1; !whole && compaction.Keep == 0 && last >= 0 && messages[last].Role == llm.User {
		compaction.Keep = 1 // the prompt that is yet to be answered is never cut
	}
	old := messages[:len(messages)-compaction.Keep]
	if !slices.ContainsFunc(old, func(m llm.Message) bool { return m.Role == llm.Assistant }) {
		return errNothingToCompact
	}
	what := "Dropped old tool output"
	if saved := conversation.Droppable(compaction.Keep); whole || before-saved > window*6/10 {
		summary, usage, err := a.summarise(ctx, old, window)
		if err != nil {
			return err
		}
		compaction.Summary, compaction.Usage = a.handOver(summary, messages[len(old):], window), usage
		what = "Summarised the earlier conversation"
	}
	a.record(compaction)
	a.preparePrefix()
	after, _ := conversation.Tokens()
	a.record(event.Notice{Text: fmt.Sprintf("%s to make room: the context went from about %d tokens to %d.", what, before, after)})
	return nil
}

// clipSummary is the last resort, for text that takes far more tokens than its size suggests.
// It reports false if the summary is too small a part of the context for that to help.
func (a *Agent) clipSummary() bool {
	conversation := &a.log.Context
	request, summary := conversation.Request(), conversation.Summary
	if len(summary)/bytesPerToken < llm.EstimateTokens(request)/4 {
		return false
	}
	a.record(event.Compaction{Keep: len(request.Messages) - 1, Summary: clip(summary, len(summary)/3)})
	a.record(event.Notice{Warning: true, Text: "The summary was still too long, so its middle was cut. Repeat any rule that still matters."})
	return true
}

// summarise has the model write a note on some messages. They go as plain
// text, which needs no tools and can be cut anywhere to fit.
func (a *Agent) summarise(ctx context.Context, messages []llm.Message, window int) (string, llm.Usage, error) {
	const tries = 3
	a.emit(event.Doing{Text: "summarising the conversation"})
	client, record, longest := a.model.Client, transcribe(messages), max(window*bytesPerToken/6, 2000)
	var reply llm.Reply
	var err error
	a.await(func() {
		for try, size := 0, max(window*bytesPerToken*6/10, 4000); try < tries; try, size = try+1, size/2 {
			request := llm.Request{System: summarySystem, Messages: []llm.Message{
				llm.Text(llm.User, "The record:\n\n"+clip(record, size)+"\n\nNow write the hand-over note."),
			}}
			if reply, err = a.streamAtMost(ctx, client, request, 2*longest); !llm.IsKind(err, llm.Overflow) {
				return
			}
		}
	})
	if err != nil {
		return "", reply.Usage, fmt.Errorf("the summary failed: %w", err)
	}
	summary := strings.TrimSpace(reply.Message.Text())
	if summary == "" {
		return "", reply.Usage, errors.New("the model's summary was empty, so it was refused; try /compact again, or another model")
	}
	return clip(summary, longest), reply.Usage, nil
}

// streamAtMost hangs up once a reply has this many bytes of text, as a small model may never stop. It is slow work.
func (a *Agent) streamAtMost(ctx context.Context, client llm.Client, request llm.Request, maxBytes int) (llm.Reply, error) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	relay := relay{agent: a}
	reply, err := llm.StreamWithRetry(ctx, client, request, func(d llm.Delta) {
		if relay.text.WriteString(d.Text); relay.text.Len() > maxBytes {
			hangUp()
		}
	}, relay.retry)
	if err != nil && relay.text.Len() > maxBytes {
		return llm.Reply{Message: llm.Text(llm.Assistant, relay.text.String())}, nil
	}
	return reply, err
}

func transcribe(messages []llm.Message) string {
	const detail = 600
	var text strings.Builder
	for _, message := range messages {
		for _, part := range message.Parts {
			switch part.Type {
			case llm.TextPart:
				fmt.Fprintf(&text, "%s: %s\n", message.Role, part.Text)
			case llm.CallPart:
				fmt.Fprintf(&text, "call: %s %s\n", part.Call.Name, clip(string(part.Call.Arguments), detail))
			case llm.ResultPart:
				fmt.Fprintf(&text, "result: %s\n", clip(part.Result.Output, detail))
			}
		}
	}
	return text.String()
}

// handOver puts the user's own words before the summary, so that no rule of theirs depends on the summariser.
// It leaves out the prompts that stand among the messages that are kept.
func (a *Agent) handOver(summary string, kept []llm.Message, window int) string {
	isKept := func(prompt string) bool {
		return slices.ContainsFunc(kept, func(m llm.Message) bool { return m.Role == llm.User && m.Parts[0].Text == prompt })
	}
	var words []string
	for _, e := range a.log.History {
		switch e := e.(type) {
		case event.UserMessage:
			if e.Source == event.FromPrompt && !isKept(e.Text) {
				words = append(words, e.Text)
			}
		case event.ReviewClose:
			for _, comment := range e.Comments {
				words = append(words, "(on "+comment.Path+") "+comment.Text)
			}
			if e.Message != "" {
				words = append(words, "(in a review) "+e.Message)
			}
		}
	}
	return "[sayso] The earlier conversation was summarised to save space.\n\nWhat the user has said, oldest first:\n- " +
		strings.Join(share(words, max(window*bytesPerToken/6, 4000)), "\n- ") +
		"\n\nWhere the work stands:\n" + summary + "\n\nGo on with the user's latest request, if it is not finished."
}

// share fits texts into about a number of bytes by clipping the longest. If there are
// too many for that, those in the middle go: the first set the rules, and the last the task.
func share(texts []string, budget int) []string {
	const least = 200
	size := func(limit int) (total int) {
		for _, text := range texts {
			total += min(len(text), limit)
		}
		return total
	}
	limit := budget
	for limit > least && size(limit) > budget {
		limit = max(least, limit*3/4)
	}
	if size(limit) > budget {
		end := budget / least / 2
		texts = slices.Concat(texts[:end], []string{"[…]"}, texts[len(texts)-end:])
	}
	clipped := make([]string, len(texts))
	for i, text := range texts {
		clipped[i] = clip(text, limit)
	}
	return clipped
}
