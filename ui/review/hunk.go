package review

import (
	"sayso/diffview"
	"sayso/diffview/diff"
)

// hunk is one run of changed lines. What is not a line, such as a new mode, is a hunk of one line.
type hunk struct {
	diff.Hunk
	file *file
	// lines holds the removed lines, and then the added ones.
	lines []line
	// ticked, unseen and toRead count lines. toRead leaves out those that a fold stands for.
	ticked, unseen, toRead int

	// earlier is set if the hunk was read in an earlier round just as it is, and revision if it has changed since.
	earlier  bool
	revision *revision
	// pinned is set if a note keeps the hunk out of every fold.
	pinned bool
}

// line is a changed line with what the user has done to it. Every view of the file acts on these.
type line struct {
	hunk *hunk
	// fold is the mechanical change that the line is part of. If hidden, the fold's row stands for the line.
	fold         *fold
	hidden       bool
	ticked, seen bool
}

func newHunk(f *file, h diff.Hunk, size int) *hunk {
	made := &hunk{Hunk: h, file: f, lines: make([]line, size), ticked: size, unseen: size, toRead: size}
	for i := range made.lines {
		made.lines[i] = line{hunk: made, ticked: true}
	}
	return made
}

func (h *hunk) old(index int) *line { return &h.lines[index-h.OldStart] }
func (h *hunk) new(index int) *line { return &h.lines[h.OldEnd-h.OldStart+index-h.NewStart] }

func (h *hunk) tick() diffview.Tick { return tickOf(h.ticked, len(h.lines)) }

func tickOf(ticked, all int) diffview.Tick {
	switch ticked {
	case all:
		return diffview.Ticked
	case 0:
		return diffview.Unticked
	}
	return diffview.Partly
}

// hunks is any set of hunks that is ticked or seen as one.
type hunks []*hunk

func (hs hunks) lines() []*line {
	var lines []*line
	for _, h := range hs {
		for i := range h.lines {
			lines = append(lines, &h.lines[i])
		}
	}
	return lines
}

func (hs hunks) tick() diffview.Tick {
	ticked, all := 0, 0
	for _, h := range hs {
		ticked += h.ticked
		all += len(h.lines)
	}
	return tickOf(ticked, all)
}

func (hs hunks) setTicks(on bool) {
	for _, h := range hs {
		for i := range h.lines {
			h.lines[i].setTick(on)
		}
	}
}

func (hs hunks) see() {
	for _, h := range hs {
		for i := range h.lines {
			h.lines[i].see()
		}
	}
}

func (l *line) setTick(on bool) {
	if l.ticked == on {
		return
	}
	l.ticked = on
	l.hunk.file.ticksChanged()
	if on {
		l.hunk.ticked++
	} else {
		l.hunk.ticked--
	}
}

// tick returns the mark of the line, which also tells whether the rest of its hunk is ticked.
func (l *line) tick() diffview.Tick {
	if !l.ticked {
		return diffview.Unticked
	}
	return l.hunk.tick()
}

// see records that the line, or a row that stands for it, has been on screen.
func (l *line) see() {
	if l.seen {
		return
	}
	l.seen = true
	if l.hidden {
		l.fold.unseen--
	} else {
		l.hunk.toRead--
	}
	if l.hunk.unseen--; l.hunk.unseen == 0 {
		l.hunk.file.seenChanged()
	}
}
