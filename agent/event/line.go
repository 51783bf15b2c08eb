package event

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// Line returns the event as a line of JSON whose first field is its type.
func Line(e Event) ([]byte, error) {
	var line bytes.Buffer
	fmt.Fprintf(&line, `{"type":%q`, e.Type())
	fields := line.Len()
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(e); err != nil {
		return nil, fmt.Errorf("encoding %s: %w", e.Type(), err)
	}
	data := line.Bytes()
	if data[fields+1] == '}' {
		return append(data[:fields], "}\n"...), nil
	}
	data[fields] = ','
	return data, nil
}
