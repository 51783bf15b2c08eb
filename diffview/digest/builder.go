package digest

import (
	"slices"

	"sayso/diffview/diff"
)

// builder is a Digest in the making. Each step takes only lines that no earlier step has marked.
type builder struct {
	*Digest
	old, new []*side
	// transfers are the renames and the moves.
	transfers []*transfer
	// odd is set for a file with a line that almost belongs to a repeat.
	odd []bool
}

// side is a file before or after its change.
type side struct {
	file    int
	lines   []diff.Line
	marks   []Mark
	changed []bool
	lexer
	// staying is worked out by stayingAbove.
	staying []int
}

func newBuilder(files []File) *builder {
	b := &builder{Digest: &Digest{files: files}, odd: make([]bool, len(files))}
	for i, f := range files {
		all := f.All()
		marks := Marks{Old: make([]Mark, len(f.Old)), New: make([]Mark, len(f.New))}
		b.Files = append(b.Files, marks)
		b.old = append(b.old, &side{file: i, lines: f.Old, marks: marks.Old, changed: all.Old, lexer: newLexer(f.Path, f.Before, f.Old)})
		b.new = append(b.new, &side{file: i, lines: f.New, marks: marks.New, changed: all.New, lexer: newLexer(f.Path, f.After, f.New)})
	}
	return b
}

// free reports whether there is such a changed line, and no fold has it yet.
func (s *side) free(line int) bool {
	return line >= 0 && line < len(s.lines) && s.changed[line] && s.marks[line].Fold == nil
}

// mark does nothing to line -1, which is the missing half of a diff.Pair.
func (s *side) mark(line int, m Mark) {
	if line >= 0 && s.changed[line] {
		s.marks[line] = m
	}
}

// count fills in each fold's Lines and each file's ToRead.
func (b *builder) count() {
	for _, s := range slices.Concat(b.old, b.new) {
		for line, m := range s.marks {
			switch {
			case !s.changed[line]:
			case m.Fold == nil:
				b.Files[s.file].ToRead++
			case m.Hidden || m.Fold.Kind == Repeat:
				m.Fold.Lines++
			default:
				b.Files[m.Fold.Spans[1].File].ToRead++
			}
		}
	}
}
