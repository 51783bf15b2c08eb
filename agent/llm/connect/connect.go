// Package connect turns an endpoint into a client, and asks its server what it offers.
// It contacts no other host.
package connect

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync/atomic"

	"sayso/agent/llm"
	"sayso/agent/llm/anthropic"
	"sayso/agent/llm/chat"
	"sayso/agent/llm/responses"
	"sayso/config"
)

// New returns a client for the endpoint's API, which is chat completions unless it names another.
// Requests and replies are recorded in debug, unless that is nil. It does no I/O.
func New(e config.Endpoint, debug io.Writer) llm.Client {
	switch e.API {
	case config.APIAnthropic:
		return anthropic.New(e, debug)
	case config.APIResponses:
		return responses.New(e, debug)
	}
	return &chatFirst{chat: chat.New(e, debug), responses: responses.New(e, debug)}
}

// chatFirst speaks chat completions until the server says that this model needs Responses,
// as OpenAI's newest do when they are given tools.
type chatFirst struct {
	chat, responses llm.Client
	moved           atomic.Bool
}

func (c *chatFirst) Stream(ctx context.Context, request llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	if c.moved.Load() {
		return c.responses.Stream(ctx, request, onDelta)
	}
	reply, err := c.chat.Stream(ctx, request, onDelta)
	if fault, ok := errors.AsType[*llm.Error](err); !ok || fault.Status/100 != 4 || !strings.Contains(fault.Said, "v1/responses") {
		return reply, err
	}
	reply, second := c.responses.Stream(ctx, request, onDelta)
	if fault, ok := errors.AsType[*llm.Error](second); ok && fault.Kind == llm.WrongAddress {
		return reply, err
	}
	c.moved.Store(true)
	return reply, second
}
