package config_test

import (
	"encoding/json"
	"strings"
	"testing"

	"sayso/config"
)

func TestCleanBaseURL(t *testing.T) {
	for raw, want := range map[string]string{
		"\t https://LLM.example.com/v1/\r\n":                   "https://llm.example.com/v1",
		`"https://example.com/v1/chat/completions/"`:           "https://example.com/v1",
		"https://example.com/v1/messages":                      "https://example.com/v1",
		"https://example.com/openai/responses?api-version=1#x": "https://example.com/openai?api-version=1",
		"example.com/v1":    "https://example.com/v1",
		"localhost:9000/v1": "http://localhost:9000/v1",
		"192.168.1.5:9000":  "http://192.168.1.5:9000",
		"gpubox:11434":      "http://gpubox:11434",
		"gpubox.lan:11434":  "http://gpubox.lan:11434",
		"100.90.1.2:8080":   "http://100.90.1.2:8080",
		"[::1]:9000":        "http://[::1]:9000",
	} {
		if got, err := config.CleanBaseURL(raw); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", raw, got, err, want)
		}
	}
	for _, raw := range []string{"", "ftp://example.com", "http://", "http:/example.com", "two words", "https://me:SECRET@example.com"} {
		if got, err := config.CleanBaseURL(raw); err == nil || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%q: got %q, %v", raw, got, err)
		}
	}
}

func TestBuiltInProvidersAreWellFormed(t *testing.T) {
	names := map[string]bool{}
	for _, p := range config.Providers() {
		if names[p.Name] || p.Title == "" || p.API == "" || !p.Local && p.KeyEnv == "" || p.BaseURL == "" && p.BaseURLEnv == "" {
			t.Errorf("%+v is incomplete or listed twice", p)
		}
		names[p.Name] = true
		if p.Quirks.Body != "" && json.Unmarshal([]byte(p.Quirks.Body), new(map[string]json.RawMessage)) != nil {
			t.Errorf("%s: the body is not a JSON object", p.Name)
		}
		clean, _ := config.CleanBaseURL(p.BaseURL)
		found, _ := config.ProviderAt(strings.Replace(p.BaseURL, "localhost", "127.0.0.1", 1))
		if p.BaseURL != "" && (clean != p.BaseURL || found.Name != p.Name) {
			t.Errorf("%s: its address is cleaned to %q and found as %q", p.Name, clean, found.Name)
		}
	}
	for _, address := range []string{"", "https://api.openai.com.example.com/v1", "http://localhost:9/v1"} {
		if p, ok := config.ProviderAt(address); ok {
			t.Errorf("%q was taken for %s", address, p.Name)
		}
	}
}
