package agent

import (
	"context"
	"errors"
	"time"

	"sayso/agent/llm"
)

const (
	assumedWindow  = 128_000
	maxResultLines = 2000
	largestResult  = 50_000
	// bytesPerToken is on the safe side for code and prose.
	bytesPerToken = 3
)

func (a *Agent) window() int {
	if a.model.Window == 0 {
		return assumedWindow
	}
	return a.model.Window
}

// maxResultBytes keeps one result to about a sixth of the window.
func (a *Agent) maxResultBytes() int {
	return max(1000, min(largestResult, a.window()*bytesPerToken/6))
}

// full reports whether the next request would leave too little room for a reply and its results.
func (a *Agent) full() bool {
	const roomWanted = 24_000
	tokens, _ := a.log.Context.Tokens()
	return tokens > a.window()-min(a.window()/5, roomWanted)
}

// learnWindow asks the server once, in the background. It follows a reply, as a
// local server knows its window only when the model is loaded.
func (a *Agent) learnWindow() {
	ask, client := a.model.AskWindow, a.model.Client
	if a.model.AskWindow = nil; ask == nil || a.model.Window != 0 {
		return
	}
	var window int
	a.spawn(func() {
		ctx, cancel := context.WithTimeout(a.life, 10*time.Second)
		defer cancel()
		window, _ = ask(ctx) // without an answer the window stays marked as assumed
	}, func() {
		if window > 0 && a.model.Client == client && a.model.Window == 0 {
			a.model.Window = window
			a.publish()
		}
	})
}

// mendOverflow makes room after the server has refused a request as too long.
func (a *Agent) mendOverflow(ctx context.Context, overflow error) error {
	if fault, ok := errors.AsType[*llm.Error](overflow); ok && fault.Window > 0 {
		a.model.Window = fault.Window
	}
	// The request was too long, whatever the window is thought to be.
	tokens, _ := a.log.Context.Tokens()
	err := a.compact(ctx, min(a.window(), tokens), false)
	if errors.Is(err, errNothingToCompact) && a.clipSummary() {
		return nil
	}
	return err
}
