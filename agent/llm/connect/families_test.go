package connect_test

import (
	"fmt"
	"testing"

	"sayso/agent/llm"
	"sayso/agent/llm/connect"
	"sayso/agent/llm/scripted"
	"sayso/config"
)

func TestWhatClaudeIsSent(t *testing.T) {
	const shown, eager = `"thinking":{"type":"adaptive","display":"summarized"}`, `"eager_input_streaming":true`
	for _, c := range []struct {
		model, effort, refusal string
		want                   []string
	}{
		{model: "claude-opus-5-5", want: []string{shown, "!effort", eager, `"max_tokens":64000`}},
		{model: "claude-opus-5-5", effort: "low", want: []string{shown, `"effort":"low"`}},
		{model: "claude-opus-4-8", want: []string{"!thinking", `"max_tokens":64000`}},
		{model: "claude-opus-4-1", want: []string{"!thinking", `"max_tokens":32000`}},
		{model: "another", want: []string{"!thinking", eager, `"max_tokens":32000`}},

		{"claude-opus-5-5", "", "thinking: Extra inputs are not permitted", []string{"!thinking", eager}},
		{"claude-opus-5-5", "", "Input tag 'adaptive' does not match", []string{"!thinking"}},
		{"claude-opus-5-5", "low", "thinking.adaptive.display: Extra inputs are not permitted", []string{`{"type":"adaptive"}`, `"effort":"low"`}},
		{"claude-opus-5-5", "", "tools.0.custom.eager_input_streaming: Extra inputs are not permitted", []string{"!eager", shown}},
		{"claude-opus-5-5", "", "max_tokens: 64000 > 8192, which is the maximum allowed number of output tokens", []string{`"max_tokens":8192`}},
		{"claude-opus-5-5", "", "max_tokens is too large", []string{`"max_tokens":32000`}},
	} {
		server, e := serve(t, config.APIAnthropic)
		if c.refusal != "" {
			server.Add(scripted.Reply{Status: 400, Text: c.refusal})
		}
		e.Model, e.Effort = c.model, c.effort
		mustStream(t, connect.New(e, nil), asking())
		holds(t, string(lastRequest(server).Body), c.want...)
	}
}

func TestOnlyModelsThatNeedThemGetCacheMarks(t *testing.T) {
	for model, want := range map[string]string{"~anthropic/claude-sonnet-latest": "cache_control", "qwen/qwen3-coder": "cache_control", "openai/gpt-5": "!cache_control"} {
		server, e := serve(t, config.APIChat)
		e.Model = model
		e.Quirks.CacheMarks = true
		mustStream(t, connect.New(e, nil), asking())
		holds(t, string(lastRequest(server).Body), want)
	}
}

func TestAReplyIsAskedForWithinTheCredit(t *testing.T) {
	affords := func(tokens int) scripted.Reply {
		return scripted.Reply{Status: 402, Text: fmt.Sprint("This request requires more credits, or fewer max_tokens. You requested up to 65536 tokens, but can only afford ", tokens)}
	}
	server, e := serve(t, config.APIChat, affords(30104), scripted.Saying("Yes."), affords(30104), affords(12))
	client := connect.New(e, nil)
	holds(t, fmt.Sprint(mustStream(t, client, asking()).Notices), "30104")
	holds(t, string(lastRequest(server).Body), `"max_tokens":30104`)
	for range 2 {
		_, _, err := stream(t, client, asking())
		holds(t, faultOf(t, err, llm.Quota).Error(), "max_output")
	}
}
