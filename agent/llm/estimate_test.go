package llm_test

import (
	"strings"
	"testing"

	"sayso/agent/llm"
)

func TestEstimateCountsEveryPartOfAPrompt(t *testing.T) {
	text := strings.Repeat("word", 1000)
	part := func(p llm.Part) llm.Request { return llm.Request{Messages: []llm.Message{{Parts: []llm.Part{p}}}} }
	for name, request := range map[string]llm.Request{
		"system": {System: text},
		"tool":   {Tools: []llm.ToolSpec{{Description: text}}},
		"text":   part(llm.Part{Type: llm.TextPart, Text: text}),
		"call":   part(llm.Part{Type: llm.CallPart, Call: &llm.Call{Arguments: []byte(text)}}),
		"result": part(llm.Part{Type: llm.ResultPart, Result: &llm.Result{Output: text}}),
		"image":  part(llm.Part{Type: llm.ImagePart, Image: &llm.Image{Data: make([]byte, 1<<20)}}),
	} {
		if got := llm.EstimateTokens(request); got < 1000 || got > 1300 {
			t.Errorf("%s: got %d tokens, want about 1,000", name, got)
		}
	}
}
