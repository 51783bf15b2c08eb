package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"sayso/agent/llm"
	"sayso/config"
)

// Body is a request's top-level fields, each a List or a value for encoding/json.
type Body map[string]any

// List is a request's history: values for encoding/json, and what Attempt.Encoded returns.
type List []any

// encoded is JSON that was made here, so that it can be copied without being checked again.
type encoded []byte

// encode lays the user's fields over the body and writes it with its keys in order.
func (b Body) encode(e config.Endpoint, size int) ([]byte, error) {
	b["model"], b["stream"] = e.Model, true
	for name, value := range e.Body {
		b[name] = value
		if string(value) == "null" {
			delete(b, name)
		}
	}
	w := newWriter()
	w.Grow(size)
	w.WriteByte('{')
	for i, name := range slices.Sorted(maps.Keys(b)) {
		w.comma(i)
		w.value(name)
		w.WriteByte(':')
		w.value(b[name])
	}
	w.WriteByte('}')
	if w.err != nil {
		return nil, fmt.Errorf("writing the request: %w", w.err)
	}
	return w.Bytes(), nil
}

// writer writes JSON with <, > and & as they are, since code is full of them.
type writer struct {
	bytes.Buffer
	encoder *json.Encoder
	err     error
}

func newWriter() *writer {
	w := &writer{}
	w.encoder = json.NewEncoder(w)
	w.encoder.SetEscapeHTML(false)
	return w
}

func (w *writer) value(value any) {
	switch value := value.(type) {
	case encoded:
		w.Write(value)
	case List:
		w.WriteByte('[')
		w.values(value)
		w.WriteByte(']')
	default:
		if err := w.encoder.Encode(value); err != nil {
			w.err = err
			return
		}
		w.Truncate(w.Len() - len("\n"))
	}
}

func (w *writer) values(values List) {
	for i, value := range values {
		w.comma(i)
		w.value(value)
	}
}

func (w *writer) comma(i int) {
	if i > 0 {
		w.WriteByte(',')
	}
}

func marshal(value any) ([]byte, error) {
	w := newWriter()
	w.value(value)
	return w.Bytes(), w.err
}

// writtenTurn is an assistant turn and the JSON that it became.
type writtenTurn struct {
	Turn
	json encoded
}

// Encoded returns the entries that shape makes of assistant turn i, which must depend on the turn alone.
// They are kept for the next request: in a long session, reading every signature again would be most of the work.
func (a *Attempt) Encoded(i int, shape func(Turn) List) List {
	turn := a.Turns[i]
	if turn.Opaque == nil {
		return shape(turn)
	}
	written, ok := a.before[i]
	if !ok || !written.sameAs(turn) {
		entries, w := shape(turn), newWriter()
		if w.values(entries); w.err != nil || len(entries) == 0 {
			return entries
		}
		written = &writtenTurn{turn, bytes.Clone(w.Bytes())}
	}
	a.written[i] = written
	return List{written.json}
}

func (t Turn) sameAs(u Turn) bool {
	return t.Text == u.Text && t.OldPrefix == u.OldPrefix && bytes.Equal(t.Opaque, u.Opaque) &&
		slices.EqualFunc(t.Calls, u.Calls, func(a, b llm.Call) bool {
			return a.ID == b.ID && a.Name == b.Name && bytes.Equal(a.Arguments, b.Arguments)
		})
}
