package diffview

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"sayso/diffview/diff"
)

// Matches reports whether the query begins in the row. A query without capitals matches either case.
func (f *File) Matches(row Row, query string) bool {
	if row.Kind == Title {
		return len(find(f.Path, 0, len(f.Path), query)) > 0
	}
	in := func(lines []diff.Line, line int) bool {
		if line < 0 {
			return false
		}
		start, end := part(lines[line].Text, row.Part)
		return len(find(lines[line].Text, start, end, query)) > 0
	}
	return in(f.New, row.New) || row.Kind == Changed && in(f.Old, row.Old)
}

// find returns the matches of the query that begin in text[start:end].
func find(text string, start, end int, query string) []diff.Range {
	if query == "" {
		return nil
	}
	exact := strings.IndexFunc(query, unicode.IsUpper) >= 0
	var found []diff.Range
	for at := start; at < end && at+len(query) <= len(text); at++ {
		// Most places fail on their first byte. ASCII's two cases differ in one bit.
		if text[at]|0x20 != query[0]|0x20 && query[0] < utf8.RuneSelf || !utf8.RuneStart(text[at]) {
			continue
		}
		if here := text[at : at+len(query)]; here == query || !exact && strings.EqualFold(here, query) {
			found = append(found, diff.Range{Start: at, End: at + len(query)})
			at += len(query) - 1
		}
	}
	return found
}
