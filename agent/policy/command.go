package policy

import (
	"cmp"
	"slices"
	"strings"

	"sayso/config"
)

// weight says what a finding takes to get past.
type weight int

const (
	// unlisted is let through by auto mode and by confinement.
	unlisted weight = iota
	// secret is let through by confinement alone, which masks the file.
	secret
	// doubtful always asks.
	doubtful
	denied
)

// finding is one reason why a command line cannot simply run.
type finding struct {
	weight weight
	span   Span
	// reasons go on from "This command", as "writes notes.txt" does. That of a denial is a whole sentence.
	reasons []string
	offer   []Rule
	// move is set on a cd out of the workspace. Leave to read there is enough for it only in a line that does not write.
	move *finding
}

// report collects what is learned of a line.
type report struct {
	findings []finding
	warnings []string
	// writers holds the parts that may write, even those that a rule allows.
	writers                    []finding
	forRepository, mayBeDenied bool
}

// maxListed bounds the items of a list in a sentence.
const maxListed = 3

func (p Policy) command(line string, network bool) Decision {
	j := newJudge(p, line)
	j.script(folders{p.Root})
	d := Decision{Outcome: Allow, Warnings: j.warnings, ReadOnly: len(j.writers) == 0, ForRepository: j.forRepository, mayBeDenied: j.mayBeDenied}
	findings := withMoves(j.findings, d.ReadOnly)
	confined := p.Confined && p.Mode == config.ModeDraft
	lightest := unlisted
	if confined {
		lightest = doubtful
	} else if p.unasked() {
		lightest = secret
	}
	refusals := atLeast(findings, denied)
	questions := atLeast(findings, lightest)
	switch {
	case len(refusals) > 0:
		d.Outcome = Deny
		d.Reason = refusals[0].reasons[0]
		d.Spans = spans(refusals)
	case p.Mode == config.ModePlan && !d.ReadOnly:
		d.explain(Deny, "Plan mode runs only read-only commands, and this one", j.writers)
	case confined && network:
		d.explain(Ask, "This command", append(questions, finding{reasons: []string{"asks for the network"}}))
	case len(questions) > 0:
		d.explain(Ask, "This command", questions)
		d.Rules = offered(questions)
	}
	return d
}

func atLeast(findings []finding, w weight) []finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f finding) bool { return f.weight < w })
}

// withMoves says what each cd out of the workspace needs, now that the whole line is known.
func withMoves(all []finding, readOnly bool) (findings []finding) {
	for _, f := range all {
		if f.move != nil && !readOnly {
			f = *f.move
		}
		if len(f.reasons) > 0 {
			findings = append(findings, f)
		}
	}
	return findings
}

// explain words the findings as one sentence, the weightiest first.
func (d *Decision) explain(outcome Outcome, subject string, findings []finding) {
	slices.SortStableFunc(findings, func(a, b finding) int { return cmp.Compare(b.weight, a.weight) })
	var reasons []string
	for _, f := range findings {
		if len(reasons) <= maxListed {
			reasons = withNew(reasons, f.reasons...)
		}
	}
	// A verb is not said twice in a row.
	for i := len(reasons) - 1; i > 0; i-- {
		if verb, rest, _ := strings.Cut(reasons[i], " "); verb == "runs" && strings.HasPrefix(reasons[i-1], "runs ") && len(reasons) <= maxListed {
			reasons[i] = rest
		}
	}
	d.Outcome = outcome
	d.Reason = subject + " " + listed(reasons) + "."
	d.Spans = spans(findings)
}

// listed joins items as a sentence does.
func listed(items []string) string {
	if len(items) > maxListed {
		items = append(slices.Clone(items[:maxListed]), "more")
	}
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	head := strings.Join(items[:last], ", ")
	if strings.Contains(items[last-1], ", ") || strings.Contains(head, " and ") {
		head += ","
	}
	return head + " and " + items[last]
}

// spans puts the findings' spans in order and joins those that overlap.
func spans(findings []finding) []Span {
	var spans []Span
	for _, f := range findings {
		if f.span.Start < f.span.End {
			spans = append(spans, f.span)
		}
	}
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	var merged []Span
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Start < merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

// maxRules bounds an offer by what a person will read.
const maxRules = 12

// offered returns rules that answer all the questions, or none.
func offered(questions []finding) []Rule {
	var rules []Rule
	for _, f := range questions {
		if len(f.offer) == 0 {
			return nil
		}
		if rules = withNew(rules, f.offer...); len(rules) > maxRules {
			return nil
		}
	}
	return rules
}
