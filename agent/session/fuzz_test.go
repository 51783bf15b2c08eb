package session_test

import (
	"bytes"
	"os"
	"testing"

	"sayso/agent/event"
)

// FuzzLog wants any file to open without a panic, and then to take a prompt that is there at the next start.
func FuzzLog(f *testing.F) {
	sample, err := os.ReadFile("testdata/v1.jsonl")
	must(f, err)
	f.Add(sample)
	f.Add(sample[:len(sample)/2])
	f.Add(bytes.ReplaceAll(sample, []byte("\n"), []byte("\r\n\x00\x00")))
	f.Add([]byte(`{"type":"compaction","keep":-3}` + "\n" + `{"type":"rewound","prompt":7}` + "\n" + `{"type":"intent","cause":"edit"}`))
	f.Add([]byte(`{"type":"model_end","message":{"role":"tool","parts":[{"type":"text","text":"x"}]}}` + "\n" + `{"type":"compaction"}`))
	f.Add([]byte(`{"type":"model_end","message":{"role":"assistant","parts":[{"type":"call"},{"type":"text","text":"x"}]}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		log, path, err := load(t, data)
		if err != nil {
			return // of a newer format
		}
		log.Context.Tokens()
		log.Context.Droppable(log.Context.Tail(10))
		log.Changes.Undoable()
		log.Changes.Redoable()
		must(t, log.Append(prompt("next")))
		written, err := os.ReadFile(path)
		must(t, err)
		again, _, err := load(t, written)
		must(t, err)
		if last, _ := again.History[len(again.History)-1].(event.UserMessage); last.Text != "next" {
			t.Errorf("the last event is %+v", again.History[len(again.History)-1])
		}
	})
}
