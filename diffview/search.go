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
	in := func(side *Side, line int) bool {
		if line < 0 {
			return false
		}
		share, ok := row.part(side != f.new, side.Text(line))
		return ok && len(find(side.Text(line), share.Start, share.End, query)) > 0
	}
	return in(f.new, row.New) || row.Kind == Changed && in(row.Run.Base, row.Old)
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
