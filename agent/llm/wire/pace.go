package wire

import (
	"io"
	"time"
)

const (
	// gatherTime is how long pieces of a long reply may pile up before they are read.
	gatherTime = 60 * time.Millisecond
	// promptWaits is how many pieces are read the moment that they come, so that a short reply is never held up.
	promptWaits = 20
)

// pacedBody reads a reply that trickles in several pieces at a time, as waking up for each costs more than decoding it.
// It pauses only after a read that had to wait, so it never falls behind a fast server.
type pacedBody struct {
	io.ReadCloser
	waits  int
	waited bool
}

func (b *pacedBody) Read(p []byte) (int, error) {
	if b.waited && b.waits > promptWaits {
		time.Sleep(gatherTime)
	}
	start := time.Now()
	n, err := b.ReadCloser.Read(p)
	if b.waited = time.Since(start) > 500*time.Microsecond; b.waited {
		b.waits++
	}
	return n, err
}
