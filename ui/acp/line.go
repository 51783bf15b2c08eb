package acp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"
)

// largestMessage is the most that the SDK reads. At a longer line it hangs up, on every session.
const largestMessage = 10 << 20

// line stands between the SDK and the editor. It answers what the SDK would drop
// or choke on, and knows whether a request still waits for its answer.
type line struct {
	// broken is closed when a write has failed.
	broken chan struct{}
	// answered gets a value after each answer.
	answered   chan struct{}
	unanswered atomic.Int64

	mu  sync.Mutex
	out io.Writer
	err error
}

// envelope is the outside of a JSON-RPC message.
type envelope struct {
	Version string            `json:"jsonrpc"`
	ID      *json.RawMessage  `json:"id"`
	Method  string            `json:"method,omitempty"`
	Error   *sdk.RequestError `json:"error,omitempty"`
}

func newLine(out io.Writer) *line {
	return &line{out: out, broken: make(chan struct{}), answered: make(chan struct{}, 1)}
}

// screen passes on the editor's messages, until there are no more.
func (l *line) screen(editor io.Reader, next io.Writer) error {
	for reader := bufio.NewReader(editor); ; {
		message, err := reader.ReadBytes('\n')
		message = bytes.TrimPrefix(message, []byte("\uFEFF"))
		if len(bytes.TrimSpace(message)) > 0 && l.admit(message) {
			if _, err := next.Write(message); err != nil {
				return err
			}
		}
		if err != nil {
			return err
		}
	}
}

func (l *line) admit(message []byte) bool {
	var outside envelope
	if err := json.Unmarshal(message, &outside); err != nil {
		l.refuse(nil, codeUnparsable, fmt.Sprintf("sayso acp reads one JSON-RPC message a line: %v", err))
		return false
	}
	fits := len(message) < largestMessage
	if outside.ID != nil && outside.Method != "" {
		l.unanswered.Add(1)
		if !fits {
			l.refuse(outside.ID, codeBadRequest, fmt.Sprintf("the message is over the limit of %d MB: attach less, or name the files in the prompt", largestMessage>>20))
		}
	}
	return fits
}

func (l *line) refuse(id *json.RawMessage, code int, why string) {
	// The id came out of valid JSON, and a failed write is told by broken.
	_ = json.NewEncoder(l).Encode(envelope{Version: "2.0", ID: id, Error: sdk.NewRequestError(code, why, nil)})
}

// Write sends one whole message.
func (l *line) Write(message []byte) (n int, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err != nil {
		return 0, l.err
	}
	if n, l.err = l.out.Write(message); l.err != nil {
		close(l.broken)
	}
	var outside envelope
	if json.Unmarshal(message, &outside) == nil && outside.ID != nil && outside.Method == "" {
		l.unanswered.Add(-1)
		select {
		case l.answered <- struct{}{}:
		default:
		}
	}
	return n, l.err
}

// drain waits for the last answers to go out, though not for an editor that has stopped reading.
func (l *line) drain() {
	for timeout := time.After(time.Second); l.unanswered.Load() > 0; {
		select {
		case <-l.answered:
		case <-l.broken:
			return
		case <-timeout:
			return
		}
	}
}
