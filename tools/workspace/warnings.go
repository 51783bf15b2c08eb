package workspace

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sayso/diffview/diff"
	"sayso/diffview/diff/text"
)

const (
	// A deletion is large if it takes at least this many lines, and over half of the file.
	largeDeletion = 50
	// echoedRun is the number of lines in a row, numbered in sequence, that look like read_file's output.
	echoedRun = 3
	// maxRemark is the length of the longest line that is checked for being a placeholder.
	maxRemark = 160
)

// placeholder matches a remark that stands for code by saying that something is left as it was.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	const (
		ellipsis = `(\.\.\.|…)`
		subject  = `\b(rest|remainder|remaining|existing|previous|original|other|everything else|all else|same)\b`
		kept     = `\b(unchanged|omitted|the same|as before|as is|as above|goes here|go here|remains?)\b`
		code     = `\b(code|file|class|functions?|methods?|implementation|contents?|imports|tests|logic)\b`
	)
	return regexp.MustCompile(`(?i)^(` + strings.Join([]string{
		`.*` + subject + `.{0,60}` + kept + `\W*$`,
		`.*` + ellipsis + `.*(` + subject + `|` + kept + `)`,
		`.*(` + subject + `|` + kept + `).*` + ellipsis + `\W*$`,
		`\W*(keep )?(the )?(rest of|existing|remaining) (\w+ ){0,2}` + code + `( here)?\W*$`,
		`\W*(` + code + ` )?(unchanged|same as before)\W*$`,
		`.*\bomitted for brevity\b`,
		`(//|#|/\*|<!--) ?` + ellipsis + `\W*$`,
	}, "|") + `)`)
})

// Warnings returns, for each change, a sentence for each sign that it does damage its author did not mean.
func Warnings(changes []diff.Change) [][]string {
	arrived := sync.OnceValue(func() map[string]int { return arrivals(changes) })
	warnings := make([][]string, len(changes))
	for i, c := range changes {
		warnings[i] = warningsOf(c, arrived)
	}
	return warnings
}

// arrivals counts the lines that some changes add.
func arrivals(changes []diff.Change) map[string]int {
	count := map[string]int{}
	for _, c := range changes {
		after := textLines(c.After, c.Charset)
		for _, i := range addedLines(textLines(c.Before, c.Charset), after) {
			count[after[i]]++
		}
	}
	return count
}

// claim takes some lines off those that arrived, and returns how many were there.
func claim(arrived map[string]int, lines []string, indexes []int) (moved int) {
	for _, i := range indexes {
		if arrived[lines[i]] > 0 {
			arrived[lines[i]]--
			moved++
		}
	}
	return moved
}

func warningsOf(c diff.Change, arrived func() map[string]int) []string {
	if (c.Before.Mode|c.After.Mode)&fs.ModeSymlink != 0 {
		return nil
	}
	before, after := textLines(c.Before, c.Charset), textLines(c.After, c.Charset)
	added, removed := addedLines(before, after), addedLines(after, before)
	var warnings []string
	if i := findPlaceholder(after, added); i >= 0 && len(removed) > 0 {
		warnings = append(warnings, fmt.Sprintf("Line %d looks like a remark in place of the code that was removed: %s", i+1, strings.TrimSpace(after[i])))
	}
	if i := findEcho(after, added); i >= 0 && findEcho(before, addedLines(nil, before)) < 0 {
		warnings = append(warnings, fmt.Sprintf("From line %d, lines start with numbers as read_file shows them, which are not part of the file.", i+1))
	}
	large := func(lost int) bool { return lost >= largeDeletion && lost > len(before)/2 }
	// Lines that move to another file are not lost.
	if lost := len(before) - len(after); large(lost) && large(lost-claim(arrived(), before, removed)) {
		warnings = append(warnings, fmt.Sprintf("A large deletion: the file goes from %d lines to %d.", len(before), len(after)))
	}
	return warnings
}

func textLines(f diff.File, charset string) []string {
	codec := text.Detect(f.Data, charset)
	if codec.Binary() {
		return nil
	}
	var lines []string
	for _, line := range codec.Lines(f.Data) {
		lines = append(lines, codec.Decode(line.Body))
	}
	return lines
}

// addedLines returns the indexes of the lines that after has more often than before. That takes no diff.
func addedLines(before, after []string) []int {
	count := make(map[string]int, len(before))
	for _, line := range before {
		count[line]++
	}
	var added []int
	for i, line := range after {
		if count[line]--; count[line] < 0 {
			added = append(added, i)
		}
	}
	return added
}

func startsRemark(line string) bool {
	return slices.ContainsFunc([]string{"//", "#", "/*", "{/*", "<!--", "--", ";", "%", `"""`, "(", "[", "... ", "…"},
		func(opening string) bool { return strings.HasPrefix(line, opening) })
}

func findPlaceholder(lines []string, added []int) int {
	for _, i := range added {
		if line := strings.TrimSpace(lines[i]); len(line) < maxRemark && startsRemark(line) && placeholder().MatchString(line) {
			return i
		}
	}
	return -1
}

// findEcho returns where added lines begin to count up as "12: text" does, or -1.
// Entries of a table may count up too, but they are indented, and rarely in step with the lines of their file.
func findEcho(lines []string, added []int) int {
	run, previous, previousAt := 0, 0, 0
	for _, i := range added {
		digits, rest, hasColon := strings.Cut(lines[i], ":")
		if !hasColon || rest != "" && rest[0] != ' ' {
			continue
		}
		number, err := strconv.Atoi(digits)
		if err != nil {
			continue
		}
		if number != previous+1 || i != previousAt+1 {
			run = 0
		}
		run, previous, previousAt = run+1, number, i
		if run >= echoedRun || number == i+1 && run >= min(2, len(lines)) {
			return i + 1 - run
		}
	}
	return -1
}
