package config

import (
	"encoding/json"
	"errors"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"
)

// The wire APIs.
const (
	APIChat      = "chat"
	APIResponses = "responses"
	APIAnthropic = "anthropic"
)

// DefaultEffort sends no effort, whatever a weaker setting says.
const DefaultEffort = "default"

// Efforts lists the levels of reasoning worth offering. Any other is sent as it is.
var Efforts = []string{DefaultEffort, "none", "minimal", "low", "medium", "high", "xhigh", "max"}

// Endpoint is all that is needed to reach one model.
type Endpoint struct {
	Provider, BaseURL, API string
	// KeyEnv is the variable that Key comes from, to be named when the server refuses it.
	Key, KeyEnv   string
	Model, Effort string
	// ContextWindow and MaxOutput are in tokens. Zero leaves them to the server.
	ContextWindow, MaxOutput int
	Headers                  map[string]string
	// Body holds top-level fields that are laid over each request. A null removes the field.
	Body   map[string]json.RawMessage
	Prices Prices
	Quirks Quirks
	// StallTimeout, when set, replaces the built-in limits on how long a server may be silent.
	StallTimeout time.Duration
}

// Prices are in US dollars for a million tokens.
type Prices struct{ Input, CachedInput, Output float64 }

// Quirks says how a server departs from the plain form of its API. The zero value suits most servers.
type Quirks struct {
	// KeyHeader carries the key, in place of the API's usual header.
	KeyHeader string
	// CompletionTokens names the output limit max_completion_tokens rather than max_tokens.
	CompletionTokens bool
	// NoUsageOption leaves out stream_options; usage comes unasked.
	NoUsageOption bool
	// NeedsReasoning puts reasoning_content on every assistant message, even an empty one.
	NeedsReasoning bool
	// NeedsSignature puts Gemini's placeholder on calls that another model made.
	NeedsSignature bool
	// StrictRoles keeps a user message from directly following a tool result.
	StrictRoles bool
	// EffortObject sends the effort as reasoning.effort rather than reasoning_effort.
	EffortObject bool
	// CacheKeyField is the chat field that keeps a session on one prompt cache.
	CacheKeyField string
	// CacheMarks says that the server passes cache markers on to the models that need them.
	CacheMarks bool
	// QuotaIsRate says that insufficient_quota is a limit on tokens a minute, which passes.
	QuotaIsRate bool
	// WholeCalls says that the server is silent for as long as the model writes a call.
	WholeCalls bool
	// Body is a JSON object of fields that every chat request needs.
	Body string
}

// CleanKey returns a key without what copying and env files leave around it.
func CleanKey(raw string) string {
	return strings.TrimPrefix(strings.Trim(raw, " \t\r\n\"'\ufeff\u00a0\u200b"), "Bearer ")
}

// CleanBaseURL turns an address as people paste it into the base that an API's paths are added to.
// Its errors do not repeat the address, which may hold a secret.
func CleanBaseURL(raw string) (string, error) {
	raw = strings.Trim(strings.TrimSpace(raw), `"'`)
	if raw == "" {
		return "", errors.New("the base URL is empty: give one such as http://localhost:11434/v1")
	}
	bare := !strings.Contains(raw, "://")
	if bare {
		raw = "https://" + raw
	}
	u, err := url.Parse(raw)
	switch {
	case err != nil || u.Hostname() == "" || strings.HasSuffix(u.Host, ":"):
		return "", errors.New("the base URL is not a web address: give one such as http://localhost:11434/v1")
	case u.Scheme != "http" && u.Scheme != "https":
		return "", errors.New("the base URL must start with http:// or https://")
	case u.User != nil:
		return "", errors.New("the base URL holds a user name or password: give it as the key, or as an Authorization header of the provider")
	}
	if bare && IsLocalHost(u.Hostname()) {
		u.Scheme = "http"
	}
	u.Host = strings.ToLower(u.Host)
	u.Fragment = ""
	u.Path = strings.TrimRight(u.Path, "/")
	for _, suffix := range []string{"/chat/completions", "/responses", "/messages"} {
		u.Path = strings.TrimSuffix(u.Path, suffix)
	}
	return u.String(), nil
}

// IsLocalHost reports whether a host name or address belongs to this machine or a private network.
func IsLocalHost(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		tailscale := netip.MustParsePrefix("100.64.0.0/10")
		return addr.IsLoopback() || addr.IsPrivate() || addr.IsUnspecified() || tailscale.Contains(addr)
	}
	// No public host has a name without a dot.
	return host != "" && slices.Contains([]string{"", ".local", ".internal", ".lan"}, path.Ext(strings.ToLower(host)))
}
