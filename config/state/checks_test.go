package state_test

import (
	"testing"

	"sayso/config/state"
)

func TestAnswersToAnOfferOfChecksAreReadAndWrittenAsTheirSample(t *testing.T) {
	const sample = "testdata/checks-v1"
	dir := t.TempDir()
	must(t, state.Open(dir).SetChecks("/home/dev/yes", []string{"go vet ./..."}))
	must(t, state.Open(dir).SetChecks("/home/dev/no", nil))
	equal(t, contents(t, dir), contents(t, sample))

	kept, yes := state.Open(sample).Checks("/home/dev/yes")
	none, no := state.Open(sample).Checks("/home/dev/no")
	_, unasked := state.Open(sample).Checks("/home/dev/unasked")
	equal(t, append(kept, none...), []string{"go vet ./..."})
	equal(t, []bool{yes, no, unasked}, []bool{true, true, false})
}
