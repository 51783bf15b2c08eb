package agent_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"sayso/agent/event"
	"sayso/diffview/diff"
)

// A slot is a line of a file that holds one value. Every value is used once, so it tells who wrote it.
type slot struct {
	file string
	line int
}

type values map[slot]string

const slotsPerFile = 4

var slotFiles = []string{"a", "b", "sub/c"}

func (s slot) text(value string) string { return fmt.Sprintf("s%d = %s;", s.line, value) }

func render(file string, v values) string {
	var text strings.Builder
	for line := range slotsPerFile {
		fmt.Fprintf(&text, "above %d\n%s\nbelow %d\n", line, slot{file, line}.text(v[slot{file, line}]), line)
	}
	return text.String()
}

var slotLine = regexp.MustCompile(`s(\d) = (\w+);`)

func parse(file, text string) values {
	v := values{}
	for _, match := range slotLine.FindAllStringSubmatch(text, -1) {
		v[slot{file, int(match[1][0] - '0')}] = match[2]
	}
	return v
}

func valuesOf(path string, f diff.File) values { return parse(path, string(f.Data)) }

func sorted(v values) []slot {
	return slices.SortedFunc(maps.Keys(v), func(a, b slot) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
}

func shownValues(file event.ReviewFile) values {
	if file.Edited != nil {
		return valuesOf(file.Change.Path, *file.Edited)
	}
	return valuesOf(file.Change.Path, file.Change.After)
}
