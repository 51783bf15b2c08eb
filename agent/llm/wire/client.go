// Package wire is what the wire APIs share: HTTP, event framing, the stall watchdog, errors,
// a history that any server accepts, and the assembly of a reply.
// A package for one API adds only the shape of its request and the meaning of its events.
package wire

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"

	"sayso/agent/llm"
	"sayso/config"
)

// API is one wire format.
type API struct {
	// Name is one of config's API names.
	Name string
	// Open posts a request through the exchange.
	Open func(context.Context, *Exchange) (Events, error)
	// Body shapes a request. The model's name and the user's own fields are added to it.
	Body func(*Attempt) Body
	// NewDecoder returns a reader of one reply's events.
	NewDecoder func(*Builder) Decoder
}

// Decoder gives meaning to the events of one reply.
type Decoder interface {
	// Decode reads an event's JSON, which is valid only during the call.
	Decode(event []byte) error
	// Close passes on whatever was held back. It returns what the server will want back
	// with this reply, to be stored as JSON, or nil.
	Close() (opaque any)
}

// Client speaks an API to one model, and remembers what the server turned out not to take.
// It is safe for concurrent use.
type Client struct {
	*Server
	api    API
	origin string

	mu      sync.Mutex
	lessons lessons
	// written and size are left by the last request, to make the next one cheap.
	written map[int]*writtenTurn
	size    int
}

// NewClient returns a client that records its traffic in debug, unless that is nil. It does no I/O.
func NewClient(api API, e config.Endpoint, debug io.Writer) *Client {
	e.API = api.Name
	server := NewServer(e, debug)
	return &Client{Server: server, api: api, origin: api.Name + " " + server.address + " " + e.Model}
}

// Stream implements llm.Client. When the server refuses a part of the request that can be done
// without or said another way, it asks again at once; nothing has been streamed by then.
func (c *Client) Stream(ctx context.Context, request llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	c.mu.Lock()
	known, written, size := c.lessons.copyFor(request), c.written, c.size
	c.mu.Unlock()
	var refusedBody []byte
	var refusal error
	for {
		attempt := newAttempt(c.endpoint, request, c.origin, known, written)
		body, err := c.api.Body(attempt).encode(c.endpoint, size+size/16)
		if err != nil {
			return llm.Reply{}, err
		}
		if bytes.Equal(body, refusedBody) {
			return llm.Reply{}, refusal
		}
		exchange := &Exchange{server: c.Server, body: body}
		reply, err := c.run(ctx, exchange, request.Tools, onDelta)
		if exchange.accepted {
			// Only now is it known that the changes were what the server wanted.
			c.mu.Lock()
			c.lessons, c.written, c.size = *known, attempt.written, len(body)
			c.mu.Unlock()
			return reply, err
		}
		fault, ok := errors.AsType[*llm.Error](err)
		if !ok || fault.Kind != llm.Refused && fault.Kind != llm.Overflow || !known.learn(attempt, exchange.complaint) {
			return reply, err
		}
		refusedBody, refusal = body, err
	}
}

// run makes one exchange and reads its reply.
func (c *Client) run(ctx context.Context, x *Exchange, tools []llm.ToolSpec, onDelta func(llm.Delta)) (llm.Reply, error) {
	watched, dog := c.watch(ctx)
	defer dog.stop()
	x.dog = dog
	builder := newBuilder(tools, func(d llm.Delta) {
		dog.saw(d)
		if onDelta != nil {
			onDelta(d)
		}
	})
	decoder := c.api.NewDecoder(builder)
	err := c.read(watched, x, decoder, builder)
	if err == nil && ctx.Err() == nil {
		var reply llm.Reply
		if reply, err = builder.reply(c.origin, decoder, c.endpoint.Prices); err == nil {
			c.answered.Store(true)
			return reply, nil
		}
	}
	if ctx.Err() != nil {
		return llm.Reply{}, ctx.Err()
	}
	if stall, ok := errors.AsType[*stallError](context.Cause(watched)); ok {
		c.stalls.Add(1)
		// HTTP/2 would send the next try down the same dead connection.
		c.http.CloseIdleConnections()
		fault := c.describe(stall)
		fault.Hint = "If the model is only slow, raise the setting stall_timeout."
		err = fault
	}
	return llm.Reply{}, c.explain(err)
}

func (c *Client) read(ctx context.Context, x *Exchange, decoder Decoder, builder *Builder) error {
	events, err := c.api.Open(ctx, x)
	if err != nil {
		return err
	}
	defer events.Close()
	for !builder.ended {
		event, err := events.Next()
		if err != nil {
			// A reply that has had its finish is whole, however the connection ends.
			if builder.finished {
				return nil
			}
			return err
		}
		if string(event) == done {
			break
		}
		if err := decoder.Decode(event); err != nil {
			return err
		}
		if builder.size > maxReplyBytes {
			return errTooLong
		}
		if builder.finished {
			x.dog.allow(finishTimeout)
		}
	}
	// Reading to the end lets the next request use this connection.
	x.dog.closeWithin(endTimeout)
	for err == nil {
		_, err = events.Next()
	}
	return nil
}
