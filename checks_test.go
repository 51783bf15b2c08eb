//go:build unix

package main

import (
	"strings"
	"testing"
)

// lint blames each line that says "bad", in the way of a compiler.
const lint = `! grep -Hn bad *.txt | sed 's/:bad.*/: no such word/' | grep .`

func TestPrintRepairsADraftAndAnswersOnce(t *testing.T) {
	t.Parallel()
	needsConfinement(t)
	p := newProject(t, map[string]string{"a.txt": ten}, calls(edit("a.txt", "2", "bad")), says("Done"), calls(edit("a.txt", "bad", "two")), says("Fixed"))
	r := p.run(0, "-p", "go", "--patch", "../out.patch", "--check", lint)
	if r.stdout != "Fixed\n" {
		t.Errorf("stdout holds %q", r.stdout)
	}
	wantIn(t, r.stderr, "a.txt:2: no such word", "sent back to repair it (1 of 2)", "✓ ")
	wantIn(t, p.read("../out.patch"), "+two")
}

func TestAResumedDraftThatATurnLeavesAloneIsNotRepaired(t *testing.T) {
	t.Parallel()
	needsConfinement(t)
	p := newProject(t, map[string]string{"a.txt": ten}, calls(edit("a.txt", "2", "bad")))
	p.run(0, "-p", "go", "--mode", "draft")
	wantNotIn(t, p.run(4, "-c", "-p", "why?", "--check", lint).stderr, "sent back")
}

func TestPrintExitsWith4WhileACheckFails(t *testing.T) {
	t.Parallel()
	needsConfinement(t)
	p := newProject(t, map[string]string{"a.txt": ten}, calls(edit("a.txt", "2", "bad")))
	r := p.run(4, "-p", "go", "--json", "--patch", "../out.patch", "--check", lint, "--check", "true")
	wantIn(t, r.stdout, `"passed":false,"failed_before":false,"findings":[{"path":"a.txt","line":2,"text":"no such word"}],"duration_ms":`,
		`{"type":"check_end","command":"true","passed":true,"failed_before":false,"findings":[],`)
	lines := strings.Split(strings.TrimSpace(r.stdout), "\n")
	if ends := strings.Count(r.stdout, `"check_end"`); ends != 6 || !strings.Contains(lines[len(lines)-1], `"run_end"`) {
		t.Errorf("want both checks before and after each of two repairs, within the run:\n%s", r.stdout)
	}
	wantIn(t, p.read("../out.patch"), "+bad")
}

func TestPrintChecksWhatATurnWroteAndPuts4Before3(t *testing.T) {
	t.Parallel()
	needsConfinement(t)
	p := newProject(t, map[string]string{"a.txt": ten}, calls(edit("a.txt", "2", "bad")), calls(bash("touch refused")), says("Done"), calls(edit("a.txt", "3", "three")))
	args := []string{"-p", "go", "--json", "--mode", "edit", "--check", lint}
	wantIn(t, p.run(4, args...).stdout, `"failed_before":false`)
	wantIn(t, p.run(4, args...).stdout, `"failed_before":true`, `"before":true`)
	wantNotIn(t, p.run(0, args...).stdout, "check_end") // nothing was changed
}

func TestPrintRunsAnUnconfinedCheckOnlyIfARuleAllowsIt(t *testing.T) {
	t.Parallel()
	change := calls(edit("a.txt", "2", "two"))
	p := newProject(t, map[string]string{"a.txt": ten, "lint.sh": "exit 1\n"}, change, says("Done"), change).unconfinable()
	args := []string{"-p", "go", "--patch", "../out.patch", "--check", "sh lint.sh"}
	wantIn(t, p.run(3, args...).stderr, "refused the check `sh lint.sh`", "--allow 'bash(sh lint.sh)'")
	p.run(4, append(args, "--allow", "bash(sh lint.sh)")...)
}

func TestAFindingGoesAwayWhenItsHunkIsUnticked(t *testing.T) {
	t.Parallel()
	needsConfinement(t)
	p := newProject(t, map[string]string{"a.txt": ten}, calls(edit("a.txt", "2", "bad"), edit("a.txt", "9", "nine")))
	u := p.open("--check", lint, "go")
	u.WaitFor("no such word")
	u.answer(editsOpen, "space")
	u.WaitFor(" passed")
	u.WaitGone("no such word")
	u.Press("y")
	u.WaitFor(idle)
	p.wantFile("a.txt", tenWith("9", "nine"))
}

func TestChecksRunInAReviewWithoutAModelAndLeaveNoSession(t *testing.T) {
	t.Parallel()
	needsConfinement(t)
	p := committed(t, map[string]string{"a.txt": ten, "test_a.py": "def test_a():\n    assert a()\n"})
	p.write("a.txt", tenWith("2", "bad"))
	p.write("test_a.py", "def test_a():\n    pass\n")
	u, stdout := p.review("", "--check", lint)
	u.WaitFor("no such word")
	u.WaitFor("An assertion is removed.")
	u.Press("X")
	u.WaitFor(" passed")
	u.Press("X")
	u.WaitFor("no such word")
	u.Press("q")
	if out := stdout(); out != "" {
		t.Errorf("stdout holds %q", out)
	}
	p.wantFile("a.txt", tenWith("2", "bad"))
	wantIn(t, p.finish(p.bare("sessions"), 0).stderr, "no saved session")
}
