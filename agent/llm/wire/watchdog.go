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
	timer            *time.Timer
	cancel           context.CancelCauseFunc
	limit, answering time.Duration
	// closing is set when the limit has become a deadline that more bytes do not move.
	closing bool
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
	w.limit, w.timer = limit, time.AfterFunc(limit, func() { w.cancel(&stallError{limit}) })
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

// closeWithin gives the stream a last, short while.
func (w *watchdog) closeWithin(limit time.Duration) {
	w.closing = true
	w.allow(limit)
}

func (w *watchdog) stop() {
	w.timer.Stop()
	w.cancel(nil)
}

// feedFrom returns the body as one whose every byte, keep-alives too, counts as a sign of life.
func (w *watchdog) feedFrom(body io.ReadCloser) io.ReadCloser { return &watchedBody{body, w} }

type watchedBody struct {
	io.ReadCloser
	dog *watchdog
}

func (b *watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if n > 0 && !b.dog.closing {
		b.dog.timer.Reset(b.dog.limit)
	}
	return n, err
}
