package round_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sayso/agent/event"
	"sayso/agent/round"
	"sayso/diffview/diff"
)

func file(lines []string) diff.File {
	return diff.File{Data: []byte(strings.Join(lines, "")), Mode: 0o644, Exists: true}
}

func linesOf(f diff.File) []string { return slices.Collect(strings.Lines(string(f.Data))) }

func proposal(before, after diff.File) round.File {
	return round.File{ReviewFile: event.ReviewFile{Change: diff.Change{Path: "a", Before: before, After: after}}}
}

// author makes random edits. Each line that it writes is unique, so a line can be followed by its text.
type author struct {
	*rand.Rand
	written int
}

func (a *author) line(who string) string {
	a.written++
	return fmt.Sprintf("%s %d\n", who, a.written)
}

func (a *author) edit(who string, lines []string, edits int) []string {
	lines = slices.Clone(lines)
	for range edits {
		at := 1 + a.IntN(len(lines)-1) // the top is left for a save that shifts every line
		var added []string
		for range a.IntN(3) {
			added = append(added, a.line(who))
		}
		lines = slices.Replace(lines, at, min(len(lines), at+a.IntN(2)), added...)
	}
	return lines
}

func (a *author) start() (lines []string) {
	for range 30 {
		lines = append(lines, a.line("base"))
	}
	return lines
}

// some returns a diff's Before with a random part of its hunks.
func (a *author) some(d *diff.Diff) diff.File {
	selection := d.None()
	for _, h := range d.Hunks {
		selection.Set(h, a.IntN(3) > 0)
	}
	return d.Pick(selection)
}

// changed returns the lines that are in only one of two files.
func changed(a, b diff.File) (lines []string) {
	for _, line := range slices.Concat(linesOf(a), linesOf(b)) {
		if slices.Contains(linesOf(a), line) != slices.Contains(linesOf(b), line) {
			lines = append(lines, line)
		}
	}
	return lines
}

func TestASecondRoundCoversEveryLineAndKeepsTheTicksOfUnchangedHunks(t *testing.T) {
	for seed := range uint64(1000) {
		a := &author{Rand: rand.New(rand.NewPCG(seed, 0))}
		base := a.start()
		first := a.edit("first", base, 5)
		var state round.State
		work := state.Open(event.ForEdits, []round.File{proposal(file(base), file(first))})
		compared := diff.Compare(work.Files[0].Change)
		seen, ticked := a.some(compared), a.some(compared)
		work.Files = round.Take(work.Files, event.Work{Files: map[string]diff.File{"a": ticked}, Seen: map[string]diff.File{"a": seen}})
		work.Choice = event.SendBack
		state.Keep(work)

		second := a.edit("second", first, a.IntN(3))
		if a.IntN(2) == 0 {
			saved := a.line("saved")
			base = slices.Insert(base, 0, saved, "gap\n")
			second = slices.Insert(second, 0, saved, "gap\n")
		}
		next := state.Open(event.ForEdits, []round.File{proposal(file(base), file(second))})
		f := next.Files[0]
		read := changed(compared.Before, seen)
		for _, line := range changed(f.Change.Before, *f.Seen) {
			if !slices.Contains(read, line) {
				t.Fatalf("seed %d: %q counts as read, and never was", seed, line)
			}
		}
		for _, line := range changed(f.Change.Before, f.Change.After) {
			if !slices.Contains(read, line) && !slices.Contains(changed(*f.Earlier, f.Change.After), line) {
				t.Fatalf("seed %d: %q was not read, and is not shown", seed, line)
			}
		}
		if _, ok := diff.Compare(f.Change).SelectionOf(f.Final()); !ok || next.Round != 2 {
			t.Fatalf("seed %d: no ticks give %q, in round %d", seed, f.Final().Data, next.Round)
		}
		wasTicked := ticksByHunk(compared.Change, ticked)
		for hunk, now := range ticksByHunk(f.Change, f.Final()) {
			if was, unchanged := wasTicked[hunk]; unchanged && now != was {
				t.Fatalf("seed %d: the tick of %s is now %v", seed, hunk, now)
			}
		}
	}
}

func ticksByHunk(change diff.Change, ticked diff.File) map[string]bool {
	d := diff.Compare(change)
	selection, _ := d.SelectionOf(ticked)
	ticks := map[string]bool{}
	for _, h := range d.Hunks {
		ticks[fmt.Sprint(d.Old[h.OldStart:h.OldEnd], d.New[h.NewStart:h.NewEnd])], _ = selection.Taken(h)
	}
	return ticks
}

func TestARebaseLosesNeitherTheSaveNorTheProposal(t *testing.T) {
	for seed := range uint64(1000) {
		a := &author{Rand: rand.New(rand.NewPCG(seed, 1))}
		base := a.start()
		proposed, saved := file(a.edit("model", base, 4)), file(a.edit("user", base, 4))
		f := proposal(file(base), proposed).Rebase(saved)
		for _, line := range changed(file(base), saved) {
			if slices.Contains(linesOf(saved), line) != slices.Contains(linesOf(f.Final()), line) {
				t.Fatalf("seed %d: a yes would undo the save of %q", seed, line)
			}
		}
		for _, line := range linesOf(proposed) {
			if strings.HasPrefix(line, "model") && !slices.Contains(linesOf(f.Change.After), line) {
				t.Fatalf("seed %d: %q is no longer offered", seed, line)
			}
		}
		if !f.Conflict && f.Ticked != nil {
			t.Fatalf("seed %d: something is unticked without a conflict", seed)
		}
	}
}

func TestAnswersAreFoundHoweverTheyAreMarkedUp(t *testing.T) {
	for reply, want := range map[string]string{
		"[c1] One.\nMore.\n\nUnrelated.\n\n[c2] Two.": "One.\nMore.|Two.",
		"- **[c1]** One.\n- **[c2]:** Two.":           "One.|Two.",
		"1. [c2] — Two.":                              "|Two.",
		"[c1], [c2] Both.":                            "Both.|Both.",
		"As [c1] asks, and [c9] too.\n\n[c9] Nobody.": "|",
	} {
		f := proposal(file(nil), file([]string{"a\n"}))
		f.Notes = []event.Note{{Number: 1}, {Number: 2}}
		state := round.State{Current: round.Work{Files: []round.File{f}}}
		state.Hear(reply)
		var got []string
		for _, note := range state.Current.Files[0].Notes {
			got = append(got, append(note.Replies, event.Reply{})[0].Text)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q gave %q, want %q", reply, got, want)
		}
	}
}
