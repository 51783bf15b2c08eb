package connect_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"sayso/agent/llm"
	"sayso/agent/llm/connect"
	"sayso/agent/llm/scripted"
)

// BenchmarkStep500 is a whole exchange with a history of 1,000 messages and about 1 MB, every reply with reasoning.
func BenchmarkStep500(b *testing.B) {
	for _, api := range apis {
		b.Run(api, func(b *testing.B) {
			body := scriptedBody(b, api, scripted.Reply{Reasoning: "I should read it.", Text: "Reading.", Calls: working.Calls[:1]})
			client := connect.New(inMemory(b, api, func(r *http.Request) io.Reader {
				b.SetBytes(r.ContentLength)
				return bytes.NewReader(body)
			}), nil)
			request := asking()
			for step := range 500 {
				reply, err := client.Stream(b.Context(), asking(), nil)
				if err != nil {
					b.Fatal(err)
				}
				id := fmt.Sprintf("id%07d", step)
				reply.Message.Calls()[0].ID = id
				request.Messages = append(request.Messages, reply.Message, result(id, strings.Repeat("12: \tif a < b { return \"less\" }\n", 50)))
			}
			run(b, client, request)
		})
	}
}

// BenchmarkDeltas decodes a reply of 1,000 deltas.
func BenchmarkDeltas(b *testing.B) {
	for _, api := range apis {
		b.Run(api, func(b *testing.B) {
			body := scriptedBody(b, api, scripted.Reply{Text: strings.Repeat("sixteen letters ", 1000)})
			run(b, connect.New(inMemory(b, api, func(*http.Request) io.Reader { return bytes.NewReader(body) }), nil), asking())
		})
	}
}

func run(b *testing.B, client llm.Client, request llm.Request) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := client.Stream(b.Context(), request, nil); err != nil {
			b.Fatal(err)
		}
	}
}
