package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// layer is what one source says. A zero field says nothing.
type layer struct {
	file
	// origin says where the user would change a setting: a file and line, a variable or a flag.
	origin              func(key ...string) string
	fromFile, untrusted bool
}

func userLayer(dirs Dirs) (layer, error) {
	if dirs.Config == "" {
		return layer{}, nil
	}
	path := filepath.Join(dirs.Config, "config.toml")
	text, err := ReadText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return layer{}, nil
	}
	if err != nil {
		return layer{}, err
	}
	return parseFile(path, text)
}

func (l layer) keyBindings() []KeyBinding {
	var bindings []KeyBinding
	add := func(table string, actions map[string]keyList) {
		for _, action := range slices.Sorted(maps.Keys(actions)) {
			bindings = append(bindings, KeyBinding{Table: table, Action: action, Keys: actions[action], Origin: l.origin("keys", table, action)})
		}
	}
	add("conversation", l.Keys.Conversation)
	add("review", l.Keys.Review)
	return bindings
}

func environmentLayer(getenv func(string) string) layer {
	return layer{
		file:   file{Provider: strings.TrimSpace(getenv("SAYSO_PROVIDER")), Model: strings.TrimSpace(getenv("SAYSO_MODEL"))},
		origin: func(key ...string) string { return "SAYSO_" + strings.ToUpper(key[0]) },
	}
}

func flagLayer(flags Flags) (layer, error) {
	l := layer{origin: func(key ...string) string { return "--" + strings.ReplaceAll(key[0], "_", "-") }}
	l.file = file{
		Provider: strings.TrimSpace(flags.Provider), Model: strings.TrimSpace(flags.Model),
		ContextWindow: flags.ContextWindow, MaxSteps: flags.MaxSteps,
		Allow: flags.Allow, Deny: flags.Deny, AddDirs: flags.AddDirs, Checks: flags.Checks,
	}
	var baseURL, api, effort, mode error
	l.BaseURL, baseURL = cleaned[address]("--base-url", flags.BaseURL)
	l.API, api = cleaned[apiName]("--api", flags.API)
	l.Effort, effort = cleaned[word]("--effort", flags.Effort)
	l.Mode, mode = cleaned[Mode]("--mode", flags.Mode)
	return l, errors.Join(baseURL, api, effort, mode,
		notNegative("--context-window", flags.ContextWindow), notNegative("--max-steps", flags.MaxSteps))
}

func notNegative(flag string, n int) error {
	if n < 0 {
		return fmt.Errorf("%s: needs a whole number above 0, not %d", flag, n)
	}
	return nil
}
