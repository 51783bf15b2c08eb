package diffview

import (
	"slices"
	"strings"

	"sayso/diffview/diff"
	"sayso/diffview/paint"
)

// codeLine is one line of one side, with all that is laid over its text.
type codeLine struct {
	diff.Line
	old    bool
	tokens []paint.Token
	// words are the parts that differ from the line's counterpart.
	words []diff.Range
	// changed lines show their trailing whitespace; muted ones, being unticked, lose their colours.
	changed, muted bool
	// remark names the line's end, when that is unusual.
	remark string

	sign                           string
	signStyle, background, wordsOn paint.Style
}

// look is how one byte is drawn.
type look struct {
	style paint.Style
	// space is set where whitespace is made visible.
	space bool
}

// spans returns one part of the line, safe to draw. Syntax, differing words, whitespace and
// search matches are each worked out apart, and meet only here, byte by byte.
func (c codeLine) spans(theme *paint.Theme, share part, query string) paint.Line {
	start, end := share.Start, share.End
	looks := make([]look, end-start)
	within := func(from, to int) []look {
		from = min(max(from, start), end)
		return looks[from-start : min(max(to, from), end)-start]
	}
	base := theme.Text
	if c.muted {
		base = theme.Dim
	}
	restyle(looks, func(l *look) { l.style = base.On(c.background) })
	for _, token := range c.tokens {
		style := theme.Syntax(token.Kind).On(c.background)
		restyle(within(token.Start, token.End), func(l *look) { l.style = style })
	}
	for _, word := range c.words {
		blank := strings.Trim(c.Text[word.Start:word.End], " \t") == ""
		restyle(within(word.Start, word.End), func(l *look) { l.style, l.space = l.style.On(c.wordsOn), blank })
	}
	if c.changed {
		restyle(within(len(strings.TrimRight(c.Text, " \t")), end), func(l *look) { l.space = true })
	}
	for _, match := range find(c.Text, max(0, start-len(query)), end, query) {
		restyle(within(match.Start, match.End), func(l *look) { l.style = theme.Match })
	}
	line := theme.Reveal(join(c.Text[start:end], looks))
	leftOut := func(bytes int) paint.Span {
		return paint.Span{Text: "‹" + size(bytes) + " unchanged›", Style: theme.Dim.On(c.background)}
	}
	if share.before > 0 {
		line = slices.Insert(line, 0, leftOut(share.before))
	}
	if share.after > 0 {
		line = append(line, leftOut(share.after))
	}
	if c.remark != "" && end+share.after == len(c.Text) {
		line = append(line, paint.Span{Text: " ", Style: c.background}, paint.Span{Text: c.remark, Style: theme.Warning.On(c.background)})
	}
	return line
}

func restyle(looks []look, change func(*look)) {
	for i := range looks {
		change(&looks[i])
	}
}

// join gathers bytes that look alike into spans.
func join(text string, looks []look) paint.Line {
	var line paint.Line
	for start, end := 0, 0; start < len(text); start = end {
		for end < len(text) && looks[end] == looks[start] {
			end++
		}
		span := paint.Span{Text: text[start:end], Style: looks[start].style}
		if looks[start].space {
			span.Text = strings.ReplaceAll(strings.ReplaceAll(span.Text, " ", "·"), "\t", "→   ")
		}
		line = append(line, span)
	}
	return line
}

// remark names a changed line's end if it is unusual in the file or differs from its counterpart's.
func (f *File) remark(line diff.Line, row Row) string {
	if f.Link() {
		return ""
	}
	differs := false
	if pair := row.pair; pair != nil {
		before, after := row.Run.Base.lines[pair.Old].End, f.New[pair.New].End
		differs = before != after && before != "" && after != ""
	}
	switch {
	case line.End == f.usualEnd && !differs:
		return ""
	case line.End == "":
		return "‹no final newline›"
	case line.End == "\r\n":
		return "‹CRLF›"
	case line.End == "\r":
		return "‹CR›"
	default:
		return "‹LF›"
	}
}
