package activity

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"sayso/diffview/paint"
	"sayso/ui/pager"
)

// A detail shows one call's arguments and output in full.
type detail struct {
	*pager.Pager
	call *call
	// output and ended say which state of the call the text shows.
	output string
	ended  bool
}

func (m *Model) openDetail(c *call) {
	m.detail = &detail{Pager: pager.New(c.describe), call: c, output: c.output, ended: c.end != nil}
	m.detail.Follow = c.end == nil && c.output != ""
	m.fitDetail()
	m.detail.Follow = c.end == nil
}

func (m *Model) fitDetail() {
	const headRows = 2
	d := m.detail
	if ended := d.call.end != nil; d.output != d.call.output || d.ended != ended {
		d.output = d.call.output
		d.ended = ended
		d.Changed()
	}
	d.Fit(m.theme, m.width, m.height-headRows)
}

// detailView is the call's own row, a rule, and the text.
func (m *Model) detailView() []string {
	m.fitDetail()
	position := strings.TrimRight(" "+m.detail.Position(), " ")
	rule := paint.Line{{Text: strings.Repeat("─", max(m.width-len(position), 0)), Style: m.theme.Border}, {Text: position, Style: m.theme.Faint}}
	head := []string{m.callRow(m.detail.call, m.width).Truncate(m.width).Render(), rule.Truncate(m.width).Render()}
	return append(head, m.detail.Rows()...)[:m.height]
}

// describe lists the arguments in their order, and then the output.
func (c *call) describe(theme *paint.Theme, width int) string {
	var sections []string
	section := func(title, text string) { sections = append(sections, pager.Section(theme, width, title, text)) }
	decoder := json.NewDecoder(bytes.NewReader(c.Arguments))
	if token, err := decoder.Token(); err != nil || token != json.Delim('{') {
		section("arguments", "The model's arguments were not a JSON object.")
	}
	for decoder.More() {
		var value json.RawMessage
		name, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			break
		}
		section(fmt.Sprint(name), readable(value))
	}
	switch {
	case c.end != nil:
		section("output", c.end.Output)
	default:
		section("output so far", paint.Clean(c.output))
	}
	return strings.Join(sections, "\n\n")
}

func readable(value json.RawMessage) string {
	var text string
	if value[0] == '"' && json.Unmarshal(value, &text) == nil {
		return text
	}
	var indented bytes.Buffer
	if json.Indent(&indented, value, "", "  ") != nil {
		return string(value)
	}
	return indented.String()
}
