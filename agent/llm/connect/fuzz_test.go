package connect_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"sayso/agent/llm"
	"sayso/agent/llm/connect"
	"sayso/agent/llm/scripted"
)

// scriptedBody returns the bytes that the scripted server sends for a reply.
func scriptedBody(tb testing.TB, api string, reply scripted.Reply) []byte {
	server, err := scripted.Start(reply)
	if err != nil {
		tb.Fatal(err)
	}
	defer server.Close()
	path := map[string]string{"chat": "/chat/completions", "responses": "/responses", "anthropic": "/messages"}[api]
	const history = `[{"role":"user","content":"hi"}]`
	request, _ := http.NewRequest(http.MethodPost, server.URL()+path, strings.NewReader(`{"model":"m","stream":true,"max_tokens":1,"messages":`+history+`,"input":`+history+`}`))
	request.Header.Set("anthropic-version", "1")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		tb.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return body
}

// Whatever a server sends, the result is an *llm.Error or a message that can be logged and sent again.
func FuzzStream(f *testing.F) {
	for i, api := range apis {
		f.Add(uint8(i), scriptedBody(f, api, working))
	}
	f.Add(uint8(0), []byte(sse(says(`<think>a</think>{"name":"read","arguments":{}}`), "[DONE]")))
	f.Add(uint8(0), []byte(sse(delta(`"reasoning_details":[{"type":"reasoning.text","text":"a"},null],"tool_calls":[{"id":1,"extra_content":{"a":1}}]`), finish("length"))))
	f.Add(uint8(2), []byte("event: error\r\ndata: [{\"error\":{\"code\":\"429\"}}]\r\n"))
	f.Fuzz(func(t *testing.T, api uint8, body []byte) {
		client := connect.New(inMemory(t, apis[int(api)%len(apis)], func(*http.Request) io.Reader { return bytes.NewReader(body) }), nil)
		reply, s, err := stream(t, client, asking())
		if err != nil {
			if _, ok := errors.AsType[*llm.Error](err); !ok {
				t.Fatalf("got %#v", err)
			}
			return
		}
		equal(t, "streamed text", s.text, reply.Message.Text())
		for _, call := range reply.Message.Calls() {
			if !json.Valid(call.Arguments) || call.Arguments[0] != '{' {
				t.Fatalf("arguments %q", call.Arguments)
			}
		}
		mustStream(t, client, asking(answered(t, reply, 1)...))
	})
}

func TestEveryCutIsAnErrorOrTheWholeReply(t *testing.T) {
	eachAPI(t, func(t *testing.T, api string) {
		body := scriptedBody(t, api, working)
		end := 0
		client := connect.New(inMemory(t, api, func(*http.Request) io.Reader { return bytes.NewReader(body[:end]) }), nil)
		for ; end < len(body); end++ {
			if reply, _, err := stream(t, client, asking()); err != nil {
				_ = faultOf(t, err, llm.Transient)
			} else {
				equal(t, "reply", reply.Message.Text()+callsOf(reply), working.Text+`read{"path":"a"} list{}`)
			}
		}
	})
}
