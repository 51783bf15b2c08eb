package connect_test

import (
	"fmt"
	"net/http"
	"testing"

	"sayso/agent/llm"
	"sayso/agent/llm/connect"
	"sayso/config"
)

func pages(t *testing.T, bodies map[string]string) config.Endpoint {
	url := handle(t, func(w http.ResponseWriter, r *http.Request) {
		if body, ok := bodies[r.URL.Path]; ok {
			fmt.Fprint(w, body)
		} else {
			http.NotFound(w, r)
		}
	})
	return config.Endpoint{BaseURL: url + "/v1", Model: "m"}
}

func TestModels(t *testing.T) {
	for body, want := range map[string]string{
		`{"data":[{"id":"b"},{"id":"models/a"},{"id":"b"}]}`: "[a b]",
		`[{"context_length":"long","id":"a"}]`:               "[a]",
		`{"object":"list","data":null}`:                      "[]",
	} {
		names, err := connect.Models(t.Context(), pages(t, map[string]string{"/v1/models": body}))
		equal(t, body, fmt.Sprint(names, err), want+" <nil>")
	}
	_, err := connect.Models(t.Context(), pages(t, map[string]string{"/v1/models": "<html>"}))
	_ = faultOf(t, err, llm.WrongAddress)
}

func TestWindow(t *testing.T) {
	const plain = `{"data":[{"id":"m","meta":{"n_ctx_train":99}}]}`
	for name, c := range map[string]struct {
		bodies map[string]string
		want   int
	}{
		"vLLM":             {map[string]string{"/v1/models": `{"data":[{"id":"n","max_model_len":1},{"id":"m","max_model_len":8192}]}`}, 8192},
		"OpenRouter":       {map[string]string{"/v1/models": `{"data":[{"id":"m","context_length":8192}]}`}, 8192},
		"llama.cpp":        {map[string]string{"/v1/models": plain, "/props": `{"default_generation_settings":{"n_ctx":8192}}`}, 8192},
		"Ollama":           {map[string]string{"/v1/models": plain, "/api/ps": `{"models":[{"name":"n","context_length":1},{"name":"m:latest","context_length":8192}]}`}, 8192},
		"Ollama, unloaded": {map[string]string{"/v1/models": plain, "/api/ps": `{"models":[]}`}, 0},
		"LM Studio": {map[string]string{"/v1/models": plain, "/props": `{"error":"Unexpected endpoint"}`,
			"/api/v1/models": `{"models":[{"key":"m","max_context_length":99,"loaded_instances":[{"id":"m","config":{"context_length":8192}}]}]}`}, 8192},
		"one that lists nothing": {nil, 0},
	} {
		window, err := connect.Window(t.Context(), pages(t, c.bodies))
		equal(t, name, fmt.Sprint(window, err), fmt.Sprint(c.want, nil))
	}
	url := handle(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
	_, err := connect.Window(t.Context(), config.Endpoint{BaseURL: url})
	holds(t, faultOf(t, err, llm.BadKey).Error(), "needs an API key", "api_key_env")
}
