package connect_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"sayso/agent/llm"
	"sayso/agent/llm/connect"
)

func TestRequestsFitTheSDKsTypes(t *testing.T) {
	python := os.Getenv("SAYSO_SDK_PYTHON")
	if python == "" {
		t.Skip("set SAYSO_SDK_PYTHON to a Python that has the packages openai and anthropic")
	}
	eachAPI(t, func(t *testing.T, api string) {
		reply := working
		if api == "chat" {
			reply.Reasoning = "" // OpenAI sends none on this API, so none goes back.
		}
		server, e := serve(t, api, reply)
		e.Model = "claude-opus-5-5"
		e.MaxOutput = 4000
		request := asking(append(answered(t, mustStream(t, connect.New(e, nil), asking()), 1), picture(), calling("1"), seen())...)
		request.CacheKey = "K"
		request.Messages = append(request.Messages, llm.Text(llm.Assistant, "From another model."), llm.Text(llm.User, "more"))
		for _, e.Effort = range []string{"", "none", "high"} {
			mustStream(t, connect.New(e, nil), request)
		}
		var bodies bytes.Buffer
		for _, r := range server.Requests() {
			fmt.Fprintf(&bodies, "%s\n", r.Body)
		}
		check := exec.CommandContext(t.Context(), python, "testdata/sdk_types.py", api)
		check.Stdin = &bodies
		if out, err := check.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
	})
}
