package notebook

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sayso/tools/shell"
)

// The most of one output's text that is shown.
const (
	maxOutputLines = 12
	maxOutputWidth = 200
)

type output struct {
	Text    multiline                  `json:"text"`
	Data    map[string]json.RawMessage `json:"data"`
	Error   string                     `json:"ename"`
	Message string                     `json:"evalue"`
}

// Text returns each cell as a line that names it, its source, and what it gave. Bulky outputs are only named.
func (n *Notebook) Text() string {
	var text strings.Builder
	for i, c := range n.cells {
		fmt.Fprintf(&text, "[cell %d: %s]\n%s\n", i+1, oneLine(c.kind), c.source)
		for _, line := range c.outputLines() {
			text.WriteString(line + "\n")
		}
	}
	return text.String()
}

func (c cell) outputLines() (lines []string) {
	for _, o := range c.outputs {
		text := o.Text
		if o.Error != "" {
			text = multiline(o.Error + ": " + o.Message)
		}
		for _, kind := range slices.Sorted(maps.Keys(o.Data)) {
			if kind != "text/plain" || json.Unmarshal(o.Data[kind], &text) != nil {
				lines = append(lines, fmt.Sprintf("[output: %s, %d bytes, not shown]", oneLine(kind), len(o.Data[kind])))
			}
		}
		all := slices.Collect(strings.Lines(shell.Clean(string(text))))
		for _, line := range all[:min(len(all), maxOutputLines)] {
			lines = append(lines, "[output] "+oneLine(line))
		}
		if len(all) > maxOutputLines {
			lines = append(lines, fmt.Sprintf("[output: %d more lines, not shown]", len(all)-maxOutputLines))
		}
	}
	return lines
}

func oneLine(text string) string {
	line, _, _ := strings.Cut(shell.Clean(text), "\n")
	if short := fmt.Sprintf("%.*s", maxOutputWidth, line); short != line {
		return short + "…"
	}
	return line
}
