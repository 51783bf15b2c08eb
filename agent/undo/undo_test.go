//go:build unix

package undo_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"sayso/agent/event"
	"sayso/agent/undo"
	"sayso/diffview/diff"
	"sayso/tools/blob"
)

func TestUndoAndRedoOfCommands(t *testing.T) {
	for _, script := range []string{
		"sed -i.bak s/a/b/ a; rm a.bak",
		"rm a; echo x > b",
		"chmod 644 run; echo more >> run",
		"rm run bin",
		"rm -r d; echo f > d",
		"rm a; mkdir -p a/b; echo c > a/b/c",
		"mv d e; ln -s e d",
		"rm l; echo file > l",
	} {
		t.Run(script, func(t *testing.T) {
			s := newSession(t, `echo a > a; mkdir d; echo x > d/x; ln -s a l; printf '\000\377' > bin; printf 'caf\351\r\n' > run; chmod 750 run`)
			before := s.tree()
			s.command(script)
			after := s.tree()
			s.restart()
			s.expectNamed(s.undo(asItOpens).Conflicts)
			s.expect(before)
			s.restart()
			s.expectNamed(s.redo(asItOpens).Conflicts)
			s.expect(after)
		})
	}
}

func TestTheUsersLaterWorkSurvives(t *testing.T) {
	s := newSession(t, "echo one > a")
	s.edit("a", "ONE\n")
	s.user("echo between >> a")
	s.command("echo two >> a")
	s.user("echo after >> a; echo mine > b")
	s.expectNamed(s.undo(asItOpens).Conflicts)
	s.expect(tree{"a": "one\nbetween\nafter\n", "b": "mine\n"})
	s.redo(asItOpens)
	s.expect(tree{"a": "ONE\nbetween\ntwo\nafter\n", "b": "mine\n"})
}

func TestConflictsAreNamedAndHoldUpNothingElse(t *testing.T) {
	s := newSession(t, "echo 1 > a; echo 1 > fine; echo 1 > gone; mkdir d; echo 1 > d/x")
	s.command("echo 2 > a; echo 2 > fine; echo 2 > new; rm -r gone d")
	s.user("echo 3 > a; echo 3 >> new; mkdir gone; echo 3 > gone/x; echo 3 > d")
	s.expectNamed(s.undo(asItOpens).Conflicts, "a: the changes overlap near line 1", "d/x: something else", "gone: something else", "new: the changes overlap")
	s.expect(tree{"a": "3\n", "fine": "1\n", "new": "2\n3\n", "gone/x": "3\n", "d": "3\n"})
}

func TestWhatIsLeftOfAConflictIsOfferedUnticked(t *testing.T) {
	s := newSession(t, `printf 'a\n\nb\n' > f`)
	s.edit("f", "A\n\nB\n")
	s.user(`printf 'mine\n\nB\n' > f`)
	plan := s.undo(func(f event.ReviewFile) diff.File { return f.Change.After })
	s.expectNamed(plan.Conflicts, "f: the changes overlap near line 1")
	s.expect(tree{"f": "mine\n\nb\n"})
	if f := plan.Files[0]; !asItOpens(f).Equal(f.Change.Before) || len(f.Warnings) != 1 {
		t.Errorf("offered %+v", f)
	}
}

func TestARenameOfCaseAloneNeverDeletesTheOnlyCopy(t *testing.T) {
	s := newSession(t, "echo 1 > a")
	s.command("mv a A")
	// Where case counts, a hard link stands in for the second spelling.
	s.user("test -e a || ln A a")
	s.expectNamed(s.undo(asItOpens).Conflicts, "A: only the case")
	s.user("test -e A")
}

func TestMissingDataNeverDeletesTheFile(t *testing.T) {
	s := newSession(t, "echo old > a")
	s.edit("a", "new\n")
	hash := blob.Hash([]byte("old\n"))
	s.must(os.Remove(filepath.Join(s.data, "blobs", "v1", hash[:2], hash[2:])))
	if _, err := undo.Load(s.w, s.store, s.All()[0].Files[0]); !errors.Is(err, blob.ErrMissing) {
		t.Errorf("Load: %v", err)
	}
	s.expectNamed(s.undo(asItOpens).Conflicts, "a: the stored copy is gone")
	s.expect(tree{"a": "new\n"})
}

func TestRecordAndLoad(t *testing.T) {
	s := newSession(t, `printf '[*]\ncharset = latin1\n' > .editorconfig; : > a`)
	s.command(`printf 'caf\351\n' > a`)
	f := s.All()[0].Files[0]
	if f.Added != 1 || f.Removed != 0 || f.Preview != "@@ -0,0 +1 @@\n+café\n" {
		t.Errorf("recorded %+v", f)
	}
	if c, err := undo.Load(s.w, s.store, f); err != nil || !c.Before.Exists || string(c.After.Data) != "caf\xe9\n" || c.Charset != "latin1" {
		t.Errorf("loaded %+v, %v", c, err)
	}
}

func TestWhatWasNotCoveredIsNamedAgain(t *testing.T) {
	s := newSession(t, "echo secret > .gitignore; echo 1 > secret")
	s.command("rm secret")
	s.edit("a", "1\n")
	s.expectNamed(s.undo(asItOpens).Uncovered, "secret: deleted")
}

const repository = `git init -q; printf '1\n\n1\n' > a; git add a; git commit -qm 1; git branch old; printf '2\n\n1\n' > a; git commit -qam 2; `

func TestWorkLostToAHardResetComesBack(t *testing.T) {
	s := newSession(t, repository+"echo unsaved >> a; git clone -q . sub; echo unsaved > sub/a")
	before := s.tree()
	s.command("git reset -q --hard; git -C sub reset -q --hard")
	s.user("git commit -q --allow-empty -m since; find .git sub/.git -exec touch -t 200001010000 {} +; touch -t 200101010000 $HOME/then")
	s.undo(asItOpens)
	s.expect(before)
	s.user(`test -z "$(find .git sub/.git -newer $HOME/then)"`)
}

func TestWhatACheckoutChangedStartsUnticked(t *testing.T) {
	s := newSession(t, repository)
	s.command("git checkout -q old")
	s.edit("a", "1\n\nedited\n")
	plan := s.undo(asItOpens)
	s.expect(tree{"a": "1\n\n1\n"})
	f := plan.Files[0]
	if _, ok := diff.Compare(f.Change).SelectionOf(*f.Ticked); !ok || string(f.Change.After.Data) != "2\n\n1\n" || len(f.Warnings) != 1 {
		t.Errorf("offered %+v", f)
	}
}

func TestUndoWalksBackAndRedoForward(t *testing.T) {
	s := newSession(t, "")
	states := []tree{{}, {"a": "1"}, {"a": "2"}, {"a": "3"}}
	for _, state := range states[1:] {
		s.edit("a", state["a"])
		s.turn++
		s.command("true")
		s.turn++
	}
	for _, want := range []int{2, 1, 0, 0} {
		s.undo(asItOpens)
		s.expect(states[want])
	}
	s.command("true")
	for _, want := range []int{1, 2} {
		s.redo(asItOpens)
		s.expect(states[want])
	}
	s.edit("b", "new")
	if turn, events := s.Redoable(); len(events) > 0 {
		t.Errorf("turn %d can be redone after a new change", turn)
	}
	s.undo(asItOpens)
	s.undo(asItOpens)
	s.expect(states[1])
}

func firstHunk(f event.ReviewFile) diff.File {
	d := diff.Compare(f.Change)
	ticks := d.All()
	clear(ticks.Old[d.Hunks[0].OldEnd:])
	clear(ticks.New[d.Hunks[0].NewEnd:])
	return d.Pick(ticks)
}

func TestPartialUndoThenRedoThenUndo(t *testing.T) {
	s := newSession(t, `printf 'a\n\nb\n\nc\n' > f`)
	s.edit("f", "A\n\nB\n\nC\n")
	s.undo(firstHunk)
	s.expect(tree{"f": "a\n\nB\n\nC\n"})
	if _, events := s.Undoable(); len(events) > 0 {
		t.Error("an undone turn can be undone again")
	}
	s.user("echo mine >> f")
	s.redo(asItOpens)
	s.expect(tree{"f": "A\n\nB\n\nC\nmine\n"})
	s.undo(asItOpens)
	s.redo(firstHunk)
	s.expect(tree{"f": "A\n\nb\n\nc\nmine\n"})
	s.expectNamed(s.undo(asItOpens).Conflicts)
	s.expect(tree{"f": "a\n\nb\n\nc\nmine\n"})
}

func TestARevertBelongsToItsTurn(t *testing.T) {
	s := newSession(t, `printf 'a\n\nb\n' > f`)
	s.edit("f", "A\n\nB\n")
	s.turn++
	s.edit("g", "g\n")
	s.reverse(event.ByRevert, s.turn, s.All()[:1], firstHunk)
	s.expect(tree{"f": "a\n\nB\n", "g": "g\n"})
	s.undo(asItOpens)
	s.expect(tree{"f": "A\n\nB\n"})
}

func TestAnUndoWithoutFilesPassesOverItsTurn(t *testing.T) {
	s := newSession(t, "")
	s.edit("a", "1\n")
	s.turn++
	s.edit("b", "2\n")
	s.user("echo mine > b")
	s.expectNamed(s.undo(asItOpens).Conflicts, "b: ")
	s.undo(asItOpens)
	s.expect(tree{"b": "mine\n"})
}

func TestAllAndSinceHoldOnlyTheSessionsChanges(t *testing.T) {
	s := newSession(t, "echo 0 > a")
	s.edit("a", "1\n")
	s.user("echo mine >> a; echo mine > b")
	s.turn++
	s.command("echo 2 > c; echo passing > d")
	s.command("rm d")
	s.turn++
	s.edit("e", "3\n")
	s.undo(asItOpens)
	if plan := undo.Reverse(s.w, s.store, s.All()); len(plan.Files) != 2 || string(plan.Files[0].Change.After.Data) != "0\nmine\n" {
		t.Errorf("the whole session: %+v", plan)
	}
	s.reverse(event.ByRevert, s.turn, s.Since(2), asItOpens)
	s.expect(tree{"a": "1\nmine\n", "b": "mine\n"})
	if events := s.Since(4); len(events) > 0 {
		t.Errorf("since a later turn: %v", events)
	}
}

func TestATurnThatIsNotCoveredIsNamedRatherThanPassedOver(t *testing.T) {
	s := newSession(t, "echo db >.gitignore; echo rows >db")
	s.edit("a", "a\n")
	s.turn++
	s.command("rm db")
	s.expectNamed(s.undo(asItOpens).Uncovered, "db: deleted, but ignored")
	s.expect(tree{"a": "a\n"})
	s.undo(asItOpens)
	s.expect(tree{})
}

func TestAReadOnlyFolderHoldsUpNoOtherFile(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root can write anywhere")
	}
	s := newSession(t, "echo a >a; mkdir d")
	s.command("echo b >a; echo new >d/new; chmod 555 d")
	defer s.user("chmod 755 d")
	s.expectNamed(s.undo(asItOpens).Conflicts, "d/new: its folder is read-only")
	s.expect(tree{"a": "a\n", "d/new": "new\n"})
}
