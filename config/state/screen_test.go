package state_test

import (
	"testing"

	"sayso/config/state"
)

func TestTheScreensFileIsReadAndWrittenAsItsSample(t *testing.T) {
	const sample = "testdata/screen-v1"
	dir := t.TempDir()
	equal(t, []bool{state.Open(dir).EventsHidden(), state.Open(sample).EventsHidden()}, []bool{false, true})
	must(t, state.Open(dir).SetEventsHidden(true))
	equal(t, contents(t, dir), contents(t, sample))
}
