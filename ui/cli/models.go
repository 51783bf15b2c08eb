package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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

	mu       sync.Mutex
	settings *config.Settings
	// effort is the level that the user last chose.
	effort string
	// keys holds those given in this run. They beat a variable, which may be what the server refused.
	keys map[keyOwner]string
	// picked is set once the user has chosen a model in place of the flags'.
	picked bool
}

type keyOwner struct{ provider, baseURL string }

func ownerOf(e config.Endpoint) keyOwner { return keyOwner{e.Provider, e.BaseURL} }

// endpoint adds the key given in this run. The caller holds the lock.
func (m *models) endpoint(settings *config.Settings, provider, model, effort string) (config.Endpoint, error) {
	e, err := settings.Endpoint(provider, model, effort)
	e.Key = cmp.Or(m.keys[ownerOf(e)], e.Key)
	return e, err
}

func (m *models) wasPicked() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.picked
}

// connect returns a model. Empty arguments mean the ones in force.
func (m *models) connect(provider, model, effort string) (agent.Model, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.effort = cmp.Or(effort, m.effort)
	endpoint, err := m.endpoint(m.settings, provider, model, m.effort)
	if err != nil {
		return agent.Model{}, err
	}
	return agent.Model{
		Provider: endpoint.Provider,
		Name:     endpoint.Model,
		Effort:   endpoint.Effort,
		Key:      endpoint.Key,
		Client:   connect.New(endpoint, m.debug),
		Window:   endpoint.ContextWindow,
		AskWindow: func(ctx context.Context) (int, error) {
			told, err := connect.Window(ctx, endpoint)
			return cmp.Or(told, config.FamilyOf(endpoint.Model).Window), err
		},
	}, nil
}

// Providers implements setup.Catalogue.
func (m *models) Providers() (providers []setup.Provider) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, p := range m.settings.Providers() {
		if p.Name != config.CustomProvider {
			endpoint, _ := m.endpoint(m.settings, p.Name, "", "") // with no model or no address, there is just no key
			p.Title = cmp.Or(p.Title, p.Name)
			providers = append(providers, setup.Provider{Provider: p, HasKey: endpoint.Key != ""})
		}
	}
	return providers
}

// Named implements setup.Catalogue.
func (m *models) Named() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.settings.Provider
}

// pick returns the settings with a choice in force, and its endpoint.
func (m *models) pick(server setup.Server, model string) (*config.Settings, config.Endpoint, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	settings, err := m.settings.With(config.Choice{Provider: server.Provider, BaseURL: server.BaseURL, Model: model})
	if err != nil {
		return nil, config.Endpoint{}, err
	}
	endpoint, err := m.endpoint(settings, "", "", "")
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
	m.settings = settings
	m.effort = ""
	m.picked = true
	m.keys[ownerOf(endpoint)] = endpoint.Key
	m.mu.Unlock()
	if err := m.store.SetChoice(settings.Choice()); err != nil || server.Key == "" {
		return err
	}
	if err := m.store.SetKey(endpoint.Provider, endpoint.BaseURL, server.Key); err != nil {
		return err
	}
	if next, _ := settings.Endpoint("", "", ""); next.Key != server.Key {
		return fmt.Errorf("%s holds another key, which the next run will use. Change or unset it", next.KeyEnv)
	}
	return nil
}
