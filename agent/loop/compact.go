package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/agent/llm"
	"sayso/agent/wording"
)

const summarySystem = `You write hand-over notes. A coding assistant is running out of context and will go on from your note alone. ` +
	`From the record, state briefly: the task as it now stands; what is done, with file paths; what was learned that is still needed, ` +
	`such as names, commands and errors; what the user rejected or corrected; and the next step. Write only the note.`

var errNothingToCompact = errors.New("there is no earlier conversation to drop")

// makeRoom shortens the context if it is nearly full. A failure is not the turn's: the request may still fit.
func (t *turn) makeRoom(ctx context.Context) {
	if t.full() {
		t.confirmWindow(ctx)
	}
	if !t.full() {
		return
	}
	window := t.model.ContextWindow()
	if err := t.compact(ctx, window, t.keepUnread(window)); err != nil && ctx.Err() == nil && !errors.Is(err, errNothingToCompact) {
		t.Log.Warn("The context is nearly full and could not be shortened: %v", err)
	}
}

// Compact has the model summarise the whole conversation.
func Compact(ctx context.Context, env *Env) {
	t := begin(ctx, env)
	if t.model.Client == nil {
		t.Log.Warn("No model is set up to write a summary: choose one with /model.")
		return
	}
	t.confirmWindow(ctx)
	err := t.compact(ctx, t.model.ContextWindow(), everything)
	switch {
	case errors.Is(err, errNothingToCompact):
		t.Log.Tell("There is nothing to compact yet.")
	case err != nil && ctx.Err() == nil:
		t.Log.Warn("The context is as it was: %v", err)
	}
}

// keepLatest returns how many of the latest messages a compaction has room to keep. The prompt that is yet to be answered is never cut.
func (t *turn) keepLatest(window int) int {
	keep := t.Log.Context.Tail(window / 4)
	messages := t.Log.Context.Request().Messages
	if last := len(messages) - 1; keep == 0 && last >= 0 && messages[last].Role == llm.User {
		return 1
	}
	return keep
}

// keepUnread is keepLatest, but never less than what the model has yet to see.
func (t *turn) keepUnread(window int) int { return max(t.keepLatest(window), t.Log.Context.Unread()) }

// everything stands for a number of messages to keep, and asks for a summary of them all.
const everything = -1

// compact brings the context well under a number of tokens. It drops the tool output of all
// but the messages to keep if that is enough, and else has the model summarise them.
func (t *turn) compact(ctx context.Context, window, keep int) error {
	conversation := &t.Log.Context
	before, _ := conversation.Tokens()
	messages := conversation.Request().Messages
	compaction := event.Compaction{Keep: max(0, keep)}
	old := messages[:len(messages)-compaction.Keep]
	if !slices.ContainsFunc(old, func(m llm.Message) bool { return m.Role == llm.Assistant }) {
		return errNothingToCompact
	}
	what := "Dropped old tool output"
	if saved := conversation.Droppable(compaction.Keep); keep == everything || before-saved > window*6/10 {
		summary, usage, err := t.summarise(ctx, old, window)
		if err != nil {
			return err
		}
		compaction.Summary = t.handOver(summary, messages[len(old):], window)
		compaction.Usage = usage
		what = "Summarised the earlier conversation"
	}
	t.Log.Record(compaction)
	t.preparePrefix()
	if compaction.Summary != "" {
		t.Gate.RestartSession(ctx, "compact")
	}
	after, _ := conversation.Tokens()
	t.Log.Record(event.Notice{Text: fmt.Sprintf("%s to make room: the context went from about %d tokens to %d.", what, before, after)})
	return nil
}

// clipSummary is the last resort, for text that takes far more tokens than its size suggests.
// It reports false if the summary is too small a part of the context for that to help.
func (t *turn) clipSummary() bool {
	conversation := &t.Log.Context
	request := conversation.Request()
	summary := conversation.Summary
	if len(summary)/bytesPerToken < llm.EstimateTokens(request)/4 {
		return false
	}
	t.Log.Record(event.Compaction{Keep: len(request.Messages) - 1, Summary: wording.Clip(summary, len(summary)/3)})
	t.Log.Record(event.Notice{Warning: true, Text: "The summary was still too long, so its middle was cut. Repeat any rule that still matters."})
	return true
}

// summarise has the model write a note on some messages. They go as plain
// text, which needs no tools and can be cut anywhere to fit.
func (t *turn) summarise(ctx context.Context, messages []llm.Message, window int) (string, llm.Usage, error) {
	const tries = 3
	t.Log.Emit(event.Doing{Text: "summarising the conversation"})
	record := transcribe(messages)
	longest := max(window*bytesPerToken/6, 2000)
	size := max(window*bytesPerToken*6/10, 4000)
	var reply llm.Reply
	var err error
	for range tries {
		request := llm.Request{System: summarySystem, Messages: []llm.Message{
			llm.Text(llm.User, "The record:\n\n"+wording.Clip(record, size)+"\n\nNow write the hand-over note."),
		}}
		if reply, err = t.streamAtMost(ctx, request, 2*longest); !llm.IsKind(err, llm.Overflow) {
			break
		}
		size /= 2
	}
	if err != nil {
		return "", reply.Usage, fmt.Errorf("the summary failed: %w", err)
	}
	summary := strings.TrimSpace(reply.Message.Text())
	if summary == "" {
		return "", reply.Usage, errors.New("the model's summary was empty, so it was refused; try /compact again, or another model")
	}
	return wording.Clip(summary, longest), reply.Usage, nil
}

// streamAtMost hangs up once a reply has this many bytes of text, as a small model may never stop.
func (t *turn) streamAtMost(ctx context.Context, request llm.Request, maxBytes int) (llm.Reply, error) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	relay := relay{log: t.Log}
	reply, err := llm.StreamWithRetry(ctx, t.model.Client, request, func(d llm.Delta) {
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
				fmt.Fprintf(&text, "call: %s %s\n", part.Call.Name, wording.Clip(string(part.Call.Arguments), detail))
			case llm.ResultPart:
				fmt.Fprintf(&text, "result: %s\n", wording.Clip(part.Result.Output, detail))
			}
		}
	}
	return text.String()
}

// handOver puts the user's own words before the summary, so that no rule of theirs depends on the summariser.
// It leaves out the prompts that stand among the messages that are kept.
func (t *turn) handOver(summary string, kept []llm.Message, window int) string {
	isKept := func(prompt string) bool {
		return slices.ContainsFunc(kept, func(m llm.Message) bool { return m.Role == llm.User && m.Parts[0].Text == prompt })
	}
	var words []string
	for _, e := range t.Log.History {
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
				words = append(words, "("+cmp.Or(wording.Clip(e.Question, 300), "in a review")+") "+e.Message)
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
		clipped[i] = wording.Clip(text, limit)
	}
	return clipped
}
