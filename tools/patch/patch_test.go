package patch_test

import (
	"bytes"
	"slices"
	"testing"

	"sayso/tools/patch"
	"sayso/tools/splice"
)

// FuzzPatch checks that no patch and no file cause a panic, and that a patch of context alone changes no byte.
func FuzzPatch(f *testing.F) {
	f.Add("@@ a\n b\n-c\n+d\n*** End of File", "a\nb\nc")
	f.Add("+x\n@@\n-a\n\n@@\n+y", "\ufeffa\r\n\r\n")
	f.Add(" a\n\n", "\xff\xfea\x00\n\x00\n")
	f.Fuzz(func(t *testing.T, chunks, file string) {
		sections, err := patch.Parse("*** Begin Patch\n*** Update File: f\n" + chunks + "\n*** End Patch")
		if err != nil {
			return
		}
		changes := slices.ContainsFunc(sections[0].Chunks, func(c splice.Chunk) bool {
			return slices.ContainsFunc(c.Lines, func(line splice.ChunkLine) bool { return line.Sign != ' ' })
		})
		made, err := splice.Apply([]byte(file), "", sections[0].Chunks)
		if err == nil && !changes && !bytes.Equal(made.Data, []byte(file)) {
			t.Errorf("%q became %q", file, made.Data)
		}
	})
}
