package tools_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"sayso/tools/workspace"
)

func envelope(sections string) string { return "*** Begin Patch\n" + sections + "\n*** End Patch" }

func (p *project) patch(sections string) string {
	return p.call("apply_patch", arguments{"input": envelope(sections)})
}

func (p *project) wantAbsent(name string) {
	p.t.Helper()
	if _, err := os.Lstat(p.abs(name)); err == nil {
		p.t.Errorf("%s exists", name)
	}
}

func TestPatchUpdates(t *testing.T) {
	for _, c := range []struct{ name, file, chunks, want string }{
		{"the first place", "a\nx\na\n", "-a\n+b", "b\nx\na\n"},
		{"an anchor", "f()\na\ng()\na\n", "@@ g()\n-a\n+b", "f()\na\ng()\nb\n"},
		{"an anchor repeated as context", "f()\na\n", "@@ f()\n f()\n-a\n+b", "f()\nb\n"},
		{"several anchors", "f\na\nclass\na\nf\na\n", "@@ class\n@@ f\n-a\n+b", "f\na\nclass\na\nf\nb\n"},
		{"chunks in order", "a\na\na\n", "@@\n-a\n+1\n@@\n a\n-a\n+3", "1\na\n3\n"},
		{"the end", "a\nx\na\n", "-a\n+b\n*** End of File", "a\nx\nb\n"},
		{"only added lines", "a\n", "@@\n+b", "a\nb\n"},
		{"into an empty file", "", "+b", "b\n"},
		{"an empty line as context", "a\n\nb\n", " a\n\n-b\n+c", "a\n\nc\n"},
		{"an empty line between chunks", "a\nb\n", "-a\n+1\n\n@@\n-b\n+2\n", "1\n2\n"},
		{"line numbers", "a\n", "@@ -1 +1 @@\n-a\n+b", "b\n"},
		{"exact before loose", " a\na\n", "-a\n+b", " a\nb\n"},
		{"context keeps its bytes", "\tit’s \nb\n", " it's\n-b\n+  c", "\tit’s \n  c\n"},
		{"mixed line ends and a mark", "\ufeffa\r\nb\r\nc\nd\r\n", " a\n-b\n+1\n+2\n c", "\ufeffa\r\n1\r\n2\r\nc\nd\r\n"},
		{"a patch with CRLF", "a\n", "-a\r\n+b\r", "b\n"},
		{"no final newline", "a\nb", " a\n-b\n+c", "a\nc"},
		{"added after no final newline", "a", " a\n+b", "a\nb"},
		{"removed before no final newline", "a\nb", "-b", "a"},
		{"stray bytes", "caf\xe9\na\n", " caf\ufffd\n-a\n+b", "caf\xe9\nb\n"},
		{"UTF-16", "\xff\xfea\x00\n\x00", "-a\n+é", "\xff\xfe\xe9\x00\n\x00"},
		{"a marker as context", "*** Add File: x\na\n", " *** Add File: x\n-a\n+b", "*** Add File: x\nb\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newProject(t, tree{"f": c.file})
			wantParts(t, p.patch("*** Update File: f\n"+c.chunks), "Updated f")
			p.accept()
			p.wantFile("f", c.want)
		})
	}
}

func TestAnyPatchGivesItsLinesInTheFilesForm(t *testing.T) {
	p, random := newProject(t, nil), rand.New(rand.NewPCG(1, 2))
	for range 400 {
		var old, updated, chunks []string
		for i := range 1 + random.IntN(6) {
			line := fmt.Sprint("old ", i)
			old = append(old, line)
			if random.IntN(3) == 0 {
				chunks = append(chunks, "@@")
			}
			add := func() {
				if random.IntN(3) == 0 {
					updated, chunks = append(updated, "new"), append(chunks, "+new")
				}
			}
			add()
			if random.IntN(2) == 0 {
				updated, chunks = append(updated, line), append(chunks, " "+line)
			} else {
				chunks = append(chunks, "-"+line)
			}
			add()
		}
		end, ended := []string{"\n", "\r\n"}[random.IntN(2)], random.IntN(2) == 0
		if len(old) == 1 && !ended {
			end = "\n"
		}
		form := func(lines []string) string {
			if ended && len(lines) > 0 {
				return strings.Join(lines, end) + end
			}
			return strings.Join(lines, end)
		}
		p.save("f", form(old))
		p.env.Staged = workspace.NewStaged(p.env.Workspace)
		said := p.patch("*** Update File: f\n" + strings.Join(chunks, "\n"))
		if got, err := p.env.Staged.Read(p.env.Workspace.PathOf("f")); err != nil || string(got.Data) != form(updated) {
			t.Fatalf("%q with %q gave %q (%v): %s", form(old), chunks, got.Data, err, said)
		}
	}
}

func TestPatchAddsDeletesAndMoves(t *testing.T) {
	p := newProject(t, tree{"gone": "x", "old/run": "a\r\nb", "target": "t", "picture": "\x00", "was-file": "x"})
	check(t, os.Chmod(p.abs("old/run"), 0o755))
	check(t, os.Symlink("target", p.abs("link")))
	wantParts(t, p.patch("*** Add File: dir/new\n+a\n+\n*** Update File: dir/new\n-a\n+b\n*** Delete File: gone\n*** Delete File: link\n"+
		"*** Update File: old/run\n*** Move to: new/run\n-a\n+c\n*** Update File: picture\n*** Move to: moved\n"+
		"*** Delete File: was-file\n*** Add File: was-file/child\n+c"),
		"Created dir/new", "Deleted gone.", "Removed old/run.\nWrote new/run, moved from old/run.")
	p.accept()
	for name, want := range (tree{"dir/new": "b\n\n", "new/run": "c\r\nb", "target": "t", "moved": "\x00", "was-file/child": "c\n"}) {
		p.wantFile(name, want)
	}
	for _, name := range []string{"gone", "link", "old", "picture"} {
		p.wantAbsent(name)
	}
	if info, err := os.Stat(p.abs("new/run")); err != nil || info.Mode().Perm() != 0o755 {
		t.Errorf("%v, %v", info, err)
	}
}

func TestAPatchThatFailsChangesNothing(t *testing.T) {
	p := newProject(t, tree{"f": "a\nb\n", "other": "x\n", "dir/x": "", ".env": "k\n"})
	p.env.Readable = func(path workspace.Path) bool { return path.Name != ".env" }
	p.edit("f", "b", "earlier")
	for section, says := range map[string]string{
		"*** Update File: other\n-QQQ\n+y":            "chunk 1 were not found in other",
		"*** Update File: other\n@@ QQQ\n-x\n+y":      "chunk 1 were not found in other",
		"*** Update File: other\n@@ x\n+y":            "give a line of context",
		"*** Update File: other\nx":                   `line 9 is "x"`,
		"*** Update File: other":                      "has no lines",
		"*** Update File: absent\n-a":                 "absent does not exist",
		"*** Delete File: absent":                     "absent does not exist",
		"*** Delete File: dir":                        "dir is a folder",
		"*** Add File: other\n+y":                     "other exists and you have not read it",
		"*** Add File: more\nno plus":                 "starts with +",
		"*** Update File: f\n*** Move to: other":      "other exists and you have not read it",
		"*** Update File: .env\n*** Move to: visible": "[permission] ",
		"*** Update File: f\n*** Move to: ../out":     "[permission] ",
		"*** Delete File: .git/config":                "[permission] ",
	} {
		wantParts(t, p.patch("*** Add File: new\n+n\n*** Update File: f\n@@\n-a\n+changed\n"+section), says)
	}
	wantParts(t, p.call("apply_patch", arguments{"input": "*** Begin Patch\n*** Delete File: f"}), "last line")
	wantParts(t, p.patch(""), "names no file")
	if changes := p.env.Staged.Changes(); len(changes) != 1 || string(changes[0].After.Data) != "a\nearlier\n" {
		t.Errorf("staged: %+v", changes)
	}
}

func TestAPatchInAHereDocumentIsAnEdit(t *testing.T) {
	body := envelope("*** Add File: new\n+$HOME `x`")
	for _, c := range []struct {
		tool string
		args arguments
		want string
	}{
		{"bash", arguments{"command": "apply_patch <<'EOF'\n" + body + "\nEOF\n", "timeout": 5}, "new"},
		{"shell", arguments{"cmd": "cd 'a b' && applypatch <<PATCH\n" + body + "\nPATCH", "workdir": "w"}, "w/a b/new"},
		{"apply_patch", arguments{"input": "<<'EOF'\n" + body + "\nEOF"}, "new"},
	} {
		p := newProject(t, nil)
		wantText(t, p.call(c.tool, c.args), "Created "+c.want+": 1 line, 10 bytes.")
		p.wantAbsent(c.want)
		p.accept()
		p.wantFile(c.want, "$HOME `x`\n")
	}
	p := newProject(t, nil)
	for _, script := range []string{"apply_patch <<'EOF'\n%s\nEOF\necho more", "true; apply_patch <<'EOF'\n%s\nEOF", "apply_patch <<'EOF' && true\n%s\nEOF"} {
		wantParts(t, p.call("bash", arguments{"command": fmt.Sprintf(script, body)}), "[exit code ")
	}
}
