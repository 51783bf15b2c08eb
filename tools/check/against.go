package check

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var numbers = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`0x[0-9a-f]+|[0-9]+`) })

// failedTest matches how go test, pytest, unittest, jest, vitest, cargo and TAP name one.
var failedTest = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*(?:(?:--- FAIL:|FAILED|ERROR:?|FAIL:?)[ \t]+(\pL\S*)|(?:●|not ok \d*) (.*)|test (\S+) \.\.\. FAILED)`)
})

// Against returns a failure with the parts marked that the same check has without the change.
//
// Lines shift, and messages hold times and addresses, so no number is compared. Each earlier
// finding excuses one: on the same line if it can, else in the same file, else in one that was renamed.
func (r Result) Against(before Result) Result {
	r.FailedBefore = !before.Passed
	r.Findings = slices.Clone(r.Findings)
	earlier := slices.Clone(before.Findings)
	type key struct{ path, quote, text string }
	for _, compared := range []struct{ path, quote bool }{{true, true}, {true, false}, {false, true}} {
		keyOf := func(f Finding) key {
			k := key{text: numbers().ReplaceAllString(f.Text, "0")}
			if compared.path {
				k.path = f.Path
			}
			if compared.quote {
				k.quote = strings.TrimSpace(f.Quote)
			}
			return k
		}
		unused := map[key][]int{}
		for i, f := range earlier {
			if !f.Before {
				unused[keyOf(f)] = append(unused[keyOf(f)], i)
			}
		}
		for i, f := range r.Findings {
			if k := keyOf(f); !f.Before && len(unused[k]) > 0 {
				r.Findings[i].Before = true
				earlier[unused[k][0]].Before = true
				unused[k] = unused[k][1:]
			}
		}
	}
	worse := slices.ContainsFunc(r.Findings, func(f Finding) bool { return !f.Before }) || failsOtherTests(r.Output, before.Output)
	r.Old = r.FailedBefore && r.Summary == before.Summary && !worse
	return r
}

// failsOtherTests reports whether some output names a failed test that the earlier one does not. Such a test may blame no line.
func failsOtherTests(output, earlier string) bool {
	known := failedTests(earlier)
	for name := range failedTests(output) {
		if !known[name] {
			return true
		}
	}
	return false
}

func failedTests(output string) map[string]bool {
	names := map[string]bool{}
	for _, match := range failedTest().FindAllStringSubmatch(output, -1) {
		names[strings.Join(match[1:], "")] = true
	}
	return names
}
