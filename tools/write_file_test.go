package tools_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/tools"
	"sayso/tools/workspace"
)

func TestWriteKeepsTheFilesForm(t *testing.T) {
	for _, c := range []struct{ name, file, content, want string }{
		{"CRLF", "a\r\nb\r\n", "a\nx\nb\n", "a\r\nx\r\nb\r\n"},
		{"mixed", "a\r\nb\nc\r\nd\n", "a\nb\nnew\nd\ne\n", "a\r\nb\nnew\r\nd\ne\n"},
		{"blank lines", "a\r\n\nb\r\n", "a\n\n", "a\r\n\n"},
		{"mark", "\ufeffa\n", "b\n", "\ufeffb\n"},
		{"mark sent too", "\ufeffa\n", "\ufeffb\n", "\ufeffb\n"},
		{"UTF-16", "\xff\xfea\x00\r\x00\n\x00", "é\n", "\xff\xfe\xe9\x00\r\x00\n\x00"},
		{"stray bytes", "caf\xe9\nn=1\n", "caf\ufffd\nn=2\n", "caf\xe9\nn=2\n"},
		{"no line end to follow", "a", "a\r\nb\r\n", "a\r\nb\r\n"},
		{"emptied", "a\n", "", ""},
		{"was empty", "", "a\n", "a\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newProject(t, tree{"f": c.file})
			p.read("f")
			wantParts(t, p.write("f", c.content), "Replaced f")
			p.accept()
			p.wantFile("f", c.want)
		})
	}
}

func TestWriteCreates(t *testing.T) {
	p := newProject(t, tree{"file": "x"})
	wantText(t, p.write("a/b/new.bat", "1\r\n2\n"), "Created a/b/new.bat: 2 lines, 5 bytes.")
	wantParts(t, p.write("empty", ""), "Created empty: 0 lines")
	wantParts(t, p.write("file/below", "x"), "[tool] ", "file is a file, not a folder")
	wantParts(t, p.write("empty/below", "x"), "[tool] ", "empty is a file, not a folder")
	wantParts(t, p.write("a/b", "x"), "[tool] a/b is a folder")
	wantParts(t, p.write("c/", "x"), "[tool] c/ names a folder")
	wantParts(t, p.write("big", strings.Repeat("x", workspace.MaxFileSize+1)), "[tool] ", "20 MB")
	p.accept()
	p.wantFile("a/b/new.bat", "1\r\n2\n")
	p.wantFile("empty", "")
}

func TestWriteNeedsCurrentKnowledge(t *testing.T) {
	p := newProject(t, tree{"f": "a\nb\n"})
	wantParts(t, p.write("f", "x\n"), "[tool] ", "have not read")
	wantParts(t, p.edit("f", "a", "c"), "Edited")
	wantParts(t, p.write("f", "x\n"), "[tool] ", "have not read")
	p.accept()
	wantParts(t, p.write("f", "c\nb\n"), "already has this content")
	wantParts(t, p.write("f", "c\r\nb\r\n"), "keeps its own line ends")

	clear(p.known)
	p.call("read_file", arguments{"path": "f", "limit": 1})
	check(t, os.Chtimes(p.abs("f"), time.Now(), time.Now().Add(time.Hour)))
	wantParts(t, p.edit("f", "c", "d"), "Edited")
	wantParts(t, p.write("f", "x\n"), "Replaced")
	p.accept()

	p.save("f", "x\nthe user's line\n")
	wantParts(t, p.write("f", "x\n"), "[tool] ", "Read it again")
	wantParts(t, p.edit("f", "x", "y"), "Edited")
	wantParts(t, p.write("f", "y\n"), "[tool] ", "Read it again")
}

func TestWriteRefusesToDestroyStrayBytes(t *testing.T) {
	p := newProject(t, tree{"f": "caf\xe9\n"})
	p.read("f")
	wantParts(t, p.write("f", "The caf\ufffd!\n"), "[tool] f was not written")
}

func TestNotes(t *testing.T) {
	p := newProject(t, tree{".gitignore": ".sayso\n", ".sayso/notes/other.txt": ""})
	for _, name := range []string{"", "x", ".md", "../x.md", "a/b.md", `a\b.md`} {
		wantParts(t, p.call("write_note", arguments{"name": name, "content": "x"}), "[tool] ", "plain name")
	}
	wantParts(t, p.call("write_note", arguments{"fileName": "my plan.md", "content": "x\n"}), "Created .sayso/notes/my plan.md")
	if names := tools.Notes(p.env.Workspace); len(names) != 0 {
		t.Errorf("before the commit: %q", names)
	}
	p.accept()
	if names := tools.Notes(p.env.Workspace); !slices.Equal(names, []string{"my plan.md"}) {
		t.Errorf("notes: %q", names)
	}
}

func TestAClippedLineIsNotWrittenBack(t *testing.T) {
	p := newProject(t, tree{"f": strings.Repeat("x", 3000)})
	seen := strings.TrimPrefix(p.read("f"), "1: ")
	wantParts(t, p.write("f", seen+"\nmore\n"), "[tool] ", "rest would be lost")
}

func TestArgumentsThatWouldChangeTheMeaningAreNotPassedOver(t *testing.T) {
	p := newProject(t, tree{"f": "a\n"})
	p.read("f")
	for _, c := range []struct {
		tool string
		args arguments
	}{
		{"write_file", arguments{"path": "f", "content": "b", "append": true}},
		{"write_file", arguments{"path": "f", "content": "b", "mode": "append"}},
		{"edit_file", arguments{"path": "f", "old_string": "a", "new_string": "b", "dryRun": true}},
		{"bash", arguments{"command": "rm f", "workdir": "build"}},
		{"bash", arguments{"command": "npm start", "run_in_background": true}},
	} {
		wantParts(t, p.call(c.tool, c.args), "[tool] ", "has no argument")
	}
	wantParts(t, p.call("write_file", arguments{"path": "f", "content": "b", "append": false, "mode": "overwrite", "why": "x"}), "Replaced f")
}
