package tools_test

import (
	"os"
	"strings"
	"testing"

	"sayso/tools/workspace"
)

const (
	latin1Config = "[*]\ncharset = latin1\n"
	gbkConfig    = "[*]\ncharset = gbk\n"
)

func TestEditChangesNothingElse(t *testing.T) {
	for _, c := range []struct{ name, config, file, old, updated, want, says string }{
		{name: "LF text in a CRLF file", file: "a\r\nb\r\n", old: "a\nb", updated: "x\ny", want: "x\r\ny\r\n", says: "lines 1-2: 2 lines → 2 lines"},
		{name: "CRLF text in a CRLF file", file: "a\r\nb\r\n", old: "a\r\nb", updated: "x\ny\r\nz", want: "x\r\ny\r\nz\r\n"},
		{name: "CRLF text in an LF file", file: "a\nb\n", old: "a\r\nb", updated: "a\r\nc\r\nb", want: "a\nc\nb\n"},
		{name: "mixed ends", file: "a\r\nb\nc\r\n", old: "c", updated: "c\nd", want: "a\r\nb\nc\r\nd\r\n"},
		{name: "mixed ends inside the match", file: "a\r\nb\nc\r\n", old: "a\nb\nc\n", updated: "z\na\nb\nC\n", want: "z\r\na\r\nb\nC\r\n"},
		{name: "exact ends first", file: "a\r\nb\r\na\nb\n", old: "a\r\nb", updated: "x", want: "x\r\na\nb\n"},
		{name: "lone CR", file: "a\rb\r", old: "a\nb", updated: "a\nx\nb", want: "a\rx\rb\r"},
		{name: "a stray CR is not copied", file: "1%\r9%\nb\nc\n", old: "1%", updated: "a\n1%", want: "a\n1%\r9%\nb\nc\n"},
		{name: "match ends inside a CRLF", file: "a\r\nb\r\n", old: "a\r", updated: "z\r", want: "z\r\nb\r\n"},
		{name: "match starts at a CRLF", file: "a\r\nb\r\n", old: "\nb", updated: "", want: "a\r\n"},
		{name: "byte-order mark", file: "\ufeffa\nb\n", old: "a", updated: "x", want: "\ufeffx\nb\n", says: "-a\n+x"},
		{name: "mark sent back", file: "\ufeffa\n", old: "\ufeffa", updated: "x", want: "\ufeffx\n"},
		{name: "unnamed Latin-1", file: "caf\xe9\nn=1\n", old: "n=1", updated: "n=2", want: "caf\xe9\nn=2\n"},
		{name: "unnamed GBK", file: "\xd6\xd0\x81\x5c n=1\r\n", old: "n=1", updated: "n=2\nm=3", want: "\xd6\xd0\x81\x5c n=2\r\nm=3\r\n"},
		{name: "stray bytes as context", file: "caf\xe9\nth\xea = 1\n", old: "caf\ufffd\nth\ufffd = 1", updated: "x\ncaf\ufffd\nth\ufffd = 2", want: "x\ncaf\xe9\nth\xea = 2\n"},
		{name: "UTF-16LE", file: "\xff\xfe\xe9\x00\r\x00\n\x00n\x00=\x001\x00", old: "1", updated: "😀\n", want: "\xff\xfe\xe9\x00\r\x00\n\x00n\x00=\x00\x3d\xd8\x00\xde\r\x00\n\x00"},
		{name: "UTF-16BE with a lone surrogate", file: "\xfe\xff\xd8\x00\x00n\x001\x00\n", old: "1", updated: "2", want: "\xfe\xff\xd8\x00\x00n\x002\x00\n"},
		{name: "named Latin-1", config: latin1Config, file: "caf\xe9\n", old: "café", updated: "thé à", want: "th\xe9 \xe0\n"},
		{name: "named GBK", config: gbkConfig, file: "\x81\x5c\\\xd6\xd0\n", old: `\`, updated: "文", want: "\x81\x5c\xce\xc4\xd6\xd0\n"},
		{name: "UTF-8 in a Latin-1 project", config: latin1Config, file: "café\n", old: "café", updated: "thé", want: "thé\n"},
		{name: "no final newline", file: "a\nb", old: "b", updated: "c", want: "a\nc"},
		{name: "no final newline, one assumed", file: "a\nb", old: "b\n", updated: "c\n", want: "a\nc"},
		{name: "final newline added", file: "a\r\nb", old: "b", updated: "b\n", want: "a\r\nb\r\n", says: "No newline"},
		{name: "curly quotes and trailing space", file: "“q”  \nb\nc\n", old: "c", updated: "d", want: "“q”  \nb\nd\n"},
		{name: "no expansion", file: "x\n", old: "x", updated: `$$ $& $1 ${x} \1`, want: "$$ $& $1 ${x} \\1\n"},
		{name: "deletion", file: "a\nb\nc\n", old: "b\n", updated: "", want: "a\nc\n", says: "1 line → 0 lines"},
		{name: "spaces for tabs", file: "f {\n\tif a {  \n\t\tb\n\t}\n}\n", old: "    if a {\n        b\n    }", updated: "    if a {\n        if c {\n            b\n        }\n    }",
			want: "f {\n\tif a {  \n\t\tif c {\n\t\t\tb\n\t\t}\n\t}\n}\n", says: "own indentation"},
		{name: "two spaces for tabs", file: "\t\ta\n", old: "    a", updated: "    a {\n      b\n  }", want: "\t\ta {\n\t\t\tb\n\t}\n"},
		{name: "tabs for spaces", file: "f:\n  a\n  b\n", old: "\ta\n\tb\n", updated: "\ta\n\t\tc\n\n\tb\n", want: "f:\n  a\n    c\n\n  b\n"},
		{name: "indentation left out", file: "class A:\n    def f():\n        a\n        b\n", old: "a\nb", updated: "if x:\n    a\nb", want: "class A:\n    def f():\n        if x:\n            a\n        b\n"},
		{name: "first indentation left out", file: "\ta\n\tb\n", old: "a\n    b", updated: "A\n    b\n    c", want: "\tA\n\tb\n\tc\n"},
		{name: "block comment", file: "\t/*\n\t * a\n\t */\n", old: "    /*\n     * a", updated: "    /*\n     * a\n     * b", want: "\t/*\n\t * a\n\t * b\n\t */\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newProject(t, tree{"f": c.file, ".editorconfig": c.config})
			wantParts(t, p.edit("f", c.old, c.updated), "Edited f", c.says)
			p.wantFile("f", c.file)
			p.accept()
			p.wantFile("f", c.want)
		})
	}
}

func TestEditRefusals(t *testing.T) {
	for _, c := range []struct{ name, config, file, old, updated, says string }{
		{name: "empty", file: "a", old: "", updated: "b", says: "old_string is empty"},
		{name: "same", file: "a", old: "a", updated: "a", says: "are the same"},
		{name: "only line ends", file: "a\r\n", old: "a\r\n", updated: "a\n", says: "keeps its own line ends"},
		{name: "twice", file: "a\nb\na\n", old: "a", updated: "x", says: "2 places, at lines 1, 3"},
		{name: "overlapping", file: "aaa", old: "aa", updated: "x", says: "2 places"},
		{name: "very often", file: strings.Repeat("a\n", 5000), old: "a", updated: "x", says: "over 1000 places"},
		{name: "twice apart from space", file: "\ta\n\t\ta\n", old: "  a", updated: "x", says: "at lines 1, 2"},
		{name: "blank lines alone", file: "a\n\nb\n", old: "  \n", updated: "x", says: "not found"},
		{name: "inner space", file: "total  = price\n", old: "total = price", updated: "x", says: "1: total  = price"},
		{name: "invented middle", file: "x\nfunc first() {\n\treal()\n}\n", old: "func first() {\n\tinvented()\n}", updated: "x",
			says: "2: func first() {\n3: \treal()\n4: }\nLine 3 differs first.\nThe file has: \"\\treal()\""},
		{name: "space, in parts of lines", file: "x := start(\n\targument,\n) + 1\n", old: "start(\n    argument,\n)", updated: "x", says: `The file has: "\targument,"`},
		{name: "look-alike", file: "say “hello world”\n", old: `say "hello world"`, updated: "x", says: `\u201c`},
		{name: "line numbers", file: "first line\n", old: "1: first line", updated: "x", says: "line numbers"},
		{name: "made already", file: "limit := 200\n", old: "limit := 100", updated: "limit := 200", says: "there already"},
		{name: "unknown encoding", file: "caf\xe9\nn=1\n", old: "n=1", updated: "n=é", says: "encoding is unknown"},
		{name: "not in the encoding", config: latin1Config, file: "caf\xe9\n", old: "caf", updated: "中", says: "iso-8859-1"},
		{name: "stray byte rewritten", file: "\ufeffa\xe9b\n", old: "a\ufffdb", updated: "x\ufffdy", says: "would destroy"},
		{name: "half a character", file: "\x95\x5c\n", old: `\`, updated: "/", says: "half of a character"},
		{name: "binary", file: "a\x00", old: "a", updated: "b", says: "binary"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newProject(t, tree{"f": c.file, ".editorconfig": c.config})
			wantParts(t, p.edit("f", c.old, c.updated), "[tool] ", c.says)
			p.accept()
			p.wantFile("f", c.file)
		})
	}
}

func TestReplaceAll(t *testing.T) {
	p := newProject(t, tree{"f": "aaa \xe9 aa\r\nb\naa\n"})
	wantParts(t, p.call("edit", arguments{"file_path": "f", "oldString": "aa", "newString": "x\ny", "replace_all": "true"}), "3 places (lines 1, 3)")
	p.accept()
	p.wantFile("f", "x\r\nya \xe9 x\r\ny\r\nb\nx\ny\n")
}

func TestEditsOfOneReplyMakeOneChange(t *testing.T) {
	p := newProject(t, tree{"f": "a\n"})
	p.edit("f", "a", "b")
	p.write("sub/new", "1\n")
	p.edit("./sub/../f", "b", "c")
	p.edit("sub/new", "1", "2")
	if changes := p.env.Staged.Changes(); len(changes) != 2 || changes[0].Path != "f" || string(changes[0].Before.Data) != "a\n" {
		t.Fatalf("changes: %+v", changes)
	}
	if _, err := os.Stat(p.abs("sub")); err == nil {
		t.Error("a folder was made before the commit")
	}
	p.accept()
	p.wantFile("f", "c\n")
	p.wantFile("sub/new", "2\n")
}

func TestEditRefusesWhatCannotBeWritten(t *testing.T) {
	p := newProject(t, tree{"locked": "a", "dir/main.go": "a", "huge": ""})
	check(t, os.Chmod(p.abs("locked"), 0o444))
	check(t, os.Truncate(p.abs("huge"), workspace.MaxFileSize+1))
	wantParts(t, p.edit("locked", "a", "b"), "[permission] locked is read-only")
	wantParts(t, p.edit("dir", "a", "b"), "[tool] dir is a folder")
	wantParts(t, p.edit("huge", "a", "b"), "[tool] ", "20 MB")
	wantParts(t, p.edit("dir/Main.js", "a", "b"), "[tool] dir/Main.js does not exist", "dir/main.go", "write_file")
	if changes := p.env.Staged.Changes(); len(changes) != 0 {
		t.Errorf("staged %+v", changes)
	}
}

func TestEditQuotesNothingOfASecret(t *testing.T) {
	p := newProject(t, tree{".env": "DATABASE_PASSWORD=hunter2\n"})
	p.env.Readable = func(workspace.Path) bool { return false }
	for _, old := range []string{"DATABASE_PASSWORD=guess", "DATABASE_"} {
		if got := p.edit(".env", old, "DB_"); strings.Contains(got, "hunter2") {
			t.Errorf("the secret is quoted: %s", got)
		}
	}
}

func TestRemovingEveryCRJoinsNoOtherLines(t *testing.T) {
	p := newProject(t, tree{"crlf": "a\r\nb\r\n", "stray": "a\rb\nc\r\n"})
	strip := func(name string) string {
		return p.call("edit_file", arguments{"path": name, "old_string": "\r", "new_string": "", "replace_all": true})
	}
	wantParts(t, strip("crlf"), "[tool] ", "To convert line ends, use bash")
	strip("stray")
	p.accept()
	p.wantFile("crlf", "a\r\nb\r\n")
	p.wantFile("stray", "ab\nc\r\n")
}
