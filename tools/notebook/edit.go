package notebook

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
)

// These lines stand for those of Text that are not source, so that nothing matches them.
const (
	cellMark   = "\x1e\uf8ff\n"
	outputMark = "\x1f\uf8ff\n"
)

var errCrossesCells = errors.New("the change reaches beyond one cell; change each cell by itself")

// Sources returns the text to edit: Text, line for line, with all but the cells' sources blanked out.
func (n *Notebook) Sources() []byte {
	var text bytes.Buffer
	for _, c := range n.cells {
		text.WriteString(cellMark + string(c.source) + "\n" + strings.Repeat(outputMark, len(c.outputLines())))
	}
	return text.Bytes()
}

// WithSources returns the file as it is once Sources has become edited.
func (n *Notebook) WithSources(edited []byte) ([]byte, error) {
	sources := strings.Split(string(edited), cellMark)
	if len(sources) != len(n.cells)+1 || sources[0] != "" {
		return nil, errCrossesCells
	}
	var data []byte
	copied := 0
	for i, c := range n.cells {
		source := strings.TrimSuffix(strings.ReplaceAll(sources[i+1], outputMark, ""), "\n")
		if source != string(c.source) {
			data = append(data, n.data[copied:c.end-len(c.raw)]...)
			data = append(data, c.encode(source)...)
			copied = c.end
		}
	}
	return append(data, n.data[copied:]...), nil
}

// encode writes a source in the layout of the cell's present one. Lines that stay keep their escapes.
func (c cell) encode(source string) []byte {
	var elements []json.RawMessage
	if json.Unmarshal(c.raw, &elements) != nil {
		return quote(source)
	}
	if source == "" {
		return []byte("[]")
	}
	spelt := map[string][]byte{}
	for _, element := range elements {
		var line string
		if json.Unmarshal(element, &line) == nil {
			spelt[line] = element
		}
	}
	var lines [][]byte
	for line := range strings.Lines(source) {
		if spelt[line] == nil {
			spelt[line] = quote(line)
		}
		lines = append(lines, spelt[line])
	}
	const space = " \t\r\n"
	inside := c.raw[1 : len(c.raw)-1]
	before := inside[:len(inside)-len(bytes.TrimLeft(inside, space))]
	after := inside[len(bytes.TrimRight(inside, space)):]
	separator := append([]byte{','}, before...)
	if len(elements) > 1 {
		rest := inside[len(before)+len(elements[0]):]
		separator, _, _ = bytes.Cut(rest, elements[1])
	}
	return bytes.Join([][]byte{{'['}, before, bytes.Join(lines, separator), after, {']'}}, nil)
}

func quote(text string) []byte {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // Any string can be encoded.
	return bytes.TrimSuffix(quoted.Bytes(), []byte("\n"))
}
