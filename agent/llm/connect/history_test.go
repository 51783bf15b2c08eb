package connect_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"sayso/agent/llm"
	"sayso/agent/llm/connect"
	"sayso/agent/llm/scripted"
	"sayso/config"
)

var working = scripted.Reply{Reasoning: "Where is it? <here> 在这里", Text: "Let me look, café.", InputTokens: 77,
	Calls: []scripted.Call{{Name: "read", Arguments: `{"path":"a"}`}, {Name: "list", Arguments: `{}`}}}

func outline(r scripted.Request) string {
	var parts []string
	for _, m := range r.Messages {
		parts = append(parts, m.Role+":"+m.Text+strings.Repeat("[image]", m.Images)+strings.Repeat("[call]", len(m.Calls)))
	}
	return strings.Join(parts, " | ")
}

func TestToolLoop(t *testing.T) {
	eachAPI(t, func(t *testing.T, api string) {
		server, e := serve(t, api, working)
		reply, s, err := stream(t, connect.New(e, nil), asking())
		if err != nil {
			t.Fatal(err)
		}
		equal(t, "deltas", s, shown{working.Text, working.Reasoning, "list"})
		equal(t, "calls", callsOf(reply), `read{"path":"a"} list{}`)
		equal(t, "input tokens", reply.Usage.InputTokens, 77)
		request := asking(answered(t, reply, 1)...)
		equal(t, "answer", mustStream(t, connect.New(e, nil), request).Message.Text(), "Done.")
		got := lastRequest(server)
		equal(t, "request", fmt.Sprint(got.API, got.Tools, got.Model, got.System), api+"[read list]mBe brief.")
		equal(t, "history", outline(got), "user:hi | assistant:Let me look, café.[call][call] | tool:output of read | tool:output of list")
		equal(t, "reasoning", got.Messages[1].Reasoning, working.Reasoning)

		request.PrefixStart = len(request.Messages)
		mustStream(t, connect.New(e, nil), request)
		equal(t, "reasoning dropped under a new prefix", lastRequest(server).Messages[1].Reasoning == "", api == config.APIAnthropic)
	})
}

func TestOddHistoriesAreMadeValid(t *testing.T) {
	user, assistant := func(s string) llm.Message { return llm.Text(llm.User, s) }, func(s string) llm.Message { return llm.Text(llm.Assistant, s) }
	thought := llm.Message{Role: llm.Assistant, Parts: []llm.Part{{Type: llm.ReasoningPart, Text: "hm"}}}
	for name, c := range map[string]struct {
		messages []llm.Message
		want     string
	}{
		"two user messages":        {[]llm.Message{user("a"), user("b")}, "user:a\n\nb"},
		"user after results":       {[]llm.Message{user("a"), calling("1"), result("1", "r"), user("b")}, "user:a | assistant:[call] | tool:r | user:b"},
		"user between results":     {[]llm.Message{user("a"), calling("1", "2"), result("2", "s"), user("b"), result("1", "r")}, "user:a | assistant:[call][call] | tool:r | tool:s | user:b"},
		"interrupted in text":      {[]llm.Message{user("a"), assistant("So "), user("b")}, "user:a | assistant:So  | user:b"},
		"interrupted in reasoning": {[]llm.Message{user("a"), thought, user("b")}, "user:a\n\nb"},
		"a blank reply":            {[]llm.Message{user("a"), assistant("\n"), user("b")}, "user:a\n\nb"},
		"no user where one is due": {[]llm.Message{assistant("a"), assistant("b")}, "user:Continue. | assistant:a | user:Continue. | assistant:b | user:Continue."},
		"an empty result":          {[]llm.Message{user("a"), calling("1"), result("1", "")}, "user:a | assistant:[call] | tool:(no output)"},
		"a missing result":         {[]llm.Message{user("a"), calling("1")}, "user:a | assistant:[call] | tool:This call was interrupted before it gave a result."},
		"a result with no call":    {[]llm.Message{result("1", "r")}, "user:[Tool result]\nr"},
		"images":                   {[]llm.Message{picture(), calling("1"), result("1", "r"), picture(), user("b")}, "user:[image] | assistant:[call] | tool:r | user:b[image]"},
	} {
		t.Run(name, func(t *testing.T) {
			eachAPI(t, func(t *testing.T, api string) {
				server, e := serve(t, api)
				mustStream(t, connect.New(e, nil), llm.Request{Tools: tools, Messages: c.messages})
				equal(t, "history", outline(lastRequest(server)), c.want)
			})
		})
	}
}

func TestWithoutToolsCallsBecomeText(t *testing.T) {
	eachAPI(t, func(t *testing.T, api string) {
		server, e := serve(t, api)
		mustStream(t, connect.New(e, nil), llm.Request{Messages: asking(calling("1"), result("1", "r"), llm.Text(llm.User, "Sum up.")).Messages})
		equal(t, "history", outline(lastRequest(server)), "user:hi | assistant:[Called read with {}] | user:[Tool result]\nr\n\nSum up.")
		holds(t, string(lastRequest(server).Body), `!"tools"`)
	})
}

// The scripted server's rules are the oracle, for sessions that change API and model and lose any message.
func TestRandomSessionsStayValid(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	server, e := serve(t, "")
	used := map[string]llm.Client{}
	for range 12 {
		server.Forget()
		request := asking()
		for step := range 15 {
			e.API, e.Model = apis[random.IntN(3)], []string{"m", "m", "n"}[random.IntN(3)]
			server.Add(scripted.Reply{
				Text: []string{"", " \n", "text"}[random.IntN(3)], Reasoning: []string{"", "thought"}[random.IntN(2)], Truncated: random.IntN(6) == 0,
				Calls: append(working.Calls[:2:2], scripted.Call{Name: "no such.tool", Arguments: "{oops"})[:random.IntN(4)],
			})
			added := append(answered(t, mustStream(t, connect.New(e, nil), request), step), llm.Text(llm.User, "more"), picture())
			// A client that has seen other histories must send what a new one does.
			first := lastRequest(server).Body
			if used[e.API+e.Model] == nil {
				used[e.API+e.Model] = connect.New(e, nil)
			}
			mustStream(t, used[e.API+e.Model], request)
			equal(t, "request", string(lastRequest(server).Body), string(first))
			for _, m := range added {
				if len(m.Parts) > 1 && random.IntN(8) == 0 {
					m.Parts = m.Parts[:len(m.Parts)-1]
				}
				if random.IntN(4) > 0 {
					request.Messages = append(request.Messages, m)
				}
			}
			request.PrefixStart = random.IntN(len(request.Messages))
		}
	}
}

func TestWhatGoesBackToWhichServer(t *testing.T) {
	chat := func(deltas ...string) string {
		for i, fields := range deltas {
			deltas[i] = delta(fields)
		}
		return sse(append(deltas, delta(`"tool_calls":[{"index":0,"id":"srv1","function":{"name":"list"}}]`), finish("stop"))...)
	}
	item := func(i int, fields string) string {
		return fmt.Sprintf(`{"type":"response.output_item.done","output_index":%d,"item":{%s}}`, i, fields)
	}
	block := func(i int, fields string) string {
		return fmt.Sprintf(`{"type":"content_block_start","index":%d,"content_block":{%s}}`, i, fields)
	}
	const completed = `{"type":"response.completed","response":{}}`
	for name, c := range map[string]struct {
		api, body string
		want      []string
		signed    bool
	}{
		"reasoning_content": {body: chat(`"reasoning_content":"MI"`, `"reasoning_content":"NE"`), want: []string{`"reasoning_content":"MINE"`, `!"reasoning"`, `"tool_call_id":"srv1"`}},
		"reasoning":         {body: chat(`"reasoning":"MINE"`), want: []string{`"reasoning":"MINE"`, "!reasoning_content"}},
		"tags":              {body: chat(`"content":"<think>MINE</think>a"`), want: []string{`"content":"\u003cthink\u003eMINE\u003c/think\u003ea"`}},
		"thinking parts": {body: chat(`"content":[{"type":"thinking","thinking":[{"type":"text","text":"MINE"}]},{"type":"text","text":"a"}]`),
			want: []string{`[{"thinking":[{"type":"text","text":"MINE"}],"type":"thinking"},{"type":"text","text":"a"}]`}},
		"extra_content in a delta of its own": {body: chat(`"tool_calls":[{"id":"srv0","function":{"name":"read"}}]`, `"tool_calls":[{"extra_content":{"google":{"thought_signature":"MINE"}}}]`),
			want: []string{`"name":"read","arguments":"{}"},"extra_content":{"google":{"thought_signature":"MINE"}}},{"id":"srv1","type":"function","function":{"name":"list","arguments":"{}"}}]`}},
		"reasoning_details": {signed: true, body: chat(
			`"reasoning":"MI","reasoning_details":[{"type":"reasoning.text","text":"MI","format":"anthropic-claude-v1","index":0}]`,
			`"reasoning_details":[{"type":"reasoning.text","text":"NE","index":0,"new":1},{"type":"reasoning.text","signature":"S","index":0}]`),
			want: []string{`"reasoning_details":[{"format":"anthropic-claude-v1","index":0,"new":1,"signature":"S","text":"MINE","type":"reasoning.text"}]`, `!"reasoning"`}},
		"encrypted details": {body: chat(`"reasoning_details":[{"type":"reasoning.encrypted","data":"MINE","id":"srv1"},{"type":"reasoning.encrypted","data":"2"}]`),
			want: []string{`[{"data":"MINE","id":"srv1","type":"reasoning.encrypted"},{"data":"2","type":"reasoning.encrypted"}]`, `{"id":"srv1"`}},
		"items in order": {api: config.APIResponses, body: sse(item(0, `"type":"reasoning","id":"rs","encrypted_content":"MINE"`),
			item(1, `"type":"message","id":"msg","phase":"commentary","content":[{"text":"a"}]`), item(2, `"type":"function_call","id":"fc","call_id":"srv1","name":"list"`),
			item(3, `"type":"reasoning","id":"last","encrypted_content":"x"`), completed),
			want: []string{`"encrypted_content":"MINE"},{"id":"msg","type":"message","role":"assistant"`, `"annotations":[]`, `"phase":"commentary"},{"id":"fc","type":"function_call","call_id":"srv1"`, `!"last"`}},
		"reasoning that was not kept": {api: config.APIResponses, body: sse(item(0, `"type":"reasoning","id":"rs"`), item(1, `"type":"function_call","id":"fc","call_id":"srv1","name":"list"`), completed),
			want: []string{`!"rs"`, `!"fc"`}},
		"blocks in order": {api: config.APIAnthropic, signed: true, body: sse(block(0, `"type":"thinking","thinking":"","signature":"MINE"`), block(1, `"type":"text","text":"a"`),
			block(2, `"type":"redacted_thinking","data":"D"`), block(3, `"type":"text","text":"b"`), block(4, `"type":"tool_use","id":"srv1","name":"list","input":{}`), `{"type":"message_stop"}`),
			want: []string{`[{"signature":"MINE","thinking":"","type":"thinking"},{"type":"text","text":"a"},{"data":"D","type":"redacted_thinking"},{"type":"text","text":"b"},{"type":"tool_use","id":"srv1"`}},
	} {
		t.Run(name, func(t *testing.T) {
			var sent string
			e := recordingAt(t, cmp.Or(c.api, config.APIChat), []byte(c.body), &sent)
			request := asking(answered(t, mustStream(t, connect.New(e, nil), asking()), 1)...)
			mustStream(t, connect.New(e, nil), request)
			holds(t, sent, c.want...)
			wasSent := strings.Contains(sent, "MINE")

			otherModel := e
			otherModel.Model = "other"
			for _, other := range []config.Endpoint{otherModel, recordingAt(t, e.API, []byte(c.body), &sent)} {
				mustStream(t, connect.New(other, nil), request)
				holds(t, sent, "!MINE", "!srv1", "s0001c000")
			}
			request.PrefixStart = 2
			mustStream(t, connect.New(e, nil), request)
			equal(t, "sent under a new prefix", strings.Contains(sent, "MINE"), wasSent && !c.signed)
		})
	}
}

func TestProvidersRequests(t *testing.T) {
	want := map[string][]string{
		"openai":     {`"max_output_tokens":2000`, `"prompt_cache_key":"K"`, `"reasoning":{"effort":"low","summary":"auto"}`, `"store":false`, `"strict":false`},
		"anthropic":  {`"output_config":{"effort":"low"}`, `"type":"adaptive"`, `"Be brief.","cache_control"`, `"hi","cache_control"`, `"more","cache_control"`, `"input_schema"`},
		"gemini":     {"skip_thought_signature_validator"},
		"openrouter": {`"session_id":"K"`, `"reasoning":{"effort":"low"}`, `"Be brief.","cache_control"`, `"more","cache_control"`},
		"deepseek":   {`"reasoning_content":""`, `"max_tokens":2000`},
		"mistral":    {"!stream_options", `"tool_call_id":"abcdefghi"},{"role":"assistant"`},
		"moonshot":   {`"reasoning_content":""`, `"max_completion_tokens":2000`},
		"zai":        {`"clear_thinking":false`},
		"ollama":     {`"max_tokens":2000`, `"include_usage":true`, `"reasoning_effort":"low"`, "!cache", "!reasoning_content"},
	}
	for _, p := range config.Providers() {
		t.Run(p.Name, func(t *testing.T) {
			server, e := serve(t, p.API)
			e.Quirks, e.Model, e.Key, e.MaxOutput, e.Effort = p.Quirks, "anthropic/claude", "the-key", 2000, "low"
			request := asking(calling("abcdefghi"), result("abcdefghi", "r"), llm.Text(llm.User, "more"))
			request.CacheKey = "K"
			mustStream(t, connect.New(e, nil), request)
			got := lastRequest(server)
			holds(t, string(got.Body), append(want[p.Name], "!temperature", "!tool_choice")...)
			header := cmp.Or(map[string]string{"azure": "Api-Key", "anthropic": "X-Api-Key"}[p.Name], "Authorization")
			holds(t, got.Header.Get(header), "the-key")
			equal(t, "copies of the key", strings.Count(fmt.Sprint(got.Header), "the-key"), 1)
		})
	}
}

func TestRequestHoldsOnlyWhatIsNeededAndWhatTheUserAdds(t *testing.T) {
	server, e := serve(t, config.APIChat)
	request := llm.Request{Messages: []llm.Message{llm.Text(llm.User, "a")}, CacheKey: "K"}
	mustStream(t, connect.New(e, nil), request)
	equal(t, "body", string(lastRequest(server).Body), `{"model":"m","messages":[{"role":"user","content":"a"}],"stream":true,"stream_options":{"include_usage":true}}`)
	equal(t, "authorization", lastRequest(server).Header.Get("Authorization"), "")

	// go-openai itself would refuse this model max_tokens.
	e.Model = "gpt-5"
	e.MaxOutput = 9
	e.Headers = map[string]string{"X-Team": "blue"}
	e.Body = map[string]json.RawMessage{"temperature": json.RawMessage("0"), "a.b": json.RawMessage("1"), "stream_options": json.RawMessage("null")}
	mustStream(t, connect.New(e, nil), request)
	holds(t, string(lastRequest(server).Body), `"temperature":0`, `"a.b":1`, `"max_tokens":9`, "!stream_options")
	equal(t, "header", lastRequest(server).Header.Get("X-Team"), "blue")
}
