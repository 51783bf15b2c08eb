// Package wire is what the wire APIs share: HTTP, event framing, the stall watchdog, errors,
// a history that any server accepts, and the assembly of a reply.
// A package for one API adds only the shape of its request and the meaning of its events.
package wire

import (
	"cmp"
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
	// Open shapes a request and posts it through the attempt.
	Open func(context.Context, *Attempt) (Stream, error)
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
	known := c.lessons.copyFor(request)
	c.mu.Unlock()
	for {
		a := &Attempt{
			Endpoint: c.endpoint, Family: config.FamilyOf(c.endpoint.Model), System: request.System, CacheKey: request.CacheKey,
			Tools: known.offer(request.Tools), Turns: history(request, c.origin, known), lessons: known, messages: request.Messages, server: c.Server,
		}
		a.MaxOutput = cmp.Or(known.maxOutput, a.MaxOutput)
		reply, err := c.run(ctx, a, onDelta)
		if err == nil && ctx.Err() == nil {
			c.answered.Store(true)
			reply.Notices = known.notices
			known.notices = nil
		}
		if a.accepted {
			// Only now is it known that the changes were what the server wanted.
			c.mu.Lock()
			c.lessons = *known
			c.mu.Unlock()
		}
		if ctx.Err() != nil {
			return llm.Reply{}, ctx.Err()
		}
		if err == nil {
			return reply, nil
		}
		fault := c.explain(err)
		if refusal, refused := errors.AsType[*serverError](err); a.accepted || !refused || !known.learn(a, fault, string(refusal.body)) {
			return llm.Reply{}, fault
		}
	}
}

// run makes one attempt and reads its reply.
func (c *Client) run(ctx context.Context, a *Attempt, onDelta func(llm.Delta)) (llm.Reply, error) {
	ctx, a.dog = c.watch(ctx)
	defer a.dog.stop()
	builder := &Builder{tools: a.Tools, emit: func(d llm.Delta) {
		a.dog.saw(d)
		if onDelta != nil {
			onDelta(d)
		}
	}}
	decoder := c.api.NewDecoder(builder)
	err := c.read(ctx, a, decoder, builder)
	if err == nil {
		return builder.reply(c.origin, decoder, a.Prices)
	}
	if stall, ok := errors.AsType[*stallError](context.Cause(ctx)); ok {
		c.stalls.Add(1)
		// HTTP/2 would send the next try down the same dead connection.
		c.http.CloseIdleConnections()
		fault := c.describe(stall)
		fault.Hint = "If the model is only slow, raise the setting stall_timeout."
		err = fault
	}
	return llm.Reply{}, err
}

func (c *Client) read(ctx context.Context, a *Attempt, decoder Decoder, builder *Builder) error {
	events, err := c.api.Open(ctx, a)
	if err != nil {
		return err
	}
	defer events.Close()
	for !builder.ended {
		event, err := events.RecvRaw()
		// A reply that has had its finish is whole, however the connection ends.
		if _, reported := errors.AsType[*serverError](err); errors.Is(err, io.EOF) || err != nil && builder.finished && !reported {
			break
		}
		if err == nil {
			err = decoder.Decode(event)
		}
		switch {
		case err != nil:
			return err
		case builder.size > maxReplyBytes:
			return errTooLong
		case builder.finished:
			a.dog.allow(finishTimeout)
		}
	}
	a.dog.drain()
	return nil
}
