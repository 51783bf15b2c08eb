package connect_test

import (
	"cmp"
	"strings"
	"testing"

	"sayso/agent/llm"
	"sayso/agent/llm/connect"
	"sayso/agent/llm/scripted"
	"sayso/config"
)

func TestARefusedPartIsChangedAndRemembered(t *testing.T) {
	for name, c := range map[string]struct {
		api, said     string
		status        int
		before, after string
	}{
		"max_tokens":        {said: "unknown field max_tokens", before: `"max_tokens"`, after: `!"max_`},
		"its newer name":    {said: "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", before: `"max_tokens"`, after: `"max_completion_tokens":9000`},
		"stream_options":    {status: 422, said: "body.stream_options: Extra inputs are not permitted", before: "stream_options"},
		"reasoning refused": {said: "property 'reasoning_content' is unsupported", before: "reasoning_content"},
		"reasoning needed":  {said: "The `reasoning_content` in the thinking mode must be passed back to the API", before: `!"reasoning_content":""`, after: `"reasoning_content":""`},
		"signature needed":  {said: "Function call is missing a thought_signature", before: "!skip_thought", after: "skip_thought"},
		"role order":        {said: "Unexpected role 'user' after role 'tool'", before: "!I have the results", after: "I have the results"},
		"images":            {status: 500, said: "image input is not supported", before: "image_url", after: "An image was attached"},
		"needs responses":   {said: "Function tools with reasoning_effort are not supported for m. Please use /v1/responses instead.", before: `"messages"`, after: `"input"`},
		"include":           {api: config.APIResponses, said: "Encrypted content is not supported with this model.", before: `"include"`},
		"summary":           {api: config.APIResponses, said: "Your organization must be verified to generate reasoning summaries.", before: `"summary":"auto"`},
		"encrypted content": {api: config.APIResponses, said: "The encrypted content for item rs_1 could not be verified.", before: `"encrypted_content"`},
		"thinking":          {api: config.APIAnthropic, said: "messages.1.content.0: Invalid `signature` in `thinking` block", before: `"signature"`},
		"output limit":      {api: config.APIAnthropic, said: "max_tokens: 9000 > 8192, which is the maximum allowed number of output tokens", before: ":9000", after: `"max_tokens":8192`},
		"budget":            {api: config.APIAnthropic, said: "adaptive thinking is not supported on this model", before: "adaptive", after: `"budget_tokens":4500`},
		"cache marks":       {api: config.APIAnthropic, said: "cache_control: extra inputs are not permitted", before: "cache_control"},
	} {
		t.Run(name, func(t *testing.T) {
			server, e := serve(t, cmp.Or(c.api, config.APIChat), working, scripted.Reply{Status: cmp.Or(c.status, 400), Text: c.said})
			e.MaxOutput, e.Effort = 9000, "high"
			client := connect.New(e, nil)
			request := asking(append(answered(t, mustStream(t, client, asking()), 1), picture(), calling("1"), result("1", "r"))...)
			mustStream(t, client, request)
			mustStream(t, client, request)
			requests := server.Requests()
			if len(requests) != 4 {
				t.Fatalf("got %d requests, want 4", len(requests))
			}
			holds(t, string(requests[1].Body), c.before)
			holds(t, string(requests[2].Body), cmp.Or(c.after, "!"+c.before))
			equal(t, "the next request", string(requests[3].Body), string(requests[2].Body))
		})
	}
}

func TestAChangeThatDoesNotHelpIsForgotten(t *testing.T) {
	echo := scripted.Reply{Status: 400, Text: "bad request: {stream_options: ...}"}
	server, e := serve(t, config.APIChat, echo, echo)
	client := connect.New(e, nil)
	_, _, err := stream(t, client, asking())
	_ = faultOf(t, err, llm.Refused)
	equal(t, "requests", len(server.Requests()), 2)
	mustStream(t, client, asking())
	holds(t, string(lastRequest(server).Body), "stream_options")
}

func TestLaterThinkingSurvivesARefusedSignature(t *testing.T) {
	server, e := serve(t, config.APIAnthropic, working, scripted.Reply{Status: 400, Text: "Invalid `signature` in `thinking` block"}, working)
	client, request := connect.New(e, nil), asking()
	for step := range 3 {
		request.Messages = append(request.Messages, answered(t, mustStream(t, client, request), step)...)
	}
	messages := lastRequest(server).Messages
	equal(t, "reasoning", [2]string{messages[1].Reasoning, messages[4].Reasoning}, [2]string{"", working.Reasoning})
}

func TestOneRefusedImageDoesNotBarTheNext(t *testing.T) {
	server, e := serve(t, config.APIAnthropic, scripted.Reply{Status: 400, Text: "image exceeds 5 MB maximum"})
	client := connect.New(e, nil)
	reply := mustStream(t, client, asking(picture()))
	mustStream(t, client, asking(picture(), reply.Message, picture()))
	holds(t, outline(lastRequest(server)), "refused it. Tell the user so.] | assistant:Done. | user:[image]")
}

func TestBaseURLWithoutV1(t *testing.T) {
	eachAPI(t, func(t *testing.T, api string) {
		server, e := serve(t, api)
		e.BaseURL = strings.TrimSuffix(e.BaseURL, "v1")
		equal(t, "text", mustStream(t, connect.New(e, nil), asking()).Message.Text(), "Done.")
		equal(t, "requests", len(server.Requests()), 1)
		models, err := connect.Models(t.Context(), e)
		if err != nil || len(models) != 1 || models[0] != scripted.Model {
			t.Errorf("got the models %q, %v", models, err)
		}
	})
}
