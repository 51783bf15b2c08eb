package digest

import (
	"cmp"
	"fmt"
	"slices"

	"sayso/diffview/diff"
)

const (
	// minRepeats is the fewest lines that make a repeat.
	minRepeats = 3
	// leadingRules is how many of the commonest rules are tried on every line, which keeps the work linear.
	leadingRules = 32
)

// rule is a substitution that explains some edits.
type rule struct {
	substitution
	// votes counts the edits that it could explain, and edits holds those that it does.
	votes int
	edits []*edit
}

// replay reports whether the substitution turns the old line into the new, and whether spacing must change too.
func (e *edit) replay(s substitution) (ok, respaced bool) {
	line := e.before()
	if s.ofEnds() {
		return line.End == s.from && e.after() == diff.Line{Text: line.Text, End: s.to}, false
	}
	if !hasTokens(line.Text, s.from) {
		return false, false
	}
	if line.Text, _ = s.apply(line.Text); line == e.after() {
		return true, false
	}
	respaced = e.respaces(line)
	return respaced, respaced
}

func (e *edit) guesses() []substitution {
	before, after := e.before(), e.after()
	if before.End != after.End && before.End != "" && after.End != "" {
		return []substitution{{before.End, after.End}}
	}
	return guesses(before.Text, after.Text)
}

func (e *edit) adopt(r *rule) bool {
	ok, respaced := e.replay(r.substitution)
	if ok {
		e.rule = r
		e.respaced = respaced
	}
	return ok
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
		if e.rule == nil || e.rule.votes < minRepeats {
			_ = slices.ContainsFunc(leading, e.adopt)
		}
		if e.rule != nil {
			e.rule.edits = append(e.rule.edits, e)
		}
	}
	var kept []*rule
	for _, r := range rules {
		if len(r.edits) >= minRepeats && !slices.ContainsFunc(kept[:min(len(kept), leadingRules)], r.resembles) {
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
	known := map[substitution]*rule{}
	holding := make([][]*rule, len(edits))
	for i, e := range edits {
		for _, s := range e.guesses() {
			if ok, _ := e.replay(s); !ok || slices.Contains(holding[i], known[s]) {
				continue
			}
			if known[s] == nil {
				known[s] = &rule{substitution: s}
				rules = append(rules, known[s])
			}
			known[s].votes++
			holding[i] = append(holding[i], known[s])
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

// resembles reports whether r does something else to the words that a commoner rule replaces. That is
// what a slip looks like, however often it was made.
func (r *rule) resembles(commoner *rule) bool {
	return commoner.votes > r.votes && letters(commoner.from) > 0 && hasTokens(r.from, commoner.from)
}

// strays reports whether the edit changes what the rule replaces, but not only as the rule does.
func (e *edit) strays(r *rule) bool { return letters(r.from) > 0 && hasTokens(e.before().Text, r.from) }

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
	places, respaced := 0, false
	for _, e := range edits {
		e.mark(Mark{fold, e != example})
		if e != example {
			fold.Spans = append(fold.Spans, e.span())
		}
		_, n := r.apply(e.before().Text)
		places += max(n, 1)
		respaced = respaced || e.respaced
	}
	fold.Summary = fmt.Sprintf("%s · %d places in %s", r.substitution, places, plural(len(b.pathsOf(fold)), "file"))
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
