package skill

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// document is a Markdown file with front matter.
type document struct {
	fields map[string]string // as written
	body   string
}

// parse keeps each field by itself, so that one that is not valid YAML spoils no other.
func parse(text string) (doc document, closed bool) {
	doc = document{fields: map[string]string{}, body: strings.TrimSpace(text)}
	isRule := func(line string) bool { return strings.TrimRight(line, " \t") == "---" }
	line, rest, more := strings.Cut(doc.body, "\n")
	if !isRule(line) {
		return doc, true
	}
	var lines []string
	for {
		if !more {
			return doc, false
		}
		if line, rest, more = strings.Cut(rest, "\n"); isRule(line) {
			break
		}
		lines = append(lines, line)
	}
	doc.body = strings.TrimSpace(rest)
	for start, next := 0, 1; start < len(lines); start, next = next, next+1 {
		for next < len(lines) && (lines[next] == "" || strings.IndexAny(lines[next], " \t-") == 0) {
			next++
		}
		if key, rest, ok := strings.Cut(strings.Join(lines[start:next], "\n"), ":"); ok {
			doc.fields[strings.ToLower(strings.TrimSpace(key))] = rest
		}
	}
	return doc, true
}

// get reads a field as one line. A list has its items joined by commas.
func (d document) get(name string) string {
	text, ok := d.fields[name]
	if !ok {
		return ""
	}
	var field struct{ Value yaml.Node }
	// To YAML, " #" in plain text starts a comment, which is seldom what the writer of a description meant.
	if yaml.Unmarshal([]byte("value: "+text), &field) == nil && (field.Value.LineComment == "" || !strings.Contains(field.Value.Value, " ")) {
		var items []string
		if field.Value.Kind == yaml.ScalarNode {
			text = field.Value.Value
		} else if field.Value.Decode(&items) == nil {
			text = strings.Join(items, ",")
		}
	}
	return oneLine(text)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// description falls back on the body's first paragraph.
func (d document) description() string {
	text := d.get("description")
	if text == "" {
		paragraph, _, _ := strings.Cut(d.body, "\n\n")
		text = oneLine(strings.TrimLeft(paragraph, "# "))
	}
	return shorten(strings.TrimSpace(text+" "+d.get("when_to_use")), maxDescription)
}

func (d document) is(field, wanted string) bool { return strings.EqualFold(d.get(field), wanted) }

func (d document) list(field string) []string {
	return strings.FieldsFunc(d.get(field), func(r rune) bool { return r == ',' || r == ' ' })
}

// shorten cuts text to at most limit bytes.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len("…")], "") + "…"
}
