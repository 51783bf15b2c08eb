// Package notebook shows a Jupyter notebook as plain text, and changes the source of its cells and no other byte.
package notebook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

// Named reports whether a file's name is a notebook's.
func Named(name string) bool { return strings.EqualFold(path.Ext(name), ".ipynb") }

// Notebook is a parsed file of nbformat 4.
type Notebook struct {
	data  []byte
	cells []cell
}

type cell struct {
	kind    string
	source  multiline
	outputs []output
	// raw is the JSON of the source, which ends at end in the file.
	raw json.RawMessage
	end int
}

// multiline is nbformat's text: a string, or a list of strings to be joined.
type multiline string

func (m *multiline) UnmarshalJSON(raw []byte) error {
	var parts []string
	if json.Unmarshal(raw, &parts) != nil {
		return json.Unmarshal(raw, (*string)(m))
	}
	*m = multiline(strings.Join(parts, ""))
	return nil
}

// Parse reports false for what is not a notebook with at least one cell.
func Parse(data []byte) (*Notebook, bool) {
	body := bytes.TrimPrefix(data, []byte("\ufeff"))
	decoder := json.NewDecoder(bytes.NewReader(body))
	n := &Notebook{data: data}
	err := members(decoder, func(key string) error {
		if key != "cells" {
			return decoder.Decode(new(json.RawMessage))
		}
		return within(decoder, '[', func() error {
			c, err := parseCell(decoder)
			c.end += len(data) - len(body)
			n.cells = append(n.cells, c)
			return err
		})
	})
	_, end := decoder.Token()
	return n, err == nil && errors.Is(end, io.EOF) && len(n.cells) > 0
}

func parseCell(decoder *json.Decoder) (c cell, err error) {
	err = members(decoder, func(key string) error {
		switch key {
		case "cell_type":
			return decoder.Decode(&c.kind)
		case "outputs":
			return decoder.Decode(&c.outputs)
		case "source":
			err := decoder.Decode(&c.raw)
			c.end = int(decoder.InputOffset())
			return err
		}
		return decoder.Decode(new(json.RawMessage))
	})
	return c, errors.Join(err, json.Unmarshal(c.raw, &c.source))
}

// members calls visit, which has to read the value, for each key of an object.
func members(decoder *json.Decoder, visit func(key string) error) error {
	return within(decoder, '{', func() error {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		return visit(key)
	})
}

// within calls next until the object or array that opens at the decoder's place is used up.
func within(decoder *json.Decoder, open json.Delim, next func() error) error {
	if token, err := decoder.Token(); err != nil || token != open {
		return fmt.Errorf("%v is missing", open)
	}
	for decoder.More() {
		if err := next(); err != nil {
			return err
		}
	}
	_, err := decoder.Token()
	return err
}
