// Package schema reshapes a tool's JSON schema into what every model server takes.
// MCP servers may use all of JSON Schema, and one schema that is refused fails the whole request.
package schema

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"sayso/agent/llm"
)

// object is a JSON schema. Its keywords are open-ended, and all but a few pass through unread.
type object = map[string]any

// Portable returns the tool with a schema that is no stricter than its own, and that strict servers take.
// A tool that needs no change is returned byte for byte.
func Portable(tool llm.ToolSpec) llm.ToolSpec {
	r := reshaper{original: decode(tool.Parameters)}
	if r.original == nil {
		return tool
	}
	schema := r.reshape(r.original, true).(object)
	if conditions := r.flatten(schema); len(conditions) > 0 {
		tool.Description = strings.TrimSpace(tool.Description + "\n\nThe arguments must also match this JSON schema: " + string(encode(conditions)))
		r.changed = true
	}
	if r.changed {
		tool.Parameters = encode(schema)
	}
	return tool
}

type reshaper struct {
	original object
	changed  bool
}

// reshape returns a copy of a schema, or of a list of them, that is fit to be sent at any depth.
func (r *reshaper) reshape(value any, inline bool) any {
	if list, ok := value.([]any); ok {
		list = slices.Clone(list)
		for i := range list {
			list[i] = r.reshape(list[i], inline)
		}
		return list
	}
	schema, ok := value.(object)
	if !ok {
		return value
	}
	schema = maps.Clone(schema)
	if target := r.target(schema); clashes(schema, target) {
		// Moonshot refuses a keyword that stands both beside a reference and in its target.
		// What is copied in is not expanded again, as a schema may refer to itself.
		r.changed = true
		if inline {
			delete(schema, "$ref")
			fill(schema, target)
			return r.reshape(schema, false)
		}
		maps.DeleteFunc(schema, func(keyword string, _ any) bool { return keyword != "$ref" && target[keyword] != nil })
	}
	types, _ := schema["type"].([]any)
	if schema["items"] == nil && (schema["type"] == "array" || slices.ContainsFunc(types, func(t any) bool { return t == "array" })) {
		schema["items"] = object{}
		r.changed = true
	}
	for keyword, inner := range schema {
		switch keyword {
		case "items", "prefixItems", "additionalProperties", "contains", "anyOf", "oneOf", "allOf", "not", "if", "then", "else":
			schema[keyword] = r.reshape(inner, inline)
		case "properties", "patternProperties", "$defs", "definitions":
			if named, ok := inner.(object); ok {
				named = maps.Clone(named)
				for name := range named {
					named[name] = r.reshape(named[name], inline)
				}
				schema[keyword] = named
			}
		}
	}
	return schema
}

// target returns the part of the tool's schema that a reference points to, or nil.
func (r *reshaper) target(schema object) object {
	reference, _ := schema["$ref"].(string)
	pointer, local := strings.CutPrefix(reference, "#/")
	if !local {
		return nil
	}
	target := r.original
	for step := range strings.SplitSeq(pointer, "/") {
		target, _ = target[step].(object)
	}
	return target
}

func clashes(schema, target object) bool {
	for keyword := range target {
		if keyword != "$ref" && schema[keyword] != nil {
			return true
		}
	}
	return false
}

// flatten takes from the top of a schema the keywords that are refused there, and returns them.
// The properties of their branches become the schema's own.
func (r *reshaper) flatten(schema object) (conditions object) {
	conditions = object{}
	forms := map[string][]any{}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf", "enum", "not"} {
		condition, present := schema[keyword]
		if !present {
			continue
		}
		conditions[keyword] = condition
		delete(schema, keyword)
		branches, _ := condition.([]any)
		for _, branch := range branches {
			branch, _ := branch.(object)
			if target := r.target(branch); target != nil {
				branch = r.reshape(target, false).(object)
			}
			properties, _ := branch["properties"].(object)
			for name, form := range properties {
				forms[name] = append(forms[name], form)
			}
		}
	}
	if len(conditions) == 0 {
		return nil
	}
	properties := object{}
	for name, all := range forms {
		properties[name] = all[0]
		if all = slices.CompactFunc(all, func(a, b any) bool { return bytes.Equal(encode(a), encode(b)) }); len(all) > 1 {
			properties[name] = object{"anyOf": all}
		}
	}
	own, _ := schema["properties"].(object)
	maps.Copy(properties, own)
	schema["type"] = "object"
	schema["properties"] = properties
	return conditions
}

// fill gives a schema the keywords that it lacks.
func fill(schema, from object) {
	for keyword, value := range from {
		if schema[keyword] == nil {
			schema[keyword] = value
		}
	}
}

func decode(data []byte) (schema object) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&schema) // What is not an object is left for the server to judge.
	return schema
}

func encode(value any) []byte {
	data, _ := json.Marshal(value) // It was decoded from JSON.
	return data
}
