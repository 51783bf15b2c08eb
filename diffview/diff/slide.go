package diff

import "strings"

// A run of changed lines can move down by one when its first line equals the line after it,
// and up likewise, and still describe the same change. Of all those places, slide takes the one
// that faces a change on the other side, as that reads as a replacement, or else the one that
// cuts the text at the most natural points.

const (
	// weighedPlaces bounds how many places of one run are weighed.
	weighedPlaces = 100
	// lookAround bounds the search for a line that is not blank.
	lookAround = 20
)

// run is a range of changed lines, with the number of unchanged lines above it.
type run struct{ start, end, above int }

func slide(t, other track) {
	// faced[n] is set when the other side has a change after its first n unchanged lines.
	faced := make([]bool, len(other.ids)+1)
	unchanged := 0
	for _, changed := range other.changed {
		if changed {
			faced[unchanged] = true
		} else {
			unchanged++
		}
	}
	for r := (run{}); r.start < len(t.ids); r.start, r.above = r.end+1, r.above+1 {
		if r.end = t.runEnd(r.start); r.end > r.start {
			t.place(&r, faced)
		}
	}
}

func (t track) place(r *run, faced []bool) {
	// Sweep until the run has swallowed every run that it can reach. It ends at its lowest place.
	places := 0
	for size := 0; size != r.end-r.start; {
		size = r.end - r.start
		for r.start > 0 && t.ids[r.start-1] == t.ids[r.end-1] {
			t.up(r)
		}
		for places = 1; r.end < len(t.ids) && t.ids[r.start] == t.ids[r.end]; places++ {
			t.down(r)
		}
	}
	if places == 1 {
		return
	}
	best, least := 0, 0
	for rise := range places {
		if faced[r.above-rise] {
			best = rise
			break
		}
		if rise < weighedPlaces {
			if cost := cutCost(t.lines, r.start-rise) + cutCost(t.lines, r.end-rise); rise == 0 || cost < least {
				best, least = rise, cost
			}
		}
	}
	for range best {
		t.up(r)
	}
}

func (t track) up(r *run) {
	r.start, r.end, r.above = r.start-1, r.end-1, r.above-1
	t.changed[r.start], t.changed[r.end] = true, false
	for r.start > 0 && t.changed[r.start-1] {
		r.start--
	}
}

func (t track) down(r *run) {
	t.changed[r.start], t.changed[r.end] = false, true
	r.start, r.end, r.above = r.start+1, t.runEnd(r.end), r.above+1
}

// cutCost says how unnatural it is to cut the text just above line i. People cut
// at the outermost level, after a blank line, and not before the end of a block.
func cutCost(lines []Line, i int) int {
	const perColumn, beforeBlank, afterCloser, inParagraph, beforeCloser = 4, 1, 3, 6, 40
	if i == 0 || i == len(lines) {
		return 0
	}
	blank := func(i int) bool { return strings.TrimSpace(lines[i].Text) == "" }
	cost := 0
	switch {
	case blank(i):
		cost = beforeBlank
	case closes(lines[i-1].Text):
		cost = afterCloser
	case !blank(i - 1):
		cost = inParagraph
	}
	for _, line := range lines[i:min(i+lookAround, len(lines))] {
		code := strings.TrimLeft(line.Text, " \t")
		if code == "" {
			continue
		}
		indent := line.Text[:len(line.Text)-len(code)]
		cost += perColumn * (len(indent) + 3*strings.Count(indent, "\t"))
		if closes(code) {
			cost += beforeCloser
		}
		break
	}
	return cost
}

// closes reports whether a line ends a block.
func closes(line string) bool {
	code := strings.TrimSpace(line)
	return strings.IndexAny(code, "})]") == 0 || strings.HasPrefix(code, "</") || code == "end"
}
