package diffview

import "sayso/diffview/paint"

// syntaxBatch is the most lines of one side that one job highlights, so that colour
// reaches the top of a long file soon and a closed review stops costing time.
const syntaxBatch = 200

// syntax is how far one side has been highlighted. A lexer must start at the first line to
// be right inside multi-line strings and comments, but need go no further than the reader does.
type syntax struct {
	highlighter *paint.Highlighter
	tokens      [][]paint.Token
	finished    bool
}

// Colours is the result of a highlighting job.
type Colours struct {
	side        *side
	highlighter *paint.Highlighter
	tokens      [][]paint.Token
}

// Highlight returns a job that works towards colouring the rows, or nil if they have their
// colours. The job may run on any goroutine. Apply its result before asking for another.
func (f *File) Highlight(rows []Row) func() Colours {
	lastOld, lastNew := -1, -1
	for _, row := range rows {
		lastNew = max(lastNew, row.New)
		if row.Kind == Changed { // unchanged lines are drawn from the new side
			lastOld = max(lastOld, row.Old)
		}
	}
	s, missing := &f.new, f.new.missing(lastNew)
	if old := f.old.missing(lastOld); old > 0 && (missing == 0 || len(f.old.tokens) < len(f.new.tokens)) {
		s, missing = &f.old, old
	}
	if missing == 0 {
		return nil
	}
	highlighter := s.highlighter
	return func() Colours {
		if highlighter == nil {
			texts := make([]string, len(s.lines))
			for i, line := range s.lines {
				texts[i] = line.Text
			}
			highlighter = paint.NewHighlighter(f.Path, texts)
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
func (s *syntax) missing(last int) int {
	if s.finished {
		return 0
	}
	return max(0, last+1-len(s.tokens))
}

func (s *syntax) tokensOf(line int) []paint.Token {
	if line < 0 || line >= len(s.tokens) {
		return nil
	}
	return s.tokens[line]
}
