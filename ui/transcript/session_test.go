package transcript_test

import (
	"fmt"
	"strings"
	"testing"

	"sayso/agent/event"
	"sayso/agent/llm"
	"sayso/diffview/paint"
	"sayso/diffview/paint/painttest"
	"sayso/ui/transcript"
)

var theme = paint.NewTheme(true, paint.TrueColour)

func pane(width, height int, events ...event.Event) *transcript.Model {
	m := transcript.New(theme)
	m.SetSize(width, height)
	for _, e := range events {
		m.Apply(e)
	}
	return m
}

func screen(m *transcript.Model) string { return painttest.Text(m.View()) }

func topRow(m *transcript.Model) string { return strings.TrimSpace(painttest.Text(m.View()[:1])) }

// rowOf returns the first row on screen that holds text.
func rowOf(t *testing.T, m *transcript.Model, text string) int {
	t.Helper()
	before, _, found := strings.Cut(screen(m), text)
	if !found {
		t.Fatalf("%q is not on screen:\n%s", text, screen(m))
	}
	return strings.Count(before, "\n")
}

func absent(t *testing.T, m *transcript.Model, text string) {
	t.Helper()
	if strings.Contains(screen(m), text) {
		t.Fatalf("%q is on screen:\n%s", text, screen(m))
	}
}

func asked(number int, text string) event.UserMessage {
	return event.UserMessage{Number: number, Source: event.FromPrompt, Text: text}
}

func replied(reasoning, text string) event.ModelEnd {
	return event.ModelEnd{Message: llm.Message{Parts: []llm.Part{{Type: llm.ReasoningPart, Text: reasoning}, {Type: llm.TextPart, Text: text}}}}
}

func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

var (
	cart = event.FileChange{
		Path: "cart.go", Before: event.Stored{Hash: "a"}, After: event.Stored{Hash: "b"}, Added: 2, Removed: 2,
		Preview: "@@ -8,3 +8,3 @@\n func Total(items []Item) int {\n-\tsum := items[0].Price\n+\tsum := 0\n \tfor _, item := range items {\n" +
			"@@ -28 +28 @@\n-\treturn total * 90 / 100\n+\treturn total * 85 / 100 // 割引\n\\ No newline at end of file\n",
	}
	format = event.FileChange{Path: "format.go", After: event.Stored{Hash: "c"}, Added: 9, Preview: "@@ -0,0 +1,9 @@\n+package shop\n+\n… 7 more changed lines\n"}
)

// session returns the durable events of a session that has one of everything.
func session() []event.Event {
	first := asked(1, "the cart tests fail, fix them")
	first.Attachments = []event.Attachment{{Name: "cart_test.go"}, {Name: "trace.png"}}
	cut := replied("", "The discount is applied in `Discount`, which")
	cut.Interrupted = true
	return []event.Event{
		event.RunStart{}, first,
		replied("**Finding the panic**\n\nThe trace points at an index out of range. I should run the tests first.", "I'll run the tests."),
		event.ToolStart{ID: "1", Name: "bash", Target: "go test ./..."},
		event.ToolEnd{ID: "1", Name: "bash", Status: event.Done, DurationMS: 1200, Details: event.Details{Summary: "exit 1", Unsuccessful: true}},
		event.ToolStart{ID: "2", Name: "read_file", Target: "carts.go"},
		event.ToolEnd{ID: "2", Name: "read_file", Status: event.Failed, ErrorKind: "tool", Output: "[tool] carts.go does not exist\nTry cart.go"},
		event.ToolStart{ID: "3", Name: "read_file", Target: "cart.go"},
		event.ToolEnd{ID: "3", Name: "read_file", Status: event.Done},
		replied("", "## Cause\n\n`Total` starts from the **first item**, so an empty cart panics.\n\n- start from zero\n- add the formatter\n\n```go\nsum := 0 // was items[0]\n```"),
		event.ReviewClose{Declined: []string{"README.md"}, Message: "no docs yet", Comments: []event.Note{{Path: "cart.go", Line: 28, EndLine: 28, Text: "why?", Replies: []event.Reply{{Text: "is 85 right?"}}}}},
		event.FilesChanged{Cause: event.ByEdit, Files: []event.FileChange{cart, format}},
		event.UserMessage{Source: event.FromSayso, Text: "never shown"},
		event.ToolStart{ID: "4", Name: "bash", Target: "go generate ./..."},
		event.ToolEnd{ID: "4", Name: "bash", Status: event.Done, DurationMS: 310, Details: event.Details{Summary: "exit 0"}},
		event.FilesChanged{Cause: event.ByCommand, Files: []event.FileChange{{Path: "logo.png", Before: event.Stored{Hash: "d"}, Binary: true}}, Uncovered: []string{"dump.sql: over 5 MB"}},
		event.RunEnd{Status: event.Completed, Steps: 3, DurationMS: 12_400, Usage: llm.Usage{InputTokens: 4400, CachedTokens: 3100, OutputTokens: 658, Cost: 0.02}},
		event.UserMessage{Source: event.FromShell, Text: "$ git status --short\n M cart.go\n?? format.go\n"},
		asked(2, "and the discount?"),
		event.Notice{Text: "The server is busy (429); trying again in 2s."},
		event.Notice{Text: "The server seems to have cut the prompt.", Warning: true},
		event.Compaction{Summary: "so far"}, cut,
		event.RunEnd{Status: event.RunInterrupted, Steps: 1, DurationMS: 2100},
		asked(3, "go on"),
		event.RunEnd{Status: event.RunFailed, Error: "Nothing answers at http://localhost:11434/v1. Start the server, or name another with --base-url.", DurationMS: 3},
	}
}
