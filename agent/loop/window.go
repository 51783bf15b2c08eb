package loop

import (
	"context"
	"errors"
	"time"

	"sayso/agent/llm"
)

// full reports whether the next request would leave too little room for a reply and its results.
func (t *turn) full() bool {
	const roomWanted = 24_000
	tokens, _ := t.Log.Context.Tokens()
	window := t.model.ContextWindow()
	return tokens > window-min(window/5, roomWanted)
}

// learnWindow asks the server once, in the background. It follows a reply, as a
// local server knows its window only when the model is loaded.
func (t *turn) learnWindow() {
	model := t.model
	if model.Window != 0 || model.WindowAsked {
		return
	}
	t.Inbox.SetWindow(model, 0)
	t.Go(func(ctx context.Context) { t.Inbox.SetWindow(model, model.askWindow(ctx)) })
}

// confirmWindow waits for the server's figure, so that nothing is dropped to fit a window that is only assumed.
func (t *turn) confirmWindow(ctx context.Context) {
	if t.model.Window != 0 {
		return
	}
	if t.model.Window = t.model.askWindow(ctx); t.model.Window > 0 {
		t.Inbox.SetWindow(t.model, t.model.Window)
	}
}

// askWindow returns 0 without an answer, and the window then stays marked as assumed.
func (m Model) askWindow(ctx context.Context) int {
	if m.AskWindow == nil {
		return 0
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	window, _ := m.AskWindow(ctx)
	return window
}

// recoverFromOverflow makes room after the server has refused a request as too long.
// The latest results are spared, unless that has been tried already, frees nothing, or they are what does not fit.
func (t *turn) recoverFromOverflow(ctx context.Context, overflow error, again bool) error {
	if fault, ok := errors.AsType[*llm.Error](overflow); ok && fault.Window > 0 {
		t.model.Window = fault.Window
		t.Inbox.SetWindow(t.model, fault.Window)
	}
	// The request was too long, whatever the window is thought to be.
	tokens, _ := t.Log.Context.Tokens()
	window := min(t.model.ContextWindow(), tokens)
	err := errNothingToCompact
	if !again && t.Log.Context.Tail(window*6/10) >= t.Log.Context.Unread() {
		err = t.compact(ctx, window, t.keepUnread(window))
	}
	if errors.Is(err, errNothingToCompact) {
		err = t.compact(ctx, window, t.keepLatest(window))
	}
	if errors.Is(err, errNothingToCompact) && t.clipSummary() {
		return nil
	}
	return err
}
