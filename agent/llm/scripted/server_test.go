package scripted_test

import (
	"net/http"
	"strings"
	"testing"

	"sayso/agent/llm/scripted"
)

// The clients' tests rest on these rules, so each must be seen to bite.
func TestRequestsThatBreakARuleAreRefused(t *testing.T) {
	const (
		chat, responses, anthropic = "/chat/completions", "/responses", "/messages"

		user   = `{"role":"user","content":"a"},`
		call   = `{"role":"assistant","tool_calls":[{"id":"1","function":{"name":"f","arguments":"{}"}}]},`
		result = `{"role":"tool","tool_call_id":"1","content":"r"},`
		use    = `{"role":"assistant","content":[{"type":"tool_use","id":"1","name":"f","input":{}}]},`
		used   = `{"role":"user","content":[{"type":"tool_result","tool_use_id":"1","content":"r"}]},`
	)
	for _, c := range []struct{ path, history, want string }{
		{chat, "", "history is empty"},
		{chat, user + call, "no result"},
		{chat, user + call + user + result, "no result"},
		{chat, user + result, "answer an open call"},
		{chat, user + call + strings.Replace(result, `"r"`, `""`, 1), "must have content"},
		{chat, user + call + result + call + result, "used twice"},
		{chat, user + strings.Replace(call, "{}", "{", 1) + result, "JSON object"},
		{chat, user + `{"role":"assistant","content":null},`, "neither content nor calls"},
		{responses, user + `{"type":"reasoning"},` + user, "required following item"},
		{responses, user + `{"type":"reasoning","encrypted_content":"x"},{"role":"assistant","content":"b"},`, "could not be verified"},
		{responses, user + `{"type":"function_call","call_id":"1","name":"f","arguments":"{}"},`, "no result"},
		{anthropic, user + user, "take turns"},
		{anthropic, user + use, "end with a user"},
		{anthropic, user + use + used, "must define tools"},
		{anthropic, user + strings.Replace(use, `"1"`, `"f:0"`, 1), "only letters"},
		{anthropic, user + `{"role":"assistant","content":" "},` + user, "non-whitespace"},
		{anthropic, user + `{"role":"assistant","content":[{"type":"thinking","thinking":"a","signature":"x"}]},` + user, "signature"},
	} {
		server, err := scripted.Start()
		if err != nil {
			t.Fatal(err)
		}
		history := "[" + strings.TrimSuffix(c.history, ",") + "]"
		request, _ := http.NewRequest(http.MethodPost, server.URL()+c.path, strings.NewReader(`{"model":"m","stream":true,"max_tokens":1,"messages":`+history+`,"input":`+history+`}`))
		request.Header.Set("anthropic-version", "1")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if refused := strings.Join(server.Refused(), "; "); response.StatusCode != http.StatusBadRequest || !strings.Contains(refused, c.want) {
			t.Errorf("%s %s: got %s, %q; want %q", c.path, history, response.Status, refused, c.want)
		}
		server.Close()
	}
}
