package mcp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/config"
)

const (
	// handshakeVersion is the last protocol that opens with "initialize". It is tried
	// first, as older servers may ignore or die of the request that later ones open with.
	handshakeVersion = "2025-11-25"
	maxTools         = 1000
	// parting is how long a server gets to leave by itself.
	parting = 300 * time.Millisecond
)

// link is the way to one run of a server.
type link interface {
	transport() sdk.Transport
	// end releases it. After that, explain words a failure with what the link knows.
	end()
	explain(err error) string
}

type server struct {
	name    string
	config  config.MCPServer
	options Options
	limits  limits
	// settled is closed when the server is no longer starting.
	settled  chan struct{}
	changed  chan struct{}
	progress chan string
	late     sync.Once

	mu  sync.Mutex
	now standing
}

// standing is what is known of a server at one moment.
type standing struct {
	state   State
	failure string
	session *sdk.ClientSession
	tools   []tool
}

func newServer(name string, c config.MCPServer, o Options, l limits) *server {
	return &server{
		name: name, config: c, options: o, limits: l, now: standing{state: Starting},
		settled: make(chan struct{}), changed: make(chan struct{}, 1), progress: make(chan string, 1),
	}
}

func (s *server) snapshot() standing {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.now
}

func (s *server) update(now standing) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.now.state == Starting {
		close(s.settled)
	}
	s.now = now
}

func (s *server) notice(format string, args ...any) {
	if s.options.Notice != nil {
		s.options.Notice(fmt.Sprintf("MCP server %s ", s.name) + fmt.Sprintf(format, args...))
	}
}

func (s *server) awaitStart(ctx context.Context, deadline time.Time) {
	select {
	case <-s.settled:
	case <-ctx.Done():
	case <-time.After(time.Until(deadline)):
		if s.snapshot().state == Starting {
			s.late.Do(func() { s.notice("is still starting; going on without its tools for now.") })
		}
	}
}

// run sees the server through its life.
func (s *server) run(ctx context.Context) {
	failure, refused := s.attempt(ctx, handshakeVersion)
	if refused {
		failure, _ = s.attempt(ctx, "") // The latest.
	}
	last := s.snapshot()
	switch {
	case ctx.Err() != nil:
		failure = "sayso closed it"
	case last.state == Starting:
		s.notice("could not start: %s", failure)
	default:
		s.notice("stopped: %s", failure)
	}
	s.update(standing{state: Failed, failure: failure, tools: last.tools})
}

// attempt connects and serves until that fails. It reports whether the server refused the handshake.
func (s *server) attempt(ctx context.Context, version string) (failure string, refused bool) {
	l, err := s.open()
	if err != nil {
		return err.Error(), false
	}
	session, err := within(ctx, s.limits.start, func(ctx context.Context) (*sdk.ClientSession, error) {
		return s.client().Connect(ctx, l.transport(), &sdk.ClientSessionOptions{ProtocolVersion: version})
	})
	if err == nil {
		err = s.serve(ctx, session)
		_, _ = within(context.Background(), parting, func(context.Context) (struct{}, error) { return struct{}{}, session.Close() })
	} else if answer, ok := errors.AsType[*jsonrpc.Error](err); ok {
		refused = answer.Code == jsonrpc.CodeMethodNotFound || answer.Code == sdk.CodeUnsupportedProtocolVersion
	}
	l.end()
	return l.explain(err), refused
}

func (s *server) open() (link, error) {
	if s.config.URL != "" {
		return newRemote(s.config)
	}
	return startChild(s.config, s.options, func(junk string) {
		s.notice("printed something that is not MCP, which is ignored: %q", junk)
	})
}

func (s *server) client() *sdk.Client {
	return sdk.NewClient(&sdk.Implementation{Name: "sayso", Version: s.options.Version}, &sdk.ClientOptions{
		Capabilities:           &sdk.ClientCapabilities{},
		ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) { offer(s.changed, struct{}{}) },
		ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) {
			if r.Params != nil {
				offer(s.progress, r.Params.Message)
			}
		},
	})
}

// serve keeps the list of tools fresh until the session or ctx ends.
func (s *server) serve(ctx context.Context, session *sdk.ClientSession) error {
	ended := make(chan error, 1)
	go func() { ended <- session.Wait() }()
	for {
		found, err := within(ctx, s.limits.start, func(ctx context.Context) ([]tool, error) { return s.list(ctx, session) })
		if err != nil {
			return err
		}
		s.update(standing{state: Ready, session: session, tools: found})
		select {
		case <-s.changed:
		case err := <-ended:
			return errors.Join(err, errHungUp)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

var errHungUp = errors.New("it closed the connection")

func (s *server) list(ctx context.Context, session *sdk.ClientSession) ([]tool, error) {
	if offers := session.InitializeResult().Capabilities; offers != nil && offers.Tools == nil {
		return nil, nil
	}
	byName, count := map[string]tool{}, 0
	for described, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		if count++; count > maxTools {
			return nil, fmt.Errorf("it lists more than %d tools", maxTools)
		}
		byName[described.Name] = newTool(s, described)
	}
	var found []tool
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		found = append(found, byName[name])
	}
	return found, nil
}

// offer sends v unless that would block.
func offer[T any](c chan<- T, v T) {
	select {
	case c <- v:
	default:
	}
}

type answer[T any] struct {
	value T
	err   error
}

// background runs f aside, as the SDK ignores its context while it writes to a
// server that has stopped reading. A panic over a server's message becomes an error.
func background[T any](f func() (T, error)) <-chan answer[T] {
	done := make(chan answer[T], 1)
	go func() {
		var a answer[T]
		defer func() {
			if cause := recover(); cause != nil {
				a.err = fmt.Errorf("its message could not be handled: %v", cause)
			}
			done <- a
		}()
		a.value, a.err = f()
	}()
	return done
}

// within runs f, and gives up on it after limit.
func within[T any](ctx context.Context, limit time.Duration, f func(context.Context) (T, error)) (value T, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	select {
	case a := <-background(func() (T, error) { return f(ctx) }):
		return a.value, a.err
	case <-time.After(limit):
		return value, silence(limit)
	case <-ctx.Done():
		return value, ctx.Err()
	}
}

func silence(limit time.Duration) error { return fmt.Errorf("no answer in %g s", limit.Seconds()) }
