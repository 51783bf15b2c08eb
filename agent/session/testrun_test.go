package session_test

import (
	"os"
	"testing"

	"sayso/agent/event"
)

func TestTheSampleOfATestRunOpens(t *testing.T) {
	record, err := os.ReadFile("testdata/test-run-v1.jsonl")
	must(t, err)
	log, _, err := load(t, append(sample(t), record...))
	must(t, err)
	want := event.TestRun{Command: "go test ./cart", Summary: "exit 1", Failed: true, Content: "33c977fd6482025a364b7e150e9ac542"}
	if got, _ := log.History[len(log.History)-1].(event.TestRun); got != want {
		t.Errorf("got %+v", got)
	}
}
