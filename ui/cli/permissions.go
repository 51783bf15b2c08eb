package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"sayso/agent/gate"
	"sayso/agent/policy"
)

func (inv *invocation) permissionsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "permissions [COMMAND]",
		Short: "say whether a command would run, ask or be refused, and why",
		Args:  atMost(1),
		RunE:  inv.withApp(func(a *app) error { return a.explainPermissions(asJSON) }),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, `answer in JSON; without COMMAND, for each line {"name", "arguments"} of stdin`)
	return cmd
}

// toolCall is a line of input to `sayso permissions --json`, and judgement the answer to it.
type toolCall struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

type judgement struct {
	Decision string   `json:"decision"`
	Reason   string   `json:"reason"`
	Rules    []string `json:"rules"`
}

func (a *app) explainPermissions(asJSON bool) error {
	if strings.TrimSpace(a.prompt()) == "" && (!asJSON || len(a.words) > 0) {
		return usagef("give the command in quotes, as in: sayso permissions 'go test ./...'")
	}
	for _, warning := range a.warnings() {
		complain("%s", warning)
	}
	permissions := gate.NewPermissions(a.dirs, a.ws.Root(), a.rules(), func() {})
	if err := permissions.Load(); err != nil {
		complain("%v", err)
	}
	judge := gate.NewJudge(permissions, a.ws)
	if len(a.words) == 0 {
		return judgeLines(judge)
	}
	arguments, err := json.Marshal(map[string]string{"command": a.prompt()})
	if err != nil {
		return err
	}
	decision := judge.Decide("bash", arguments)
	answer := judgementOf(decision)
	if asJSON {
		return printJSON(answer)
	}
	say("%s: %s", answer.Decision, answer.Reason)
	for _, warning := range decision.Warnings {
		say("warning: %s", warning)
	}
	if len(answer.Rules) > 0 {
		say("to allow it: %s", strings.Join(answer.Rules, ", "))
	}
	return nil
}

// judgeLines answers each line as it comes, so that a program can keep the pipe open.
func judgeLines(judge gate.Judge) error {
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, largestInput)
	for number := 1; lines.Scan(); number++ {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if len(line) == 0 {
			continue
		}
		var call toolCall
		if err := json.Unmarshal(line, &call); err != nil || call.Name == "" {
			return usagef(`line %d of standard input is not a call such as {"name": "bash", "arguments": {"command": "ls"}}`, number)
		}
		if err := printJSON(judgementOf(judge.Decide(call.Name, call.Arguments))); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return usagef("a line of standard input is over the limit of %d MB", largestInput>>20)
	}
	return lines.Err()
}

func judgementOf(d policy.Decision) judgement {
	j := judgement{Decision: d.Outcome.String(), Reason: d.Reason, Rules: []string{}}
	for _, rule := range d.Rules {
		j.Rules = append(j.Rules, rule.String())
	}
	return j
}
