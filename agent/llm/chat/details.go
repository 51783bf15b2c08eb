package chat

import (
	"bytes"
	"encoding/json"

	"sayso/agent/llm/wire"
)

// detail is an entry of OpenRouter's reasoning_details. Fields that are not known here go back too.
type detail map[string]json.RawMessage

// details joins the pieces of each entry, as a signature covers the whole of its text.
type details struct {
	entries []detail
	// words is the text so far of the last entry, and field is where it belongs.
	words []byte
	field string
	size  int
}

// add takes a chunk's entries and returns the readable text in them.
func (d *details) add(pieces []detail) (text string) {
	for _, piece := range pieces {
		field := map[string]string{`"reasoning.text"`: "text", `"reasoning.summary"`: "summary"}[string(piece["type"])]
		if !d.continues(piece, field) {
			d.closeEntry()
			d.size += wire.BlockBytes
			d.entries, d.field = append(d.entries, detail{}), field
		}
		last := d.entries[len(d.entries)-1]
		for name, value := range piece {
			d.size += len(value)
			if wire.Present(value) || last[name] == nil {
				last[name] = value
			}
		}
		var words string
		if field != "" && json.Unmarshal(piece[field], &words) == nil {
			d.words = append(d.words, words...)
			text += words
		}
	}
	return text
}

func (d *details) continues(piece detail, field string) bool {
	if field == "" || field != d.field {
		return false
	}
	last := d.entries[len(d.entries)-1]
	// A signature closes an entry: text that follows it is a new thought.
	return bytes.Equal(last["index"], piece["index"]) && (!wire.Present(last["signature"]) || !wire.Present(piece[field]))
}

func (d *details) closeEntry() {
	if len(d.words) > 0 {
		d.entries[len(d.entries)-1][d.field], _ = json.Marshal(string(d.words)) // A string always encodes.
		d.words = nil
	}
}

func (d *details) whole() []detail {
	d.closeEntry()
	return d.entries
}
