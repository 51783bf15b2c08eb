package tools_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"strings"
	"testing"

	"sayso/tools/workspace"
)

func TestANameThatLooksTheSameIsThatFile(t *testing.T) {
	const composed, decomposed = "r\u00e9sum\u00e9", "re\u0301sume\u0301"
	for stored, asked := range map[string]string{
		decomposed + ".md": composed + ".md", composed + "/" + composed: decomposed + "/" + decomposed,
		"Shot 9.41\u202fAM.txt": "Shot 9.41 AM.txt", "报告2026年.md": "报告 2026 年.md", "l’été": "l'été",
	} {
		p := newProject(t, tree{stored: "old\n"})
		wantParts(t, p.write(asked, "x"), "exists and you have not read it")
		wantText(t, p.read(p.abs(asked)), "1: old")
		wantParts(t, p.edit(asked, "old", "new"), "Edited ")
		p.accept()
		p.wantFile(stored, "new\n")
	}
	p := newProject(t, tree{"a\u00a0b": "1", "a\u202fb": "2", "c d": "3", "c\u00a0d": "4", "ef": "5"})
	wantParts(t, p.read("a b"), "does not exist")
	wantParts(t, p.read("e f"), "does not exist")
	wantText(t, p.read("c\u00a0d"), "1: 4")
}

func TestNewFilesFollowTheProjectsLineEnds(t *testing.T) {
	p := newProject(t, tree{
		".gitattributes":     "* text=auto\n*.bat text eol=crlf\nunix.cs eol=lf\n",
		"sub/.gitattributes": "*.bat eol=lf\n",
		".editorconfig":      "root = true\n[*.cs]\nend_of_line = crlf\n",
		"old.bat":            "a\n",
	})
	p.read("old.bat")
	wants := tree{"run.bat": "\r\n", "new/run.bat": "\r\n", "sub/run.bat": "\n", "run.sh": "\n", "A.cs": "\r\n", "unix.cs": "\n", "old.bat": "\n"}
	for name, end := range wants {
		p.write(name, "a\nb\n")
		p.accept()
		p.wantFile(name, "a"+end+"b"+end)
	}
}

func TestAMissTeaches(t *testing.T) {
	prose := strings.Repeat("Some words. ", 24)
	p := newProject(t, tree{"short": "alpha\nbeta\n", "long": numbered(100), ".env": "alpha\n", "prose": "\n" + prose + "We don’t ship on Friday. " + prose})
	p.env.Readable = func(path workspace.Path) bool { return path.Name != ".env" }
	wantParts(t, p.edit("prose", "We don't ship on Friday.", "x"), "quotes", "From line 2 the file has:\nWe don’t ship on Friday.\n")
	wantParts(t, p.edit("short", "QQQ = ZZZ", "x"), "[tool] old_string was not found", "\n1: alpha\n2: beta")
	wantParts(t, p.write("short", "x"), "Replaced short")
	wantParts(t, p.edit("long", "QQQ = ZZZ", "x"), "\n1: line 1\n", "\n60: line 60\n[Lines 1-60 of 100. Go on with offset=61.]")
	if got := p.edit(".env", "QQQ = ZZZ", "x"); strings.Contains(got, "alpha") || p.known[".env"] != "" {
		t.Error(got)
	}
}

func TestAnImageIsGivenAsItIs(t *testing.T) {
	var picture bytes.Buffer
	check(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))))
	p := newProject(t, tree{"shot": picture.String(), "big.png": picture.String() + strings.Repeat("x", 5<<20), "text.png": "GIF89a is a format"})
	result, err := p.run("read_file", arguments{"path": "shot"})
	if err != nil || result.Image == nil || result.Image.MediaType != "image/png" || !bytes.Equal(result.Image.Data, picture.Bytes()) {
		t.Errorf("%+v, %v", result, err)
	}
	wantParts(t, p.read("big.png"), "[tool] ", "over the limit of 5 MB")
	wantText(t, p.read("text.png"), "1: GIF89a is a format")
}

// notebookOf lays cells out as Jupyter does. Each has a picture and some text as its output.
func notebookOf(sources ...string) string {
	var cells []string
	for _, source := range sources {
		cells = append(cells, fmt.Sprintf(`  {
   "cell_type": "code",
   "outputs": [{"data": {"image/png": "%s", "text/plain": ["<Figure>"]}}, {"text": ["hello\n"]}],
   "source": [
    %s
   ]
  }`, strings.Repeat("QUJD", 600), strings.ReplaceAll(source, "|", ",\n    ")))
	}
	return "{\n \"cells\": [\n" + strings.Join(cells, ",\n") + "\n ],\n \"nbformat\": 4\n}\n"
}

func TestNotebooks(t *testing.T) {
	const first, second = `"name = \"caf\u00e9\"\n"|"x = 1\n"|"print(\"hello\")"`, `"x = 2"`
	for _, end := range []string{"\n", "\r\n"} {
		form := func(text string) string { return strings.ReplaceAll(text, "\n", end) }
		p := newProject(t, tree{"n.ipynb": form(notebookOf(first, second))})
		const outputs = "[output: image/png, 2402 bytes, not shown]"
		wantParts(t, p.read("n.ipynb"), "1: [cell 1: code]\n2: name = \"café\"\n3: x = 1\n4: print(\"hello\")\n5: "+outputs+
			"\n6: [output] <Figure>\n7: [output] hello\n8: [cell 2: code]\n9: x = 2\n")
		wantParts(t, p.edit("n.ipynb", "x = ", "y = "), "not unique", "lines 3, 9")
		wantParts(t, p.edit("n.ipynb", "x = 2\nimport os", "y"), "not found", "9: x = 2\n10: "+outputs)
		wantParts(t, p.edit("n.ipynb", `"nbformat": 4`, `"nbformat`), "valid notebook")
		wantParts(t, p.write("n.ipynb", "x = 1"), "is a notebook")

		wantParts(t, p.edit("n.ipynb", "x = 1\nprint(\"hello\")", "x = 3\nif x < 4:\n\tprint(\"hello\")"), "Edited n.ipynb at lines 3-4")
		wantParts(t, p.edit("n.ipynb", "hello", "bye"), "Edited")
		wantParts(t, p.patch("*** Update File: n.ipynb\n x = 2\n+y = 2"), "Updated")
		p.accept()
		p.wantFile("n.ipynb", form(notebookOf(`"name = \"caf\u00e9\"\n"|"x = 3\n"|"if x < 4:\n"|"\tprint(\"bye\")"`, `"x = 2\n"|"y = 2"`)))

		wantParts(t, p.edit("n.ipynb", `"nbformat": 4`, `"nbformat": 4, "metadata": {}`), "Edited")
		p.accept()
		if data, err := os.ReadFile(p.abs("n.ipynb")); err != nil || !json.Valid(data) {
			t.Errorf("%s, %v", data, err)
		}
	}
	p := newProject(t, tree{"one.ipynb": `{"cells":[{"source":"a\nb","cell_type":"markdown"}]}`, "broken.ipynb": `{"cells":[`})
	p.edit("one.ipynb", "a\nb", "a\n\"c\"")
	p.accept()
	p.wantFile("one.ipynb", `{"cells":[{"source":"a\n\"c\"","cell_type":"markdown"}]}`)
	wantText(t, p.read("broken.ipynb"), `1: {"cells":[`)
}

func TestReadsOutsideArePlannedForWhoeverJudgesThem(t *testing.T) {
	p := newProject(t, tree{"../outside/x": "a\n", "../outside/.gitignore": "y\n", "../outside/y": "a\n"})
	p.env.ReadsOutside = true
	outside := p.abs("../outside")
	wantText(t, p.read("../outside/x"), "1: a")
	wantParts(t, p.call("list_files", arguments{"path": outside}), "\nx\n")
	wantText(t, p.call("glob", arguments{"pattern": outside + "/**/x"}), outside+"/x")
	wantText(t, p.call("grep", arguments{"pattern": "a", "path": outside}), outside+"/x:1:a")
	wantParts(t, p.read("../outside/z"), "does not exist")
	wantParts(t, p.write("../outside/x", "b"), "[permission] ")
	wantParts(t, p.edit("../outside/x", "a", "b"), "[permission] ")
	wantParts(t, p.patch("*** Delete File: ../outside/x"), "[permission] ")
}
