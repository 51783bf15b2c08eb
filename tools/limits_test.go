package tools_test

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"sayso/tools"
)

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestAnOversizedEditIsRefusedBeforeItIsBuilt(t *testing.T) {
	p := newProject(t, tree{"f": strings.Repeat("x\n", 1000)})
	args := arguments{"path": "f", "old_string": "x", "new_string": strings.Repeat("y", 110_000), "replace_all": true}
	if size := allocated(func() { wantParts(t, p.call("edit_file", args), "[tool] ", "104.9 MB", "limit of 20 MB") }); size > 5<<20 {
		t.Errorf("refusing allocated %d MB", size>>20)
	}
}

func TestReadingLongLinesTakesLittleMemory(t *testing.T) {
	p := newProject(t, tree{"f": strings.Repeat(strings.Repeat("x", 1500_000)+"\n", 4)})
	if size := allocated(func() { wantParts(t, p.read("f"), "4: xxx", "4 lines cut") }); size > 1<<20 {
		t.Errorf("reading 6 MB allocated %d KB", size>>10)
	}
}

func TestNoResultIsOverTheLimit(t *testing.T) {
	p := newProject(t, tree{"f": "a\n"})
	p.env.MaxBytes = 2000
	for _, long := range []string{strings.Repeat("x", 200_000), strings.Repeat("x/", 2000), strings.Repeat("(\n", 50_000)} {
		for _, d := range append(tools.Builtin().Definitions(), tools.Definition{Name: "apply_patch"}) {
			for _, name := range []string{"path", "pattern", "glob", "name", "url", "input", "old_string", "cwd", "offset", long} {
				args := arguments{name: long}
				for key, value := range (arguments{"path": "f", "pattern": "a", "old_string": "a", "new_string": "b", "content": "c", "command": ":"}) {
					if args[key] == nil && strings.Contains(string(d.Parameters), `"`+key+`"`) {
						args[key] = value
					}
				}
				if got := p.call(d.Name, args); len(got) > p.env.MaxBytes {
					t.Errorf("%s with a long %.20s gave %d bytes", d.Name, name, len(got))
				}
			}
		}
	}
	wantParts(t, p.read(strings.Repeat("a/", 30_000)+"x"), "[tool] the path a/a/", "over the limit of 4096")
}

func TestInLittleRoomEveryToolKeepsTheStartAndSaysHowToGoOn(t *testing.T) {
	files := tree{"text": numbered(500), "wide": strings.Repeat("é", 9000)}
	for i := range 300 {
		files[fmt.Sprintf("dir/file-%03d", i)] = ""
	}
	p := newProject(t, files)
	for _, p.env.MaxBytes = range []int{300, 1000} {
		for _, c := range []struct {
			tool        string
			args        arguments
			start, next string
		}{
			{"read_file", arguments{"path": "text"}, "1: line 1\n", "Go on with offset="},
			{"read_file", arguments{"path": "wide"}, "1: éé", "with offset=1 column="},
			{"list_files", arguments{"path": "dir"}, "file-000\n", "Use glob"},
			{"glob", arguments{"pattern": "dir/*"}, "dir/file-000\n", "Narrow"},
			{"grep", arguments{"pattern": "line"}, "text:1:line 1\n", "Narrow"},
			{"bash", arguments{"command": "cat text"}, "line 1\n", "The whole output is in "},
		} {
			got := p.call(c.tool, c.args)
			if !strings.HasPrefix(got, c.start) || !strings.Contains(got, c.next) || len(got) > p.env.MaxBytes && c.tool != "bash" || len(got) > 1000 {
				t.Errorf("%s in %d bytes gave %d:\n%s", c.tool, p.env.MaxBytes, len(got), got)
			}
		}
	}
}

func TestAllOfALongLineCanBeRead(t *testing.T) {
	var line strings.Builder
	for i := range 60_000 {
		fmt.Fprintf(&line, "%d漢😀", i)
	}
	p := newProject(t, tree{"f": "first\r\n" + line.String() + "\r\nlast\r\n"})
	shown := regexp.MustCompile(`(?m)^2: (.*?)(… \[line cut.*)?$`)
	next := regexp.MustCompile(`with offset=2 column=(\d+)\.\]`)
	whole, got := "", p.read("f")
	for {
		whole += shown.FindStringSubmatch(got)[1]
		column := next.FindStringSubmatch(got)
		if column == nil {
			break
		}
		got = p.call("read_file", arguments{"path": "f", "offset": 2, "column": column[1]})
	}
	wantText(t, whole, line.String())
	wantParts(t, got, "Go on with offset=3.")
	wantParts(t, p.call("read_file", arguments{"path": "f", "column": 9}), "[tool] Line 1 of f has only 5 characters")

	p.save("g", strings.Repeat("x", 7000))
	wantText(t, p.call("read_file", arguments{"path": "g", "limit": 1}), "1: "+strings.Repeat("x", 7000))
}

func savedPath(t *testing.T, result string) string {
	t.Helper()
	match := regexp.MustCompile(`(\S+) for read_file and grep\]`).FindStringSubmatch(result)
	if match == nil {
		t.Fatalf("no path in %.300s", result[max(0, len(result)-300):])
	}
	return match[1]
}

func TestOutputThatWasCutCanBeRead(t *testing.T) {
	p := newProject(t, nil)
	p.env.Secret = "key-0123456789abcdef"
	for command, want := range map[string]string{
		`seq 10000; printf '\033[31mFAILED\033[0m\n'; seq 10000`:       ":10001:FAILED",
		`seq 100000; echo FAILED key-0123456789abcdef; seq 100000`:     ":100001:FAILED [key]",
		`seq 2000 | tr -d '\n'; printf FAILED; seq 2000 | tr -d '\n'`:  "2000FAILED123",
		`yes 0123456789012345678 | head -c 18000000; echo FAILED late`: ":FAILED late",
	} {
		path := savedPath(t, p.call("bash", arguments{"command": command}))
		wantParts(t, p.call("grep", arguments{"pattern": "FAILED", "path": path}), want)
		info, err := p.env.Workspace.Stat(p.env.Workspace.PathOf(path))
		if err != nil || info.Size() > 17<<20 || strings.HasPrefix(path, p.root) {
			t.Errorf("%s: %v, %v", path, info, err)
		}
		wantParts(t, p.write(path, "x"), "[permission] ")
		wantParts(t, p.call("list_files", arguments{"path": path + "/.."}), "[permission] ")
	}
	wantText(t, p.call("bash", arguments{"command": "echo short"}), "short\n[exit code 0]")
	wantParts(t, p.call("read_file", arguments{"path": savedPath(t, p.env.Save(numbered(5000))), "offset": 2500, "limit": 1}), "2500: line 2500")
}

func TestTheOutputOfAJobCanBeRead(t *testing.T) {
	p := newProject(t, nil)
	path := savedPath(t, p.call("bash", arguments{"command": "mkfifo go; (echo started; read x <go; printf crashed; read x <go; sleep 60) &"}))
	p.call("bash", arguments{"command": "echo >go"})
	for deadline := time.Now().Add(20 * time.Second); p.read(path) != "1: started\n2: crashed"; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal(p.read(path))
		}
	}
}
