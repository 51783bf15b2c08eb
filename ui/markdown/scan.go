package markdown

import (
	"slices"
	"strconv"
	"strings"
)

// These bound a block, and so the work of a frame. A longer one goes on in the next block.
const (
	maxBlockBytes = 4 << 10
	maxTableBytes = 8 << 10
	maxCodeLines  = 80
	maxListDepth  = 16
)

// A span is a range of the source.
type span struct{ start, end int }

func (s span) of(text string) string { return text[s.start:s.end] }

type blockKind uint8

const (
	none blockKind = iota
	prose
	code
)

// A block is a part of the source that can be drawn by itself: some lines of a fence,
// or prose with no blank line and at most one list item in it.
type block struct {
	span
	// head is a fence's label, or the header of the table that the block continues.
	head span
	// strip is the indentation to take off the source, and indent the one to draw.
	strip, indent int
	// depth counts the lists round the block, and number is that of the item it starts with.
	depth, number int
	kind          blockKind
	apart         bool
}

// A scanner cuts source into blocks, a line at a time and without looking ahead.
type scanner struct {
	closed []block
	open   block
	// line is the last line read, or the last piece of a very long one.
	line    span
	midLine bool
	// blank says that the last line was blank.
	blank bool
	items []listItem
	fence fence
	// header is the first two lines of the open table.
	header span
}

// A listItem is an item that later lines may belong to.
type listItem struct {
	marker
	// column is where the marker stands in the source, and indent where the content is drawn.
	column, indent int
	// shown is the number to draw.
	shown int
}

// readLines reads all that is complete of text, which has only grown since the last call.
func (s *scanner) readLines(text string) {
	for {
		length := nextPiece(text[s.line.end:])
		if length == 0 {
			return
		}
		s.read(text, span{s.line.end, s.line.end + length})
	}
}

// trailing returns the blocks after the closed ones, as they would be if text ended here.
// It works on a copy of the scanner, as the rest of the last line may change what that line is.
func (s *scanner) trailing(text string) []block {
	trial := *s
	trial.closed, trial.items = nil, slices.Clone(s.items)
	if rest := text[s.line.end:]; rest != "" && !s.fence.mayClose(rest) {
		trial.read(text, span{s.line.end, len(text)})
	}
	trial.begin(block{})
	return trial.closed
}

// begin closes the open block and opens b.
func (s *scanner) begin(b block) {
	if s.open.kind != none {
		s.closed = append(s.closed, s.open)
	}
	s.open = b
}

func (s *scanner) read(text string, line span) {
	content := strings.TrimRight(line.of(text), " \t\r\n")
	column, rest := indentation(content)
	switch {
	case s.midLine && s.open.kind == code:
		s.continueCode(line)
	case s.midLine:
		s.beginProse(line, 0, false)
	case s.fence.mark != "":
		s.readCode(line, column, rest)
	case rest == "":
		s.begin(block{})
	default:
		s.readProse(text, line, column, rest)
	}
	s.line, s.midLine, s.blank = line, text[line.end-1] != '\n', rest == ""
}

func (s *scanner) readCode(line span, column int, rest string) {
	if column < s.open.strip+4 && s.fence.closedBy(rest) {
		s.fence = fence{}
		s.begin(block{})
		return
	}
	// Each block is highlighted by itself, so one ends early where a new declaration seems to start.
	// It runs on, within a bound, to the end of a string or comment of several lines.
	declaration := s.blank && rest != "" && column <= s.open.strip && s.fence.lines > maxCodeLines/4
	size := s.open.end - s.open.start
	due := declaration || s.fence.lines >= maxCodeLines || size > maxBlockBytes
	if due && s.fence.unended == "" || size > 2*maxBlockBytes {
		s.continueCode(line)
	}
	s.open.end = line.end
	s.fence.note(rest)
}

func (s *scanner) continueCode(line span) {
	next := s.open
	next.span, next.apart = line, false
	s.begin(next)
	s.fence.lines = 0
}

func (s *scanner) readProse(text string, line span, column int, rest string) {
	left, leftAny := s.leaveItems(column)
	inList := leftAny || len(s.items) > 0
	if column >= 4 && !inList {
		s.addProse(text, line, column, rest)
		return
	}
	restStart := line.start + strings.Index(line.of(text), rest)
	if m, ok := parseMarker(rest); ok {
		s.beginItem(line, listItem{marker: m, column: column, shown: m.number}, left)
		if mark := fenceMark(rest[m.length:]); mark != "" {
			s.open.end = restStart + m.length
			s.beginCode(line, mark, span{s.open.end + len(mark), restStart + len(rest)}, column+m.length, false)
		}
		return
	}
	if mark := fenceMark(rest); mark != "" {
		s.beginCode(line, mark, span{restStart + len(mark), restStart + len(rest)}, column, s.blank || len(s.items) == 0)
		return
	}
	if leftAny {
		s.beginProse(line, column, s.blank || rest[0] == '#')
		return
	}
	s.addProse(text, line, column, rest)
}

// leaveItems closes the items that a line at this column is outside of, and returns the outermost.
// Two columns are enough to be inside one, whatever its marker, as models often write it so.
func (s *scanner) leaveItems(column int) (left listItem, leftAny bool) {
	for n := len(s.items); n > 0 && column < s.items[n-1].column+2; n-- {
		left, leftAny, s.items = s.items[n-1], true, s.items[:n-1]
	}
	return left, leftAny
}

func (s *scanner) innermost() listItem {
	if len(s.items) == 0 {
		return listItem{}
	}
	return s.items[len(s.items)-1]
}

func (s *scanner) beginItem(line span, item, sibling listItem) {
	if item.ordered && sibling.ordered && item.number == sibling.number {
		item.shown = sibling.shown + 1 // a list written as 1. 1. 1.
	}
	indent := s.innermost().indent
	apart := s.blank || s.open.kind == none && len(s.items) == 0 && sibling.length == 0
	s.begin(block{kind: prose, span: line, strip: item.column, indent: indent, depth: len(s.items), number: item.shown, apart: apart})
	s.header = span{}
	item.indent = indent + 2
	if item.ordered {
		item.indent += len(strconv.Itoa(item.shown))
	}
	if len(s.items) < maxListDepth {
		s.items = append(s.items, item)
	}
}

func (s *scanner) beginCode(line span, mark string, label span, column int, apart bool) {
	s.fence = fence{mark: mark}
	s.begin(block{kind: code, span: span{line.end, line.end}, head: label, strip: column, indent: s.innermost().indent, apart: apart})
}

func (s *scanner) beginProse(line span, column int, apart bool) {
	item := s.innermost()
	strip := min(column, item.column+item.length)
	s.begin(block{kind: prose, span: line, strip: strip, indent: item.indent, depth: len(s.items), apart: apart})
	s.header = span{}
}

func (s *scanner) addProse(text string, line span, column int, rest string) {
	header, limit := s.header, maxBlockBytes
	if header.end > 0 {
		limit = maxTableBytes
	}
	switch {
	case s.open.kind != prose:
		s.beginProse(line, column, s.blank || len(s.items) == 0)
	case header.end == 0 && isTableRule(rest) && strings.Contains(s.line.of(text), "|"):
		s.header, s.open.end = span{s.line.start, line.end}, line.end
	case s.open.end-s.open.start > limit:
		s.beginProse(line, column, header.end > 0)
		s.header, s.open.head = header, header
	default:
		s.open.end = line.end
	}
}
