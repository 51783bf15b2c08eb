package wire

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	done          = "[DONE]"
	dataField     = "data"
	eventField    = "event"
	byteOrderMark = "\xef\xbb\xbf"
)

// framer splits a body into events of one line each. The body is server-sent events,
// or plain JSON from a server that did not stream.
type framer struct {
	io.Closer
	server *Server
	lines  *bufio.Scanner
	// line has been read but not yet used.
	line   []byte
	event  []byte
	unread bytes.Buffer
}

// newFramer reads up to the first sign of what the body is, and fails if that is not a reply.
func newFramer(body io.ReadCloser, server *Server) (*framer, error) {
	f := &framer{Closer: body, server: server, lines: bufio.NewScanner(body)}
	f.lines.Buffer(nil, maxReplyBytes)
	f.lines.Split(splitLines())
	for len(f.line) == 0 && f.lines.Scan() {
		f.line = bytes.TrimSpace(bytes.TrimPrefix(f.lines.Bytes(), []byte(byteOrderMark)))
	}
	name, _, _ := bytes.Cut(f.line, []byte(":"))
	if slices.Contains([]string{"", dataField, eventField, "id", "retry", "error"}, string(name)) {
		return f, nil
	}
	if err := f.readPlain(); err != nil {
		_ = body.Close()
		return nil, err
	}
	return f, nil
}

// readPlain turns a body that is not a stream into one event.
func (f *framer) readPlain() error {
	whole := bytes.Clone(f.line)
	isJSON := whole[0] == '{' || whole[0] == '['
	for (len(whole) < maxErrorBytes || isJSON && len(whole) <= maxReplyBytes) && f.lines.Scan() {
		whole = append(append(whole, ' '), f.lines.Bytes()...)
	}
	if err := f.failure(len(whole)); err != nil {
		return err
	}
	if start := string(whole); strings.HasPrefix(dataField, start) || strings.HasPrefix(eventField, start) {
		return io.ErrUnexpectedEOF
	}
	if err := errorIn(whole); err != nil {
		return err
	}
	var reply struct{ Choices, Output, Content json.RawMessage }
	if json.Unmarshal(whole, &reply) != nil || reply.Choices == nil && reply.Output == nil && reply.Content == nil {
		return &foreignError{whole}
	}
	f.line = append([]byte("data:"), whole...)
	return nil
}

// splitLines ends a line at LF, CRLF or CR, without waiting to see what follows a CR.
func splitLines() bufio.SplitFunc {
	afterCR := false
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		start := 0
		if afterCR && len(data) > 0 && data[0] == '\n' {
			start = 1
		}
		from := max(start, searched)
		if i := bytes.IndexAny(data[from:], "\r\n"); i >= 0 {
			afterCR = data[from+i] == '\r'
			searched = 0
			return from + i + 1, data[start : from+i], nil
		}
		if atEOF && len(data) > 0 {
			searched = 0
			return len(data), data[start:], nil
		}
		searched = len(data)
		return 0, nil, nil
	}
}

// Read gives go-openai's reader each event as one line. The space keeps it from
// taking an event that opens with "error":null for an error.
func (f *framer) Read(p []byte) (int, error) {
	if f.unread.Len() == 0 {
		event, err := f.RecvRaw()
		if err != nil {
			return 0, err
		}
		fmt.Fprintf(&f.unread, "data: %s\n", bytes.Replace(event, []byte(`{"error":`), []byte(`{ "error":`), 1))
	}
	return f.unread.Read(p)
}

// RecvRaw implements Stream. An event that reports an error comes as that error,
// and a body that ends without [DONE] ends in io.ErrUnexpectedEOF.
func (f *framer) RecvRaw() ([]byte, error) {
	f.event = f.event[:0]
	failed := false
	for len(f.event) <= maxReplyBytes && (f.line != nil || f.lines.Scan()) {
		line := f.line
		if f.line = nil; line == nil {
			line = f.lines.Bytes()
		}
		name, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimSpace(value)
		switch {
		case len(line) == 0 && len(f.event) > 0:
			return f.finish(failed)
		case len(name) == 0:
		case f.endsBefore(name, value):
			f.line = line
			return f.finish(failed)
		case string(name) == eventField:
			failed = string(value) == "error"
		case string(name) == dataField || string(name) == "error":
			failed = failed || string(name) == "error"
			if f.event = append(f.event, value...); string(f.event) == done {
				return nil, io.EOF
			}
		case name[0] == '{' && len(f.event) == 0:
			// A gateway that fails in mid-stream may write its error bare.
			f.event = append(f.event, line...)
		}
	}
	if json.Valid(f.event) {
		return f.finish(failed)
	}
	return nil, cmp.Or(f.failure(len(f.event)), io.ErrUnexpectedEOF)
}

// endsBefore finds the end of an event for servers that leave out the blank line.
// In JSON that runs over several lines, nothing opens straight after a closing brace.
func (f *framer) endsBefore(name, value []byte) bool {
	opens := string(name) != dataField || bytes.HasPrefix(value, []byte("{")) || string(value) == done
	return opens && bytes.HasSuffix(f.event, []byte("}"))
}

// failure says why reading stopped with so many bytes of one event in hand, or is nil at the body's end.
func (f *framer) failure(held int) error {
	if held > maxReplyBytes || errors.Is(f.lines.Err(), bufio.ErrTooLong) {
		return errTooLong
	}
	return f.lines.Err()
}

func (f *framer) finish(failed bool) ([]byte, error) {
	f.server.log("< %s", f.event)
	if failed {
		return nil, &serverError{body: f.event}
	}
	return f.event, errorIn(f.event)
}
