package tools_test

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestArgumentsOfOtherAssistantsAreHonouredOrNamed(t *testing.T) {
	p := newProject(t, tree{"top.txt": "1\n2\n3\nhit\n5\n6\n", "src/a.go": "hit\nhit\n", "src/b.py": "hit\n"})
	for _, c := range []struct{ tool, args, want string }{
		{"list_files", `{"dir_path":"src"}`, "a.go\nb.py"},
		{"list_files", `{"path":"src","recursive":true,"explanation":"to see"}`, "a.go\nb.py\n[Not understood, and so not used: \"recursive\"]"},
		{"list_files", `{"path":"src","dir":"lib","depth":null}`, "a.go\nb.py\n[Not understood, and so not used: \"dir\"]"},
		{"grep", `{"pattern":"hit","path":"top.txt","-B":3,"-A":1,"-n":true}`, "top.txt-1-1\ntop.txt-2-2\ntop.txt-3-3\ntop.txt:4:hit\ntop.txt-5-5"},
		{"grep", `{"pattern":"HIT","-i":true,"-C":1,"include":"*.txt"}`, "top.txt-3-3\ntop.txt:4:hit\ntop.txt-5-5"},
		{"grep", `{"pattern":"hit","type":"py"}`, "src/b.py:1:hit"},
		{"grep", `{"pattern":"hit","type":"cobol"}`, `[tool] The type "cobol" is not understood. Use glob, such as *.go.`},
		{"grep", `{"pattern":"hit","output_mode":"files_with_matches"}`, "src/a.go\nsrc/b.py\ntop.txt"},
		{"grep", `{"pattern":"hit","head_limit":2}`,
			"src/a.go:1:hit\nsrc/a.go:2:hit\n[Cut at the limit of 2 lines, after 2 matches, in src/b.py; there is more. Narrow the pattern, path or glob.]"},
		{"read_file", `{"path":"top.txt","view_range":[3,4]}`, "3: 3\n4: hit\n[Lines 3-4 of 6. Go on with offset=5.]"},
		{"read_file", `{"path":"top.txt","view_range":[6,-1]}`, "6: 6"},
		{"read_file", `{"path":"top.txt","start_line":3,"end_line":4}`, "3: 3\n4: hit\n[Lines 3-4 of 6. Go on with offset=5.]"},
		{"bash", `{"command":"ls","dir_path":"src"}`, `[tool] bash has no argument "dir_path", so nothing was run. Start the command with cd "src" && instead.`},
		{"bash", `{"command":"ls","run_dir":"src"}`, `[tool] bash has no argument "run_dir", so nothing was done. Send the call again without it.`},
		{"bash", `{"command":"echo a","colour":1,"description":"x"}`, "a\n[exit code 0]\n[Not understood, and so not used: \"colour\"]"},
		{"bash", `{"command":"sleep 60","timeout_ms":50}`,
			"(no output)\n[timed out after 0.05 s and was stopped: give a longer timeout, or run it in the background with &]"},
		{"bash", `{"command":"echo a","dry_run":false}`, "a\n[exit code 0]\n[Not understood, and so not used: \"dry_run\"]"},
		{"edit_file", `{"path":"src/a.go","old_string":"hit","new_string":"x","expected_replacements":3}`,
			"[tool] src/a.go was not changed: the number of places that have the text is 2, not 3 as expected."},
		{"edit_file", `{"path":"src/b.py","edits":[{"old_string":"hit","new_string":"x","use_regex":true}]}`,
			`[tool] edit_file has no argument "edits[0].use_regex", so nothing was done. Send the call again without it.`},
	} {
		var args arguments
		check(t, json.Unmarshal([]byte(c.args), &args))
		wantText(t, p.call(c.tool, args), c.want)
	}
}

func TestAListOfEditsIsAllOrNothing(t *testing.T) {
	p := newProject(t, tree{"f": "one\r\ntwo\r\ntwo\r\n"})
	first := arguments{"old_string": "one", "new_string": "1"}
	wantParts(t, p.call("edit_file", arguments{"path": "f", "edits": []arguments{first, {"old_string": "two", "new_string": "2"}}}),
		"[tool] Edit 2 of 2 failed, so none was made", "not unique")
	wantParts(t, p.call("edit_file", arguments{"path": "f", "edits": []arguments{first, {"path": "g", "old_string": "a", "new_string": "b"}}}), "a call for each file")
	p.accept()
	p.wantFile("f", "one\r\ntwo\r\ntwo\r\n")
	edits := []arguments{first, {"oldText": "two", "newText": "2", "replace_all": true}, {"old_string": "1\n2", "new_string": "1\n1.5\n2"}}
	wantParts(t, p.call("edit_file", arguments{"path": "f", "old_string": "", "edits": edits}), "Edited f at line 1", "2 places")
	p.accept()
	p.wantFile("f", "1\r\n1.5\r\n2\r\n2\r\n")
}

func TestJSONContentMayBeTheValueItself(t *testing.T) {
	p := newProject(t, nil)
	content := json.RawMessage(`{"name":"a","main":"a.js","n":1.50,"big":12345678901234567890}`)
	wantParts(t, p.call("write_file", arguments{"path": "package.json", "content": content}), "Created")
	wantParts(t, p.call("write_file", arguments{"path": "a.js", "content": content}), "must be a string")
	p.accept()
	p.wantFile("package.json", "{\n  \"name\": \"a\",\n  \"main\": \"a.js\",\n  \"n\": 1.50,\n  \"big\": 12345678901234567890\n}\n")
}

func TestACopiedMentionMakesNoFolder(t *testing.T) {
	p := newProject(t, tree{"src/a": "", "@types/a": "", "types/a": ""})
	wantParts(t, p.write("@src/b", "x"), "[tool] ", "use src/b")
	for _, name := range []string{"@types/b", "@scope/b", "./@src/b"} {
		wantParts(t, p.write(name, "x"), "Created "+strings.TrimPrefix(name, "./"))
	}
}
