package wire

import (
	"maps"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// Fields are JSON values by their path, such as "tool_calls.0.extra_content". Nil removes a field.
type Fields map[string]any

// Overlay holds what go-openai's types cannot express, to be laid over the JSON that it makes of them.
type Overlay struct {
	Request Fields
	// Messages is empty, or has an entry for each of the request's messages.
	Messages []Fields
}

func (o Overlay) apply(body []byte) ([]byte, error) {
	if !slices.ContainsFunc(o.Messages, func(f Fields) bool { return len(f) > 0 }) {
		return o.Request.apply(body)
	}
	// Each change copies what it is made in, so a message is changed apart from the rest.
	changed := make([]byte, 0, len(body)+len(body)/8)
	copied := 0
	for i, message := range gjson.GetBytes(body, "messages").Array() {
		end := message.Index + len(message.Raw)
		fields, err := o.Messages[i].apply(body[message.Index:end])
		if err != nil {
			return nil, err
		}
		changed = append(append(changed, body[copied:message.Index]...), fields...)
		copied = end
	}
	return o.Request.apply(append(changed, body[copied:]...))
}

func (f Fields) apply(object []byte) (_ []byte, err error) {
	for _, path := range slices.Sorted(maps.Keys(f)) {
		if f[path] == nil {
			object, err = sjson.DeleteBytes(object, path)
		} else {
			object, err = sjson.SetBytes(object, path, f[path])
		}
		if err != nil {
			return nil, err
		}
	}
	return object, nil
}
