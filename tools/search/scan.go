package search

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"sayso/tools/lines"
)

const (
	// A line of more than maxLine characters is shown as a window of about windowSize bytes.
	maxLine    = 2000
	windowSize = 400
	// overlap is the longest match that is sure to be found in a line that arrives in parts.
	overlap = 16 << 10
)

// scanner searches one file after another, reusing its buffers.
type scanner struct {
	query  *Query
	reader lines.Reader
	places []int

	found []Line
	size  int
	// number is that of the line at the scanner's place.
	number int
	// after counts the lines of context still to follow the last match; before holds those that would precede the next.
	after  int
	before []Line
	// midLine is set while a block starts inside a long line.
	midLine bool
}

func (s *scanner) scan(ctx context.Context, source io.Reader, charset func() string) (found []Line, binary bool, err error) {
	s.found, s.size, s.number, s.after, s.before, s.midLine = nil, 0, 1, 0, s.before[:0], false
	codec, err := s.reader.Reset(source, charset)
	if err != nil || codec.Binary() {
		return nil, codec.Binary(), err
	}
	for !s.full() && ctx.Err() == nil {
		block, err := s.reader.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, false, err
		}
		s.block(block)
	}
	return s.found, false, nil
}

func (s *scanner) full() bool { return s.query.MaxBytes > 0 && s.size > s.query.MaxBytes }

func (s *scanner) block(block []byte) {
	unfinished := block[len(block)-1] != '\n' && !s.reader.Done()
	passed, tried := 0, 0
	try := func(start int) {
		end := lineEnd(block, start)
		tried = end + 1
		if at, ok := s.match(block[start:end], start == 0 && s.midLine, unfinished); ok {
			s.pass(block[passed:start])
			s.addMatch(block[start:end], at)
			passed = min(tried, len(block))
			s.number += passed - end
		}
	}
	if filter := s.query.Pattern.filter; filter != nil {
		s.places = filter.candidates(block, s.places[:0])
		for _, at := range s.places {
			if at >= tried && !s.full() {
				try(bytes.LastIndexByte(block[:at], '\n') + 1)
			}
		}
	} else {
		for tried < len(block) && !s.full() {
			try(tried)
		}
	}
	if s.midLine = unfinished; unfinished {
		s.reader.Unread(overlap)
	} else if !s.reader.Done() || s.after > 0 {
		s.pass(block[passed:])
	}
}

// match returns where the pattern matches in a line, if that is needed to show it. A match at the cut edge
// of a part of a line does not count, as "^" or "$" would be misled; the overlap finds it if it is real.
func (s *scanner) match(line []byte, cutStart, cutEnd bool) (at int, ok bool) {
	re := s.query.Pattern.re
	if len(line) <= maxLine {
		return 0, re.Match(line)
	}
	span := re.FindIndex(line)
	if span == nil || cutStart && span[0] == 0 || cutEnd && span[1] == len(line) && span[0] > len(line)-overlap {
		return 0, false
	}
	return span[0], true
}

func (s *scanner) addMatch(line []byte, at int) {
	for _, context := range s.before {
		s.add(context)
	}
	s.add(Line{Number: s.number, Text: window(line, at), Match: true})
	s.before, s.after = s.before[:0], s.query.After
}

// add keeps a line, unless another part of it has been kept.
func (s *scanner) add(line Line) {
	if len(s.found) == 0 || s.found[len(s.found)-1].Number < line.Number {
		s.found, s.size = append(s.found, line), s.size+len(line.Text)+1
	}
}

// pass moves over lines without a match, keeping those at both ends that are context.
func (s *scanner) pass(text []byte) {
	for ; s.after > 0 && len(text) > 0; s.number++ {
		var line []byte
		line, text, _ = bytes.Cut(text, []byte{'\n'})
		if s.found[len(s.found)-1].Number < s.number {
			s.add(Line{Number: s.number, Text: window(line, 0)})
			s.after--
		}
	}
	s.number += bytes.Count(text, []byte{'\n'})
	earlier := len(s.before)
	for back := 1; back <= s.query.Before && len(text) > 0; back++ {
		start := bytes.LastIndexByte(text[:len(text)-1], '\n') + 1
		s.before = append(s.before, Line{Number: s.number - back, Text: window(text[start:len(text)-1], 0)})
		text = text[:start]
	}
	slices.Reverse(s.before[earlier:])
	s.before = slices.Delete(s.before, 0, max(0, len(s.before)-s.query.Before))
}

// window returns a line, or the part of a long one round an offset.
func window(line []byte, at int) string {
	if len(line) <= maxLine || len(line) <= maxLine*utf8.UTFMax && utf8.RuneCount(line) <= maxLine {
		return string(line)
	}
	start := max(0, at-windowSize/2)
	for start < at && !utf8.RuneStart(line[start]) {
		start++
	}
	end := min(len(line), start+windowSize)
	text := string(lines.WholeCharacters(line[start:end]))
	if start > 0 {
		text = "…" + text
	}
	if end < len(line) {
		text += "…"
	}
	return text + " [part of a long line]"
}
