package markdown

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfmast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"sayso/diffview/paint"
)

// minWidth is the room below which deeper quotes and lists are no longer indented.
const minWidth = 8

// A renderer draws one block.
type renderer struct {
	theme  *paint.Theme
	source []byte
	// base is the style of ordinary text.
	base paint.Style
	// depth counts the enclosing lists. firstNumber, if set, replaces that of the first item.
	depth, firstNumber int
}

func (r *renderer) prose(source string, width int) []paint.Line {
	if source = paint.Clean(source); nestsTooDeep(source) {
		return r.literal(source, width)
	}
	r.source = []byte(source)
	return r.children(gfm().Parse(text.NewReader(r.source)), width)
}

func (r *renderer) children(parent ast.Node, width int) []paint.Line {
	var rows []paint.Line
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		tight := parent.Kind() == ast.KindListItem || node.Kind() == ast.KindList
		if len(rows) > 0 && (!tight || node.HasBlankPreviousLines()) {
			rows = append(rows, nil)
		}
		rows = append(rows, r.node(node, width)...)
	}
	return rows
}

func (r *renderer) node(node ast.Node, width int) []paint.Line {
	switch node := node.(type) {
	case *ast.Heading:
		return wrap(r.inline(node, r.headingStyle(node.Level)), width)
	case *ast.ThematicBreak:
		return []paint.Line{{r.rule(width)}}
	case *ast.Blockquote:
		return r.quote(node, width)
	case *ast.List:
		return r.list(node, width)
	case *ast.FencedCodeBlock:
		return r.code(string(node.Language(r.source)), string(node.Lines().Value(r.source)), width)
	case *ast.CodeBlock:
		return r.code("", string(node.Lines().Value(r.source)), width)
	case *ast.HTMLBlock:
		return r.html(node, width)
	case *gfmast.Table:
		return r.table(node, width)
	default:
		return wrap(r.inline(node, r.base), width)
	}
}

func (r *renderer) headingStyle(level int) paint.Style {
	switch level {
	case 1:
		return r.theme.Accent.Bold().Underline()
	case 2:
		return r.theme.Accent.Bold()
	default:
		return r.base.Bold()
	}
}

func (r *renderer) rule(width int) paint.Span {
	return paint.Span{Text: strings.Repeat("─", max(width, 0)), Style: r.theme.Border}
}

func (r *renderer) quote(node ast.Node, width int) []paint.Line {
	inner := *r
	inner.base = r.theme.Dim
	bar := paint.Span{Text: "│ ", Style: r.theme.Faint}
	return inner.nested(node, bar, bar, width)
}

func (r *renderer) list(list *ast.List, width int) []paint.Line {
	number := list.Start
	if r.firstNumber > 0 {
		number, r.firstNumber = r.firstNumber, 0
	}
	inner := *r
	inner.depth++
	var rows []paint.Line
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		sign := [...]string{"• ", "◦ "}[r.depth%2]
		if list.IsOrdered() {
			sign = strconv.Itoa(number) + ". "
			number++
		}
		first, rest := paint.Span{Text: sign, Style: r.theme.Dim}, paint.Span{Text: paint.Spaces(paint.Width(sign))}
		rows = append(rows, inner.nested(item, first, rest, width)...)
	}
	return rows
}

// nested draws a node's children behind a margin.
func (r *renderer) nested(node ast.Node, first, rest paint.Span, width int) []paint.Line {
	room := width - paint.Width(first.Text)
	if room < minWidth {
		return r.children(node, width)
	}
	rows := r.children(node, room)
	if len(rows) == 0 {
		return []paint.Line{{first}}
	}
	return hang(rows, first, rest)
}

// code draws a fence's content. Its label may go on after the language, as in "go title=x" or "go:main.go".
func (r *renderer) code(label, source string, width int) []paint.Line {
	language := strings.TrimLeft(label, " \t{.")
	if end := strings.IndexAny(language, " \t,:{}"); end >= 0 {
		language = language[:end]
	}
	var lines []string
	for line := range strings.Lines(source) {
		lines = append(lines, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
	}
	tokens := paint.Highlight(language, lines)
	margin, carried := paint.Span{Text: "  "}, paint.Span{Text: "↳ ", Style: r.theme.Faint}
	rows := make([]paint.Line, 0, len(lines))
	for i, line := range lines {
		spans := paint.Line{{Text: line, Style: r.theme.Code}}
		if tokens != nil {
			spans = r.theme.Colour(line, tokens[i])
		}
		rows = append(rows, hang(r.theme.Reveal(spans).Break(width-2), margin, carried)...)
	}
	return rows
}

func (r *renderer) html(node *ast.HTMLBlock, width int) []paint.Line {
	source := string(node.Lines().Value(r.source))
	if node.HasClosure() {
		source += string(node.ClosureLine.Value(r.source))
	}
	return r.literal(source, width)
}

func (r *renderer) literal(source string, width int) []paint.Line {
	var lines []paint.Line
	for line := range strings.Lines(source) {
		lines = append(lines, paint.Line{{Text: paint.ExpandTabs(strings.TrimSuffix(line, "\n")), Style: r.base}})
	}
	return wrap(lines, width)
}

func wrap(lines []paint.Line, width int) []paint.Line {
	var rows []paint.Line
	for _, line := range lines {
		rows = append(rows, line.Wrap(width)...)
	}
	return rows
}

// hang puts first before the first row and rest before the others, in place.
func hang(rows []paint.Line, first, rest paint.Span) []paint.Line {
	for i, row := range rows {
		rows[i] = append(append(make(paint.Line, 0, len(row)+1), first), row...)
		first = rest
	}
	return rows
}
