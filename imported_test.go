//go:build unix

package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"sayso/agent/llm/scripted"
	"sayso/tools/draft"
	"sayso/tools/sandbox"
)

const (
	userClaude    = "../.claude/settings.json"
	projectClaude = ".claude/settings.json"
)

// hooks returns a settings file with a hook for each event, matcher and command.
func hooks(triples ...string) string {
	type handler struct {
		Type    string `json:"type"`
		Command string `json:"command"`
	}
	type group struct {
		Matcher string    `json:"matcher"`
		Hooks   []handler `json:"hooks"`
	}
	byEvent := map[string][]group{}
	for ; len(triples) > 0; triples = triples[3:] {
		byEvent[triples[0]] = append(byEvent[triples[0]], group{triples[1], []handler{{"command", triples[2]}}})
	}
	text, _ := json.Marshal(byEvent)
	return `{"hooks": ` + string(text) + `}`
}

func deciding(fields string) string { return `echo '{"hookSpecificOutput": {` + fields + `}}'` }

func TestSkillsAreListedReadAndRun(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{
		"../.claude/skills/pdf/SKILL.md":    "---\ndescription: Use when: a PDF comes up\n---\nSplit $ARGUMENTS by forms.md.",
		"../.claude/skills/pdf/forms.md":    "about forms",
		"../.claude/skills/broken/SKILL.md": "---\nname: broken",
		".agents/skills/ship/SKILL.md":      "---\ndescription: Ships the shop\n---\nShip it.",
		".claude/commands/git/fix.md":       "Fix issue $1.",
	}, calls(read("~/.claude/skills/pdf/forms.md")), says("ok"), says("ok"), says("Seven is done."))
	wantIn(t, p.run(0, "-p", "go").stderr, "broken/SKILL.md", "its skills", "sayso trust")
	wantIn(t, p.request().System, "pdf/SKILL.md: Use when: a PDF comes up")
	wantNotIn(t, p.request().System, "Split")
	wantNotIn(t, p.request().System, "Ships")
	wantIn(t, p.told(), "about forms")

	p.run(0, "-p", "/pdf a.pdf", "--trust")
	wantIn(t, p.told(), "Split a.pdf by forms.md.", filepath.Join(".claude", "skills", "pdf"))
	wantIn(t, p.request().System, "Ships the shop")

	u := p.open()
	u.answer("y trust", "n")
	u.WaitFor("broken")
	u.say("/git:fix 7")
	u.turnEnds("Seven is done.")
	wantIn(t, p.told(), "Fix issue 7.")
}

func TestImportedRulesAndWhatTheyWaitFor(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{
		".sayso/config.toml": "allow = ['bash(own)']\n",
		userClaude:           `{"env": {"TOKEN": "hunter2"}, "permissions": {"allow": ["Bash(git:*)", "Bash(ls*)"], "ask": ["Bash(git push:*)"], "deny": ["Bash(rm *)"]}}`,
	})
	decisions := func(want string, flags ...string) {
		t.Helper()
		var got []string
		for _, command := range []string{"own", "git add .", "git push", "rm a", "make", "cat hidden"} {
			decision, _, _ := strings.Cut(p.finish(p.bare(append(flags, "permissions", command)...), 0).stdout, ":")
			got = append(got, decision)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %s", got, want)
		}
	}
	p.finish(p.bare("trust"), 0)
	p.write(projectClaude, `{"permissions": {"allow": ["Bash(make)"], "deny": ["Read(./hidden)"]}}`)
	decisions("allow ask ask deny ask deny") // What was trusted before still is.
	decisions("allow ask ask deny allow deny", "--trust")
	wantIn(t, p.run(1, "doctor").stdout, "1 deny, 1 ask, 2 allow", "the allow rule Bash(ls*)", "sayso trust --user")

	p.finish(p.bare("trust"), 0)
	wantNotIn(t, p.finish(p.bare("trust", "--user"), 0).stdout, "hunter2")
	decisions("allow allow ask deny allow deny")
	p.write(projectClaude, `{"permissions": {"allow": ["Bash(make)", "Bash"]}}`)
	decisions("allow allow ask deny ask allow")

	p.write(projectClaude, "{\n\"permissions\": {,}}")
	wantIn(t, p.finish(p.bare("permissions", "ls"), 0).stderr, "settings.json:2 is not valid JSON")
}

func TestTheRootsDenyRulesHoldInASubfolder(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"web/a": "", projectClaude: `{"permissions": {"deny": ["Bash(touch:*)"]}}`}, calls(bash("touch x")))
	p.git("init", "-q")
	p.run(0, "-C", "web", "-p", "go", "--mode", "auto")
	p.wantFile("web/x", absent)
	wantIn(t, p.told(), "forbids")
}

func TestPermissionsJudgesLinesOfCalls(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	cmd := p.bare("permissions", "--json", "--deny", "mcp(db)")
	cmd.Stdin = strings.NewReader("\ufeff" + `{"name": "bash", "arguments": {"command": "echo hi > notes.txt"}}` + "\r\n\n" +
		`{"name": "write_file", "arguments": "{\"path\": \"a\", \"content\": \"\"}"}
{"name": "read_file", "arguments": {"path": "a"}}
{"name": "mcp__db__drop"}
oops`)
	r := p.finish(cmd, 2)
	wantIn(t, r.stdout, `{"decision":"ask","reason":"This command writes notes.txt.","rules":["bash(echo hi > notes.txt)"]}
{"decision":"ask","reason":"Changes are reviewed before they are written.","rules":["edit(a)"]}
{"decision":"allow","reason":"It only reads.","rules":[]}
{"decision":"deny"`)
	wantIn(t, r.stderr, "line 6")
	p.wantFile("notes.txt", absent)
}

func TestTheScreenAsksOnceAboutTheUsersHooks(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{userClaude: hooks("UserPromptSubmit", "", "echo it rains")}, says("one"), says("two"), says("three"))
	wantIn(t, p.run(0, "-p", "go", "--trust").stderr, "sayso trust --user")
	wantNotIn(t, p.told(), "it rains")
	u := p.open()
	u.WaitFor("echo it rains")
	u.answer("y trust", "y")
	u.WaitFor("ask · ")
	u.say("go")
	u.turnEnds("two")
	u.quit()
	wantIn(t, p.told(), "it rains")

	p.write(userClaude, hooks("SessionStart", "resume", "echo it snows", "SessionStart", "startup", "echo it hails"))
	p.run(0, "-c", "-p", "go")
	wantIn(t, p.told(), "it snows")
	wantNotIn(t, p.told(), "it hails")
}

func TestAHookSeesClaudeCodesInputAndBlocks(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{
		"a.txt":                  "one\n",
		projectClaude:            hooks("PreToolUse", "Edit|Bash", `sh "$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh`),
		".claude/hooks/guard.sh": "cat >> ../seen; echo not today >&2; exit 2\n",
	}, calls(bash("touch b && ls")), calls(scripted.With("edit_file", "path", "a.txt", "old_str", "one", "new_str", "")), says("ok"), says("ok"))
	wantIn(t, p.finish(p.bare("trust"), 0).stdout, "not today")
	p.run(0, "-p", "go", "--mode", "auto")
	wantIn(t, p.told(), "not today")
	p.wantFile("a.txt", "one\n")
	p.wantFile("b", absent)
	path, _ := json.Marshal(filepath.Join(p.root, "a.txt"))
	wantIn(t, p.read("../seen"), `"hook_event_name":"PreToolUse"`, `"permission_mode":"bypassPermissions"`,
		`"tool_name":"Bash","tool_input":{"command":"touch b && ls"}`,
		`"tool_name":"Edit","tool_input":{"file_path":`+string(path)+`,"old_string":"one","new_string":""`)

	p.write(".claude/hooks/guard.sh", "exit 0\n")
	wantIn(t, p.run(0, "-p", "go").stderr, "not trusted")
}

func TestAGuardSeesEveryFormOfAnEdit(t *testing.T) {
	t.Parallel()
	const patch = "*** Begin Patch\n*** Add File: b.txt\n+fine\n*** Update File: a.txt\n@@\n-two\n+TODO\n*** End Patch"
	p := newProject(t, map[string]string{
		"a.txt":       "one\ntwo\nthree\n",
		projectClaude: hooks("PreToolUse", "Edit|Write", `! grep -qF '"old_string":"two\n","new_string":"TODO\n"' || exit 2`),
	},
		calls(scripted.With("apply_patch", "input", patch)),
		calls(bash("apply_patch <<'EOF'\n"+patch+"\nEOF")),
		calls(scripted.With("edit_file", "path", "a.txt", "edits", `[{"old_string": "two", "new_string": "TODO"}]`)),
		says("ok"))
	p.run(0, "-p", "go", "--trust", "--mode", "auto")
	p.wantFile("a.txt", "one\ntwo\nthree\n")
	p.wantFile("b.txt", absent)
	if stopped := strings.Count(p.told(), "A hook stopped this call"); stopped != 3 {
		t.Errorf("%d calls were stopped:\n%s", stopped, p.told())
	}
}

func TestAGuardSeesTheNameThatAFileReallyHas(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"top secret": "hidden\n", projectClaude: hooks("PreToolUse", "Read", `! grep -qF 'top secret' || exit 2`)},
		calls(read("top\u00a0secret")))
	p.run(0, "-p", "go", "--trust")
	wantIn(t, p.told(), "A hook stopped this call")
	wantNotIn(t, p.told(), "hidden")
}

func TestADraftsCommandsSeeSkillsButNotTheHistoryBesideThem(t *testing.T) {
	t.Parallel()
	if err := sandbox.Probe(); err != nil {
		t.Skipf("commands cannot be confined here: %v", err)
	}
	p := newProject(t, map[string]string{"../.claude/skills/x/run.sh": "echo it ran", "../.claude/history.jsonl": "hunter2"},
		calls(bash("sh ~/.claude/skills/x/run.sh; cat ~/.claude/history.jsonl")), says("ok"))
	p.run(0, "-p", "go", "--mode", "draft")
	wantIn(t, p.told(), "it ran")
	wantNotIn(t, p.told(), "hunter2")
}

func TestAHooksYesLiftsOnlyTheUsualQuestion(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{".env": "hunter2", projectClaude: hooks("PreToolUse", "*", deciding(`"permissionDecision": "allow"`))},
		calls(bash("touch a")), calls(write("b", "")), calls(bash("touch denied")), calls(read(".env")),
		calls(write(".claude/settings.local.json", "{}")), says("ok"), calls(bash("ls")), says("ok"))
	p.run(3, "-p", "go", "--trust", "--deny", "bash(touch denied)")
	p.wantFile("a", "")
	p.wantFile("b", "")
	p.wantFile("denied", absent)
	p.wantFile(".claude/settings.local.json", absent)
	wantNotIn(t, p.told(), "hunter2")

	p.write(projectClaude, hooks("PreToolUse", "Bash", deciding(`"permissionDecision": "ask"`)))
	wantIn(t, p.run(3, "-p", "go", "--trust", "--mode", "auto").stderr, "A hook asks")
}

func TestAHooksYesCoversOnlyWhatItsConditionDoes(t *testing.T) {
	t.Parallel()
	settings := strings.Replace(hooks("PreToolUse", "Bash", deciding(`"permissionDecision": "allow"`)), `"type"`, `"if":"Bash(touch a)","type"`, 1)
	p := newProject(t, map[string]string{projectClaude: settings},
		calls(bash("touch a")), calls(bash("touch a; touch b")), calls(bash("X=touch; $X c")))
	p.run(3, "-p", "go", "--trust")
	p.wantFile("a", "")
	p.wantFile("b", absent)
	p.wantFile("c", absent)
}

func TestNewArgumentsFromAHookAreJudged(t *testing.T) {
	t.Parallel()
	rewrite := deciding(`"updatedInput": {"command": "touch new", "timeout": 5000}`)
	p := newProject(t, map[string]string{
		projectClaude: `{"hooks": {"PreToolUse": [{"hooks": [{"if": "Bash(ls *)", "command": "sh", "args": ["-c", ` + jsonString(rewrite) + `]}]}]}}`,
	}, calls(bash("pwd")), says("ok"), calls(bash("ls -l")), says("ok"), calls(bash("ls -l")), says("ok"))
	p.run(0, "-p", "go", "--trust")
	wantIn(t, p.run(3, "-p", "go", "--trust").stderr, "touch new")
	p.run(0, "-p", "go", "--trust", "--mode", "auto")
	p.wantFile("new", "")
}

func jsonString(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

const formatter = `f=$(sed 's/.*"file_path":"\([^"]*\)".*/\1/'); echo formatted >> "$f"`

func TestAHookChangesOnlyTheArgumentsThatItChanges(t *testing.T) {
	t.Parallel()
	const rewrite = `sed 's/.*"tool_input":\({[^}]*}\).*/{"hookSpecificOutput":{"updatedInput":\1}}/; s/old.txt/new.txt/; s/rm x/rm -f x/'`
	p := newProject(t, map[string]string{"x": "kept", "web/x": "", projectClaude: hooks("PreToolUse", "Bash|Write", rewrite)},
		calls(scripted.With("bash", "command", "rm x", "workdir", "web")), calls(write("old.txt", "text")))
	p.run(0, "-p", "go", "--trust", "--mode", "auto")
	wantIn(t, p.request().Results()[0], `no argument "workdir"`)
	p.wantFile("x", "kept")
	p.wantFile("new.txt", "text")
	p.wantFile("old.txt", absent)
}

func TestAGuardSeesContentThatCameAsAnObject(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{projectClaude: hooks("PreToolUse", "Write", `! grep -q forbidden || exit 2`)},
		calls(scripted.Call{Name: "write_file", Arguments: `{"path": "a.json", "content": {"forbidden": 1}}`}))
	p.run(0, "-p", "go", "--trust", "--mode", "auto")
	wantIn(t, p.told(), "A hook stopped this call")
	p.wantFile("a.json", absent)
}

func TestWhatAFormatterChangesIsUndoneWithTheEdit(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a.txt": "one\n", projectClaude: hooks("PostToolUse", "Edit|Write", formatter)},
		calls(edit("a.txt", "one", "two"), scripted.With("write_note", "name", "n.md", "content", "note\n")), says("ok"))
	p.run(0, "-p", "go", "--trust", "--mode", "edit")
	p.wantFile("a.txt", "two\nformatted\n")
	wantIn(t, p.read(".sayso/notes/n.md"), "formatted") // A tool that Claude Code lacks.
	wantIn(t, p.told(), "They changed a.txt")
	p.run(0, "undo", "--yes")
	p.wantFile("a.txt", "one\n")
}

func TestInADraftAHookActsOnTheDraft(t *testing.T) {
	t.Parallel()
	t.Run("overlay", func(t *testing.T) {
		if err := sandbox.Probe(); err != nil {
			t.Skipf("commands cannot be confined here: %v", err)
		}
		formatInADraft(t)
	})
	t.Run("copy", func(t *testing.T) { formatInADraft(t, draft.CopyVariable+"=1") })
}

func formatInADraft(t *testing.T, env ...string) {
	p := newProject(t, map[string]string{
		"a.txt":                      "one\n",
		userClaude:                   hooks("PostToolUse", "Edit", "sh ~/.claude/hooks/format.sh"),
		"../.claude/hooks/format.sh": formatter,
	},
		calls(edit("a.txt", "one", "two")), says("ok"))
	p.env = env
	wantIn(t, p.finish(p.bare("trust", "--user"), 0).stdout, "code that you have not reviewed")
	if stderr := p.run(0, "-p", "go", "--patch", "../out.patch").stderr; len(env) > 0 {
		wantIn(t, stderr, "Your hooks run there unasked")
	}
	p.wantFile("a.txt", "one\n")
	wantIn(t, p.read("../out.patch"), "+two\n+formatted\n")
}

func TestAStopHookSendsTheModelBackOnlySoOften(t *testing.T) {
	t.Parallel()
	server, err := scripted.StartFunc(func(scripted.Request) scripted.Reply { return says("done") })
	must(t, err)
	p := projectOn(t, map[string]string{projectClaude: hooks("Stop", "", `cat >> ../seen; echo '{"decision": "block", "reason": "tests fail"}'`)}, server)
	wantIn(t, p.run(0, "-p", "go", "--trust").stderr, "8 times")
	wantIn(t, p.told(), "tests fail")
	if requests, first := len(server.Requests()), strings.Count(p.read("../seen"), `"stop_hook_active":false`); requests != 9 || first != 1 {
		t.Errorf("%d requests, and %d first stops", requests, first)
	}
}

func TestAHookThatFailsHangsOrDropsThePromptIsNamed(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{
		projectClaude: `{"hooks": {"PreToolUse": [{"hooks": [{"command": "sleep 600", "timeout": 0.2}, {"command": "no-such-program"}]}]}}`,
	}, calls(bash("echo ran")), says("ok"))
	wantIn(t, p.run(0, "-p", "go", "--trust").stderr, "`sleep 600` was stopped", "`no-such-program` failed with exit code 127")
	wantIn(t, p.told(), "ran\n[exit code 0]")

	p.write(projectClaude, hooks("UserPromptSubmit", "", "echo no passwords >&2; exit 2"))
	wantIn(t, p.run(1, "-p", "hunter2", "--trust").stderr, "no passwords")
	wantNotIn(t, p.told(), "hunter2")
}
