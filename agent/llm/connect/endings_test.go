package connect_test

import (
	"strings"
	"testing"

	"sayso/agent/llm"
	"sayso/agent/llm/connect"
	"sayso/agent/llm/scripted"
	"sayso/config"
)

func TestAReplyThatTheServerStoppedIsNeverAnAnswer(t *testing.T) {
	const chat, responses, anthropic, half = config.APIChat, config.APIResponses, config.APIAnthropic, "Half a"
	for _, c := range []struct {
		api, text, finish string
		kind              llm.ErrorKind
		unfinished        bool
	}{
		{api: chat, finish: "function_call_filter: MALFORMED_FUNCTION_CALL", kind: llm.Transient},
		{api: chat, text: half, finish: "function_call_filter: SOMETHING_NEW", kind: llm.Transient},
		{api: chat, text: half, finish: "OTHER", kind: llm.Transient},
		{api: chat, text: half, finish: "content_filter: RECITATION", kind: llm.Refused},
		{api: chat, text: half, finish: "content_filter: SOMETHING_NEW", kind: llm.Refused},
		{api: chat, text: half, finish: "SAFETY", kind: llm.Refused},
		{api: chat, text: half, finish: "PROHIBITED_CONTENT", kind: llm.Refused},
		{api: chat, text: "\n", finish: "SOMETHING_NEW", kind: llm.Transient},
		{api: chat, text: "Whole.", finish: "eos"},
		{api: chat, finish: "stop"},
		{api: anthropic, text: half, finish: "model_context_window_exceeded", kind: llm.Overflow},
		{api: anthropic, text: half, finish: "pause_turn", unfinished: true},
		{api: responses, text: half, finish: "max_messages", unfinished: true},
		{api: responses, text: half, finish: "something_new", unfinished: true},
		{api: responses, text: half, finish: "content_filter", kind: llm.Refused},
	} {
		t.Run(c.api+" "+c.finish, func(t *testing.T) {
			_, e := serve(t, c.api, scripted.Reply{Text: c.text, Finish: c.finish})
			reply, _, err := stream(t, connect.New(e, nil), asking())
			switch {
			case c.kind == llm.Overflow:
				holds(t, faultOf(t, err, c.kind).Error(), "context window")
			case c.kind != "":
				holds(t, faultOf(t, err, c.kind).Error(), c.finish)
			case err != nil || c.unfinished != (reply.Unfinished != nil):
				t.Fatalf("got %+v, %v", reply.Unfinished, err)
			case c.unfinished:
				holds(t, reply.Unfinished.Cause, c.finish)
			}
		})
	}
}

func TestReasoningAloneIsNoAnswer(t *testing.T) {
	eachAPI(t, func(t *testing.T, api string) {
		_, e := serve(t, api, scripted.Reply{Reasoning: "Hm."}, scripted.Reply{Reasoning: "Hm.", Truncated: true}, working)
		client := connect.New(e, nil)
		holds(t, mustStream(t, client, asking()).Unfinished.Cause, "only reasoning")
		holds(t, mustStream(t, client, asking()).Unfinished.Cause, "output limit")
		equal(t, "with calls", mustStream(t, client, asking()).Unfinished, nil)
	})
}

func TestCallWrittenAsText(t *testing.T) {
	const (
		call   = `{"name": "read", "arguments": {"path": "a"}}`
		tagged = "<function=read>\n<parameter=path>\na\n</parameter>\n</function>\n</tool_call>"
		fenced = "```json\n" + call + "\n```"
		runs   = `read{"path":"a"}`
		told   = "the model is told"
		stays  = ""
	)
	for text, want := range map[string]string{
		call: runs,
		"\n<tool_call>\n" + call + "\n</tool_call>":    runs,
		"<tool_call>[" + call + "]</tool_call>":        runs,
		"[TOOL_CALLS][" + call + "]":                   runs,
		`[TOOL_CALLS]read[ARGS]{"path": "a"}`:          runs,
		`{"name":"read","parameters":{"path":"a"}}`:    runs,
		"Reading. " + tagged:                           runs,
		"Reading. <tool_call>\n" + tagged:              runs,
		"Reading. <tool_call>" + call + "</tool_call>": runs,
		"<function=read><parameter=path>1<2</parameter><parameter=limit>5</parameter></function>": `read{"limit":5,"path":"1<2"}`,

		fenced:                                told,
		"I will read it:\n" + fenced + "\n":   told,
		"I will read it: " + call:             told,
		"[" + call + "," + call + "]":         told,
		tagged + tagged:                       told,
		tagged + " That reads it.":            told,
		"<function=read><parameter=path>oops": told,
		`[TOOL_CALLS]read[ARGS]{"path":`:      told,

		"A call looks so:\n" + fenced + "\nIt reads a file.":     stays,
		"Qwen writes:\n```\n" + tagged + "\n```\nIt reads.":      stays,
		"Qwen writes `<tool_call>" + call + "</tool_call>`":      stays,
		"If a < b, see [1] on <tool_call> tags. <":               stays,
		`{"name":"launch","arguments":{}}`:                       stays,
		`{"name":"read"}`:                                        stays,
		`{"name":"read","description":"Reads.","parameters":{}}`: stays,
	} {
		for _, body := range []string{letters(text), sse(says(text), finish("stop"))} {
			reply := mustStream(t, play(t, config.APIChat, body), asking())
			got, left := callsOf(reply), text
			if got != "" {
				left = map[bool]string{true: "Reading. "}[strings.HasPrefix(text, "Reading. ")]
			}
			if reply.Unfinished != nil {
				got += told
			}
			equal(t, text, got, want)
			equal(t, "left as text", reply.Message.Text(), left)
		}
	}
	eachAPI(t, func(t *testing.T, api string) {
		_, e := serve(t, api, scripted.Reply{Reasoning: "Hm.", Text: "Reading. " + tagged})
		client := connect.New(e, nil)
		reply := mustStream(t, client, asking())
		equal(t, "calls", callsOf(reply), runs)
		mustStream(t, client, asking(answered(t, reply, 1)...))
	})
}

func TestALongWriteNamesItsFileWhileItStreams(t *testing.T) {
	long := strings.Repeat("x", 3000)
	eachAPI(t, func(t *testing.T, api string) {
		path := strings.Repeat("é/", 60) + "a.go" // It spans two pieces.
		for arguments, want := range map[string]string{
			`{"path": "` + path + `", "content": "` + long + `"}`:                     path,
			`{"input": "*** Begin Patch\n*** Add File: ` + path + `\n+` + long + `"}`: path,
			`{"content": "{\"path\": \"no\"}` + long + `", "path": "late"}`:           "",
		} {
			_, e := serve(t, api, scripted.Calling(scripted.Call{Name: "write", Arguments: arguments}))
			_, err := connect.New(e, nil).Stream(t.Context(), asking(), func(d llm.Delta) {
				if d.Path != want && (d.Path != "" || d.ArgumentBytes > 500) {
					t.Errorf("after %d bytes the path is %q", d.ArgumentBytes, d.Path)
				}
			})
			equal(t, "error", err, nil)
		}
	})
}
