package workspace

import (
	"fmt"
	"io/fs"
	"regexp"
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
)

// placeholder matches a remark that stands for code: it is a comment or has an ellipsis, and says that something is left as it was.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	const (
		opening  = `^(//|#|/\*|\{/\*|\*|<!--|--|;|%|'|"""|\(|\[|\.\.\.|…)`
		ellipsis = `(\.\.\.|…)`
		subject  = `\b(rest|remainder|remaining|existing|previous|original|other|everything else|all else|same)\b`
		kept     = `\b(unchanged|omitted|the same|as before|as is|as above|goes here|go here|remains?)\b`
		code     = `\b(code|file|class|functions?|methods?|implementation|contents?|imports|tests|logic)\b`
	)
	return regexp.MustCompile(`(?i)` + opening + `(` + strings.Join([]string{
		`.*` + subject + `.{0,60}` + kept + `\W*$`,
		`.*` + ellipsis + `.*(` + subject + `|` + kept + `)`,
		`.*(` + subject + `|` + kept + `).*` + ellipsis + `\W*$`,
		`\W*(keep )?(the )?(rest of|existing|remaining) (\w+ ){0,2}` + code + `( here)?\W*$`,
		`\W*(` + code + ` )?(unchanged|same as before)\W*$`,
		`.*\bomitted for brevity\b`,
	}, "|") + `)`)
})

// Warnings returns a sentence for each sign that a change does damage its author did not mean.
func Warnings(c diff.Change) []string {
	if (c.Before.Mode|c.After.Mode)&fs.ModeSymlink != 0 {
		return nil
	}
	before, after := trimmedLines(c.Before, c.Charset), trimmedLines(c.After, c.Charset)
	added, removed := addedLines(before, after), len(addedLines(after, before))
	var warnings []string
	if i := findPlaceholder(after, added); i >= 0 && removed > 0 {
		warnings = append(warnings, fmt.Sprintf("Line %d looks like a remark in place of the code that was removed: %s", i+1, after[i]))
	}
	if i := findEcho(after, added); i >= 0 && findEcho(before, addedLines(nil, before)) < 0 {
		warnings = append(warnings, fmt.Sprintf("From line %d, lines start with numbers as read_file shows them, which are not part of the file.", i+1))
	}
	if lost := len(before) - len(after); lost >= largeDeletion && lost > len(before)/2 {
		warnings = append(warnings, fmt.Sprintf("A large deletion: the file goes from %d lines to %d.", len(before), len(after)))
	}
	return warnings
}

func trimmedLines(f diff.File, charset string) []string {
	codec := text.Detect(f.Data, charset)
	if codec.Binary() {
		return nil
	}
	var lines []string
	for _, line := range codec.Lines(f.Data) {
		lines = append(lines, strings.TrimSpace(codec.Decode(line.Body)))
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

func findPlaceholder(lines []string, added []int) int {
	for _, i := range added {
		if len(lines[i]) < 160 && placeholder().MatchString(lines[i]) {
			return i
		}
	}
	return -1
}

// findEcho returns where added lines begin to count up as "12: text" does, or -1.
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
		// Entries of a table may count up too, but rarely in step with the lines of their file.
		if inStep := number == i+1; inStep && run >= min(echoedRun, max(len(lines), 2)) || run >= echoedRun && !isTable(lines[i+1-run:i+1]) {
			return i + 1 - run
		}
	}
	return -1
}

func isTable(lines []string) bool {
	for _, line := range lines[:len(lines)-1] {
		if !strings.HasSuffix(line, ",") {
			return false
		}
	}
	return true
}
