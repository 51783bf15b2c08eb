package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"sayso/diffview/diff/phrase"
	"sayso/tools/splice"
	"sayso/tools/workspace"
)

// The bounds of what a failed edit quotes.
const (
	maxNearestLines = 24
	maxShownLines   = 60
	maxQuotedLength = 300
	maxListedLines  = 50
)

func editError(p workspace.Path, err error) error {
	if e, ok := errors.AsType[*splice.AmbiguousError](err); ok {
		places := phrase.Count(len(e.Lines), "place")
		if e.More {
			places = "over " + places
		}
		if e.Loose {
			return Errorf("old_string is not in %s exactly, and apart from whitespace it fits %s, at lines %s. Copy the lines exactly, with more around them.",
				p.Name, places, lineList(e.Lines))
		}
		return Errorf("old_string is not unique in %s: it is in %s, at lines %s. Add surrounding lines to pick one, or set replace_all.",
			p.Name, places, lineList(e.Lines))
	}
	if e, ok := errors.AsType[*splice.SizeError](err); ok {
		return Errorf("%s was not changed: it would be %s, over the limit of %s for a file that can be edited.",
			p.Name, byteSize(e.Size), byteSize(workspace.MaxFileSize))
	}
	if errors.Is(err, splice.ErrNoChange) {
		return Errorf("This edit would not change %s: a file keeps its own line ends and indentation. To convert line ends, use bash.", p.Name)
	}
	return Errorf("%s was not changed: %v.", p.Name, err)
}

// missAdvice helps with text that was not found in a file. Where nothing is near it shows
// the file as a read would, since a model that guessed will guess again; hash is then set.
func missAdvice(ctx context.Context, env *Env, p workspace.Path, data []byte, miss *splice.MissError, edit splice.Edit) (advice, hash string) {
	if number, _, ok := strings.Cut(edit.Old, ": "); ok && number != "" && strings.Trim(number, " 0123456789") == "" {
		advice = "Leave out read_file's line numbers. "
	}
	switch {
	case !env.readable(p):
	case miss.LookAlike != "":
		return advice + quoted(env, fmt.Sprintf("Its quotes, dashes or spaces differ. From line %d the file has:\n%s\nEscaped: %+q",
			miss.First, miss.LookAlike, miss.LookAlike)), ""
	case len(miss.Nearest) > 0:
		return advice + quoted(env, nearestLines(miss, edit)), ""
	default:
		smaller := *env
		_, maxBytes := env.Limits()
		smaller.MaxBytes = max(maxBytes-noteRoom, maxBytes/2)
		if shown, err := readContent(ctx, &smaller, p, data, span{first: 1, limit: maxShownLines, column: 1}); err == nil {
			return advice + "Nothing like it is there. Copy the text exactly from the file, which read_file gives as:\n" + shown.Output, shown.Hash
		}
	}
	return advice + "Read the file again and copy the text exactly.", ""
}

func nearestLines(miss *splice.MissError, edit splice.Edit) string {
	var advice strings.Builder
	if wanted := strings.TrimSpace(edit.New); wanted != "" && strings.Contains(strings.Join(miss.Nearest, "\n"), wanted) && !strings.Contains(edit.Old, wanted) {
		advice.WriteString("new_string is there already, so the edit may have been made. ")
	}
	advice.WriteString("Copy the text exactly. The nearest lines are:")
	from := max(0, min(miss.Differs-maxNearestLines/2, len(miss.Nearest)-maxNearestLines))
	for i := from; i < min(len(miss.Nearest), from+maxNearestLines); i++ {
		fmt.Fprintf(&advice, "\n%d: %s", miss.First+i, miss.Nearest[i])
	}
	if miss.Differs >= 0 {
		// Quoting shows tabs, trailing spaces and characters that look like others.
		fmt.Fprintf(&advice, "\nLine %d differs first.\nThe file has: %+q\nYou sent:     %+q", miss.First+miss.Differs, miss.Nearest[miss.Differs], miss.Sent)
	}
	return advice.String()
}

// quoted bounds lines of a file that go along with a result.
func quoted(env *Env, excerpt string) string {
	lines := strings.Split(strings.TrimSuffix(excerpt, "\n"), "\n")
	if utf8.RuneCountInString(excerpt) > maxLineLength {
		for i, line := range lines {
			lines[i] = clip(line, maxQuotedLength)
		}
	}
	maxLines, maxBytes := env.Limits()
	return Bound(valid(strings.Join(lines, "\n")), max(1, maxLines-1), max(maxBytes-noteRoom, maxBytes/2))
}

func lineList(numbers []int) string {
	var words []string
	for i, number := range slices.Compact(slices.Clone(numbers)) {
		if i == maxListedLines {
			return strings.Join(words, ", ") + " and more"
		}
		words = append(words, strconv.Itoa(number))
	}
	return strings.Join(words, ", ")
}
