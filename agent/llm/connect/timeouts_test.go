package connect_test

import (
	"io"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"sayso/agent/llm"
	"sayso/agent/llm/connect"
	"sayso/agent/llm/scripted"
	"sayso/config"
)

type step struct {
	after time.Duration
	send  string
}

// slowly sends its steps by the fake clock, and then keeps the connection open in silence.
func slowly(steps ...step) transport {
	return func(r *http.Request) io.Reader {
		reader, writer := io.Pipe()
		go func() {
			<-r.Context().Done()
			writer.CloseWithError(r.Context().Err())
		}()
		go func() {
			for _, s := range steps {
				select {
				case <-time.After(s.after):
					_, _ = io.WriteString(writer, s.send)
				case <-r.Context().Done():
					return
				}
			}
		}()
		return reader
	}
}

func TestTimeouts(t *testing.T) {
	word, end := sse(says("a")), sse(finish("stop"), "[DONE]")
	var allDay []step
	for range 1440 {
		allDay = append(allDay, step{time.Minute, ": busy\n\n"})
	}
	for name, c := range map[string]struct {
		steps  []step
		quirks config.Quirks
		stalls bool
		took   time.Duration
	}{
		"a first token after six minutes": {steps: []step{{6 * time.Minute, word + end}}, took: 6 * time.Minute},
		"keep-alives for a day":           {steps: append(append([]step{{0, word}}, allDay...), step{0, end}), took: 24 * time.Hour},
		"silent thought":                  {steps: []step{{0, sse(delta(`"reasoning":"a"`))}, {9 * time.Minute, word + end}}, took: 9 * time.Minute},
		"a call that comes whole":         {steps: []step{{0, word}, {30 * time.Minute, end}}, quirks: config.Quirks{WholeCalls: true}, took: 30 * time.Minute},
		"silence after the finish":        {steps: []step{{0, word + sse(finish("stop"))}}, took: 15 * time.Second},
		"silence in the answer":           {steps: []step{{0, word}}, stalls: true, took: 2 * time.Minute},
		"silence from the start":          {stalls: true, took: time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				e := inMemory(t, config.APIChat, slowly(c.steps...))
				e.Quirks = c.quirks
				start := time.Now()
				_, _, err := stream(t, connect.New(e, nil), asking())
				equal(t, "time", time.Since(start).Round(time.Second), c.took)
				if c.stalls {
					holds(t, faultOf(t, err, llm.Transient).Error(), "stalled", c.took.String())
				} else if err != nil {
					t.Fatal(err)
				}
			})
		})
	}
}

func TestTheTimeoutGrowsForASlowServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := inMemory(t, config.APIChat, slowly(step{0, sse(says("a"))}, step{5 * time.Minute, sse(says("b"), "[DONE]")}))
		retries := 0
		reply, err := llm.StreamWithRetry(t.Context(), connect.New(e, nil), asking(), nil, func(error, int, time.Duration) { retries++ })
		if err != nil || reply.Message.Text() != "ab" || retries != 2 {
			t.Errorf("got %q, %v after %d retries", reply.Message.Text(), err, retries)
		}
	})
}

func TestStallOnARealConnection(t *testing.T) {
	eachAPI(t, func(t *testing.T, api string) {
		_, e := serve(t, api, scripted.Reply{Text: "So", Hold: make(chan struct{})})
		e.StallTimeout = 30 * time.Millisecond
		_, _, err := stream(t, connect.New(e, nil), asking())
		holds(t, faultOf(t, err, llm.Transient).Error(), "sent nothing for 30ms", "stall_timeout")
	})
}
