package paint

import (
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"
)

// TokenKind says what a token is. Theme.Syntax gives its style.
type TokenKind uint8

const (
	plainToken TokenKind = iota
	commentToken
	keywordToken
	typeToken
	functionToken
	stringToken
	constantToken
	insertedToken
	deletedToken
	headingToken
	tokenKinds
)

// Token is a range of a line's bytes that has a colour of its own. Plain text has no token.
type Token struct {
	Start, End int
	Kind       TokenKind
}

// maxLexedLine is the longest line that is coloured. Longer ones are generated, and slow to lex.
const maxLexedLine = 2000

// Highlight returns the tokens of each line, or nil if the language, a file's name or a
// fence's label, is unknown. The lines come without their ends, and are lexed as one text.
func Highlight(language string, lines []string) [][]Token {
	return NewHighlighter(language, lines).Next(len(lines))
}

// Highlighter does the work of Highlight a few lines at a time.
type Highlighter struct {
	lexer chroma.Lexer
	// lines holds the lines not yet returned.
	lines  []string
	tokens chroma.Iterator
	// pending is what is left of a token that spans lines.
	pending chroma.Token
}

// NewHighlighter prepares to highlight lines. It lexes nothing yet.
func NewHighlighter(language string, lines []string) *Highlighter {
	return &Highlighter{lexer: lexerFor(language), lines: lines}
}

// Next returns the tokens of the next n lines, or of as many as are left.
// It returns nil at the end, and if the language is unknown.
func (h *Highlighter) Next(n int) [][]Token {
	n = min(n, len(h.lines))
	if h.lexer == nil || n <= 0 {
		return nil
	}
	result := make([][]Token, n)
	h.lex(result)
	h.lines = h.lines[n:]
	return result
}

func (h *Highlighter) lex(result [][]Token) {
	// Chroma reports a faulty rule by panicking. The rest of the text then stays plain.
	defer func() {
		if recover() != nil {
			h.tokens, h.pending = chroma.Literator(), chroma.EOF
		}
	}()
	if h.tokens == nil {
		tokens, err := h.lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, lexerInput(h.lines))
		if err != nil {
			tokens = chroma.Literator()
		}
		h.tokens = tokens
	}
	for i := range result {
		result[i] = h.lexLine(len(h.lines[i]))
	}
}

func (h *Highlighter) lexLine(length int) []Token {
	var tokens []Token
	for start := 0; ; {
		if h.pending.Value == "" {
			if h.pending = h.tokens(); h.pending == chroma.EOF {
				return tokens
			}
		}
		text, rest, ended := strings.Cut(h.pending.Value, "\n")
		h.pending.Value = rest
		end := min(start+len(text), length)
		if kind := kindOf(h.pending.Type); kind != plainToken && end > start {
			if last := len(tokens) - 1; last >= 0 && tokens[last].Kind == kind && tokens[last].End == start {
				tokens[last].End = end
			} else {
				tokens = append(tokens, Token{start, end, kind})
			}
		}
		if ended {
			return tokens
		}
		start = end
	}
}

// lexerInput joins lines so that chroma, which rewrites stray bytes and line ends, keeps every offset.
func lexerInput(lines []string) string {
	var b strings.Builder
	for _, line := range lines {
		switch {
		case len(line) > maxLexedLine:
		case utf8.ValidString(line) && !strings.ContainsAny(line, "\r\n"):
			b.WriteString(line)
		default:
			for i, r := range line {
				if r == '\r' || r == '\n' || r == utf8.RuneError && !strings.HasPrefix(line[i:], "\uFFFD") {
					r = ' '
				}
				b.WriteRune(r)
			}
		}
		b.WriteByte('\n')
	}
	return b.String()
}

func kindOf(t chroma.TokenType) TokenKind {
	switch t {
	case chroma.KeywordType, chroma.NameClass, chroma.NameException, chroma.NameAttribute, chroma.NameVariable:
		return typeToken
	case chroma.NameFunction, chroma.NameFunctionMagic, chroma.NameBuiltin, chroma.NameDecorator, chroma.NameTag:
		return functionToken
	case chroma.KeywordConstant, chroma.NameConstant, chroma.NameBuiltinPseudo, chroma.LiteralStringEscape:
		return constantToken
	case chroma.OperatorWord, chroma.CommentPreproc:
		return keywordToken
	case chroma.CommentPreprocFile:
		return stringToken
	case chroma.GenericInserted:
		return insertedToken
	case chroma.GenericDeleted:
		return deletedToken
	case chroma.GenericHeading, chroma.GenericSubheading, chroma.GenericPrompt:
		return headingToken
	}
	switch {
	case t.InCategory(chroma.Comment):
		return commentToken
	case t.InCategory(chroma.Keyword):
		return keywordToken
	case t.InSubCategory(chroma.LiteralString):
		return stringToken
	case t.InSubCategory(chroma.LiteralNumber):
		return constantToken
	}
	return plainToken
}

// Colour returns a line in the styles of its tokens. The spans are raw: pass them through Reveal.
func (t *Theme) Colour(line string, tokens []Token) Line {
	spans := make(Line, 0, 2*len(tokens)+1)
	done := 0
	for _, token := range tokens {
		start, end := max(token.Start, done), min(token.End, len(line))
		if start >= end {
			continue
		}
		if start > done {
			spans = append(spans, Span{Text: line[done:start]})
		}
		spans = append(spans, Span{line[start:end], t.syntax[token.Kind]})
		done = end
	}
	if done < len(line) {
		spans = append(spans, Span{Text: line[done:]})
	}
	return spans
}
