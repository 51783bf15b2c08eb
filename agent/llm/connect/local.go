package connect

import (
	"context"
	"net/url"

	"sayso/agent/llm/wire"
)

// loadedWindow asks in each local server's own way for the window that a model was loaded with,
// which is often far less than it was trained for. A path that fails belongs to another server.
func loadedWindow(ctx context.Context, server *wire.Server, model string) int {
	for _, ask := range []func(context.Context, *wire.Server, string) int{llamaCppWindow, ollamaWindow, lmStudioWindow} {
		if window := ask(ctx, server, model); window > 0 {
			return window
		}
	}
	return 0
}

func llamaCppWindow(ctx context.Context, server *wire.Server, model string) int {
	var props struct {
		Settings struct {
			Window int `json:"n_ctx"`
		} `json:"default_generation_settings"`
	}
	// The name matters when one server holds several models.
	if server.GetBeside(ctx, "/props?model="+url.QueryEscape(model), &props) != nil {
		return 0
	}
	return props.Settings.Window
}

func ollamaWindow(ctx context.Context, server *wire.Server, model string) int {
	var running struct {
		Models []struct {
			Name   string
			Window int `json:"context_length"`
		}
	}
	if server.GetBeside(ctx, "/api/ps", &running) != nil {
		return 0
	}
	for _, m := range running.Models {
		if m.Name == model || m.Name == model+":latest" {
			return m.Window
		}
	}
	return 0
}

func lmStudioWindow(ctx context.Context, server *wire.Server, model string) int {
	var library struct {
		Models []struct {
			Key    string
			Loaded []struct {
				ID     string
				Config struct {
					Window int `json:"context_length"`
				}
			} `json:"loaded_instances"`
		}
	}
	if server.GetBeside(ctx, "/api/v1/models", &library) != nil {
		return 0
	}
	for _, m := range library.Models {
		for _, instance := range m.Loaded {
			if instance.ID == model || m.Key == model {
				return instance.Config.Window
			}
		}
	}
	return 0
}
