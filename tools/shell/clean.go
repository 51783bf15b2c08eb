package shell

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

const escape = 0x1b

// Clean turns raw output into plain text. Escape sequences, controls and bidi
// marks are dropped, a line that is redrawn after a carriage return keeps its
// last form, and stray bytes become U+FFFD.
func Clean(raw string) string { return string(clean([]byte(raw))) }

func clean(raw []byte) []byte {
	text := make([]byte, 0, len(raw))
	lineStart, redraw := 0, false
	for len(raw) > 0 {
		r, size := utf8.DecodeRune(raw)
		switch {
		case r == escape:
			size, _ = sequenceLength(raw)
		case r == '\n':
			text = append(text, '\n')
			lineStart, redraw = len(text), false
		case r == '\r':
			redraw = true
		case r == '\b':
			_, last := utf8.DecodeLastRune(text[lineStart:])
			text = text[:len(text)-last]
		case r == '\t' || !unicode.IsControl(r) && !unicode.Is(unicode.Bidi_Control, r):
			if redraw {
				text, redraw = text[:lineStart], false
			}
			text = utf8.AppendRune(text, r)
		}
		raw = raw[size:]
	}
	return text
}

// sequenceLength measures the escape sequence that starts raw. None reaches
// past its line, so a stray escape cannot swallow the rest of the output.
func sequenceLength(raw []byte) (length int, complete bool) {
	if len(raw) < 2 {
		return len(raw), false
	}
	if bytes.IndexByte([]byte("]PX^_"), raw[1]) >= 0 {
		end := bytes.IndexAny(raw[2:], "\a\x1b\n")
		if end < 0 {
			return len(raw), false
		}
		return 2 + end, true // The terminator is dealt with as itself.
	}
	end, firstFinal := 1, byte('0')
	if raw[1] == '[' {
		end, firstFinal = 2, '@'
	}
	for ; end < len(raw); end++ {
		switch c := raw[end]; {
		case c < ' ' || c > '~':
			return end, true
		case c >= firstFinal:
			return end + 1, true
		}
	}
	return len(raw), false
}

// completeLength returns how much of raw can be cleaned without knowing what follows.
func completeLength(raw []byte) int {
	if i := bytes.LastIndexByte(raw, escape); i >= 0 {
		if _, complete := sequenceLength(raw[i:]); !complete {
			return i
		}
	}
	for i := len(raw) - 1; i >= max(0, len(raw)-utf8.UTFMax); i-- {
		if raw[i] == '\r' && i == len(raw)-1 || !utf8.FullRune(raw[i:]) {
			return i
		}
	}
	return len(raw)
}
