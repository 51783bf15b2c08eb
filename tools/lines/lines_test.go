package lines_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"sayso/tools/lines"
)

func TestBlocksAreWholeCleanLines(t *testing.T) {
	var reader lines.Reader
	// Each shift moves the edges of the blocks to another place in the unit.
	const unit = "é中\r\n\r\r\n\n"
	for shift := range len(unit) {
		for _, mark := range []string{"", "\ufeff"} {
			start := strings.Repeat("x", shift)
			codec, err := reader.Reset(strings.NewReader(mark+start+strings.Repeat(unit, 30000)), func() string { return "" })
			if err != nil || codec.Name() != "UTF-8" {
				t.Fatalf("shift %d: %s, %v", shift, codec.Name(), err)
			}
			var got []byte
			for block, err := reader.Next(); !errors.Is(err, io.EOF); block, err = reader.Next() {
				if err != nil || block[len(block)-1] != '\n' {
					t.Fatalf("shift %d: a block ends inside a line: %v", shift, err)
				}
				got = append(got, block...)
			}
			if string(got) != start+strings.Repeat("é中\n\n\n\n", 30000) {
				t.Errorf("shift %d, mark %q: wrong text", shift, mark)
			}
		}
	}
}
