package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"sayso/tools/patch"
)

// Args are the arguments of one call. The zero value has none.
type Args struct {
	raw    json.RawMessage
	fields map[string]json.RawMessage
	// unread, if not nil, holds the arguments that have not been asked for, and whether each is other than false.
	// Those in a list stand there after a prefix.
	unread map[string]bool
	prefix string
}

// tracked returns the arguments with none of them read yet.
func (a Args) tracked() Args {
	a.unread = map[string]bool{}
	a.expectReading()
	return a
}

// expectReading leaves out empty values, with which some models fill in every argument that they know of.
func (a Args) expectReading() {
	for name, raw := range a.fields {
		if a.unread != nil && !slices.Contains([]string{"null", `""`, "[]", "{}"}, string(raw)) {
			a.unread[a.prefix+name] = string(raw) != "false"
		}
	}
}

// ignore passes over arguments that are known to make no difference.
func (a Args) ignore(names ...string) {
	for _, name := range names {
		a.find(name)
	}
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

// Target returns what the call is about, for a row on the screen: its command, pattern, path or name, or the files of its patch.
func (a Args) Target() string {
	_, input, scripted := patchInScript(a)
	if !scripted {
		input, _ = a.Text("input") // What is no string names no file.
	}
	if files := patch.Paths(input); len(files) > 0 {
		return strings.Join(files, ", ")
	}
	for _, name := range []string{"command", "pattern", "path", "name", "url", "question", "prompt"} {
		if value, err := a.Text(name); err == nil && value != "" {
			return value
		}
	}
	return ""
}

// spellings holds the other names that models use for an argument.
var spellings = map[string]string{
	"path": "file_path filePath fileName file_name filename file absolute_path target_file notebook_path " +
		"directory dir dir_path directory_path target_directory",
	"name":        "fileName file_name filename",
	"content":     "contents file_text",
	"old_string":  "oldString old_content old_str old_text oldText",
	"new_string":  "newString new_content new_str new_text newText",
	"replace_all": "replaceAll allow_multiple",
	"input":       "patch patchText patch_text",
	"offset":      "start_line startLine",
	"end_line":    "endLine",
	"pattern":     "query regex",
	"glob":        "include",
	"ignore_case": "ignoreCase case_insensitive -i",
	"context":     "context_lines -C",
	"before":      "-B",
	"after":       "-A",
	"head_limit":  "limit max_results",
	"cwd":         "workdir working_directory working_dir directory dir_path",
	"command":     "cmd",
}

// find returns an argument's JSON, or nil. Null counts as absent. Another spelling with another value stays unread.
func (a Args) find(name string) (found json.RawMessage) {
	for spelling := range strings.FieldsSeq(name + " " + spellings[name]) {
		if raw, ok := a.fields[spelling]; ok && string(raw) != "null" && (found == nil || bytes.Equal(raw, found)) {
			found = raw
			delete(a.unread, a.prefix+spelling)
		}
	}
	return found
}

// Spellings returns the names by which the built-in tools take the same argument as by this one.
func Spellings(spelling string) (same []string) {
	for name, others := range spellings {
		if all := strings.Fields(name + " " + others); slices.Contains(all, spelling) {
			same = append(same, all...)
		}
	}
	return same
}

// With returns the arguments with some replaced. A nil value removes one.
func (a Args) With(changes map[string]json.RawMessage) json.RawMessage {
	fields := map[string]json.RawMessage{}
	maps.Copy(fields, a.fields)
	maps.Copy(fields, changes)
	maps.DeleteFunc(fields, func(_ string, value json.RawMessage) bool { return value == nil })
	raw, _ := json.Marshal(fields) // Each value has been parsed once.
	return raw
}

// spelt returns the name under which the call gave an argument.
func (a Args) spelt(name string) string {
	for spelling := range strings.FieldsSeq(name + " " + spellings[name]) {
		if a.fields[spelling] != nil {
			return spelling
		}
	}
	return name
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

// Ints returns an optional list of whole numbers.
func (a Args) Ints(name string) (numbers []int, err error) {
	if value := unquoted(a.find(name)); value != "" && json.Unmarshal([]byte(value), &numbers) != nil {
		return nil, Errorf("The argument %q must be a list of whole numbers, not %.40s. Send the call again.", name, value)
	}
	return numbers, nil
}

// Strings returns an optional list of strings.
func (a Args) Strings(name string) (texts []string, err error) {
	if value := unquoted(a.find(name)); value != "" && json.Unmarshal([]byte(value), &texts) != nil {
		return nil, Errorf("The argument %q must be a list of strings, not %.40s. Send the call again.", name, value)
	}
	return texts, nil
}

// List returns an optional list of objects, which may have been encoded twice.
func (a Args) List(name string) (list []Args, err error) {
	var objects []map[string]json.RawMessage
	if value := unquoted(a.find(name)); value != "" && json.Unmarshal([]byte(value), &objects) != nil {
		return nil, Errorf("The argument %q must be a list of objects. Send the call again.", name)
	}
	for i, fields := range objects {
		one := Args{fields: fields, unread: a.unread, prefix: fmt.Sprintf("%s[%d].", name, i)}
		one.expectReading()
		list = append(list, one)
	}
	return list, nil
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

// refuse fails, with advice, if the call turns on a switch that another assistant's tool has and ours lacks.
func (a Args) refuse(advice string, switches ...string) error {
	for _, name := range switches {
		if on, err := a.Bool(name); on || err != nil {
			return Errorf("This tool has no argument %q, so nothing was done. %s", name, advice)
		}
	}
	return nil
}
