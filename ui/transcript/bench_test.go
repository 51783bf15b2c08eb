package transcript_test

import (
	"fmt"
	"strings"
	"testing"

	"sayso/agent/event"
)

const section = "## Step\n\nThe **reader** in `input.go` loses the last record when the input has no final newline, so the total is short by one.\n\n" +
	"- read to the end\n- flush the rest\n\n```go\nfunc flush(rest []byte) int {\n\tif len(rest) == 0 {\n\t\treturn 0\n\t}\n\treturn len(rest) // bytes\n}\n```\n\n"

func conversation(messages int) []event.Event {
	var history []event.Event
	for i := range messages / 2 {
		history = append(history, asked(i+1, "go on"), replied("", strings.Repeat(section, 14)))
	}
	return history
}

func BenchmarkFrame(b *testing.B) {
	for _, messages := range []int{10, 10_000} {
		m := pane(110, 40, event.Loaded{History: conversation(messages)})
		b.Run(fmt.Sprint("still/", messages), func(b *testing.B) {
			for b.Loop() {
				m.View()
			}
		})
		b.Run(fmt.Sprint("resize/", messages), func(b *testing.B) {
			for width := 100; b.Loop(); width ^= 1 {
				m.SetSize(width, 40)
				m.View()
			}
		})
	}
}

// BenchmarkLongHistory works on 10,000 messages of 20 MB in all.
func BenchmarkLongHistory(b *testing.B) {
	loaded := event.Loaded{History: conversation(10_000)}
	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			pane(110, 40, loaded).View()
		}
	})
	b.Run("find", func(b *testing.B) {
		for b.Loop() {
			pane(110, 40, loaded).Find("the total")
		}
	})
}

// BenchmarkStream draws a frame after every eight pieces of 32 bytes.
func BenchmarkStream(b *testing.B) {
	for _, shape := range []struct{ name, start, unit string }{
		{"mixed", "", section},
		{"code", "```go\n", "\ttotal += price(items[i], \"net\") // one more line of the same function\n"},
		{"list", "", "- one more item of the **same** list\n"},
		{"table", "| Name | Count |\n|---|--:|\n", "| one more row of the `same` table | 12 |\n"},
		{"paragraph", "", "One more sentence of the *same* paragraph. "},
	} {
		for _, size := range []int{200_000, 2_000_000} {
			text := shape.start + strings.Repeat(shape.unit, size/len(shape.unit))
			b.Run(fmt.Sprintf("%s/%dKB", shape.name, size/1000), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					m := pane(110, 40)
					for at := 0; at < len(text); at += 32 {
						m.Apply(event.MessageUpdate{Text: text[at:min(at+32, len(text))]})
						if at%256 == 0 {
							m.View()
						}
					}
				}
			})
		}
	}
}
