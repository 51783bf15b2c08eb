package llm_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"sayso/agent/llm"
)

// failing returns its errors one by one, and then a reply.
type failing struct {
	errors   []error
	attempts int
}

func (f *failing) Stream(_ context.Context, _ llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	onDelta(llm.Delta{Text: "a"})
	if f.attempts++; f.attempts <= len(f.errors) {
		return llm.Reply{}, f.errors[f.attempts-1]
	}
	return llm.Reply{Message: llm.Text(llm.Assistant, "a")}, nil
}

func TestStreamWithRetry(t *testing.T) {
	busy := &llm.Error{Kind: llm.Transient, Cause: "busy"}
	after := func(wait time.Duration) error {
		return &llm.Error{Kind: llm.Transient, Cause: "busy", RetryAfter: wait}
	}
	for name, c := range map[string]struct {
		errors   []error
		attempts int
		waited   time.Duration
		want     string
	}{
		"backs off":          {[]error{busy, busy, busy}, 4, 3500 * time.Millisecond, ""},
		"obeys the server":   {[]error{after(time.Minute)}, 2, time.Minute, ""},
		"gives up":           {[]error{busy, busy, busy, busy, busy, busy, busy}, 7, 31500 * time.Millisecond, "busy. Gave up after 7 tries"},
		"a wait of hours":    {[]error{after(2 * time.Hour)}, 1, 0, "2h0m0s"},
		"a fault that lasts": {[]error{&llm.Error{Kind: llm.Quota, Cause: "quota"}}, 1, 0, "quota"},
		"any other error":    {[]error{errors.New("other")}, 1, 0, "other"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				client, start := &failing{errors: c.errors}, time.Now()
				var announced time.Duration
				_, err := llm.StreamWithRetry(t.Context(), client, llm.Request{}, nil, func(_ error, attempt int, wait time.Duration) {
					if announced += wait; attempt != client.attempts {
						t.Errorf("attempt %d was announced as %d", client.attempts, attempt)
					}
				})
				if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
					t.Errorf("got %v, want %q", err, c.want)
				}
				if waited := time.Since(start); client.attempts != c.attempts || waited != announced || waited < c.waited || waited > c.waited*5/4 {
					t.Errorf("%d attempts in %s, with %s announced", client.attempts, waited, announced)
				}
			})
		})
	}
}

func TestCancelEndsTheWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	client := &failing{errors: []error{&llm.Error{Kind: llm.Transient, RetryAfter: time.Minute}}}
	_, err := llm.StreamWithRetry(ctx, client, llm.Request{}, nil, func(error, int, time.Duration) { cancel() })
	if !errors.Is(err, context.Canceled) || client.attempts != 1 {
		t.Errorf("got %v after %d attempts", err, client.attempts)
	}
}
