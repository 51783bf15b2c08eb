package notebook_test

import (
	"bytes"
	"testing"

	"sayso/tools/notebook"
)

// FuzzNotebook checks that unchanged sources give the same file, and changed ones a notebook that holds them.
func FuzzNotebook(f *testing.F) {
	f.Add(`{"cells":[{"source":["a\n", "b"],"outputs":[{"text":"t","ename":"E"}]},{"source":[ ]}]}`)
	f.Add("\ufeff" + `{"m":{},"cells":[{"cell_type":"code","source":"a\n"}]}`)
	f.Fuzz(func(t *testing.T, file string) {
		book, ok := notebook.Parse([]byte(file))
		if !ok {
			return
		}
		if same, err := book.WithSources(book.Sources()); err == nil && string(same) != file {
			t.Fatalf("it became %q", same)
		}
		edited := bytes.ReplaceAll(book.Sources(), []byte("a"), []byte("\"x\"\ny"))
		data, err := book.WithSources(edited)
		if err != nil {
			return
		}
		if again, ok := notebook.Parse(data); !ok || !bytes.Equal(again.Sources(), edited) {
			t.Errorf("it became %q", data)
		}
	})
}
