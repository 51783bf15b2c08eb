package scripted

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// maxChatTools is OpenAI's limit on chat completions.
const maxChatTools = 128

var namePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`) })

// addTool applies OpenAI's and Moonshot's rules to a tool, or Anthropic's on its API.
func (r *Request) addTool(name string, parameters json.RawMessage) error {
	if !namePattern().MatchString(name) || slices.Contains(r.Tools, name) {
		return fmt.Errorf("the tool name %q must be unique and match %s", name, namePattern())
	}
	r.Tools = append(r.Tools, name)
	if err := checkSchema(parameters, r.API == "anthropic"); err != nil {
		return fmt.Errorf("invalid schema for function '%s': %w", name, err)
	}
	return nil
}

func checkSchema(parameters json.RawMessage, anthropic bool) error {
	var root object
	if json.Unmarshal(parameters, &root) != nil || root["type"] != "object" {
		return fmt.Errorf("its type must be object: %s", parameters)
	}
	refused := []string{"oneOf", "anyOf", "allOf"}
	if !anthropic {
		refused = append(refused, "enum", "not")
	}
	for _, keyword := range refused {
		if root[keyword] != nil {
			return fmt.Errorf("it may not have %s at the top level", keyword)
		}
	}
	if anthropic {
		return nil
	}
	return checkInside(map[string]any(root), root)
}

func checkInside(value any, root map[string]any) error {
	inner, _ := value.([]any)
	if schema, ok := value.(map[string]any); ok {
		types, _ := schema["type"].([]any)
		if (schema["type"] == "array" || slices.Contains(types, "array")) && schema["items"] == nil {
			return fmt.Errorf("array schema missing items: %v", schema)
		}
		var target map[string]any
		if reference, ok := schema["$ref"].(string); ok && strings.HasPrefix(reference, "#/") {
			target = root
			for _, step := range strings.Split(reference, "/")[1:] {
				target, _ = target[step].(map[string]any)
			}
		}
		for keyword, field := range schema {
			if keyword != "$ref" && target[keyword] != nil {
				return fmt.Errorf("conflicting keywords found after $ref expansion: %s", keyword)
			}
			if !slices.Contains([]string{"default", "examples", "const", "enum"}, keyword) {
				inner = append(inner, field)
			}
		}
	}
	for _, field := range inner {
		if err := checkInside(field, root); err != nil {
			return err
		}
	}
	return nil
}
