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
	reason string
	offer  []Rule
}

// report collects what is learned of a line.
type report struct {
	findings []finding
	warnings []string
	// writers holds the parts that may write, even those that a rule allows.
	writers []finding
}

const maxReasons = 3

// Command decides on a shell command line. It looks at the disk, so call it just before the command would run.
func (p Policy) Command(line string, network bool) Decision {
	j := newJudge(p, line)
	j.script(folders{p.Root})
	d := Decision{Outcome: Allow, Warnings: j.warnings, ReadOnly: len(j.writers) == 0}
	confined := p.Confined && p.Mode == config.ModeDraft
	lightest := unlisted
	if confined {
		lightest = doubtful
	} else if p.Mode == config.ModeAuto {
		lightest = secret
	}
	refusals, questions := atLeast(j.findings, denied), atLeast(j.findings, lightest)
	switch {
	case len(refusals) > 0:
		d.explain(Deny, refusals)
	case p.Mode == config.ModePlan && !d.ReadOnly:
		d.explain(Deny, j.writers)
		d.Reason = "Plan mode runs only read-only commands. " + d.Reason
	case confined && network:
		d.explain(Ask, append(questions, finding{reason: "The command asks for the network."}))
	case p.Mode == config.ModeDraft && !confined && !d.ReadOnly:
		// No rule answers this: the mode promises that the real files do not change unasked.
		d.explain(Ask, slices.Concat(atLeast(questions, secret), j.writers))
		d.Reason = "It cannot be confined here, so it would run on your real files. " + d.Reason
	case len(questions) > 0:
		d.explain(Ask, questions)
		d.Rules = offered(questions)
	}
	return d
}

func atLeast(findings []finding, w weight) []finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f finding) bool { return f.weight < w })
}

func (d *Decision) explain(outcome Outcome, findings []finding) {
	slices.SortStableFunc(findings, func(a, b finding) int { return cmp.Compare(b.weight, a.weight) })
	var reasons []string
	var spans []Span
	for _, f := range findings {
		if len(reasons) < maxReasons && !slices.Contains(reasons, f.reason) {
			reasons = append(reasons, f.reason)
		}
		if f.span.Start < f.span.End {
			spans = append(spans, f.span)
		}
	}
	d.Outcome, d.Reason, d.Spans = outcome, strings.Join(reasons, " "), merge(spans)
}

// merge puts spans in order and joins those that overlap.
func merge(spans []Span) []Span {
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

// offered returns rules that answer all the questions, or none.
func offered(questions []finding) []Rule {
	var rules []Rule
	for _, f := range questions {
		if len(f.offer) == 0 {
			return nil
		}
		if !slices.Contains(rules, f.offer[0]) {
			rules = append(rules, f.offer[0])
		}
	}
	return rules
}
