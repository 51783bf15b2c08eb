package acp

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"sayso/config"
	"sayso/config/crash"
)

// server implements sdk.Agent. The SDK calls each method on a goroutine of its own.
type server struct {
	options  Options
	editor   *sdk.AgentSideConnection
	log      *slog.Logger
	hasForms atomic.Bool

	// opening is held while an agent starts or stops, so that none outlives the server.
	opening sync.Mutex
	stopped bool

	mu       sync.Mutex
	sessions map[sdk.SessionId]*session
}

func (s *server) Initialize(_ context.Context, r sdk.InitializeRequest) (sdk.InitializeResponse, error) {
	s.hasForms.Store(r.ClientCapabilities.Elicitation != nil && r.ClientCapabilities.Elicitation.Form != nil)
	return sdk.InitializeResponse{
		ProtocolVersion: sdk.ProtocolVersionNumber,
		AgentInfo:       &sdk.Implementation{Name: "sayso", Version: s.options.Version},
		AgentCapabilities: sdk.AgentCapabilities{
			LoadSession:        true,
			McpCapabilities:    sdk.McpCapabilities{Http: true},
			PromptCapabilities: sdk.PromptCapabilities{EmbeddedContext: true, Image: true},
			SessionCapabilities: sdk.SessionCapabilities{
				AdditionalDirectories: &sdk.SessionAdditionalDirectoriesCapabilities{},
				Close:                 &sdk.SessionCloseCapabilities{},
				List:                  &sdk.SessionListCapabilities{},
				Resume:                &sdk.SessionResumeCapabilities{},
			},
		},
	}, nil
}

func (s *server) NewSession(ctx context.Context, r sdk.NewSessionRequest) (sdk.NewSessionResponse, error) {
	defer crash.Catch() // The SDK starts a goroutine for each request.
	id, modes, err := s.open(ctx, opening{dir: r.Cwd, addDirs: r.AdditionalDirectories, servers: r.McpServers})
	return sdk.NewSessionResponse{SessionId: id, Modes: modes}, err
}

func (s *server) LoadSession(ctx context.Context, r sdk.LoadSessionRequest) (sdk.LoadSessionResponse, error) {
	defer crash.Catch()
	modes, err := s.reopen(ctx, opening{id: r.SessionId, dir: r.Cwd, addDirs: r.AdditionalDirectories, servers: r.McpServers, replay: true})
	return sdk.LoadSessionResponse{Modes: modes}, err
}

func (s *server) ResumeSession(ctx context.Context, r sdk.ResumeSessionRequest) (sdk.ResumeSessionResponse, error) {
	defer crash.Catch()
	modes, err := s.reopen(ctx, opening{id: r.SessionId, dir: r.Cwd, addDirs: r.AdditionalDirectories, servers: r.McpServers})
	return sdk.ResumeSessionResponse{Modes: modes}, err
}

func (s *server) ListSessions(_ context.Context, r sdk.ListSessionsRequest) (sdk.ListSessionsResponse, error) {
	defer crash.Catch()
	var dir string
	if r.Cwd != nil {
		dir = *r.Cwd
	}
	saved, err := s.options.List(dir)
	if err != nil {
		return sdk.ListSessionsResponse{}, failure(codeFailed, err)
	}
	listed := make([]sdk.SessionInfo, len(saved))
	for i, one := range saved {
		listed[i] = sdk.SessionInfo{SessionId: sdk.SessionId(one.ID), Cwd: one.Dir, Title: &one.Title, UpdatedAt: new(one.Updated.Format(time.RFC3339))}
	}
	return sdk.ListSessionsResponse{Sessions: listed}, nil
}

func (s *server) CloseSession(_ context.Context, r sdk.CloseSessionRequest) (sdk.CloseSessionResponse, error) {
	defer crash.Catch()
	s.opening.Lock()
	defer s.opening.Unlock()
	s.stop(r.SessionId)
	return sdk.CloseSessionResponse{}, nil
}

func (s *server) Prompt(ctx context.Context, r sdk.PromptRequest) (sdk.PromptResponse, error) {
	defer crash.Catch()
	session, err := s.find(r.SessionId)
	if err != nil {
		return sdk.PromptResponse{}, err
	}
	command, err := session.understand(r.Prompt)
	if err != nil {
		return sdk.PromptResponse{}, failure(codeBadParams, err)
	}
	reason, err := session.work(ctx, command)
	if err != nil {
		return sdk.PromptResponse{}, failure(codeFailed, err)
	}
	return sdk.PromptResponse{StopReason: reason}, nil
}

// Cancel has nothing left to do: the SDK has ended the context of the session's prompt.
func (s *server) Cancel(context.Context, sdk.CancelNotification) error { return nil }

func (s *server) SetSessionMode(_ context.Context, r sdk.SetSessionModeRequest) (sdk.SetSessionModeResponse, error) {
	defer crash.Catch()
	session, err := s.find(r.SessionId)
	if err != nil {
		return sdk.SetSessionModeResponse{}, err
	}
	mode, err := config.ParseMode(string(r.ModeId))
	if err == nil {
		session.do(func() { err = session.setMode(mode) })
	}
	if err != nil {
		return sdk.SetSessionModeResponse{}, failure(codeBadParams, err)
	}
	return sdk.SetSessionModeResponse{}, nil
}

func (s *server) Authenticate(context.Context, sdk.AuthenticateRequest) (sdk.AuthenticateResponse, error) {
	return sdk.AuthenticateResponse{}, failure(codeBadParams, errors.New("sayso has no login: run `sayso` in a terminal to choose a model and save its key"))
}

func (s *server) Logout(context.Context, sdk.LogoutRequest) (sdk.LogoutResponse, error) {
	return sdk.LogoutResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodLogout)
}

func (s *server) DeleteSession(context.Context, sdk.DeleteSessionRequest) (sdk.DeleteSessionResponse, error) {
	return sdk.DeleteSessionResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodSessionDelete)
}

func (s *server) SetSessionConfigOption(context.Context, sdk.SetSessionConfigOptionRequest) (sdk.SetSessionConfigOptionResponse, error) {
	return sdk.SetSessionConfigOptionResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodSessionSetConfigOption)
}

func (s *server) find(id sdk.SessionId) (*session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if session, ok := s.sessions[id]; ok {
		return session, nil
	}
	return nil, failure(codeNotFound, fmt.Errorf("the session %q is not open: load it, or start a new one", id))
}
