package acp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"sayso/agent/event"
	"sayso/config"
	"sayso/config/crash"
	"sayso/diffview/diff/phrase"
)

// session joins one agent to the editor.
type session struct {
	Started
	id sdk.SessionId
	// dir is the workspace as the editor names it, perhaps through a link.
	dir    string
	editor *sdk.AgentSideConnection
	log    *slog.Logger
	// hasForms is set if the editor can show a form.
	hasForms bool

	inbox chan func()
	// ended is closed when the agent has stopped and its last event is shown.
	ended chan struct{}
	// turn is held by the prompt that is being answered.
	turn chan struct{}

	// The rest belongs to the goroutine of run.
	state event.State
	job   *job
	// announced is set once the editor knows of the session, and toldMode is the mode that it shows.
	announced bool
	toldMode  config.Mode
	// held are the notices that wait for a prompt, as editors may drop what is said outside one.
	held     []string
	cards    []*card
	question *question
	// speech is the model's text since the last update of another kind.
	speech []byte
}

// job is one prompt from the editor, on its way to a stop reason.
type job struct {
	// begun is set once the agent is busy with it.
	begun, cancelled bool
	reason           sdk.StopReason
	err              error
	done             chan struct{}
}

// newSession returns once the agent has named the session. The first do waits for its history to be shown.
func newSession(server *server, started Started, o opening) *session {
	s := &session{
		Started:  started,
		dir:      o.dir,
		editor:   server.editor,
		log:      server.log,
		hasForms: server.hasForms.Load(),
		inbox:    make(chan func()),
		ended:    make(chan struct{}),
		turn:     make(chan struct{}, 1),
	}
	for _, warning := range started.Warnings {
		s.notice(event.Notice{Text: warning, Warning: true})
	}
	var history []event.Event
	for e := range s.Agent.Events() {
		if loaded, ok := e.(event.Loaded); ok {
			s.id = cmp.Or(o.id, sdk.SessionId(loaded.Session))
			if o.replay {
				history = loaded.History
			}
			break
		}
		s.handle(e)
	}
	crash.Go(func() { s.run(history) })
	return s
}

func (s *session) run(history []event.Event) {
	defer close(s.ended)
	s.replay(history)
	for {
		inbox := s.inbox
		if s.state.Mode == "" {
			inbox = nil // the agent is still starting
		}
		select {
		case do := <-inbox:
			do()
		case e, ok := <-s.Agent.Events():
			if !ok {
				s.withdrawQuestion()
				return
			}
			s.handle(e)
		}
	}
}

// do runs f on the session's goroutine and waits for it. It does nothing once the session has ended.
func (s *session) do(f func()) {
	done := make(chan struct{})
	select {
	case s.inbox <- func() { f(); close(done) }:
		<-done
	case <-s.ended:
	}
}

// work has the agent do one command. When ctx ends it is interrupted, and still followed to its end.
func (s *session) work(ctx context.Context, command event.Command) (sdk.StopReason, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return sdk.StopReasonCancelled, nil
	}
	j := &job{reason: sdk.StopReasonEndTurn, done: make(chan struct{})}
	s.do(func() { s.begin(j, command) })
	defer context.AfterFunc(ctx, func() { s.do(func() { s.cancel(j) }) })()
	select {
	case <-j.done:
		if j.cancelled || ctx.Err() != nil {
			return sdk.StopReasonCancelled, nil
		}
		return j.reason, j.err
	case <-s.ended:
		return sdk.StopReasonCancelled, nil
	}
}

func (s *session) begin(j *job, command event.Command) {
	s.job = j
	for _, text := range s.held {
		s.remark(text)
	}
	s.held = nil
	s.Agent.Send(command)
}

func (s *session) cancel(j *job) {
	if s.job == j && !j.cancelled {
		j.cancelled = true
		s.Agent.Send(event.Interrupt{})
	}
}

// follow takes in the agent's standing state, which also tells when a job is over.
func (s *session) follow(state event.State) {
	before := s.state
	s.state = state
	s.tellMode()
	j := s.job
	if j == nil {
		return
	}
	if state.Context != before.Context || state.Usage != before.Usage {
		s.tellUsage()
	}
	if j.begun && !state.Busy {
		if files := state.Draft.Files; files > 0 {
			s.remark(fmt.Sprintf("The draft of %s is kept, and is not in your files. /diff reviews it.", phrase.Count(files, "file")))
		}
		s.job = nil
		s.speech = nil
		close(j.done)
	}
	j.begun = j.begun || state.Busy
}

// finishTurn works out the stop reason.
func (s *session) finishTurn(end event.RunEnd) {
	switch {
	case s.job == nil:
	case end.Status == event.RunInterrupted:
		s.job.reason = sdk.StopReasonCancelled
	case end.Status == event.RunFailed && end.Steps >= s.MaxSteps:
		s.job.reason = sdk.StopReasonMaxTurnRequests
		s.remark(end.Error)
	case end.Status == event.RunFailed && s.job.reason != sdk.StopReasonMaxTokens:
		s.job.err = errors.New(end.Error)
	}
}

func (s *session) setMode(mode config.Mode) error {
	// The agent would open the draft's review now, but an editor expects no question outside a prompt.
	if s.job == nil && s.state.Draft.Files > 0 && mode != config.ModeDraft {
		return errors.New("a draft waits: apply or discard it with /diff, then change the mode")
	}
	s.Agent.Send(event.SetMode{Mode: mode})
	return nil
}

func (s *session) modes() *sdk.SessionModeState {
	s.toldMode = s.state.Mode
	modes := &sdk.SessionModeState{CurrentModeId: sdk.SessionModeId(s.toldMode)}
	for _, mode := range config.Modes {
		name := strings.ToUpper(string(mode[:1])) + string(mode[1:])
		modes.AvailableModes = append(modes.AvailableModes, sdk.SessionMode{Id: sdk.SessionModeId(mode), Name: name, Description: new(mode.Summary())})
	}
	return modes
}
