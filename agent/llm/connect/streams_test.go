package connect_test

import (
	"io"
	"math"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"

	"sayso/agent/llm"
	"sayso/agent/llm/connect"
	"sayso/agent/llm/scripted"
	"sayso/config"
)

func TestChatCallsInEveryForm(t *testing.T) {
	const both = `read{"path":"a"} read{"path":"b"}`
	a, b := `"function":{"name":"read","arguments":"{\"path\":\"a\"}"}`, `"function":{"name":"read","arguments":"{\"path\":\"b\"}"}`
	head, tail := `"function":{"name":"read","arguments":"{\"path\":"}`, `"function":{"arguments":"\"a\"}"}`
	for name, c := range map[string]struct {
		fragments []string
		want      string
	}{
		"different ids, both index 0": {[]string{`"index":0,"id":"x",` + a, `"index":0,"id":"y",` + b}, both},
		"no index":                    {[]string{`"id":"x",` + a, `"id":"y",` + b}, both},
		"empty ids":                   {[]string{`"index":0,"id":"",` + a, `"index":1,"id":"",` + b}, both},
		"empty ids, no index":         {[]string{`"id":"",` + a, `"id":"",` + b}, both},
		"empty ids, both index 0":     {[]string{`"index":0,` + a, `"index":0,` + b}, both},
		"one id for both":             {[]string{`"index":0,"id":"0",` + a, `"index":1,"id":"0",` + b}, both},
		"both in one chunk":           {[]string{`"index":0,"id":"x",` + a + `},{"index":1,"id":"y",` + b}, both},
		"interleaved, from index 1":   {[]string{`"index":1,"id":"x",` + head, `"index":2,"id":"y",` + b, `"index":1,"id":"",` + tail}, both},
		"interleaved, by id alone":    {[]string{`"id":"x",` + head, `"id":"y",` + b, `"id":"x",` + tail}, both},
		"fragments with no label":     {[]string{head, tail, b}, both},
		"id and name repeated":        {[]string{`"index":0,"id":0,` + head, `"index":0,"id":0,"function":{"name":"read","arguments":"\"a\"}"}`}, `read{"path":"a"}`},
		"a new id on each fragment":   {[]string{`"index":0,"id":"x",` + head, `"index":0,"id":"y",` + tail}, `read{"path":"a"}`},
		"the name comes second":       {[]string{`"index":0,"id":"x"`, `"index":0,` + a}, `read{"path":"a"}`},
		"the whole call twice":        {[]string{`"index":0,"id":"x",` + a, `"index":0,"id":"x",` + a}, `read{"path":"a"}`},
		"a placeholder first":         {[]string{`"index":0,"id":"x","function":{"name":"read","arguments":"{}"}`, `"index":0,"id":"x",` + a}, `read{"path":"a"}`},
		"arguments as an object":      {[]string{`"function":{"name":"read","arguments":{"path": "a"}}`}, `read{"path":"a"}`},
		"arguments quoted twice":      {[]string{`"function":{"name":"read","arguments":"\"{\\\"path\\\":\\\"a\\\"}\""}`}, `read{"path":"a"}`},
		"arguments not an object":     {[]string{`"function":{"name":"read","arguments":"[1]"}`}, `read![1]`},
		"broken arguments":            {[]string{head}, `read!{"path":`},
		"no arguments": {[]string{`"id":"1","function":{"name":"list"}`, `"id":"2","function":{"name":"list","arguments":null}`,
			`"id":"3","function":{"name":"list","arguments":"null"}`}, `list{} list{} list{}`},
	} {
		t.Run(name, func(t *testing.T) {
			var events []string
			for _, fragment := range c.fragments {
				events = append(events, delta(`"tool_calls":[{`+fragment+`}]`))
			}
			client := play(t, config.APIChat, sse(append(events, finish("stop"), "[DONE]")...))
			reply := mustStream(t, client, asking())
			equal(t, "calls", callsOf(reply), c.want)
			mustStream(t, client, asking(answered(t, reply, 1)...))
		})
	}
}

func TestFraming(t *testing.T) {
	good := sse(says("a"), says("b"), finish("stop"), "[DONE]")
	for name, body := range map[string]string{
		"CRLF":                    strings.ReplaceAll(good, "\n", "\r\n"),
		"CR":                      strings.ReplaceAll(good, "\n", "\r"),
		"a byte-order mark":       "\xef\xbb\xbf" + good,
		"no space":                strings.ReplaceAll(good, "data: ", "data:"),
		"no blank lines":          strings.ReplaceAll(good, "\n\n", "\n"),
		"data over several lines": strings.ReplaceAll(good, `"choices":`, "\"choices\":\r\ndata: "),
		"500 keep-alives":         strings.Repeat(": busy\n\n", 500) + good,
		"other fields":            "retry: 5\nid: 1\nevent: message\ndata:\n\n" + good,
		"no [DONE] or last LF":    strings.TrimSpace(sse(says("ab"), finish("stop"))),
		"no finish":               sse(says("ab"), "[DONE]"),
		"empty choices and nulls": sse(`{"error":null,"choices":[],"usage":null}`, delta(`"content":null,"tool_calls":null,"reasoning":null`)) + good,
		"a refusal":               sse(delta(`"refusal":"ab"`), finish("stop")),
		"not streamed":            "\n{\n \"choices\": [{\"message\": {\"content\": \"ab\"}}]\n}\n",
	} {
		t.Run(name, func(t *testing.T) {
			equal(t, "text", mustStream(t, play(t, config.APIChat, body), asking()).Message.Text(), "ab")
			e := inMemory(t, config.APIChat, func(*http.Request) io.Reader { return iotest.OneByteReader(strings.NewReader(body)) })
			equal(t, "text, a byte at a time", mustStream(t, connect.New(e, nil), asking()).Message.Text(), "ab")
		})
	}
	long := strings.Repeat("x", 2<<20)
	equal(t, "a 2 MB event", mustStream(t, play(t, config.APIChat, sse(says(long), "[DONE]")), asking()).Message.Text() == long, true)
}

func TestOtherAPIsInEveryForm(t *testing.T) {
	items := `[{"type":"message","id":"m","content":[{"text":"ab"}]},{"type":"function_call","id":"f","call_id":"c","name":"read","arguments":"{\"path\":\"a\"}"}]`
	for name, c := range map[string]struct{ api, body string }{
		"responses, not streamed":   {config.APIResponses, `{"object":"response","status":"completed","error":null,"output":` + items + `}`},
		"responses, only the end":   {config.APIResponses, sse(`{"type":"response.completed","response":{"output":` + items + `}}`)},
		"responses, items not done": {config.APIResponses, sse(`{"type":"response.output_text.delta","item_id":"m","delta":"ab"}`, `{"type":"response.completed","response":{"output":`+items+`}}`)},
		"responses, no indexes": {config.APIResponses, sse(`{"type":"response.output_text.delta","delta":"ab"}`,
			`{"type":"response.output_item.added","item":{"type":"function_call","call_id":"c","name":"read"}}`,
			`{"type":"response.function_call_arguments.delta","item_id":"c","delta":"{\"path\":\"a\"}"}`, `{"type":"response.completed","response":{}}`)},
		"anthropic, not streamed": {config.APIAnthropic, `{"type":"message","stop_reason":"tool_use","content":[{"type":"text","text":"ab"},{"type":"tool_use","id":"c","name":"read","input":{"path":"a"}}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			client := play(t, c.api, c.body)
			reply := mustStream(t, client, asking())
			equal(t, "reply", reply.Message.Text()+" "+callsOf(reply), `ab read{"path":"a"}`)
			mustStream(t, client, asking(answered(t, reply, 1)...))
		})
	}
}

// letters sends text one character a chunk, so that every tag is split everywhere.
func letters(text string) string {
	var events []string
	for _, r := range text {
		events = append(events, says(string(r)))
	}
	return sse(append(events, finish("stop"))...)
}

func TestThinkTags(t *testing.T) {
	for _, c := range []struct{ content, reasoning, text string }{
		{"<think>a < b </thin</think>\n\nYes", "a < b </thin", "Yes"},
		{"\n<think>never closed <", "never closed <", ""},
		{"Write <think>x</think> for that", "", "Write <think>x</think> for that"},
		{"<thinker>", "", "<thinker>"},
		{" <thi", "", " <thi"},
	} {
		for _, body := range []string{letters(c.content), sse(says(c.content), finish("stop"))} {
			m := mustStream(t, play(t, config.APIChat, body), asking()).Message
			equal(t, c.content, [2]string{m.Reasoning(), m.Text()}, [2]string{c.reasoning, c.text})
		}
	}
}

func TestOutputLimitNeverLeavesARunnableStump(t *testing.T) {
	eachAPI(t, func(t *testing.T, api string) {
		for stump, want := range map[string]string{`{"pa`: `list{} read!{"pa`, "": "list{} read!(cut off before the arguments)"} {
			_, e := serve(t, api, scripted.Reply{Truncated: true, Calls: []scripted.Call{{Name: "list"}, {Name: "read", Arguments: stump}}})
			client := connect.New(e, nil)
			reply := mustStream(t, client, asking())
			equal(t, "calls", callsOf(reply), want)
			equal(t, "truncated", reply.Truncated, true)
			mustStream(t, client, asking(answered(t, reply, 1)...))
		}
	})
}

func TestUsageAndCost(t *testing.T) {
	chat := func(chunk string) string { return sse(says("a"), `{"usage":{"prompt_tokens":1}}`, chunk, "[DONE]") }
	priced := llm.Usage{InputTokens: 1000, OutputTokens: 100, CachedTokens: 600, Cost: (400*2 + 600*0.5 + 100*10) / 1e6}
	for name, c := range map[string]struct {
		api, body string
		want      llm.Usage
	}{
		"prices":   {config.APIChat, chat(`{"usage":{"prompt_tokens":1000,"completion_tokens":100,"prompt_tokens_details":{"cached_tokens":600}}}`), priced},
		"deepseek": {config.APIChat, chat(`{"usage":{"prompt_tokens":1000,"completion_tokens":100,"prompt_cache_hit_tokens":600}}`), priced},
		"moonshot": {config.APIChat, chat(`{"choices":[{"usage":{"prompt_tokens":1000,"completion_tokens":100,"cached_tokens":600}}]}`), priced},
		"groq":     {config.APIChat, chat(`{"x_groq":{"usage":{"prompt_tokens":1000,"completion_tokens":100,"cached_tokens":600}}}`), priced},
		"the server's cost": {config.APIChat, chat(`{"usage":{"prompt_tokens":5,"completion_tokens":2,"cost":0.25}}`),
			llm.Usage{InputTokens: 5, OutputTokens: 2, Cost: 0.25}},
		"xai": {config.APIChat, chat(`{"usage":{"prompt_tokens":5,"completion_tokens":2,"total_tokens":17,"cost_in_usd_ticks":5000000000}}`),
			llm.Usage{InputTokens: 5, OutputTokens: 12, Cost: 0.5}},
		"responses": {config.APIResponses, sse(`{"type":"response.completed","response":{"usage":{"input_tokens":1000,"output_tokens":100,"input_tokens_details":{"cached_tokens":600}}}}`), priced},
		"anthropic": {config.APIAnthropic, sse(`{"type":"message_start","message":{"usage":{"input_tokens":200,"cache_read_input_tokens":600,"cache_creation_input_tokens":200}}}`,
			`{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":100}}`),
			llm.Usage{InputTokens: 1000, OutputTokens: 100, CachedTokens: 600, Cost: (200*2 + 200*2.5 + 600*0.5 + 100*10) / 1e6}},
	} {
		_, e := serve(t, c.api, scripted.Reply{Raw: c.body})
		e.Prices = config.Prices{Input: 2, CachedInput: 0.5, Output: 10}
		got := mustStream(t, connect.New(e, nil), asking()).Usage
		if math.Abs(got.Cost-c.want.Cost) < 1e-12 {
			got.Cost = c.want.Cost
		}
		equal(t, name, got, c.want)
	}
}
