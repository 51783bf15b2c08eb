package session_test

import (
	"bytes"
	"os"
	"testing"
)

// The records and fields in this sample were added to version 1, whose first readers pass over them.
func TestTheSampleOfAdditionsOpensWholeAndSurvivesBeingWrittenAgain(t *testing.T) {
	data, err := os.ReadFile("testdata/v1-additions.jsonl")
	must(t, err)
	log, _, err := load(t, data)
	must(t, err)
	if log.Comments != 4 || log.Usage.InputTokens != 7 || log.Damaged != 0 {
		t.Errorf("%+v", log.View)
	}
	_, path := save(t, t.TempDir(), append(log.History, log.Pending)...)
	written, err := os.ReadFile(path)
	must(t, err)
	_, want, _ := bytes.Cut(data, []byte("\n"))
	if _, got, _ := bytes.Cut(written, []byte("\n")); !bytes.Equal(got, want) {
		t.Errorf("written again:\n%s", got)
	}
}
