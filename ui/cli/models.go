package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"

	"sayso/agent"
	"sayso/agent/llm/connect"
	"sayso/config"
	"sayso/config/state"
	"sayso/ui/setup"
)

// models turns settings and the user's picks into clients. The screen and the agent both call it.
type models struct {
	store *state.Store
	debug io.Writer
	// keys holds those given in this run, by keyOwner, in case they could not be saved.
	keys sync.Map

	mu       sync.Mutex
	settings *config.Settings
	// effort is the level that the user last chose.
	effort string
}

type keyOwner struct{ provider, baseURL string }

func (m *models) savedKey(provider, baseURL string) string {
	if key, ok := m.keys.Load(keyOwner{provider, baseURL}); ok {
		return key.(string)
	}
	return m.store.Key(provider, baseURL)
}

func (m *models) current() *config.Settings {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.settings
}

// connect returns a model. Empty arguments mean the ones in force.
func (m *models) connect(provider, model, effort string) (agent.Model, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.effort = cmp.Or(effort, m.effort)
	endpoint, err := m.settings.Endpoint(provider, model, m.effort)
	if err != nil {
		return agent.Model{}, err
	}
	return agent.Model{
		Provider:  endpoint.Provider,
		Name:      endpoint.Model,
		Effort:    endpoint.Effort,
		Client:    connect.New(endpoint, m.debug),
		Window:    endpoint.ContextWindow,
		AskWindow: func(ctx context.Context) (int, error) { return connect.Window(ctx, endpoint) },
	}, nil
}

// Providers implements setup.Catalogue.
func (m *models) Providers() (providers []setup.Provider) {
	settings := m.current()
	for _, p := range settings.Providers() {
		if p.Name != config.CustomProvider {
			endpoint, _ := settings.Endpoint(p.Name, "", "") // with no model or no address, there is just no key
			p.Title = cmp.Or(p.Title, p.Name)
			providers = append(providers, setup.Provider{Provider: p, HasKey: endpoint.Key != ""})
		}
	}
	return providers
}

// pick returns the settings with a choice in force, and its endpoint.
func (m *models) pick(server setup.Server, model string) (*config.Settings, config.Endpoint, error) {
	settings, err := m.current().With(config.Choice{Provider: server.Provider, BaseURL: server.BaseURL, Model: model})
	if err != nil {
		return nil, config.Endpoint{}, err
	}
	endpoint, err := settings.Endpoint("", "", "")
	if err != nil && !errors.Is(err, config.ErrNoModel) {
		return nil, config.Endpoint{}, err
	}
	endpoint.Key = cmp.Or(server.Key, endpoint.Key)
	return settings, endpoint, nil
}

// Models implements setup.Catalogue.
func (m *models) Models(ctx context.Context, server setup.Server) ([]string, error) {
	_, endpoint, err := m.pick(server, "")
	if err != nil {
		return nil, err
	}
	return connect.Models(ctx, endpoint)
}

// Choose implements setup.Catalogue.
func (m *models) Choose(server setup.Server, model string) error {
	settings, endpoint, err := m.pick(server, model)
	if err != nil {
		return err
	}
	m.mu.Lock()
	m.settings, m.effort = settings, ""
	m.mu.Unlock()
	if server.Key != "" {
		m.keys.Store(keyOwner{endpoint.Provider, endpoint.BaseURL}, server.Key)
		err = m.store.SetKey(endpoint.Provider, endpoint.BaseURL, server.Key)
	}
	return errors.Join(err, m.store.SetChoice(settings.Choice()))
}
