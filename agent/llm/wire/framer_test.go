package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func frames(body io.Reader) (events []string, end string) {
	f, err := newFramer(io.NopCloser(body), &Server{})
	for err == nil {
		var event []byte
		if event, err = f.RecvRaw(); err == nil {
			events = append(events, string(event))
		}
	}
	return events, err.Error()
}

// Any bytes give the same events, of one line each, however the network splits them.
// And any text that is sent as a well-formed event comes out as it went in.
func FuzzFraming(f *testing.F) {
	for _, seed := range []string{
		"data: {\"a\":1}\n\ndata: [DONE]\n\n",
		"\xef\xbb\xbf: wait\r\n\r\nevent: x\r\ndata: {\"a\":\r\ndata: {}}\r\n\r\n",
		"data:{}\rdata:{}\revent: error\rdata: boom\r\r",
		"data: {}\n\n{\"error\":\"bare\"}",
		"{\n\"choices\": []\n}",
		"<html>", "dat",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		events, end := frames(bytes.NewReader(body))
		if split, splitEnd := frames(iotest.OneByteReader(bytes.NewReader(body))); !slices.Equal(events, split) || end != splitEnd {
			t.Fatalf("whole: %q, %s; a byte at a time: %q, %s", events, end, split, splitEnd)
		}
		if i := slices.IndexFunc(events, func(event string) bool { return event == "" || strings.ContainsAny(event, "\r\n") }); i >= 0 {
			t.Fatalf("the event %q is not one line", events[i])
		}
		event, _ := json.Marshal(map[string]string{"text": string(body)})
		for _, gap := range []string{"\n\n", "\r\n\r\n", "\r", "\n\n: wait\n\n"} {
			got, _ := frames(strings.NewReader(fmt.Sprintf("data: %s%sdata: %s", event, gap, event)))
			if !slices.Equal(got, []string{string(event), string(event)}) {
				t.Fatalf("%s twice with %q between gave %q", event, gap, got)
			}
		}
	})
}
