package scripted_test

import (
	"fmt"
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
		{chat, user + strings.Replace(call, `"f"`, `"f.g"`, 1) + result, "valid name"},
		{chat, user + call + strings.Replace(result, `"r"`, `[{"type":"image_url"}]`, 1), "may hold an image"},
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
		history := "[" + strings.TrimSuffix(c.history, ",") + "]"
		wantRefusal(t, c.path, `"messages":`+history+`,"input":`+history, c.want)
	}
}

func TestToolsThatBreakARuleAreRefused(t *testing.T) {
	const plain = `{"type":"object"}`
	tool := func(name, schema string) string {
		fields := fmt.Sprintf(`"name":%q,"parameters":%s,"input_schema":%[2]s`, name, schema)
		return `{` + fields + `,"function":{` + fields + `}}`
	}
	all, openAI := []string{"/chat/completions", "/responses", "/messages"}, []string{"/chat/completions", "/responses"}
	for _, c := range []struct {
		paths       []string
		tools, want string
	}{
		{all, tool("a.b", plain), "must be unique and match"},
		{all, tool(strings.Repeat("a", 65), plain), "must be unique and match"},
		{all, tool("a", plain) + "," + tool("a", plain), "must be unique and match"},
		{all, tool("a", `{}`), "type must be object"},
		{all, tool("a", `{"type":"object","anyOf":[]}`), "anyOf at the top level"},
		{openAI, tool("a", `{"type":"object","not":{}}`), "not at the top level"},
		{openAI, tool("a", `{"type":"object","properties":{"a":{"anyOf":[{"type":["array"]}]}}}`), "missing items"},
		{openAI, tool("a", `{"type":"object","properties":{"a":{"$ref":"#/$defs/A","title":"a"}},"$defs":{"A":{"title":"b"}}}`), "conflicting keywords"},
		{all[:1], strings.Repeat("{},", 128) + "{}", "maximum length 128"},
	} {
		for _, path := range c.paths {
			wantRefusal(t, path, `"tools":[`+c.tools+`]`, c.want)
		}
	}
}

func wantRefusal(t *testing.T, path, fields, want string) {
	t.Helper()
	server, err := scripted.Start()
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	request, _ := http.NewRequest(http.MethodPost, server.URL()+path, strings.NewReader(`{"model":"m","stream":true,"max_tokens":1,`+fields+`}`))
	request.Header.Set("anthropic-version", "1")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	if refused := strings.Join(server.Refused(), "; "); response.StatusCode != http.StatusBadRequest || !strings.Contains(refused, want) {
		t.Errorf("%s %s: got %s, %q; want %q", path, fields, response.Status, refused, want)
	}
}
