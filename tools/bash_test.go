package tools_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"sayso/tools"
	"sayso/tools/shell"
)

func TestBash(t *testing.T) {
	runner := shell.NewRunner(t.TempDir(), []string{"PATH=" + os.Getenv("PATH")})
	defer runner.Close()
	bash, err := tools.Builtin().Find("bash")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		arguments, output, summary string
		network, unsuccessful      bool
	}{
		{arguments: `{"command":"echo hi","network":"true"}`, output: "hi\n[exit code 0]", summary: "exit 0", network: true},
		{arguments: `{"command":"echo no >&2; exit 2"}`, output: "no\n[exit code 2]", summary: "exit 2", unsuccessful: true},
		{arguments: `{"command":"sleep 60","timeout":"1"}`, output: "timed out after 1 s", summary: "timed out", unsuccessful: true},
		{arguments: `{"command":"seq 20"}`, output: "12 of 20 lines left out", summary: "exit 0"},
		{arguments: `{}`, output: `[tool] The argument "command" is missing`},
		{arguments: `{"command":" "}`, output: "[tool] The command is empty"},
		{arguments: `{"command":"ls","timeout":120000}`, output: "[tool] The timeout is in seconds, from 1 to 600"},
	} {
		args, _ := tools.ParseArgs(json.RawMessage(c.arguments))
		var result tools.Result
		plan, err := bash.Plan(&tools.Env{Shell: runner, MaxLines: 10}, args)
		if err == nil {
			result, err = plan.Run(t.Context(), nil)
		}
		if err != nil {
			result.Output = err.Error()
		} else if plan.Command != args.Target() || plan.Network != c.network {
			t.Errorf("%s: plan %+v", c.arguments, plan)
		}
		if !strings.Contains(result.Output, c.output) || result.Summary != c.summary || result.Unsuccessful != c.unsuccessful {
			t.Errorf("%s: %+v", c.arguments, result)
		}
	}
}
