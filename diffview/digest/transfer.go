package digest

import (
	"cmp"
	"slices"
	"strings"

	"sayso/diffview/diff"
	"sayso/diffview/diff/phrase"
)

// maxRules is the most rules that the row of a rename or a move names.
const maxRules = 3

// transfer is a rename or a move in the making.
type transfer struct {
	*Fold
	from, to *side
	shift    shift
	// gaps are the places where its two ends differ, with the old lines in from and the new ones in to.
	gaps    []diff.Hunk
	pending []*edit
}

// shift is a change of indentation: some of one character added or, with a negative count, taken away.
type shift struct {
	unit  string
	count int
}

// shiftBetween returns no shift for indentations that differ in any other way.
func shiftBetween(before, after string) shift {
	before, after = indentOf(before), indentOf(after)
	for _, unit := range []string{"\t", " "} {
		if s := (shift{unit, len(after) - len(before)}); s.count != 0 && s.apply(before+"x") == after+"x" {
			return s
		}
	}
	return shift{}
}

func (s shift) apply(text string) string {
	switch {
	case s.count == 0 || isBlank(text):
		return text
	case s.count > 0:
		return strings.Repeat(s.unit, s.count) + text
	}
	return strings.TrimPrefix(text, strings.Repeat(s.unit, -s.count))
}

func (s shift) String() string {
	unit := "space"
	if s.unit == "\t" {
		unit = "tab"
	}
	if s.count < 0 {
		return "outdented by " + phrase.Count(-s.count, unit)
	}
	return "indented by " + phrase.Count(s.count, unit)
}

// edits returns the edits of each gap.
func (t *transfer) edits() [][]*edit {
	var hunks [][]*edit
	for _, gap := range t.gaps {
		hunks = append(hunks, editsOf(diff.PairLines(t.from.lines, t.to.lines, gap), t.from, t.to, t))
	}
	t.pending = slices.Concat(hunks...)
	return hunks
}

// finish hides the edits that the row can name, and lists the others.
func (t *transfer) finish() {
	rules := t.rules()
	var said []substitution
	for _, r := range rules {
		for _, s := range r.steps {
			if !slices.Contains(said, s) {
				said = append(said, s)
				t.Summary += " · " + s.String()
			}
		}
	}
	respaced := false
	for _, e := range t.pending {
		if e.rule != nil && !slices.Contains(rules, e.rule) {
			e.drop()
		}
		e.mark(Mark{t.Fold, e.explained()})
		if !e.explained() {
			t.Edits = append(t.Edits, e.Pair)
		}
		respaced = respaced || e.respaced
	}
	if respaced {
		t.Summary += andSpacing
	}
}

// rules returns the commonest rules of the edits that hold for every line that would be hidden.
func (t *transfer) rules() []*rule {
	var rules []*rule
	uses := map[*rule]int{}
	stepsOf := map[int][]substitution{}
	for _, e := range t.pending {
		e.mark(Mark{t.Fold, e.explained()})
		if e.rule != nil {
			if uses[e.rule]++; uses[e.rule] == 1 {
				rules = append(rules, e.rule)
			}
			stepsOf[e.Old] = e.rule.steps
		}
	}
	slices.SortStableFunc(rules, func(a, b *rule) int { return cmp.Compare(uses[b], uses[a]) })
	return slices.DeleteFunc(rules[:min(len(rules), maxRules)], func(r *rule) bool {
		for i := t.Spans[0].OldStart; i < t.Spans[0].OldEnd; i++ {
			// The row would claim a change that this line does not have.
			missed := func(s substitution) bool { return s.occursIn(t.from.lines[i]) && !slices.Contains(stepsOf[i], s) }
			if t.from.marks[i] == (Mark{t.Fold, true}) && slices.ContainsFunc(r.steps, missed) {
				return true
			}
		}
		return false
	})
}
