package markdown

import (
	"bytes"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// gfm leaves out link reference definitions: they would vanish without serving the links in other blocks.
var gfm = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithInlineParsers(
			util.Prioritized(extension.NewTaskCheckBoxParser(), 0),
			util.Prioritized(extension.NewStrikethroughParser(), 500),
			util.Prioritized(extension.NewLinkifyParser(), 999),
		),
		parser.WithParagraphTransformers(util.Prioritized(boundedTables{}, 200)),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
	)
})

// nestsTooDeep reports whether a line may open more quotes and lists than anyone means. Parsing them takes quadratic time.
func nestsTooDeep(source string) bool {
	const most = 64
	for line := range strings.Lines(source) {
		marks := line[:len(line)-len(strings.TrimLeft(line, ">-*+0123456789.) \t"))]
		if strings.Count(marks, ">") > most || len(marks) > most && len(strings.Fields(marks)) > most {
			return true
		}
	}
	return false
}

// boundedTables leaves a paragraph as it is if it could make a table of too many cells.
// Short rows are filled up, so a few kilobytes could otherwise make millions.
type boundedTables struct{}

func (boundedTables) Transform(node *ast.Paragraph, reader text.Reader, context parser.Context) {
	lines, columns := node.Lines(), 0
	for i := range lines.Len() {
		line := lines.At(i)
		columns = max(columns, bytes.Count(line.Value(reader.Source()), []byte("|")))
	}
	if columns > 0 && columns*lines.Len() <= 2*maxTableBytes {
		extension.NewTableParagraphTransformer().Transform(node, reader, context)
	}
}
