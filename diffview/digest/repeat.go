package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sayso/diffview/diff/phrase"
)

const (
	// minRepeats is the fewest lines that make a repeat.
	minRepeats = 3
	// leadingRules is how many of the commonest rules are tried on every line, which keeps the work linear.
	leadingRules = 32
)

// rule is the substitutions that explain some edits. It has several where names that were renamed together share lines.
type rule struct {
	steps []substitution
	// votes counts the edits that it could explain, and edits holds those that it does.
	votes int
	edits []*edit
}

func describeSteps(steps []substitution) string {
	texts := make([]string, len(steps))
	for i, s := range steps {
		texts[i] = s.String()
	}
	return strings.Join(texts, " · ")
}

// replay returns in how many places the steps change the old line, or 0 if that does not give the new one,
// and whether spacing must change too.
func (e *edit) replay(steps []substitution) (places int, respaced bool) {
	line := e.before()
	for _, s := range steps {
		if !s.occursIn(line) {
			return 0, false
		}
		var n int
		line, n = s.apply(line)
		places += n
	}
	switch {
	case line == e.after():
		return places, false
	case e.respaces(line):
		return places, true
	}
	return 0, false
}

// guesses returns steps that may explain the edit, the plainest first.
func (e *edit) guesses() [][]substitution {
	before, after := e.before(), e.after()
	if before.End != after.End && before.End != "" && after.End != "" {
		return [][]substitution{{{before.End, after.End}}}
	}
	var all [][]substitution
	if swaps := tokenSwaps(before.Text, after.Text); len(swaps) > 0 {
		slices.SortFunc(swaps, func(a, b substitution) int { return cmp.Compare(a.from, b.from) })
		all = append(all, swaps)
	}
	for _, s := range spanSwaps(before.Text, after.Text) {
		all = append(all, []substitution{s})
	}
	return all
}

func (e *edit) adopt(r *rule) bool {
	places, respaced := e.replay(r.steps)
	if places > 0 {
		e.rule = r
		e.respaced = respaced
	}
	return places > 0
}

// drop makes the edit show after all.
func (e *edit) drop() {
	e.rule = nil
	e.respaced = false
}

// foldRepeats gives each edit the rule that explains it, if enough others have the same.
func (b *builder) foldRepeats(edits []*edit) {
	edits = slices.DeleteFunc(slices.Clone(edits), func(e *edit) bool { return !e.paired() || e.explained() })
	rules := vote(edits)
	leading := rules[:min(len(rules), leadingRules)]
	for _, e := range edits {
		// A line's own guesses miss a substitution of several tokens that it has twice.
		for _, r := range leading {
			if e.rule != nil && e.rule.votes >= r.votes || e.adopt(r) {
				break
			}
		}
		if e.rule != nil {
			e.rule.edits = append(e.rule.edits, e)
		}
	}
	var kept []*rule
	for _, r := range rules {
		if len(r.edits) >= minRepeats && !r.resembles(kept[:min(len(kept), leadingRules)], leading) {
			kept = append(kept, r)
		} else {
			r.edits = nil
		}
	}
	for _, e := range edits {
		if e.rule != nil && len(e.rule.edits) < minRepeats {
			e.drop()
		}
	}
	for _, r := range kept {
		b.foldRule(r)
	}
	for _, e := range edits {
		if e.rule == nil && slices.ContainsFunc(kept[:min(len(kept), leadingRules)], e.strays) {
			b.odd[e.to.file] = true
		}
	}
}

// vote gives each edit the commonest of its guesses that hold. It returns the rules with enough votes, commonest first.
func vote(edits []*edit) []*rule {
	var rules []*rule
	known := map[[maxSteps]substitution]*rule{}
	holding := make([][]*rule, len(edits))
	for i, e := range edits {
		for _, steps := range e.guesses() {
			var key [maxSteps]substitution
			copy(key[:], steps)
			if slices.Contains(holding[i], known[key]) {
				continue
			}
			if places, _ := e.replay(steps); places == 0 {
				continue
			}
			if known[key] == nil {
				known[key] = &rule{steps: steps}
				rules = append(rules, known[key])
			}
			known[key].votes++
			holding[i] = append(holding[i], known[key])
		}
	}
	byVotes := func(a, b *rule) int { return cmp.Compare(b.votes, a.votes) }
	for i, e := range edits {
		if len(holding[i]) > 0 {
			e.adopt(slices.MinFunc(holding[i], byVotes))
		}
	}
	rules = slices.DeleteFunc(rules, func(r *rule) bool { return r.votes < minRepeats })
	slices.SortStableFunc(rules, byVotes)
	return rules
}

// resembles reports whether r does something else, or something more, to the words that a commoner rule replaces.
// That is what a slip looks like, however often it was made. Steps that are each a repeat of their own are no slip.
func (r *rule) resembles(kept, leading []*rule) bool {
	isRepeat := func(s substitution) bool {
		return slices.ContainsFunc(leading, func(other *rule) bool { return other != r && slices.Contains(other.steps, s) })
	}
	for _, commoner := range kept {
		for _, s := range r.steps {
			if commoner.votes <= r.votes || !commoner.touches(s.from) {
				continue
			}
			if !slices.Contains(commoner.steps, s) || slices.ContainsFunc(r.steps, func(s substitution) bool { return !isRepeat(s) }) {
				return true
			}
		}
	}
	return false
}

// touches reports whether the text has words that the rule replaces.
func (r *rule) touches(text string) bool {
	return slices.ContainsFunc(r.steps, func(s substitution) bool { return letters(s.from) > 0 && hasTokens(text, s.from) })
}

// strays reports whether an edit that shows has words that the rule replaces.
func (e *edit) strays(r *rule) bool { return r.touches(e.before().Text) }

// foldRule folds the rule's edits that are in place. Those inside a rename or a move go on that row.
func (b *builder) foldRule(r *rule) {
	edits := slices.DeleteFunc(slices.Clone(r.edits), func(e *edit) bool { return e.in != nil })
	if len(edits) < minRepeats {
		for _, e := range edits {
			e.drop()
		}
		return
	}
	// The example is the first that shows the substitution alone, in source if there is one.
	example := slices.MinFunc(edits, func(x, y *edit) int {
		return cmp.Or(compareFlags(x.respaced, y.respaced), cmp.Compare(roleOf(b.files[x.to.file].Path), roleOf(b.files[y.to.file].Path)))
	})
	fold := &Fold{Kind: Repeat, Spans: []Span{example.span()}}
	places := 0
	respaced := false
	for _, e := range edits {
		e.mark(Mark{fold, e != example})
		if e != example {
			fold.Spans = append(fold.Spans, e.span())
		}
		n, _ := e.replay(r.steps)
		places += n
		respaced = respaced || e.respaced
	}
	fold.Summary = fmt.Sprintf("%s · %d places in %s", describeSteps(r.steps), places, phrase.Count(len(b.pathsOf(fold)), "file"))
	if respaced {
		fold.Summary += andSpacing
	}
	b.Folds = append(b.Folds, fold)
}

const andSpacing = " · and spacing"

// compareFlags puts false first.
func compareFlags(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
