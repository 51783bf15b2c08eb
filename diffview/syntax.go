package diffview

import (
	"sayso/diffview/diff"
	"sayso/diffview/paint"
)

// syntaxBatch is the most lines of one side that one job highlights, so that colour
// reaches the top of a long file soon and a closed review stops costing time.
const syntaxBatch = 200

// Side is one version of a file, and how far it has been highlighted. A lexer must start at the first line
// to be right inside multi-line strings and comments, but need go no further than the reader does.
type Side struct {
	path        string
	lines       []diff.Line
	highlighter *paint.Highlighter
	tokens      [][]paint.Token
	finished    bool
}

// Text returns a line without its end.
func (s *Side) Text(line int) string { return s.lines[line].Text }

// Colours is the result of a highlighting job.
type Colours struct {
	side        *Side
	highlighter *paint.Highlighter
	tokens      [][]paint.Token
}

// Highlight returns a job that works towards colouring the rows, or nil if they have their
// colours. The job may run on any goroutine. Apply its result before asking for another.
func (f *File) Highlight(rows []Row) func() Colours {
	var (
		s       *Side
		missing int
	)
	// The side that is furthest behind goes first.
	consider := func(side *Side, line int) {
		switch lacks := side.missing(line); {
		case lacks == 0:
		case side == s:
			missing = max(missing, lacks)
		case s == nil || len(side.tokens) < len(s.tokens):
			s = side
			missing = lacks
		}
	}
	for _, row := range rows {
		consider(f.new, row.New)
		if row.Kind == Changed { // context is drawn from the new side
			consider(row.Run.Base, row.Old)
		}
	}
	if s == nil {
		return nil
	}
	highlighter := s.highlighter
	return func() Colours {
		if highlighter == nil {
			texts := make([]string, len(s.lines))
			for i, line := range s.lines {
				texts[i] = line.Text
			}
			highlighter = paint.NewHighlighter(s.path, texts)
		}
		return Colours{s, highlighter, highlighter.Next(min(missing, syntaxBatch))}
	}
}

// Apply adds the colours to their file.
func (c Colours) Apply() {
	c.side.highlighter = c.highlighter
	c.side.tokens = append(c.side.tokens, c.tokens...)
	c.side.finished = len(c.tokens) == 0
}

// missing counts the lines up to last that still lack their tokens.
func (s *Side) missing(last int) int {
	if s.finished {
		return 0
	}
	return max(0, last+1-len(s.tokens))
}

func (s *Side) tokensOf(line int) []paint.Token {
	if line < 0 || line >= len(s.tokens) {
		return nil
	}
	return s.tokens[line]
}
