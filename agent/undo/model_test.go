//go:build unix

package undo_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sayso/agent/event"
	"sayso/agent/undo"
	"sayso/diffview/diff"
)

// model plays a random session and knows which lines must be on disk. Every line that says
// something is unique; blank lines and braces between them give the merge room to go wrong.
type model struct {
	*session
	random *rand.Rand
	serial int
	// users holds each line that the user wrote and that nobody has since chosen to remove.
	users map[string]bool
	// written holds the turn of each line that the assistant wrote.
	written map[string]int
	// clean and conflicts count the files of undos and redos.
	clean, conflicts int
}

func (m *model) path() string { return []string{"a", "b", "d/c", "d/e"}[m.random.IntN(4)] }

func (m *model) line(writer string) string {
	m.serial++
	return fmt.Sprint(writer, m.serial, []string{"\n", "\n", "\r\n", " \xe9\n"}[m.random.IntN(4)])
}

// rewrite returns a file's content with a new line in it, in place of up to two others.
func (m *model) rewrite(path, line string) string {
	lines := slices.Collect(strings.Lines(m.tree()[path]))
	at := m.random.IntN(len(lines) + 1)
	end := min(len(lines), at+m.random.IntN(3)*m.random.IntN(2))
	return strings.Join(slices.Replace(lines, at, end, line+[]string{"", "", "}\n", "}\n\n"}[m.random.IntN(4)]), "")
}

func (m *model) lines() map[string]bool {
	present := map[string]bool{}
	for _, content := range m.tree() {
		for line := range strings.Lines(content) {
			present[line] = true
		}
	}
	return present
}

// change makes one change that is not an undo, and notes the user's lines that it meant to remove.
func (m *model) change(kind int) {
	path := m.path()
	switch line := m.line("model"); kind {
	case 0, 1, 2:
		line = m.line("user")
		m.users[line] = true
		m.must(os.MkdirAll(filepath.Join(m.root, "d"), 0o755))
		m.must(os.WriteFile(filepath.Join(m.root, path), []byte(m.rewrite(path, line)), 0o644))
	case 3, 4:
		m.written[line] = m.turn
		m.edit(path, m.rewrite(path, line))
	default:
		m.written[line] = m.turn
		m.command("mkdir -p d; touch " + path + "; " + []string{
			fmt.Sprintf("printf %%s '%s' >> %s", line, path),
			fmt.Sprintf("LC_ALL=C sed %dd %s > t; mv t %[2]s", 1+m.random.IntN(9), path),
			fmt.Sprintf("{ printf %%s '%s'; cat %s; } > t; mv t %[2]s", line, path),
			"rm " + path,
		}[m.random.IntN(4)])
	}
	present := m.lines()
	maps.DeleteFunc(m.users, func(line string, _ bool) bool { return !present[line] })
}

func (m *model) someHunks(f event.ReviewFile) diff.File {
	d := diff.Compare(f.Change)
	ticks := d.All()
	for _, h := range d.Hunks {
		if m.random.IntN(2) == 0 {
			clear(ticks.Old[h.OldStart:h.OldEnd])
			clear(ticks.New[h.NewStart:h.NewEnd])
		}
	}
	return d.Pick(ticks)
}

func (m *model) count(plan undo.Plan) {
	m.clean, m.conflicts = m.clean+len(plan.Files), m.conflicts+len(plan.Conflicts)
}

// undoWholly also checks that the turn's lines are gone, and now and then that a redo restores every byte.
func (m *model) undoWholly() {
	before := m.tree()
	turn, _ := m.Undoable()
	plan := m.undo(asItOpens)
	m.count(plan)
	for path, content := range m.tree() {
		if slices.ContainsFunc(plan.Conflicts, func(c string) bool { return strings.HasPrefix(c, path+": ") }) {
			if content != before[path] {
				m.Fatalf("%s changed despite its conflict", path)
			}
			continue
		}
		for line := range strings.Lines(content) {
			if turn > 0 && m.written[line] == turn {
				m.Fatalf("%q outlived the undo of turn %d in %s: %q", line, turn, path, content)
			}
		}
	}
	if !maps.Equal(m.tree(), before) && m.random.IntN(3) == 0 {
		m.redo(asItOpens)
		m.expect(before)
	}
}

func (m *model) step() {
	switch kind := m.random.IntN(12); kind {
	case 7:
		m.undoWholly()
	case 8:
		m.count(m.redo(asItOpens))
	case 9:
		m.count([]func(choice) undo.Plan{m.undo, m.redo}[m.random.IntN(2)](m.someHunks))
	case 10:
		m.restart()
	case 11:
	default:
		m.change(kind)
		return
	}
	// Whatever is changed next belongs to a new prompt.
	m.turn++
	present := m.lines()
	for line := range m.users {
		if !present[line] {
			m.Fatalf("the user's line %q is lost: %q", line, m.tree())
		}
	}
}

func TestNoInterleavingLosesAByteOfTheUsers(t *testing.T) {
	clean, conflicts := 0, 0
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := &model{random: rand.New(rand.NewPCG(seed, 0)), users: map[string]bool{}, written: map[string]int{},
				session: newSession(t, `for f in a b; do for i in 1 2 3 4 5; do printf '%s\n}\n\n' $f$i; done > $f; done`)}
			for range 60 {
				m.step()
			}
			clean, conflicts = clean+m.clean, conflicts+m.conflicts
		})
	}
	// Refusing everything would lose nothing either.
	if t.Logf("%d files taken back, %d conflicts", clean, conflicts); clean < 2*conflicts || conflicts == 0 {
		t.Error("the sessions do not test both outcomes")
	}
}
