package connect

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sayso/agent/llm"
	"sayso/agent/llm/wire"
	"sayso/config"
)

// Gemini lists its models with this prefix, but does not need it.
const listPrefix = "models/"

// Models returns the names of the models that the server offers, sorted.
func Models(ctx context.Context, e config.Endpoint) ([]string, error) {
	models, _, err := wire.NewServer(e, nil).Models(ctx)
	var names []string
	for _, m := range models {
		if m.ID != "" {
			names = append(names, strings.TrimPrefix(m.ID, listPrefix))
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// Window returns the context window that the server gives the endpoint's model, or 0 if it does not tell.
// Ollama and LM Studio tell only while the model is loaded, so it is worth asking again after a first reply.
func Window(ctx context.Context, e config.Endpoint) (int, error) {
	server := wire.NewServer(e, nil)
	_, entries, err := server.Models(ctx)
	if llm.IsKind(err, llm.Unreachable) || llm.IsKind(err, llm.BadKey) {
		return 0, err
	}
	for _, entry := range entries.Array() {
		if id := entry.Get("id").Str; id == e.Model || id == listPrefix+e.Model {
			if window := firstIn(entry, "max_model_len", "context_length", "context_window", "max_context_length", "max_input_tokens"); window > 0 {
				return window, nil
			}
		}
	}
	if known, ok := config.ProviderAt(e.BaseURL); ok && !known.Local {
		return 0, ctx.Err()
	}
	return loadedWindow(ctx, server, e.Model), ctx.Err()
}

// loadedWindow asks llama.cpp, Ollama and LM Studio, each in its own way, for the window that
// a model was loaded with, which is often far less than it was trained for.
func loadedWindow(ctx context.Context, server *wire.Server, model string) int {
	const ollama = "models.#(name==%q).context_length"
	for _, page := range []struct {
		path   string
		fields []string
	}{
		{"/props?model=" + url.QueryEscape(model), []string{"default_generation_settings.n_ctx"}},
		{"/api/ps", []string{fmt.Sprintf(ollama, model), fmt.Sprintf(ollama, model+":latest")}},
		{"/api/v1/models", []string{
			fmt.Sprintf("models.#.loaded_instances|@flatten|#(id==%q).config.context_length", model),
			fmt.Sprintf("models.#(key==%q).loaded_instances.0.config.context_length", model),
		}},
	} {
		if window := firstIn(server.Beside(ctx, page.path), page.fields...); window > 0 {
			return window
		}
	}
	return 0
}

func firstIn(object gjson.Result, paths ...string) int {
	for _, path := range paths {
		if n := object.Get(path).Int(); n > 0 {
			return int(n)
		}
	}
	return 0
}
