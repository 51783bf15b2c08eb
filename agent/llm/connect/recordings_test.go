package connect_test

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"sayso/agent/llm"
	"sayso/agent/llm/connect"
	"sayso/config"
)

// expected is the NAME.json that stands beside a recorded NAME.sse.
type expected struct {
	Text, Reasoning, Refusal, Finish, Error string
	Opaque                                  []string
	Input                                   int `json:"input_tokens"`
	Output                                  int `json:"output_tokens"`
	CacheRead                               int `json:"cache_read_input_tokens"`
	Calls                                   []struct {
		ID, Name  string
		Arguments map[string]any
		Raw       string `json:"arguments_raw"`
	} `json:"tool_calls"`
}

func TestRecordings(t *testing.T) {
	folder := os.Getenv("SAYSO_STREAMS")
	if folder == "" {
		t.Skip("set SAYSO_STREAMS to a folder of recorded streams, as API/NAME.sse beside API/NAME.json")
	}
	paths, _ := filepath.Glob(filepath.Join(folder, "*", "*.sse"))
	if len(paths) == 0 {
		t.Fatalf("no recordings in %s", folder)
	}
	for _, path := range paths {
		api := filepath.Base(filepath.Dir(path))
		t.Run(api+"/"+filepath.Base(path), func(t *testing.T) {
			body, err := os.ReadFile(path)
			wanted, otherErr := os.ReadFile(strings.TrimSuffix(path, ".sse") + ".json")
			var want expected
			if err := errors.Join(err, otherErr, json.Unmarshal(wanted, &want)); err != nil {
				t.Fatal(err)
			}
			replay(t, api, body, want)
		})
	}
}

func replay(t *testing.T, api string, body []byte, want expected) {
	var sent string
	client := connect.New(recordingAt(t, api, body, &sent), nil)
	reply, s, err := stream(t, client, asking())
	// The recordings' own figures leave tags in the text, and a refusal out of it.
	if thought, answer, ok := strings.Cut(strings.TrimPrefix(want.Text, "<think>"), "</think>"); ok {
		want.Reasoning, want.Text = thought, strings.TrimLeft(answer, "\n")
	}
	equal(t, "streamed text", s.text, want.Text+want.Refusal)
	equal(t, "streamed reasoning", s.reasoning, want.Reasoning)
	if want.Error != "" && err != nil {
		holds(t, err.Error(), want.Error)
		return
	}
	if err != nil || want.Error != "" {
		t.Fatalf("got the error %v, want %q", err, want.Error)
	}
	equal(t, "text", reply.Message.Text(), s.text)
	equal(t, "reasoning", reply.Message.Reasoning(), s.reasoning)
	equal(t, "truncated", reply.Truncated, want.Finish == "length" || want.Finish == "max_tokens" || want.Finish == "incomplete")
	equal(t, "input tokens", reply.Usage.InputTokens, want.Input+want.CacheRead)
	if strings.Contains(t.Name(), "xai-") {
		want.Output += 266 // Its reasoning, which xAI counts apart.
	}
	equal(t, "output tokens", reply.Usage.OutputTokens, want.Output)
	compareCalls(t, reply.Message.Calls(), want)
	holds(t, string(reply.Message.Opaque), want.Opaque...)
	if want.Text != "" || len(want.Calls) > 0 {
		mustStream(t, client, asking(answered(t, reply, 1)...))
		holds(t, sent, want.Opaque...)
	}
}

func compareCalls(t *testing.T, calls []*llm.Call, want expected) {
	if len(calls) != len(want.Calls) {
		t.Fatalf("got %d calls, want %d", len(calls), len(want.Calls))
	}
	for i, w := range want.Calls {
		equal(t, "id", calls[i].ServerID, w.ID)
		equal(t, "name", calls[i].Name, w.Name)
		equal(t, "malformed", calls[i].Malformed, strings.TrimSpace(w.Raw))
		var arguments map[string]any
		if err := json.Unmarshal(calls[i].Arguments, &arguments); err != nil || w.Raw == "" && !reflect.DeepEqual(arguments, w.Arguments) {
			t.Errorf("got the arguments %s, want %v", calls[i].Arguments, w.Arguments)
		}
	}
}

// recordingAt serves body to every request, and keeps the last request in sent.
func recordingAt(t *testing.T, api string, body []byte, sent *string) config.Endpoint {
	url := handle(t, func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		*sent = string(request)
		_, _ = w.Write(body)
	})
	return config.Endpoint{BaseURL: url + "/v1", API: api, Model: "m"}
}
