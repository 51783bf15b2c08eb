package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"
	"unicode"
)

// ErrNoModel means that no model has been set up yet.
var ErrNoModel = errors.New("no model is set up")

// selection is the model in use, with the settings that only make sense for its server.
type selection struct {
	provider, baseURL, api, model string
	contextWindow                 int
	modelFromFile                 bool
}

// overlay lays a stronger layer over the selection. provider is the one that the layer names, if any.
func (sel selection) overlay(l layer, provider string) selection {
	baseURL := string(l.BaseURL)
	otherServer := provider != sel.provider || provider == CustomProvider && baseURL != "" && baseURL != sel.baseURL
	if provider != "" && sel.provider != "" && otherServer {
		sel = selection{}
	}
	if l.Model != "" {
		if sel.model != "" && sel.model != l.Model {
			sel.contextWindow = 0
		}
		sel.model = l.Model
		sel.modelFromFile = l.fromFile
	}
	sel.provider = cmp.Or(provider, sel.provider)
	sel.baseURL = cmp.Or(baseURL, sel.baseURL)
	sel.api = cmp.Or(string(l.API), sel.api)
	sel.contextWindow = cmp.Or(l.ContextWindow, sel.contextWindow)
	return sel
}

func (s *Settings) selectModel(layers []layer) error {
	var sel selection
	var unknown error
	for _, l := range layers {
		name := l.Provider
		if name == "" && l.BaseURL != "" {
			name = CustomProvider
		}
		if name != "" {
			// Only the provider that wins must exist, so that a flag gets round a stale setting.
			p, err := s.find(name)
			if name, unknown = cmp.Or(p.Name, name), nil; err != nil {
				unknown = fmt.Errorf("%s: %w", l.origin("provider"), err)
			}
		}
		sel = sel.overlay(l, name)
	}
	sel = s.completed(sel, s.sources.Chosen)
	if candidates := s.candidates(); sel.provider == "" && sel.model != "" && len(candidates) == 1 {
		sel.provider = candidates[0]
	}
	s.use(sel)
	return unknown
}

// completed fills what the settings leave open from the user's last pick, if that was for the same server.
func (s *Settings) completed(sel selection, chosen Choice) selection {
	p, err := s.find(chosen.Provider)
	switch {
	case err != nil: // nothing was picked, or a provider that another project defines
		return sel
	case sel.provider == "" && sel.modelFromFile && sel.model != chosen.Model: // the file was not written with the pick in mind
		return sel
	case sel.provider != "" && sel.provider != p.Name, sel.baseURL != "" && sel.baseURL != chosen.BaseURL:
		return sel
	}
	sel.provider = p.Name
	sel.model = cmp.Or(sel.model, chosen.Model)
	if !p.moved {
		sel.baseURL = chosen.BaseURL
	}
	return sel
}

// candidates lists the providers that the environment has set up. OPENAI_BASE_URL says more than any key.
func (s *Settings) candidates() []string {
	var keyed []string
	for _, p := range s.providers {
		if p.Name == "openai" && s.addressVariable(p.Provider) != "" {
			return []string{p.Name}
		}
		if s.key(p) != "" && p.BaseURL != "" && !p.Local {
			keyed = append(keyed, p.Name)
		}
	}
	return keyed
}

func (s *Settings) use(sel selection) {
	s.selected = sel
	s.Provider = sel.provider
	s.Model = sel.model
}

// With returns the settings with a pick that the user has just made in force, above every layer.
func (s *Settings) With(c Choice) (*Settings, error) {
	p, err := s.find(cmp.Or(c.Provider, CustomProvider))
	if err != nil {
		return nil, err
	}
	baseURL, err := cleaned[address]("the address", c.BaseURL)
	if err != nil {
		return nil, err
	}
	picked := *s
	picked.use(s.selected.overlay(layer{file: file{BaseURL: baseURL, Model: strings.TrimSpace(c.Model)}}, p.Name))
	return &picked, nil
}

// Choice returns the selection in force, in the form that config/state remembers.
func (s *Settings) Choice() Choice {
	return Choice{Provider: s.Provider, BaseURL: s.selected.baseURL, Model: s.Model}
}

// Endpoint returns all that a request to a model needs. Empty arguments mean the settings' own.
// When only the model is missing, the error is ErrNoModel and the Endpoint is good for listing the server's models.
func (s *Settings) Endpoint(providerName, model, effort string) (Endpoint, error) {
	providerName = cmp.Or(providerName, s.Provider)
	if providerName == "" {
		return Endpoint{}, s.noProvider(cmp.Or(model, s.Model))
	}
	p, err := s.find(providerName)
	if err != nil {
		return Endpoint{}, err
	}
	sel := s.selected.overlay(layer{file: file{Model: model}}, p.Name)
	e, err := s.server(p, sel)
	if err != nil {
		return Endpoint{}, err
	}
	own := p.models[sel.model]
	e.Model = sel.model
	e.Effort = cmp.Or(strings.ToLower(effort), s.flagEffort, string(p.models[sel.model].Effort), s.generalEffort)
	if e.Effort == DefaultEffort {
		e.Effort = ""
	}
	e.ContextWindow = cmp.Or(sel.contextWindow, own.ContextWindow)
	e.MaxOutput = own.MaxOutput
	e.Prices = Prices{Input: own.Prices.Input, CachedInput: own.Prices.CachedInput, Output: own.Prices.Output}
	if e.Model == "" {
		return e, fmt.Errorf("%w for %s: name one with --model, or run `sayso` to choose from its list", ErrNoModel, p.Name)
	}
	return e, nil
}

func (s *Settings) noProvider(model string) error {
	if model == "" {
		return fmt.Errorf("%w. Run `sayso` to choose one, or give --provider NAME or --base-url URL, with --model NAME. `sayso --demo` needs none", ErrNoModel)
	}
	reason := "no provider's key is set"
	if candidates := s.candidates(); len(candidates) > 0 {
		reason = "keys are set for " + strings.Join(candidates, " and ")
	}
	return fmt.Errorf("the model %q has no provider, and %s: add --provider NAME or --base-url URL, or set provider in config.toml",
		model, reason)
}

// server fills in where requests go and what they carry.
func (s *Settings) server(p provider, sel selection) (Endpoint, error) {
	if p.Name == CustomProvider && p.BaseURL == "" {
		// Here [providers.custom] speaks of whatever address is given.
		p.BaseURL = sel.baseURL
		p.KeyEnv = cmp.Or(p.KeyEnv, customKeyEnv)
	}
	p.move(sel.baseURL, customKeyEnv)
	if p.fault != nil {
		return Endpoint{}, p.fault
	}
	if p.BaseURL == "" {
		return Endpoint{}, fmt.Errorf("the provider %s has no address: set %s", p.Name, cmp.Or(p.BaseURLEnv, "--base-url"))
	}
	if known, ok := ProviderAt(p.BaseURL); ok && p.Quirks == (Quirks{}) {
		p.Quirks = known.Quirks
	}
	x := expander{getenv: s.sources.Getenv}
	e := Endpoint{
		Provider: p.Name, BaseURL: p.BaseURL, API: cmp.Or(sel.api, p.API), Key: s.key(p), KeyEnv: p.KeyEnv,
		Headers: x.values(p.headers), Body: maps.Clone(p.body), Quirks: p.Quirks, StallTimeout: s.stallTimeout,
	}
	if x.err != nil {
		return Endpoint{}, fmt.Errorf("the headers of the provider %s: %w", p.Name, x.err)
	}
	if strings.ContainsFunc(e.Key, unicode.IsControl) {
		return Endpoint{}, fmt.Errorf("the key for %s has a line break or a control character inside it: set %s again",
			p.Name, cmp.Or(p.KeyEnv, "it"))
	}
	return e, nil
}

func (s *Settings) key(p provider) string {
	if p.KeyEnv != "" {
		if key := CleanKey(s.sources.Getenv(p.KeyEnv)); key != "" {
			return key
		}
	}
	if s.sources.SavedKey == nil {
		return ""
	}
	return CleanKey(s.sources.SavedKey(p.Name, p.BaseURL))
}
