package chat

import (
	"bytes"
	"encoding/json"

	"github.com/tidwall/gjson"

	"sayso/agent/llm/wire"
)

// detail is an entry of OpenRouter's reasoning_details. Fields that are not known here go back too.
type detail map[string]json.RawMessage

// details joins the pieces of each entry, as a signature covers the whole of its text.
type details struct {
	out     *wire.Builder
	entries []detail
	// words is the text so far of the last entry, and field is where it belongs.
	words []byte
	field string
}

// add takes a chunk's entries and returns the readable text in them.
func (d *details) add(list gjson.Result) (text string) {
	var pieces []detail
	if list.IsArray() {
		_ = json.Unmarshal([]byte(list.Raw), &pieces) // An entry that is not an object stays empty.
		d.out.Count(len(list.Raw))
	}
	for _, piece := range pieces {
		field := map[string]string{`"reasoning.text"`: "text", `"reasoning.summary"`: "summary"}[string(piece["type"])]
		if !d.continues(piece, field) {
			d.closeEntry()
			d.out.Count(wire.BlockBytes)
			d.entries = append(d.entries, detail{})
			d.field = field
		}
		last := d.entries[len(d.entries)-1]
		for name, value := range piece {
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
