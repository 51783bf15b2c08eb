//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/agent/llm/scripted"
	"sayso/ui/terminal/termtest"
)

// BenchmarkStep times a small read from the server's side: from the last byte of one reply to the last byte of the next request.
// The server is a bare one, as the scripted server's checks of a long history would take a core away.
func BenchmarkStep(b *testing.B) {
	const steps, window = 505, 5
	var first, last []time.Duration
	for b.Loop() {
		var gaps []time.Duration
		var replied time.Time
		done := make(chan struct{})
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if _, err := io.Copy(io.Discard, r.Body); err != nil || r.Method != http.MethodPost {
				return
			}
			if !replied.IsZero() {
				gaps = append(gaps, time.Since(replied))
			}
			if len(gaps) == steps {
				close(done)
				<-r.Context().Done()
				return
			}
			arguments := fmt.Sprintf(`{"path":"small.go","offset":%d,"limit":40}`, len(gaps)+1)
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprintf(w, `data: {"choices":[{"delta":{"content":"Reading on.","tool_calls":[{"index":0,"id":"c%d","function":{"name":"read_file","arguments":%q}}]},`+
				`"finish_reason":"tool_calls"}]}`+"\n\ndata: [DONE]\n\n", len(gaps), arguments)
			replied = time.Now()
		}))
		p := newProject(b, map[string]string{"small.go": strings.Repeat("\tif a < b { return \"less\" }\n", 600)})
		u := user{termtest.Start(b, p.bare("--base-url", server.URL, "--model", "bare", "--context-window", "1000000", "--max-steps", "600", "go"), 160, 45)}
		<-done
		u.Press("esc")
		u.quit()
		server.Close()
		first, last = append(first, gaps[0]), append(last, gaps[steps-2*window:]...)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medianMS(first), "ms/step1")
	b.ReportMetric(medianMS(last), "ms/step500")
}

func medianMS(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}

// BenchmarkResume times `sayso -c` on a session of 20 MB, from its launch until the last answer is on the screen.
func BenchmarkResume(b *testing.B) {
	const answer = "## Step\n\nThe **reader** loses the last record.\n\n```go\nfunc flush(rest []byte) int { return len(rest) }\n```\n\n"
	p := newProject(b, map[string]string{"a.go": strings.Repeat("\tif a < b { return \"less\" }\n", 100) + "old\n"},
		scripted.Reply{Reasoning: "Where?", Text: answer, Calls: []scripted.Call{read("a.go"), edit("a.go", "old", "new")}},
		says(strings.Repeat(answer, 10)+"The very end."))
	p.run(0, "-p", "--mode", "edit", "go")
	paths, _ := filepath.Glob(filepath.Join(p.home, ".local/share/sayso/sessions/*/*.jsonl"))
	log, err := os.ReadFile(paths[0])
	must(b, err)
	// The prompt's line is the first that a later turn has too.
	turn := regexp.MustCompile(`(?s){"type":"user_message".*`).Find(log)
	must(b, os.WriteFile(paths[0], append(log, bytes.Repeat(turn, 20<<20/len(turn))...), 0o600))

	for b.Loop() {
		u := user{termtest.Start(b, p.command("-c"), 160, 45)}
		u.WaitFor("The very end.")
		b.StopTimer()
		u.quit()
		b.StartTimer()
	}
}
