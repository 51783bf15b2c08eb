package tools

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"sayso/diffview/diff/phrase"
	"sayso/tools/lines"
)

// maxCounted is how many bytes beyond a range are read just to count a text's lines.
const maxCounted = 256 << 20

// span is the part of a text that is asked for: limit lines from first, which itself starts at a column. All count from 1.
type span struct{ first, limit, column int }

// spanOf reads a span from a call, in any of the ways that assistants' tools give one.
func spanOf(args Args) (span, error) {
	first, firstErr := args.Int("offset", 1)
	limit, limitErr := args.Int("limit", 0)
	last, lastErr := args.Int("end_line", 0)
	column, columnErr := args.Int("column", 1)
	pair, pairErr := args.Ints("view_range")
	if err := cmp.Or(firstErr, limitErr, lastErr, columnErr, pairErr); err != nil {
		return span{}, err
	}
	if len(pair) == 2 {
		first, last = pair[0], pair[1]
	} else if len(pair) > 0 {
		return span{}, Errorf("view_range is a first and a last line. Use offset and limit.")
	}
	if first < 0 {
		return span{}, Errorf("offset is a line number, from 1; it cannot be %d.", first)
	}
	s := span{first: max(first, 1), limit: limit, column: max(column, 1)}
	switch {
	case last > 0 && last < s.first:
		return span{}, Errorf("The last line, %d, comes before the first, %d. Use offset and limit.", last, s.first)
	case last > 0 && (limit <= 0 || last-s.first < limit):
		s.limit = last - s.first + 1
	case limit <= 0 && s.column > 1:
		s.limit = 1
	case limit <= 0:
		s.limit = math.MaxInt
	}
	return s, nil
}

// excerpt gathers a span of lines while it counts them all.
type excerpt struct {
	span
	page *page
	// plain leaves out the numbers of lines.
	plain bool
	// total is the number of lines begun so far; with uncounted, there are more.
	total     int
	uncounted bool
	// line is the start of the line being read, which midLine says has not ended, and skipped how many characters came before column.
	line    []byte
	midLine bool
	skipped int
	// closed is set once no more lines are taken, and overflowed if that was for lack of room.
	closed, overflowed bool
	hasStrays          bool
	// rest is where the first of the lines that were cut goes on.
	rest span
	cut  int
}

func newExcerpt(env *Env, s span) *excerpt { return &excerpt{span: s, page: newPage(env)} }

// collectText is collect for text that is in memory.
func (e *excerpt) collectText(ctx context.Context, text string) error {
	reader := lines.Reader{ShortParts: true}
	if _, err := reader.Reset(strings.NewReader(text), func() string { return "" }); err != nil {
		return err
	}
	return e.collect(ctx, &reader)
}

func (e *excerpt) collect(ctx context.Context, reader *lines.Reader) error {
	for beyond := 0; ctx.Err() == nil; {
		block, err := reader.Next()
		if errors.Is(err, io.EOF) {
			if e.midLine && e.wants(e.total) {
				e.endLine(e.total)
			}
			return nil
		} else if err != nil {
			return err
		}
		if e.closed {
			if beyond += len(block); beyond > maxCounted {
				e.uncounted = true
				return nil
			}
		}
		e.take(block)
	}
	return ctx.Err()
}

func (e *excerpt) wants(number int) bool { return !e.closed && number >= e.first }

func (e *excerpt) take(block []byte) {
	if e.midLine {
		e.total--
	}
	number := e.total
	e.total += bytes.Count(block, []byte{'\n'})
	if e.midLine = block[len(block)-1] != '\n'; e.midLine {
		e.total++
	}
	for e.wants(e.total) && len(block) > 0 {
		part, rest, ended := bytes.Cut(block, []byte{'\n'})
		block = rest
		if number++; number < e.first {
			continue
		}
		for ; number == e.first && e.skipped < e.column-1 && len(part) > 0; e.skipped++ {
			_, size := utf8.DecodeRune(part)
			part = part[size:]
		}
		room := e.page.maxBytes + (maxLineLength+1)*utf8.UTFMax - len(e.line)
		e.line = append(e.line, part[:min(len(part), room)]...)
		if ended {
			e.endLine(number)
		}
	}
}

// endLine adds the line that has been gathered. One that is asked for alone may fill the page.
func (e *excerpt) endLine(number int) {
	prefix := ""
	column := 1
	if !e.plain {
		prefix = strconv.Itoa(number) + ": "
	}
	whole := valid(string(e.line))
	text := firstCharacters(whole, maxLineLength)
	if number == e.first {
		column = e.column
		if e.limit == 1 || column > 1 {
			text = whole
		}
		if room := e.page.maxBytes - len(prefix); len(text) >= room || text != whole {
			room = max(room-len(clipMark(math.MaxInt32))-1, utf8.UTFMax)
			text = string(lines.WholeCharacters([]byte(text[:min(len(text), room)])))
		}
	}
	shown := utf8.RuneCountInString(text)
	mark := ""
	if len(text) < len(whole) {
		mark = clipMark(column - 1 + shown)
	}
	e.overflowed = !e.page.add(prefix + text + mark)
	e.closed = e.overflowed || e.page.lines >= e.limit
	e.hasStrays = e.hasStrays || !bytes.HasPrefix(e.line, []byte(text))
	e.line = e.line[:0]
	if mark != "" && !e.overflowed {
		if e.cut++; e.cut == 1 {
			e.rest = span{first: number, column: column + shown}
		}
	}
}

func (e *excerpt) result(name string, size int64) (Result, error) {
	switch {
	case e.total == 0:
		return Result{Output: name + " is empty.", Summary: "empty"}, nil
	case e.first > e.total:
		return Result{}, Errorf("%s has only %s, so offset %d is past its end.", name, phrase.Count(e.total, "line"), e.first)
	case e.skipped < e.column-1:
		return Result{}, Errorf("Line %d of %s has only %s, so column %d is past its end.", e.first, name, phrase.Count(e.skipped, "character"), e.column)
	}
	last := e.first + e.page.lines - 1
	total := strconv.Itoa(e.total)
	if e.uncounted {
		total = fmt.Sprintf("at least %d (%s)", e.total, byteSize(size))
	}
	if e.hasStrays {
		e.page.note("\ufffd stands for bytes that are not text in a known encoding. Edits keep them; .editorconfig's charset can name the encoding.")
	}
	if e.cut > 0 {
		e.page.note("%s cut. Read the rest of line %d with offset=%d column=%d.", phrase.Count(e.cut, "line"), e.rest.first, e.rest.first, e.rest.column)
	}
	switch {
	case e.overflowed:
		e.page.note("Lines %d-%d of %s, cut at %s. Go on with offset=%d.", e.first, last, total, e.page.limit(), last+1)
	case last < e.total && (e.limit > 1 || e.cut == 0):
		e.page.note("Lines %d-%d of %s. Go on with offset=%d.", e.first, last, total, last+1)
	}
	summary := phrase.Count(e.total, "line")
	if e.page.lines < e.total {
		summary = fmt.Sprintf("lines %d-%d", e.first, last)
	}
	return Result{Output: e.page.String(), Summary: summary}, nil
}
