package connect

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"sayso/agent/llm"
	"sayso/agent/llm/wire"
	"sayso/config"
)

// listed is an entry of a server's list of models. Each server has its own name for the window.
type listed struct {
	ID               string
	ContextLength    int `json:"context_length"`
	ContextWindow    int `json:"context_window"`
	MaxModelLen      int `json:"max_model_len"`
	MaxContextLength int `json:"max_context_length"`
	MaxInputTokens   int `json:"max_input_tokens"`
}

// name leaves off the "models/" that Gemini lists but does not need.
func (m listed) name() string { return strings.TrimPrefix(m.ID, "models/") }

// list is {"data": [...]}, or the bare array that some servers send.
type list []listed

func (l *list) UnmarshalJSON(data []byte) error {
	var entries struct{ Data []json.RawMessage }
	if json.Unmarshal(data, &entries.Data) != nil {
		if err := json.Unmarshal(data, &entries); err != nil {
			return err
		}
	}
	for _, entry := range entries.Data {
		var m listed
		_ = json.Unmarshal(entry, &m) // A field of an unexpected type is skipped, and the rest still read.
		if m.ID != "" {
			*l = append(*l, m)
		}
	}
	return nil
}

func fetchList(ctx context.Context, server *wire.Server, e config.Endpoint) (list, error) {
	path := "/models"
	if e.API == config.APIAnthropic {
		path += "?limit=1000"
	}
	var models list
	err := server.Get(ctx, path, &models)
	return models, err
}

// Models returns the names of the models that the server offers, sorted.
func Models(ctx context.Context, e config.Endpoint) ([]string, error) {
	models, err := fetchList(ctx, wire.NewServer(e, nil), e)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(models))
	for i, m := range models {
		names[i] = m.name()
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// Window returns the context window that the server gives the endpoint's model, or 0 if it does not tell.
// Ollama and LM Studio tell only while the model is loaded, so it is worth asking again after a first reply.
func Window(ctx context.Context, e config.Endpoint) (int, error) {
	server := wire.NewServer(e, nil)
	models, err := fetchList(ctx, server, e)
	if fault, ok := errors.AsType[*llm.Error](err); err != nil && (!ok || fault.Kind == llm.Unreachable || fault.Kind == llm.BadKey) {
		return 0, err
	}
	for _, m := range models {
		window := cmp.Or(m.MaxModelLen, m.ContextLength, m.ContextWindow, m.MaxContextLength, m.MaxInputTokens)
		if window > 0 && (m.ID == e.Model || m.name() == e.Model) {
			return window, nil
		}
	}
	if known, ok := config.ProviderAt(e.BaseURL); ok && !known.Local {
		return 0, nil
	}
	return loadedWindow(ctx, server, e.Model), ctx.Err()
}
