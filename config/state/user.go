package state

import (
	"path/filepath"
	"slices"
	"strings"

	"sayso/config"
)

type choiceFile struct {
	header
	Provider string `json:"provider"`
	BaseURL  string `json:"base_url,omitempty"`
	Model    string `json:"model"`
}

func (s *Store) choicePath() string { return filepath.Join(s.dir, "choice.json") }

// Choice returns the model that the user last picked in the program.
func (s *Store) Choice() config.Choice {
	f, _ := read[choiceFile](s.choicePath())
	return config.Choice{Provider: f.Provider, BaseURL: f.BaseURL, Model: f.Model}
}

// SetChoice remembers the model that the user picked.
func (s *Store) SetChoice(c config.Choice) error {
	return update(s, s.choicePath(), func(f *choiceFile) {
		f.Provider, f.BaseURL, f.Model = c.Provider, c.BaseURL, c.Model
	})
}

type keysFile struct {
	header
	Keys []savedKey `json:"keys"`
}

type savedKey struct {
	Provider string `json:"provider"`
	BaseURL  string `json:"base_url"`
	Key      string `json:"key"`
}

func (k savedKey) isFor(provider, baseURL string) bool {
	return k.Provider == provider && strings.TrimRight(k.BaseURL, "/") == strings.TrimRight(baseURL, "/")
}

func (s *Store) keysPath() string { return filepath.Join(s.dir, "keys.json") }

// Key returns the key that was given for a provider at exactly this address, so that
// no setting can steer it to another server.
func (s *Store) Key(provider, baseURL string) string {
	f, _ := read[keysFile](s.keysPath())
	for _, k := range f.Keys {
		if k.isFor(provider, baseURL) {
			return k.Key
		}
	}
	return ""
}

// SetKey saves a key for the Provider and BaseURL of a config.Endpoint. An empty key forgets it.
func (s *Store) SetKey(provider, baseURL, key string) error {
	return update(s, s.keysPath(), func(f *keysFile) {
		f.Keys = slices.DeleteFunc(f.Keys, func(k savedKey) bool { return k.isFor(provider, baseURL) })
		if key = strings.TrimSpace(key); key != "" {
			f.Keys = append(f.Keys, savedKey{Provider: provider, BaseURL: baseURL, Key: key})
		}
	})
}
