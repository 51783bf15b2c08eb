package tools

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"sayso/diffview/diff/phrase"
)

const (
	// maxLineLength is the most characters of one line that a model is shown.
	maxLineLength = 2000
	// noteRoom is the bytes kept free for the lines that say what was cut.
	noteRoom = 500
)

// Bound cuts the middle out of a text that has too many lines or bytes, and says what it left out.
// Long lines are clipped. A limit of zero means the default.
func Bound(text string, maxLines, maxBytes int) string {
	maxLines, maxBytes = (&Env{MaxLines: maxLines, MaxBytes: maxBytes}).Limits()
	body, ended := strings.CutSuffix(text, "\n")
	lines := strings.Split(body, "\n")
	end, size := "", 0
	if ended {
		end = "\n"
	}
	for i, line := range lines {
		lines[i] = clip(line, maxLineLength)
		size += len(lines[i]) + 1
	}
	if len(lines) <= maxLines && size-1+len(end) <= maxBytes {
		return strings.Join(lines, "\n") + end
	}
	room := max(maxBytes-noteRoom, maxBytes/2)
	head, tail := 0, len(lines)
	for taken := 0; taken < maxLines-1; taken++ {
		next := head
		if taken%2 == 1 {
			next = tail - 1
		}
		if room -= len(lines[next]) + 1; room < 0 {
			break
		}
		if next == head {
			head++
		} else {
			tail--
		}
	}
	if head == 0 {
		lines[0], head = clip(lines[0], maxBytes/(2*utf8.UTFMax)), 1
	}
	if head == tail {
		return lines[0] + end
	}
	note := fmt.Sprintf("[%s left out here: a result holds %d lines or %d bytes]", phrase.Count(tail-head, "line"), maxLines, maxBytes)
	return strings.Join(append(append(lines[:head:head], note), lines[tail:]...), "\n") + end
}

// clip cuts a line after a number of characters, and says so.
func clip(line string, limit int) string {
	if start := firstCharacters(line, limit); len(start) < len(line) {
		return start + clipMark(limit)
	}
	return line
}

func firstCharacters(line string, n int) string {
	if len(line) <= n {
		return line
	}
	for at := range line {
		if n--; n < 0 {
			return line[:at]
		}
	}
	return line
}

const clipMarkStart = "… [line cut at "

func clipMark(limit int) string { return fmt.Sprintf("%s%d characters]", clipMarkStart, limit) }

// page collects the lines of a result until it is full.
type page struct {
	text               strings.Builder
	lines              int
	maxLines, maxBytes int
	// resultBytes is the bound that maxBytes comes from.
	resultBytes int
}

func newPage(env *Env) *page {
	maxLines, maxBytes := env.Limits()
	return &page{maxLines: maxLines, maxBytes: max(maxBytes-noteRoom, maxBytes/2), resultBytes: maxBytes}
}

// add appends a line if it fits. The first always does, in part if need be, so that paging makes progress.
func (p *page) add(line string) bool {
	if p.lines == 0 && len(line) >= p.maxBytes {
		line = clip(line, p.maxBytes/utf8.UTFMax)
	} else if p.lines >= p.maxLines || p.text.Len()+len(line) >= p.maxBytes {
		return false
	}
	p.text.WriteString(line + "\n")
	p.lines++
	return true
}

// limit names the bound that stopped the page.
func (p *page) limit() string {
	if p.lines >= p.maxLines {
		return "the limit of " + phrase.Count(p.maxLines, "line")
	}
	return "the limit of " + byteSize(int64(p.resultBytes))
}

// note appends a remark that is not part of what was asked for.
func (p *page) note(format string, args ...any) {
	p.text.WriteString("[" + fmt.Sprintf(format, args...) + "]\n")
}

// String returns the page as valid UTF-8, which a model's server insists on.
func (p *page) String() string { return valid(strings.TrimSuffix(p.text.String(), "\n")) }

// valid replaces each stray byte with U+FFFD.
func valid(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	return string([]rune(s))
}

func byteSize(n int64) string {
	for i, unit := range []string{"GB", "MB", "KB"} {
		if size := int64(1) << (30 - 10*i); n >= size {
			return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(n)/float64(size)), ".0") + " " + unit
		}
	}
	return phrase.Count(int(n), "byte")
}
