package config_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"sayso/config"
)

const (
	local    = "http://localhost:9000/v1"
	openAI   = "https://api.openai.com/v1"
	ollama   = "http://localhost:11434/v1"
	workURL  = "https://llm.example.com/v1"
	workFile = "[providers.work]\nbase_url = '" + workURL + "'\napi_key_env = 'WORK_KEY'\nheaders = { Authorization = 'token' }\n"
)

func withKeys(more variables) variables {
	env := variables{"OPENAI_API_KEY": "openai-key", "ANTHROPIC_API_KEY": "anthropic-key", "WORK_KEY": "work-key", "SAYSO_API_KEY": "sayso-key"}
	for name, value := range more {
		env[name] = value
	}
	return env
}

func brief(e config.Endpoint) string {
	return strings.Join(strings.Fields(strings.Join([]string{e.Provider, e.BaseURL, e.API, e.Model, e.Key, e.Headers["Authorization"]}, " ")), " ")
}

func TestWhichServerModelAndKeyAreUsed(t *testing.T) {
	type flags = config.Flags
	const onOpenAI = "provider = 'openai'\nmodel = 'gpt'\n"
	picked := config.Choice{Provider: "custom", BaseURL: local, Model: "picked"}
	for name, c := range map[string]struct {
		setup
		want string
	}{
		"an address and a model are a complete set-up": {
			setup{user: "provider = 'anthropic'\napi = 'anthropic'", env: withKeys(nil), flags: flags{BaseURL: local + "/", Model: "m"}},
			"custom " + local + " chat m sayso-key"},
		"also in a file":              {setup{user: "base_url = '" + local + "'\nmodel = 'm'"}, "custom " + local + " chat m"},
		"a provider gets its own key": {setup{user: onOpenAI, env: withKeys(nil)}, "openai " + openAI + " responses gpt openai-key"},
		"and no other":                {setup{env: withKeys(nil), flags: flags{Provider: "Ollama", Model: "m"}}, "ollama " + ollama + " chat m"},
		"a flag moves a provider without its key": {
			setup{user: onOpenAI, env: withKeys(nil), flags: flags{Provider: "openai", BaseURL: local}}, "openai " + local + " chat gpt sayso-key"},
		"or its headers, or its saved key": {
			setup{user: workFile, saved: variables{"work " + workURL: "saved"}, flags: flags{Provider: "work", BaseURL: local, Model: "m"}},
			"work " + local + " chat m"},
		"its own address is no move": {
			setup{user: onOpenAI, env: withKeys(nil), flags: flags{Provider: "openai", BaseURL: openAI + "/"}}, "openai " + openAI + " responses gpt openai-key"},
		"a file moves a provider without its key": {
			setup{user: onOpenAI + "providers.openai.base_url = '" + local + "'", env: withKeys(nil)}, "openai " + local + " chat gpt"},
		"so does a trusted project": {
			setup{user: workFile, project: "providers.work.base_url = '" + local + "'", trusted: true, env: withKeys(nil), flags: flags{Provider: "work", Model: "m"}},
			"work " + local + " chat m"},
		"OPENAI_BASE_URL moves the key too": {
			setup{env: withKeys(variables{"OPENAI_BASE_URL": local + "/\n", "SAYSO_MODEL": "m"})}, "openai " + local + " chat m openai-key"},
		"and beats a file": {
			setup{user: onOpenAI + "[providers.openai]\nbase_url = '" + workURL + "'\napi_key_env = 'WORK_KEY'", env: withKeys(variables{"OPENAI_BASE_URL": local})},
			"openai " + local + " chat gpt openai-key"},
		"but does not matter to another provider": {
			setup{user: workFile, env: withKeys(variables{"OPENAI_BASE_URL": "ftp://x"}), flags: flags{Provider: "work", Model: "m"}},
			"work " + workURL + " chat m work-key token"},
		"azure's address gets its path": {
			setup{env: variables{"AZURE_OPENAI_ENDPOINT": "https://a.example.com/", "AZURE_OPENAI_API_KEY": "k"}, flags: flags{Model: "m"}},
			"azure https://a.example.com/openai/v1 responses m k"},
		"the environment beats the project": {
			setup{user: onOpenAI, project: "model = 'project'", trusted: true, env: variables{"SAYSO_MODEL": "env"}}, "openai " + openAI + " responses env"},
		"a flag gets round an unknown provider": {
			setup{user: "provider = 'gone'", flags: flags{Provider: "llama.cpp", Model: "m", API: "anthropic"}}, "llamacpp http://localhost:8080/v1 anthropic m"},
		"the only key picks the provider": {
			setup{env: variables{"OPENAI_API_KEY": `"k"`}, flags: flags{Model: "m"}}, "openai " + openAI + " responses m k"},
		"the pick serves alone, with its saved key": {
			setup{chosen: picked, saved: variables{"custom " + local: "saved"}}, "custom " + local + " chat picked saved"},
		"a flag changes its model": {setup{chosen: picked, flags: flags{Model: "m"}}, "custom " + local + " chat m"},
		"a file beats the pick":    {setup{chosen: picked, user: onOpenAI}, "openai " + openAI + " responses gpt"},
		"a file's model does not go to the pick's server": {
			setup{chosen: picked, user: "model = 'gpt'", env: variables{"OPENAI_API_KEY": "k"}}, "openai " + openAI + " responses gpt k"},
		"the pick completes its own provider": {
			setup{chosen: config.Choice{Provider: "ollama", Model: "picked"}, user: "provider = 'ollama'"}, "ollama " + ollama + " chat picked"},
	} {
		t.Run(name, func(t *testing.T) { equal(t, brief(c.endpoint(t)), c.want) })
	}
}

func TestAnotherServerDropsAWeakerModel(t *testing.T) {
	picked := config.Choice{Provider: "custom", BaseURL: local, Model: "picked"}
	for _, s := range []setup{
		{},
		{chosen: config.Choice{Provider: "gone", Model: "picked"}},
		{user: "provider = 'openai'\nmodel = 'gpt'", env: variables{"SAYSO_PROVIDER": "ollama"}},
		{user: "provider = 'openai'\nmodel = 'gpt'", flags: config.Flags{BaseURL: local}},
		{user: "base_url = '" + workURL + "'\nmodel = 'gpt'", flags: config.Flags{BaseURL: local}},
		{chosen: picked, user: "provider = 'ollama'"},
		{chosen: picked, flags: config.Flags{BaseURL: workURL}},
	} {
		if e, err := s.load(t).Endpoint("", "", ""); !errors.Is(err, config.ErrNoModel) {
			t.Errorf("%+v gave %q and %v", s, brief(e), err)
		}
	}
}

func TestAnEndpointThatCannotWorkSaysWhy(t *testing.T) {
	for want, s := range map[string]setup{
		"no provider's key is set: add --provider": {},
		"keys are set for openai and anthropic":    {env: withKeys(nil)},
		"set AZURE_OPENAI_ENDPOINT":                {user: "provider = 'azure'"},
		"set --base-url":                           {user: "provider = 'custom'"},
		"OPENAI_BASE_URL: the base URL must":       {env: variables{"OPENAI_BASE_URL": "ftp://x"}},
		"line break":                               {env: variables{"XAI_API_KEY": "a\nb"}},
		"the variable TOKEN is not set":            {user: "provider = 'xai'\nproviders.xai.headers.A = '${TOKEN}'"},
	} {
		s.flags.Model = "m"
		_, err := s.load(t).Endpoint("", "", "")
		fails(t, err, want)
	}
}

func TestSwitchingModelsLeavesTheOldOnesLimitsBehind(t *testing.T) {
	s := setup{
		user:  "effort = 'low'\n[providers.ollama.models.big]\ncontext_window = 2\neffort = 'high'",
		flags: config.Flags{Provider: "ollama", BaseURL: local, Model: "small", ContextWindow: 1},
	}.load(t)
	facts := func(e config.Endpoint, err error) []any { return []any{e.BaseURL, e.ContextWindow, e.Effort, err} }
	equal(t, facts(s.Endpoint("", "", "")), []any{local, 1, "low", nil})
	equal(t, facts(s.Endpoint("", "big", "")), []any{local, 2, "high", nil})
	equal(t, facts(s.Endpoint("openai", "gpt", "None")), []any{openAI, 0, "none", nil})

	pick := config.Choice{Provider: "custom", BaseURL: workURL, Model: "m"}
	picked, err := s.With(config.Choice{BaseURL: workURL + "/", Model: "m"})
	equal(t, []any{picked.Choice(), err, s.Model}, []any{pick, nil, "small"})
	equal(t, facts(picked.Endpoint("", "", "")), []any{workURL, 0, "low", nil})
}

func TestKeyVariablesAreKeptFromCommands(t *testing.T) {
	names := setup{user: "[providers.openai]\napi_key_env = 'MINE'\nheaders = { X-Api-Key = 'a ${GATE}', X-User = '${USER}' }"}.load(t).KeyEnvs()
	for name, want := range map[string]bool{"OPENAI_API_KEY": true, "SAYSO_API_KEY": true, "MINE": true, "GATE": true, "USER": false, "": false} {
		if slices.Contains(names, name) != want {
			t.Errorf("%q listed: %v", name, !want)
		}
	}
}

func TestVendorsVariablesMoveTheirProviders(t *testing.T) {
	for _, c := range []struct{ provider, variable, value, want string }{
		{"anthropic", "ANTHROPIC_BASE_URL", "http://127.0.0.1:9000", "http://127.0.0.1:9000/v1 anthropic m anthropic-key"},
		{"anthropic", "ANTHROPIC_BASE_URL", "https://gw.example.com/api/anthropic/", "https://gw.example.com/api/anthropic/v1 anthropic m anthropic-key"},
		{"anthropic", "ANTHROPIC_BASE_URL", "https://gw.example.com/v1/messages", "https://gw.example.com/v1 anthropic m anthropic-key"},
		{"ollama", "OLLAMA_HOST", "gpu.example.com:9000", "http://gpu.example.com:9000/v1 chat m"},
		{"ollama", "OLLAMA_HOST", "gpu.example.com", "http://gpu.example.com:11434/v1 chat m"},
		{"ollama", "OLLAMA_HOST", "https://gpu.example.com/ollama", "https://gpu.example.com/ollama/v1 chat m"},
		{"ollama", "OLLAMA_HOST", "ollama.com", "https://ollama.com/v1 chat m"},
		{"ollama", "OLLAMA_HOST", "::1", "http://[::1]:11434/v1 chat m"},
		{"ollama", "OLLAMA_HOST", `":9000"`, local + " chat m"},
		{"ollama", "OLLAMA_HOST", "0.0.0.0", ollama + " chat m"},
	} {
		s := setup{env: withKeys(variables{c.variable: c.value}), flags: config.Flags{Provider: c.provider, Model: "m"}}
		equal(t, brief(s.endpoint(t)), c.provider+" "+c.want)
	}
}

func TestAProvidersTableBeatsTheVendorsVariable(t *testing.T) {
	s := setup{
		user:  "[providers.ollama]\nbase_url = 'http://gpu.example.com/v1'",
		env:   variables{"OLLAMA_HOST": "other.example.com"},
		flags: config.Flags{Provider: "ollama", Model: "m"},
	}
	equal(t, s.endpoint(t).BaseURL, "http://gpu.example.com/v1")
}
