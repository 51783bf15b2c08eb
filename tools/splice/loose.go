package splice

import (
	"slices"
	"strings"
)

const blanks = " \t"

func trim(s string) string { return strings.Trim(s, blanks) }

func indentOf(s string) string { return s[:len(s)-len(strings.TrimLeft(s, blanks))] }

// findLoosely finds the one run of whole lines that equals old apart from space at the ends of lines.
// It returns where that is, its real text, and the new lines in the file's own indentation.
func (d *document) findLoosely(old, updated []draftLine) (offsets []int, actual string, fitted []draftLine, err error) {
	// A line end that both texts start with belongs to a line that neither touches.
	if len(old) > 1 && len(updated) > 1 && old[0].body == "" && updated[0].body == "" {
		old, updated = old[1:], updated[1:]
	}
	wanted := old[:countLines(old)]
	numbers := d.looseLines(wanted)
	if len(numbers) == 0 {
		return nil, "", nil, d.miss(wanted)
	}
	if len(numbers) > 1 {
		return nil, "", nil, ambiguous(numbers, true)
	}
	first, last := numbers[0]-1, numbers[0]-2+len(wanted)
	end := d.starts[last] + len(d.lineText(last))
	fitted = d.fit(first, old, updated)
	switch ended := len(wanted) < len(old); {
	case ended && end < len(d.text):
		end++
	case ended && len(fitted) > 1 && fitted[len(fitted)-1].body == "":
		// The file has no final line end, and the edit does not ask for one.
		fitted = fitted[:len(fitted)-1]
		fitted[len(fitted)-1].end = ""
	}
	return []int{d.starts[first]}, d.text[d.starts[first]:end], fitted, nil
}

// looseLines returns the lines, from 1, at which wanted matches. Blank lines alone match nowhere.
func (d *document) looseLines(wanted []draftLine) []int {
	var whole, part strings.Builder
	for i := range d.lineCount() {
		whole.WriteString("\n" + trim(d.lineText(i)))
	}
	for _, line := range wanted {
		part.WriteString("\n" + trim(line.body))
	}
	if strings.Trim(part.String(), "\n") == "" {
		return nil
	}
	trimmed := whole.String() + "\n"
	numbers := occurrences(trimmed, part.String()+"\n", 1, maxMatches+1)
	line, counted := 1, 0
	for i, offset := range numbers {
		line += strings.Count(trimmed[counted:offset], "\n")
		numbers[i], counted = line, offset
	}
	return numbers
}

// fit rewrites the new lines for the place where old matched. A line that stays is the file's own.
// Any other is indented like the nearest matched line, by as many levels more or fewer as it was sent with.
func (d *document) fit(first int, old, updated []draftLine) []draftLine {
	matched := old[:countLines(old)]
	sentStep, unit := indentStep(old, updated), d.indentUnit(first, len(matched))
	sameIndents := true
	for i, line := range matched {
		sameIndents = sameIndents && (trim(line.body) == "" || indentOf(line.body) == indentOf(d.lineText(first+i)))
	}
	fitted := slices.Clone(updated)
	for i, from := range align(old, updated) {
		switch body := updated[i].body; {
		case from.kept && from.old < len(matched):
			fitted[i].body = d.lineText(first + from.old)
		case trim(body) != "" && !sameIndents:
			like := mostAlike(matched, from.old, width(body, sentStep), sentStep)
			deeper := width(body, sentStep) - width(matched[like].body, sentStep)
			fitted[i].body = shift(indentOf(d.lineText(first+like)), unit, deeper, sentStep) + strings.TrimLeft(body, blanks)
		}
	}
	return fitted
}

// width measures a line's indentation in spaces, with a tab as one step.
func width(line string, step int) int {
	indent := indentOf(line)
	return len(indent) + strings.Count(indent, "\t")*(step-1)
}

// mostAlike returns the line, not a blank one, whose indentation is closest to a width, and of those the closest to near.
func mostAlike(lines []draftLine, near, wanted, step int) int {
	distance := func(a, b int) int { return max(a-b, b-a) }
	best, bestCost := -1, 0
	for i, line := range lines {
		cost := distance(width(line.body, step), wanted)*(len(lines)+1) + distance(i, near)
		if trim(line.body) != "" && (best < 0 || cost < bestCost) {
			best, bestCost = i, cost
		}
	}
	return best
}

// shift moves an indentation by a number of spaces, of which each step is one unit. What is left over aligns, and stays spaces.
func shift(indent, unit string, spaces, step int) string {
	levels, rest := spaces/step, spaces%step
	if rest < 0 && !strings.HasSuffix(indent, strings.Repeat(" ", -rest)) {
		levels, rest = levels-1, rest+step
	}
	if rest < 0 {
		indent, rest = indent[:len(indent)+rest], 0
	}
	for ; levels < 0; levels++ {
		indent = strings.TrimPrefix(indent, unit)
	}
	return strings.Repeat(unit, levels) + indent + strings.Repeat(" ", rest)
}

// indentStep returns the spaces that one level has in a model's text: the least difference between its indentations.
func indentStep(old, updated []draftLine) int {
	widths := []int{0}
	for _, line := range slices.Concat(old, updated) {
		if trim(line.body) != "" {
			widths = append(widths, strings.Count(indentOf(line.body), " "))
		}
	}
	slices.Sort(widths)
	for _, step := range []int{2, 4, 3, 8} {
		for i := 1; i < len(widths); i++ {
			if widths[i]-widths[i-1] == step && widths[i]%step == 0 {
				return step
			}
		}
	}
	return 4
}

// indentUnit returns one level of the file's indentation at n lines from first.
func (d *document) indentUnit(first, n int) string {
	local := ""
	for i := first; i < first+n && local == ""; i++ {
		if line := d.lineText(i); trim(line) != "" {
			local = indentOf(line)
		}
	}
	if strings.HasPrefix(local, "\t") {
		return "\t"
	}
	unit, previous, steps := "    ", "", map[string]int{}
	for i := range d.lineCount() {
		line := d.lineText(i)
		if trim(line) == "" {
			continue
		}
		// A single space is the margin of a block comment.
		step, deeper := strings.CutPrefix(indentOf(line), previous)
		if deeper && (step == "\t" && local == "" || len(step) > 1 && !strings.Contains(step, "\t")) {
			if steps[step]++; steps[step] > steps[unit] {
				unit = step
			}
		}
		previous = indentOf(line)
	}
	return unit
}
