package tools

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"strings"
)

// Args are the arguments of one call. The zero value has none.
type Args struct {
	raw    json.RawMessage
	fields map[string]json.RawMessage
}

// ParseArgs reads a JSON object. Nothing at all counts as an empty one, and one encoded twice is unwrapped.
func ParseArgs(raw json.RawMessage) (Args, error) {
	var inner string
	if json.Unmarshal(raw, &inner) == nil {
		raw = json.RawMessage(inner)
	}
	if raw = bytes.TrimSpace(raw); len(raw) == 0 {
		return Args{}, nil
	}
	if raw[0] != '{' {
		return Args{}, Errorf("The arguments must be one JSON object. Send the call again.")
	}
	a := Args{raw: raw}
	if err := json.Unmarshal(raw, &a.fields); err != nil {
		return Args{}, Errorf("The arguments are not valid JSON (%v). Send the call again with one complete JSON object.", err)
	}
	return a, nil
}

// Raw returns the arguments as a JSON object.
func (a Args) Raw() json.RawMessage {
	if a.raw == nil {
		return json.RawMessage("{}")
	}
	return a.raw
}

// Target returns what the call is about, for a row on the screen: its command, pattern, path or name.
func (a Args) Target() string {
	for _, name := range []string{"command", "pattern", "path", "name", "url"} {
		if value, err := a.Text(name); err == nil && value != "" {
			return value
		}
	}
	return ""
}

// spellings returns the names that models use for an argument, the right one first.
func spellings(name string) []string {
	switch name {
	case "path":
		return []string{name, "file_path", "filePath", "fileName", "file_name", "filename", "file", "directory", "dir"}
	case "name":
		return []string{name, "fileName", "file_name", "filename"}
	case "content":
		return []string{name, "contents", "file_text"}
	case "old_string":
		return []string{name, "oldString", "old_content", "old_str", "old_text", "oldText"}
	case "new_string":
		return []string{name, "newString", "new_content", "new_str", "new_text", "newText"}
	case "replace_all":
		return []string{name, "replaceAll"}
	case "ignore_case":
		return []string{name, "ignoreCase", "case_insensitive", "-i"}
	case "pattern":
		return []string{name, "query", "regex"}
	case "glob":
		return []string{name, "include"}
	case "context":
		return []string{name, "context_lines", "-C", "-A", "-B"}
	case "cwd":
		return []string{name, "workdir", "working_directory", "working_dir", "directory"}
	case "command":
		return []string{name, "cmd"}
	}
	return []string{name}
}

// find returns an argument's JSON, or nil. Null counts as absent.
func (a Args) find(name string) json.RawMessage {
	for _, spelling := range spellings(name) {
		if raw, ok := a.fields[spelling]; ok && string(raw) != "null" {
			return raw
		}
	}
	return nil
}

// unquoted returns the content of a JSON string, and any other value as it was written.
func unquoted(raw json.RawMessage) string {
	var value string
	if json.Unmarshal(raw, &value) != nil {
		return string(raw)
	}
	return value
}

// String returns a required argument. It may be empty, but not absent.
func (a Args) String(name string) (string, error) {
	if a.find(name) == nil {
		return "", Errorf("The argument %q is missing. Send the call again with it.", name)
	}
	return a.Text(name)
}

// Text returns an optional string, or "". A number or boolean is taken as it was written.
func (a Args) Text(name string) (string, error) {
	raw := a.find(name)
	if raw != nil && (raw[0] == '{' || raw[0] == '[') {
		return "", Errorf("The argument %q must be a string, not an object or array. Send the call again.", name)
	}
	return unquoted(raw), nil
}

// Int returns an optional whole number, or fallback.
func (a Args) Int(name string, fallback int) (int, error) {
	value := strings.TrimSpace(unquoted(a.find(name)))
	if value == "" {
		return fallback, nil
	}
	n, err := strconv.ParseFloat(value, 64)
	if err != nil || n != math.Trunc(n) {
		return 0, Errorf("The argument %q must be a whole number, not %.40s. Send the call again.", name, value)
	}
	return int(max(math.MinInt32, min(n, math.MaxInt32))), nil
}

// Bool returns an optional boolean, or false.
func (a Args) Bool(name string) (bool, error) {
	value := unquoted(a.find(name))
	switch strings.ToLower(strings.TrimSpace(value)) {
	case "true", "1", "yes":
		return true, nil
	case "", "false", "0", "no":
		return false, nil
	}
	return false, Errorf("The argument %q must be true or false, not %.40s. Send the call again.", name, value)
}

// refuse fails if the call sets a switch, or a "name=value", that another assistant's tool has and ours
// lacks. Most unknown arguments are harmless, but passing over these would do what the model did not mean.
func (a Args) refuse(advice string, settings ...string) error {
	for _, setting := range settings {
		name, value, valued := strings.Cut(setting, "=")
		if on, _ := a.Bool(name); on && !valued || valued && unquoted(a.find(name)) == value {
			return Errorf("This tool has no argument %q, so nothing was done. %s", name, advice)
		}
	}
	return nil
}
