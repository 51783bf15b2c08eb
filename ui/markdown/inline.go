package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfmast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"sayso/diffview/paint"
)

// inline returns the text within a paragraph, heading or cell, as lines that are not wrapped yet.
func (r *renderer) inline(parent ast.Node, style paint.Style) []paint.Line {
	w := inlineWriter{renderer: r}
	w.children(parent, style)
	w.endLine()
	return w.lines
}

type inlineWriter struct {
	*renderer
	lines []paint.Line
	line  paint.Line
	// run gathers text of one style, which goldmark hands over in many small pieces.
	run   []byte
	style paint.Style
}

func (w *inlineWriter) write(text []byte, style paint.Style) {
	if style != w.style {
		w.endRun()
		w.style = style
	}
	w.run = append(w.run, text...)
}

func (w *inlineWriter) endRun() {
	if len(w.run) > 0 {
		// The source was clean, but an entity can name any character.
		w.line = append(w.line, paint.Span{Text: paint.OneLine(string(w.run)), Style: w.style})
		w.run = w.run[:0]
	}
}

func (w *inlineWriter) endLine() {
	w.endRun()
	w.lines, w.line = append(w.lines, w.line), nil
}

func (w *inlineWriter) children(parent ast.Node, style paint.Style) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		w.node(node, style)
	}
}

func (w *inlineWriter) node(node ast.Node, style paint.Style) {
	switch node := node.(type) {
	case *ast.Text:
		w.text(node, style)
	case *ast.CodeSpan:
		w.codeSpan(node, style)
	case *ast.Emphasis:
		w.emphasis(node, style)
	case *gfmast.Strikethrough:
		w.children(node, style.Strike())
	case *ast.Link:
		w.link(node, node.Destination, node.Title, style)
	case *ast.Image:
		w.write([]byte("image: "), w.theme.Dim)
		w.link(node, node.Destination, node.Title, style)
	case *ast.AutoLink:
		w.write(node.Label(w.source), style.On(w.theme.Accent).Underline())
	case *ast.RawHTML:
		w.rawHTML(node, style)
	case *gfmast.TaskCheckBox:
		if node.IsChecked {
			w.write([]byte("[x] "), w.theme.Good)
		} else {
			w.write([]byte("[ ] "), w.theme.Dim)
		}
	default:
		w.children(node, style)
	}
}

func (w *inlineWriter) text(node *ast.Text, style paint.Style) {
	if node.IsRaw() {
		w.write(node.Value(w.source), style)
	} else {
		w.write(unescape(node.Value(w.source)), style)
	}
	if node.SoftLineBreak() || node.HardLineBreak() {
		w.endLine()
	}
}

func (w *inlineWriter) emphasis(node *ast.Emphasis, style paint.Style) {
	switch literal := w.mistakenCode(node); {
	case literal != nil:
		w.write(literal, style)
	case node.Level > 1:
		w.children(node, style.Bold())
	default:
		w.children(node, style.Italic())
	}
}

// mistakenCode returns the source of an emphasis that is rather code without backticks, as in __init__.py or 2*3*4.
func (w *inlineWriter) mistakenCode(node *ast.Emphasis) []byte {
	first, firstIsText := node.FirstChild().(*ast.Text)
	last, lastIsText := node.LastChild().(*ast.Text)
	if !firstIsText || !lastIsText {
		return nil
	}
	start, end := first.Segment.Start-node.Level, last.Segment.Stop+node.Level
	if start < 0 || end > len(w.source) || bytes.ContainsAny(w.source[start:end], " \n") {
		return nil
	}
	name := node.Level == 2 && w.source[start] == '_'
	product := node.Level == 1 && start > 0 && util.IsAlphaNumeric(w.source[start-1])
	if name || product {
		return w.source[start:end]
	}
	return nil
}

func (w *inlineWriter) codeSpan(node ast.Node, style paint.Style) {
	var quote []byte
	if w.theme.Depth == paint.NoColour {
		quote = []byte("`")
	}
	style = style.On(w.theme.Code)
	w.write(quote, style)
	w.children(node, style)
	w.write(quote, style)
}

// link always shows where a link leads, as its text may claim anything.
func (w *inlineWriter) link(node ast.Node, destination, title []byte, style paint.Style) {
	w.children(node, style.On(w.theme.Accent).Underline())
	target := string(unescape(destination))
	if len(title) > 0 {
		target += ` "` + string(unescape(title)) + `"`
	}
	if target != "" && target != string(w.run) {
		w.write([]byte(" ("+target+")"), w.theme.Dim)
	}
}

// rawHTML prints a tag as it stands, so that Vec<String> keeps its type.
// Only in a table, where nothing else can break a line, is <br> obeyed.
func (w *inlineWriter) rawHTML(node *ast.RawHTML, style paint.Style) {
	tag := node.Segments.Value(w.source)
	if node.Parent().Kind() == gfmast.KindTableCell && strings.EqualFold(strings.Trim(string(tag), "</ >"), "br") {
		w.endLine()
		return
	}
	w.write(tag, style)
}

// unescape resolves entities and backslash escapes, but not an entity whose & is escaped.
func unescape(text []byte) []byte {
	if !bytes.ContainsAny(text, `\&`) {
		return text
	}
	parts := bytes.Split(text, []byte(`\&`))
	for i, part := range parts {
		parts[i] = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(part)))
	}
	return bytes.Join(parts, []byte("&"))
}
