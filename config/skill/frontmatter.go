package skill

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// document is a Markdown file with front matter. A field that is a list has its items joined by commas.
type document struct {
	fields map[string]string
	body   string
}

// parse reads each field by itself, so that one that is not valid YAML spoils no other.
func parse(text string) (doc document, closed bool) {
	doc = document{fields: map[string]string{}, body: strings.TrimSpace(text)}
	lines := strings.Split(doc.body, "\n")
	isRule := func(line string) bool { return strings.TrimRight(line, " \t") == "---" }
	if !isRule(lines[0]) {
		return doc, true
	}
	end := slices.IndexFunc(lines[1:], isRule) + 1
	if end == 0 {
		return doc, false
	}
	doc.body = strings.TrimSpace(strings.Join(lines[end+1:], "\n"))
	for start, next := 1, 2; start < end; start, next = next, next+1 {
		for next < end && (lines[next] == "" || strings.IndexAny(lines[next], " \t-") == 0) {
			next++
		}
		if key, rest, ok := strings.Cut(strings.Join(lines[start:next], "\n"), ":"); ok {
			doc.fields[strings.ToLower(strings.TrimSpace(key))] = value(rest)
		}
	}
	return doc, true
}

// value reads what follows a field's colon, as one line.
func value(text string) string {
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
	text := d.fields["description"]
	if text == "" {
		paragraph, _, _ := strings.Cut(d.body, "\n\n")
		text = oneLine(strings.TrimLeft(paragraph, "# "))
	}
	return shorten(strings.TrimSpace(text+" "+d.fields["when_to_use"]), maxDescription)
}

func (d document) is(field, wanted string) bool { return strings.EqualFold(d.fields[field], wanted) }

func (d document) list(field string) []string {
	return strings.FieldsFunc(d.fields[field], func(r rune) bool { return r == ',' || r == ' ' })
}

// shorten cuts text to at most limit bytes.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len("…")], "") + "…"
}
