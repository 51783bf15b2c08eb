package markdown

import (
	"strconv"
	"strings"

	"sayso/diffview/diff/phrase"
	"sayso/diffview/paint"
)

// nextPiece returns the length of the line that text starts with, or 0 if it has not ended yet.
// A very long line is given in pieces, cut before a word where there is one.
func nextPiece(text string) int {
	if end := strings.IndexByte(text[:min(len(text), maxBlockBytes+1)], '\n'); end >= 0 || len(text) <= maxBlockBytes {
		return end + 1
	}
	for end := maxBlockBytes; end > maxBlockBytes/2; end-- {
		if letter := text[end] | 0x20; text[end-1] == ' ' && letter >= 'a' && letter <= 'z' {
			return end
		}
	}
	return len(phrase.Head(text, maxBlockBytes))
}

// indentation returns the column at which a line's text starts, and that text.
func indentation(line string) (column int, rest string) { return skipColumns(line, len(line)*4) }

func skipColumns(line string, limit int) (column int, rest string) {
	for ; line != "" && column < limit; line = line[1:] {
		switch line[0] {
		case ' ':
			column++
		case '\t':
			column += 4 - column%4
		default:
			return column, line
		}
	}
	return column, line
}

// dedent takes up to that many columns of indentation off each line.
func dedent(text string, columns int) string {
	if columns == 0 {
		return text
	}
	var b strings.Builder
	for line := range strings.Lines(text) {
		skipped, rest := skipColumns(line, columns)
		b.WriteString(paint.Spaces(skipped - columns))
		b.WriteString(rest)
	}
	return b.String()
}

// A marker is the start of a list item.
type marker struct {
	// length includes the spaces that follow.
	length  int
	number  int
	ordered bool
}

func parseMarker(line string) (marker, bool) {
	const maxDigits = 9
	digits := len(line) - len(strings.TrimLeft(line, "0123456789"))
	m, signs := marker{ordered: digits > 0}, "-*+"
	if m.ordered {
		signs = ".)"
	}
	if digits > maxDigits || digits == len(line) || strings.IndexByte(signs, line[digits]) < 0 || isRule(line) {
		return marker{}, false
	}
	spaces, rest := indentation(line[digits+1:])
	if spaces == 0 && rest != "" {
		return marker{}, false
	}
	m.length = len(line) - len(rest)
	if m.ordered {
		m.number, _ = strconv.Atoi(line[:digits]) // Nine digits always fit.
	}
	return m, true
}

func isRule(line string) bool {
	return strings.Trim(line, line[:1]+" \t") == "" && strings.Count(line, line[:1]) >= 3
}

// isTableRule reports whether a line is like the |---|---| under a table's header.
func isTableRule(line string) bool {
	return strings.Trim(line, "|-: \t") == "" && strings.Contains(line, "|") && strings.Contains(line, "-")
}

// fenceMark returns the backticks or tildes with which a line opens a fence, if it does.
func fenceMark(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	label := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(label, "`") {
		return ""
	}
	return line[:len(line)-len(label)]
}

// A fence is an open code block. The zero value is none.
type fence struct {
	mark string
	// lines counts those of the open block.
	lines int
	// unended is what would end the string or comment that the code seems to be in.
	unended string
}

func (f *fence) closedBy(line string) bool {
	return strings.HasPrefix(line, f.mark) && strings.Trim(line, f.mark[:1]) == ""
}

// mayClose reports whether an unfinished line is the start of the closing mark, which would flicker if drawn.
func (f *fence) mayClose(partial string) bool {
	return f.mark != "" && strings.HasPrefix(f.mark, strings.TrimLeft(partial, " \t"))
}

// note follows the common strings and comments of several lines, to guess where code can be cut.
func (f *fence) note(line string) {
	f.lines++
	for _, pair := range [...][2]string{{`"""`, `"""`}, {"'''", "'''"}, {"`", "`"}, {"/*", "*/"}, {"<!--", "-->"}} {
		rest := line
		for found := true; found && (f.unended == "" || f.unended == pair[1]); {
			wanted, next := pair[0], pair[1]
			if f.unended != "" {
				wanted, next = pair[1], ""
			}
			if _, rest, found = strings.Cut(rest, wanted); found {
				f.unended = next
			}
		}
	}
}
