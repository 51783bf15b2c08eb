package connect_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"sayso/agent/llm"
	"sayso/agent/llm/connect"
	"sayso/config"
)

// TestLive runs against a real server, which should have a small window, as one test overflows it.
func TestLive(t *testing.T) {
	e := config.Endpoint{
		BaseURL: os.Getenv("SAYSO_LIVE_URL"), Model: os.Getenv("SAYSO_LIVE_MODEL"), Key: os.Getenv("SAYSO_LIVE_KEY"),
		API: cmp.Or(os.Getenv("SAYSO_LIVE_API"), config.APIChat), MaxOutput: 64, Body: map[string]json.RawMessage{"temperature": json.RawMessage("0")},
	}
	if e.BaseURL == "" || e.Model == "" {
		t.Skip("set SAYSO_LIVE_URL and SAYSO_LIVE_MODEL to try a real server")
	}
	client := connect.New(e, nil)
	prompt := func(text string) llm.Request { return llm.Request{Messages: []llm.Message{llm.Text(llm.User, text)}} }
	window, windowErr := connect.Window(t.Context(), e)

	t.Run("discovery", func(t *testing.T) {
		models, err := connect.Models(t.Context(), e)
		if err != nil || windowErr != nil || window == 0 || !slices.Contains(models, e.Model) {
			t.Errorf("got the models %q (%v) and a window of %d (%v)", models, err, window, windowErr)
		}
	})
	t.Run("cancel", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		_, err := client.Stream(ctx, prompt("Count from 1 to 100."), func(llm.Delta) { cancel() })
		equal(t, "cancelled", errors.Is(err, context.Canceled), true)
	})
	t.Run("streaming", func(t *testing.T) {
		deltas := 0
		reply, err := client.Stream(t.Context(), prompt("What is the capital of France? Answer in one sentence."), func(llm.Delta) { deltas++ })
		if err != nil || deltas < 2 || reply.Truncated || reply.Usage.InputTokens == 0 || reply.Usage.OutputTokens == 0 {
			t.Fatalf("got %+v, %v in %d deltas", reply, err, deltas)
		}
		holds(t, reply.Message.Text(), "Paris")
	})
	t.Run("tool", func(t *testing.T) { liveTool(t, client) })
	t.Run("overflow", func(t *testing.T) {
		_, _, err := stream(t, client, prompt(strings.Repeat("one two ", window)))
		equal(t, "window", faultOf(t, err, llm.Overflow).Window, window)
		t.Log(err)
	})
}

func liveTool(t *testing.T, client llm.Client) {
	request := llm.Request{
		Tools: []llm.ToolSpec{{Name: "read_file", Description: "Read a file.",
			Parameters: json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"}},"required":["path"]}`)}},
		Messages: []llm.Message{llm.Text(llm.User, "Read the file fruit.txt and tell me which fruit it names.")},
	}
	reply := mustStream(t, client, request)
	if callsOf(reply) != `read_file{"path":"fruit.txt"}` {
		t.Fatalf("got the calls %q and the text %q", callsOf(reply), reply.Message.Text())
	}
	call := reply.Message.Calls()[0]
	call.ID = "call00001"
	request.Messages = append(request.Messages, reply.Message, result(call.ID, "The fruit is mango."))
	answer := mustStream(t, client, request)
	t.Logf("server id %q; then %q %s, %+v", call.ServerID, answer.Message.Text(), callsOf(answer), answer.Usage)
	holds(t, strings.ToLower(answer.Message.Text()), "mango")
}
