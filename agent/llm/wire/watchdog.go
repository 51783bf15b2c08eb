package wire

import (
	"context"
	"fmt"
	"io"
	"time"

	"sayso/agent/llm"
	"sayso/config"
)

// How long a server may send nothing at all. A reply as a whole has no deadline.
const (
	// Before the answer begins, a model may be loading, reading a long prompt or thinking in private.
	hostedTimeout = 10 * time.Minute
	localTimeout  = time.Hour
	// answerTimeout holds once text or arguments flow. It doubles with each stall, up to the above,
	// so that a server that is merely slow gets its time in the end.
	answerTimeout = 2 * time.Minute
	// After the finish only the usage can follow, and after the end nothing.
	finishTimeout = 15 * time.Second
	endTimeout    = 50 * time.Millisecond
)

type stallError struct{ silence time.Duration }

func (e *stallError) Error() string { return fmt.Sprintf("sent nothing for %s", e.silence) }

// watchdog cancels an exchange that has gone silent. Only the reading goroutine calls it.
type watchdog struct {
	// ReadCloser is the response's body, once there is one.
	io.ReadCloser
	timer            *time.Timer
	cancel           context.CancelCauseFunc
	limit, answering time.Duration
}

func (s *Server) watch(ctx context.Context) (context.Context, *watchdog) {
	first := hostedTimeout
	if config.IsLocalHost(s.base.Hostname()) {
		first = localTimeout
	}
	answering := min(first, answerTimeout<<min(s.stalls.Load(), 8))
	if s.endpoint.Quirks.WholeCalls {
		answering = first
	}
	if limit := s.endpoint.StallTimeout; limit > 0 {
		first, answering = limit, limit
	}
	ctx, cancel := context.WithCancelCause(ctx)
	w := &watchdog{cancel: cancel, answering: answering}
	w.set(first)
	return ctx, w
}

func (w *watchdog) set(limit time.Duration) {
	if w.timer != nil {
		w.timer.Stop()
	}
	w.limit = limit
	w.timer = time.AfterFunc(limit, func() { w.cancel(&stallError{limit}) })
}

func (w *watchdog) saw(d llm.Delta) {
	if d.Reasoning == "" {
		w.allow(w.answering)
	}
}

// allow shortens the silence that is put up with.
func (w *watchdog) allow(limit time.Duration) {
	if limit < w.limit {
		w.set(limit)
	}
}

// Read takes every byte, keep-alives too, for a sign of life.
func (w *watchdog) Read(p []byte) (int, error) {
	n, err := w.ReadCloser.Read(p)
	if n > 0 {
		w.timer.Reset(w.limit)
	}
	return n, err
}

// drain reads to the end of the body, if that comes at once, so that the next request can use this connection.
func (w *watchdog) drain() {
	w.allow(endTimeout)
	_, _ = io.Copy(io.Discard, w.ReadCloser) // The reply is whole.
}

func (w *watchdog) stop() {
	w.timer.Stop()
	w.cancel(nil)
}
