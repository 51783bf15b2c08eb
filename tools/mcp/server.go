package mcp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/config"
	"sayso/config/crash"
)

const (
	// handshakeVersion is the last protocol that opens with "initialize". It is tried
	// first, as older servers may ignore or die of the request that later ones open with.
	handshakeVersion = "2025-11-25"
	maxTools         = 1000
	maxInstructions  = 8 << 10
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
	// alive ends when the set is closed.
	alive    context.Context
	changed  chan struct{}
	progress chan string
	late     sync.Once
	// listing keeps an older list of tools from replacing a newer one.
	listing sync.Mutex

	mu  sync.Mutex
	now snapshot
}

// snapshot is what is known of a server at one moment. Its tools and instructions outlast a run.
type snapshot struct {
	state        State
	failure      string
	run          *run
	session      *sdk.ClientSession
	tools        []tool
	instructions string
}

// run is one connection to a server, and for a local one its process.
type run struct {
	// started is closed when the server is no longer starting, and ended when nothing is left of the run.
	started, ended chan struct{}
	stop           context.CancelFunc
}

func newServer(alive context.Context, name string, c config.MCPServer, o Options, l limits) *server {
	return &server{
		name: name, config: c, options: o, limits: l, alive: alive, now: snapshot{state: Failed},
		changed: make(chan struct{}, 1), progress: make(chan string, 1),
	}
}

func (s *server) snapshot() snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.now
}

func (s *server) update(change func(*snapshot)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	wasStarting := s.now.state == Starting
	change(&s.now)
	if wasStarting && s.now.state != Starting {
		close(s.now.run.started)
	}
}

// start begins a run, unless there is one.
func (s *server) start() {
	s.update(func(now *snapshot) {
		if now.state != Failed || s.alive.Err() != nil {
			return
		}
		ctx, stop := context.WithCancel(s.alive)
		r := &run{started: make(chan struct{}), ended: make(chan struct{}), stop: stop}
		now.state = Starting
		now.failure = ""
		now.run = r
		go func() {
			defer crash.Catch()
			defer close(r.ended)
			defer stop()
			s.supervise(ctx)
		}()
	})
}

// use calls f with a session. It starts the server again if that has stopped, and repeats f
// only if the server turned it away for having forgotten the session: nothing was done then.
func (s *server) use(ctx context.Context, f func(*sdk.ClientSession) error) error {
	for mayRepeat := true; ; mayRepeat = false {
		s.start()
		select {
		case <-s.snapshot().run.started:
		case <-ctx.Done():
			return ctx.Err()
		}
		now := s.snapshot()
		if now.state != Ready {
			return fmt.Errorf("it has stopped, and could not be started again: %s", now.failure)
		}
		err := f(now.session)
		if !mayRepeat || !errors.Is(err, errSessionLost) {
			return s.afterUse(ctx, now.run, err)
		}
		s.notice("has forgotten its session; starting a new one.")
		now.run.stop()
		<-now.run.ended
	}
}

// afterUse lets a connection that has just broken come to its end, so that
// the error can say why, and the next call starts the server again.
func (s *server) afterUse(ctx context.Context, r *run, err error) error {
	if _, answered := errors.AsType[*jsonrpc.Error](err); err == nil || answered {
		return err
	}
	select {
	case <-r.ended:
		return fmt.Errorf("it stopped, so the call may or may not have taken effect: %s", s.snapshot().failure)
	case <-time.After(3 * parting):
	case <-ctx.Done():
	}
	return err
}

func (s *server) notice(format string, args ...any) {
	if s.options.Notice != nil {
		s.options.Notice(fmt.Sprintf("MCP server %s ", s.name) + fmt.Sprintf(format, args...))
	}
}

func (s *server) awaitStart(ctx context.Context, deadline time.Time) {
	select {
	case <-s.snapshot().run.started:
	case <-ctx.Done():
	case <-time.After(time.Until(deadline)):
		if s.snapshot().state == Starting {
			s.late.Do(func() { s.notice("is still starting; going on without its tools for now.") })
		}
	}
}

// supervise sees the server through one run.
func (s *server) supervise(ctx context.Context) {
	failure, refused := s.attempt(ctx, handshakeVersion)
	if refused {
		failure, _ = s.attempt(ctx, "") // The latest.
	}
	switch {
	case ctx.Err() != nil:
		failure = "sayso closed it"
	case s.snapshot().state == Starting:
		s.notice("could not start: %s", failure)
	default:
		s.notice("stopped: %s", failure)
	}
	s.update(func(now *snapshot) {
		now.state = Failed
		now.failure = failure
	})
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
	crash.Go(func() { ended <- session.Wait() })
	if err := s.refresh(ctx, session, s.limits.start); err != nil {
		return err
	}
	s.update(func(now *snapshot) {
		now.state = Ready
		now.session = session
		now.instructions = head(strings.TrimSpace(session.InitializeResult().Instructions), maxInstructions)
	})
	for {
		select {
		case <-s.changed:
			_ = s.refresh(ctx, session, s.limits.start) // The last list holds.
		case err := <-ended:
			return errors.Join(err, errHungUp)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

var errHungUp = errors.New("it closed the connection")

// refresh asks for the server's tools.
func (s *server) refresh(ctx context.Context, session *sdk.ClientSession, limit time.Duration) error {
	_, err := within(ctx, limit, func(ctx context.Context) ([]tool, error) {
		s.listing.Lock()
		defer s.listing.Unlock()
		found, err := s.list(ctx, session)
		if err == nil {
			s.update(func(now *snapshot) { now.tools = found })
		}
		return found, err
	})
	return err
}

func (s *server) list(ctx context.Context, session *sdk.ClientSession) ([]tool, error) {
	if offers := session.InitializeResult().Capabilities; offers != nil && offers.Tools == nil {
		return nil, nil
	}
	byName := map[string]tool{}
	count := 0
	for described, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		if count++; count > maxTools {
			return nil, fmt.Errorf("it lists more than %d tools", maxTools)
		}
		if s.options.Denied == nil || !s.options.Denied(s.name, described.Name) {
			byName[described.Name] = newTool(s, described)
		}
	}
	var found []tool
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		found = append(found, byName[name])
	}
	return found, nil
}
