package config_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"sayso/config"
)

type variables map[string]string

// setup is everything that settings come from, with each file as its text.
type setup struct {
	user, project, servers string
	trusted                bool
	env                    variables
	flags                  config.Flags
	chosen                 config.Choice
	// saved holds keys by provider and address, with a space between.
	saved variables
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func link(t *testing.T, target, path string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.Symlink(target, path)); err != nil {
		t.Skip(err)
	}
}

func (s setup) sources(t *testing.T) config.Sources {
	t.Helper()
	dir := t.TempDir()
	sources := config.Sources{
		Dirs: config.Dirs{Config: filepath.Join(dir, "config")}, Workspace: filepath.Join(dir, "project"),
		Flags: s.flags, Chosen: s.chosen,
		Getenv:   func(name string) string { return s.env[name] },
		Trusted:  func(string) bool { return s.trusted },
		SavedKey: func(provider, baseURL string) string { return s.saved[provider+" "+baseURL] },
		CheckRule: func(rule string) error {
			if !strings.HasSuffix(rule, ")") {
				return errors.New("not a rule")
			}
			return nil
		},
	}
	for path, text := range map[string]string{"config/config.toml": s.user, "project/.sayso/config.toml": s.project, "project/.mcp.json": s.servers} {
		if text != "" {
			write(t, filepath.Join(dir, path), text)
		}
	}
	return sources
}

func load(t *testing.T, sources config.Sources) *config.Settings {
	t.Helper()
	settings, err := config.Load(sources)
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

func (s setup) load(t *testing.T) *config.Settings {
	t.Helper()
	return load(t, s.sources(t))
}

func (s setup) endpoint(t *testing.T) config.Endpoint {
	t.Helper()
	e, err := s.load(t).Endpoint("", "", "")
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %q", part, text)
		}
	}
}

func fails(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	mentions(t, err.Error(), parts...)
}

func texts(rules []config.RuleText) []string {
	var list []string
	for _, rule := range rules {
		list = append(list, rule.Text)
	}
	return list
}
