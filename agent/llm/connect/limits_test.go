package connect_test

import (
	"io"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"

	"sayso/agent/llm"
	"sayso/agent/llm/connect"
	"sayso/agent/llm/scripted"
	"sayso/config"
)

// endless repeats its text for ever.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.read%len(e.text):])
	e.read += n
	return n, nil
}

func TestAReplyThatNeverStopsIsStopped(t *testing.T) {
	long := strings.Repeat("x", 1<<20)
	for name, c := range map[string]struct{ api, start, repeated string }{
		"text":        {"chat", "", sse(says(long))},
		"white space": {"chat", "", sse(says(strings.Repeat(" ", 1<<20)))},
		"arguments":   {"responses", "", sse(`{"type":"response.function_call_arguments.delta","delta":"` + long + `"}`)},
		"a signature": {"anthropic", "", sse(`{"type":"content_block_delta","delta":{"signature":"` + long + `"}}`)},
		"empty calls": {"chat", "", sse(delta(`"tool_calls":[{"function":{"name":"read","arguments":"{}"}}]`))},
		"one line":    {"chat", "data: ", long},
		"one event":   {"chat", "data: [\n", "data: " + long + "\n"},
		"no stream":   {"chat", "{\n", long + "\n"},
	} {
		t.Run(name, func(t *testing.T) {
			body := &endless{text: c.repeated}
			e := inMemory(t, c.api, func(*http.Request) io.Reader { return io.MultiReader(strings.NewReader(c.start), body) })
			_, err := llm.StreamWithRetry(t.Context(), connect.New(e, nil), asking(), nil, func(cause error, _ int, _ time.Duration) { t.Fatalf("retried %v", cause) })
			holds(t, faultOf(t, err, llm.TooLong).Error(), "32 MB")
			equal(t, "hung up at the limit", body.read < 36<<20, true)
		})
	}
}

func TestALongWriteIsWithinTheLimit(t *testing.T) {
	eachAPI(t, func(t *testing.T, api string) {
		call := scripted.Write("a", strings.Repeat("x", 2<<20))
		_, e := serve(t, api, scripted.Calling(call))
		equal(t, "whole", callsOf(mustStream(t, connect.New(e, nil), asking())) == call.Name+call.Arguments, true)
	})
}

// Copying what is held back at every chunk would show as allocation, which, unlike time, is steady under load.
func TestLeadingLineFeedsCostInProportion(t *testing.T) {
	allocated := func(chunks int) uint64 {
		body := strings.Repeat(sse(says(strings.Repeat("\n", 16))), chunks) + sse(says("a"), finish("stop"))
		client := connect.New(inMemory(t, config.APIChat, func(*http.Request) io.Reader { return strings.NewReader(body) }), nil)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		reply, err := client.Stream(t.Context(), asking(), nil)
		runtime.ReadMemStats(&after)
		if err != nil || len(reply.Message.Text()) != 16*chunks+1 {
			t.Fatalf("got %d bytes, %v", len(reply.Message.Text()), err)
		}
		return after.TotalAlloc - before.TotalAlloc
	}
	if few, many := allocated(1875), allocated(18750); many > 15*few {
		t.Errorf("30,000 line feeds took %d bytes, and 300,000 took %d", few, many)
	}
}
