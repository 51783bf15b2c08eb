package tools_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"sayso/tools/blob"
	"sayso/tools/lines"
)

func numbered(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "line %d\n", i+1)
	}
	return text.String()
}

func TestReadGivesCleanText(t *testing.T) {
	for name, file := range map[string]string{
		"plain": "é\n\nb\n", "unended": "é\n\nb", "mixed": "é\r\n\rb\n", "mark": "\ufeffé\n\nb\n",
		"wide": "\xff\xfe\xe9\x00\r\x00\n\x00\n\x00b\x00", "x.latin": "\xe9\n\nb\n",
	} {
		p := newProject(t, tree{name: file, ".editorconfig": "[*.latin]\ncharset=latin1"})
		wantText(t, p.read(name), "1: é\n2: \n3: b")
		if p.known[name] != blob.Hash([]byte(file)) {
			t.Errorf("%s: the hash is not that of the file's bytes", name)
		}
	}
}

func TestReadRanges(t *testing.T) {
	text := numbered(50000)
	p := newProject(t, tree{"f": text})
	wantText(t, p.call("read", arguments{"filePath": "f", "offset": "40000", "limit": 2.0}),
		"40000: line 40000\n40001: line 40001\n[Lines 40000-40001 of 50000. Go on with offset=40002.]")
	if p.known["f"] != blob.Hash([]byte(text)) {
		t.Error("the hash is not that of the whole file")
	}
	wantText(t, p.call("read_file", arguments{"path": "f", "offset": 50000, "limit": 1e30}), "50000: line 50000")
	wantParts(t, p.read("f"), "2000: line 2000\n[Lines 1-2000 of 50000, cut at the limit of 2000 lines. Go on with offset=2001.]")
	wantParts(t, p.call("read_file", arguments{"path": "f", "offset": 50001}), "[tool] f has only 50000 lines")
	wantParts(t, p.call("read_file", arguments{"path": "f", "offset": -3}), "[tool] offset")
	p.env.MaxBytes = 1024
	if got := p.read("f"); len(got) > 1024 || !strings.Contains(got, "limit of 1 KB") {
		t.Errorf("%d bytes: %s", len(got), got)
	}
}

func TestReadOddFiles(t *testing.T) {
	p := newProject(t, tree{"dir/x": "", "empty": "", "binary": "\x7fELF\x00", "stray": "caf\xe9\n", "long": strings.Repeat("é", 3000) + "\nb"})
	wantParts(t, p.read("dir"), "[tool] dir is a folder", "list_files")
	wantParts(t, p.read("empty/x"), "[tool] empty/x does not exist")
	wantParts(t, p.read("empty"), "empty is empty")
	wantParts(t, p.read("binary"), "binary file of 5 bytes")
	wantParts(t, p.read("stray"), "1: caf\ufffd\n[")
	wantText(t, p.read("long"), "1: "+strings.Repeat("é", 2000)+"… [line cut at 2000 characters]\n2: b\n[1 line cut. Read the rest of line 1 with offset=1 column=2001.]")
}

func TestHugeLineTakesBoundedMemory(t *testing.T) {
	// The needle lies across the place where the line is first cut into parts.
	p := newProject(t, tree{"f": strings.Repeat("x", lines.MaxLine-3) + "needle" + strings.Repeat("x", 20<<20) + "\nlast\n"})
	for _, c := range []struct {
		tool string
		args arguments
		want string
	}{
		{"read_file", arguments{"path": "f"}, "characters]\n2: last"},
		{"grep", arguments{"pattern": "needle", "context": 1}, "xneedlex"},
		{"grep", arguments{"pattern": "last"}, "f:2:last"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		wantParts(t, p.call(c.tool, c.args), c.want)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 20<<20 {
			t.Errorf("%s allocated %d MB", c.tool, allocated>>20)
		}
	}
	if p.known["f"] != "" {
		t.Error("a file too large to edit was hashed")
	}
}
