package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"
)

const (
	// CustomProvider is the name of a server that is known only by its address.
	CustomProvider = "custom"
	// customKeyEnv holds the key for an address that is no provider's own.
	customKeyEnv = "SAYSO_API_KEY"
)

// provider is a built-in or user-defined provider with what the settings add to it.
type provider struct {
	Provider
	headers map[string]string
	body    map[string]json.RawMessage
	models  map[string]modelFile
	// moved is set when a file or a variable gave the address, apiFixed when a file gave the API.
	moved, apiFixed bool
	// fault is reported only if the provider is used.
	fault error
}

func builtInProviders() []provider {
	var all []provider
	for _, p := range Providers() {
		all = append(all, provider{Provider: p})
	}
	return all
}

// move gives the provider another address. Its credentials were meant for the old one, and stay behind.
func (p *provider) move(baseURL, keyEnv string) {
	if baseURL, _ = addressFrom(baseURL, p.BaseURLPath); baseURL == "" || baseURL == p.BaseURL {
		return
	}
	p.BaseURL = baseURL
	p.KeyEnv = keyEnv
	p.headers = nil
	p.moved = true
	p.fault = nil
	// What stands in for OpenAI is seldom more than a chat completions server.
	if p.Name == "openai" && !p.apiFixed {
		p.API = APIChat
	}
}

func (s *Settings) addProviders(l layer) error {
	for _, name := range slices.Sorted(maps.Keys(l.Providers)) {
		f := l.Providers[name]
		i := s.indexOf(name)
		if i < 0 {
			if f.BaseURL == "" && name != CustomProvider {
				return fmt.Errorf("%s: the provider %q needs a base_url, as it is not built in; the nearest that is, is %q",
					l.origin("providers", name), name, nearest(name, s.providerNames()))
			}
			i = len(s.providers)
			s.providers = append(s.providers, provider{Provider: Provider{Name: name, Title: name, API: APIChat}})
		}
		if err := s.providers[i].add(f); err != nil {
			return fmt.Errorf("%s: %w", l.origin("providers", name, "body"), err)
		}
	}
	return nil
}

func (p *provider) add(f providerFile) error {
	p.move(string(f.BaseURL), "")
	p.KeyEnv = cmp.Or(string(f.KeyEnv), p.KeyEnv)
	if f.API != "" {
		p.API = string(f.API)
		p.apiFixed = true
	}
	p.headers = merged(p.headers, f.Headers)
	p.models = merged(p.models, nil)
	for name, model := range f.Models {
		weaker := p.models[name]
		p.models[name] = modelFile{
			ContextWindow: cmp.Or(model.ContextWindow, weaker.ContextWindow),
			MaxOutput:     cmp.Or(model.MaxOutput, weaker.MaxOutput),
			Effort:        cmp.Or(model.Effort, weaker.Effort),
			Prices:        cmp.Or(model.Prices, weaker.Prices),
		}
	}
	p.body = merged(p.body, nil)
	for name, value := range f.Body {
		raw, err := json.Marshal(value)
		if err != nil {
			return fmt.Errorf("the body field %q has no form in JSON: %w", name, err)
		}
		p.body[name] = raw
	}
	return nil
}

// followEnvironment moves the built-in providers whose address variable is set. The vendors'
// own tools send the provider's key to that address, so here the key moves too.
func (s *Settings) followEnvironment() {
	for i, builtIn := range Providers() {
		raw := s.addressVariable(builtIn)
		if raw == "" {
			continue
		}
		p := &s.providers[i]
		baseURL, err := addressInVariable(builtIn, raw)
		switch {
		case p.moved && isVendorsOwn(builtIn): // It may well be set for the vendor's tools, and the settings are for sayso.
		case builtIn.Local && baseURL == builtIn.BaseURL: // It tells the server where to listen, and sayso nothing new.
		case err != nil:
			p.moved = true
			p.fault = fmt.Errorf("%s: %w", builtIn.BaseURLEnv, err)
		case p.moved && baseURL != p.BaseURL:
			p.move(baseURL, builtIn.KeyEnv)
		default:
			headers := p.headers
			p.move(baseURL, p.KeyEnv)
			p.KeyEnv = cmp.Or(p.KeyEnv, builtIn.KeyEnv)
			p.headers = headers
		}
	}
}

func (s *Settings) addressVariable(p Provider) string {
	if p.BaseURLEnv == "" {
		return ""
	}
	return strings.TrimSpace(s.sources.Getenv(p.BaseURLEnv))
}

func isVendorsOwn(p Provider) bool { return p.Name == "anthropic" || p.Name == "ollama" }

// addressInVariable reads a provider's variable as the vendor's own tools do: those of Anthropic and Ollama have no /v1.
func addressInVariable(p Provider, raw string) (string, error) {
	if !isVendorsOwn(p) {
		return addressFrom(raw, p.BaseURLPath)
	}
	if raw = strings.Trim(raw, `"'`); p.Name == "ollama" && !strings.Contains(raw, "://") {
		raw = ollamaAddress(raw)
	}
	baseURL, err := CleanBaseURL(raw)
	if err != nil {
		return "", err
	}
	u, _ := url.Parse(baseURL) // It has been cleaned.
	u.Path = strings.TrimSuffix(u.Path, "/v1") + "/v1"
	return u.String(), nil
}

// ollamaAddress completes an OLLAMA_HOST that has no scheme. The host or the port may be missing too.
func ollamaAddress(raw string) string {
	address, path, _ := strings.Cut(raw, "/")
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
	}
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	if address == "ollama.com" { // The hosted service, whose key must not go out in the clear.
		return "https://" + raw
	}
	return "http://" + net.JoinHostPort(host, cmp.Or(port, "11434")) + "/" + path
}

// addressFrom cleans an address, and gives it a path if it has none.
func addressFrom(raw, path string) (string, error) {
	baseURL, err := CleanBaseURL(raw)
	if u, _ := url.Parse(baseURL); err == nil && u.Path == "" {
		u.Path = path
		return u.String(), nil
	}
	return baseURL, err
}

// indexOf finds a provider however its name is spelt: "LM Studio" is lmstudio, and llama.cpp is llamacpp.
func (s *Settings) indexOf(name string) int {
	plain := func(name string) string {
		return strings.Map(func(c rune) rune {
			if strings.ContainsRune(" .-_", c) {
				return -1
			}
			return c
		}, strings.ToLower(name))
	}
	return slices.IndexFunc(s.providers, func(p provider) bool { return plain(p.Name) == plain(name) })
}

func (s *Settings) find(name string) (provider, error) {
	if i := s.indexOf(name); i >= 0 {
		return s.providers[i], nil
	}
	if strings.EqualFold(name, CustomProvider) {
		return provider{Provider: Provider{Name: CustomProvider, API: APIChat}}, nil
	}
	if slices.Contains(s.Project.Ignored, "providers."+name) {
		return provider{}, fmt.Errorf("the provider %q is defined by this project, which is not trusted: run sayso trust", name)
	}
	names := s.providerNames()
	return provider{}, fmt.Errorf("%q is not a provider; the nearest is %q. Use one of %s, or define it under [providers.NAME]",
		name, nearest(name, names), strings.Join(names, ", "))
}

func (s *Settings) providerNames() []string {
	var names []string
	for _, p := range s.providers {
		names = append(names, p.Name)
	}
	return names
}

// Providers lists the built-in providers and then the user's own, with the addresses and key variables in force.
func (s *Settings) Providers() []Provider {
	var all []Provider
	for _, p := range s.providers {
		all = append(all, p.Provider)
	}
	return all
}

// KeyEnvs lists the variables that may hold a provider's key, which commands must not see.
func (s *Settings) KeyEnvs() []string {
	names := []string{customKeyEnv}
	for _, p := range Providers() {
		names = append(names, p.KeyEnv)
	}
	collect := expander{getenv: func(name string) string {
		names = append(names, name)
		return ""
	}}
	for _, p := range s.providers {
		names = append(names, p.KeyEnv)
		for header, value := range p.headers {
			if carriesKey(header) {
				collect.text(value)
			}
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// carriesKey tells Authorization = "${TOKEN}" from X-User = "${USER}", whose variable commands need.
func carriesKey(header string) bool {
	return slices.ContainsFunc([]string{"auth", "key", "token", "secret", "cookie"}, func(word string) bool {
		return strings.Contains(strings.ToLower(header), word)
	})
}
