// Package paint holds the theme, syntax colour, and the means to make outside
// text safe to draw and to fit it to a width. Everything in it is safe for
// concurrent use, except a single Highlighter.
package paint

import (
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"
)

// Style is the colours and attributes of a Lip Gloss style, compiled for the rows of code and diffs,
// where every token has one: see BenchmarkRow. The zero value is plain text in the terminal's own colours.
type Style struct {
	fg, bg colour
	attrs  attribute
}

// A colour has its kind in the top byte and its value below. Zero is unset.
type colour uint32

const (
	basic   colour = 1 << 24 // an offset from SGR 30
	indexed colour = 2 << 24
	direct  colour = 3 << 24

	kindMask colour = 0xff << 24
)

// An attribute's bit number is its SGR code.
type attribute uint16

const (
	bold      attribute = 1 << 1
	faint     attribute = 1 << 2
	italic    attribute = 1 << 3
	underline attribute = 1 << 4
	reverse   attribute = 1 << 7
	strike    attribute = 1 << 9
)

const reset = "\x1b[0m"

// compile reads a style back from the escape sequence that Lip Gloss draws it with.
func compile(style lipgloss.Style) Style {
	var codes []colour
	sequence, _, _ := strings.Cut(strings.TrimPrefix(style.Render("x"), "\x1b["), "m")
	for field := range strings.SplitSeq(sequence, ";") {
		if code, err := strconv.ParseUint(field, 10, 8); err == nil {
			codes = append(codes, colour(code))
		}
	}
	var s Style
	for len(codes) > 0 {
		value, size := basic|codes[0]%10, 1
		if extended := codes[0] == 38 || codes[0] == 48; extended && codes[1] == 5 {
			value, size = indexed|codes[2], 3
		} else if extended {
			value, size = direct|codes[2]<<16|codes[3]<<8|codes[4], 5
		}
		switch codes[0] / 10 {
		case 0:
			s.attrs |= 1 << codes[0]
		case 3:
			s.fg = value
		case 4:
			s.bg = value
		}
		codes = codes[size:]
	}
	return s
}

// Bold returns s in bold.
func (s Style) Bold() Style { return s.with(bold) }

// Italic returns s in italics.
func (s Style) Italic() Style { return s.with(italic) }

// Underline returns s underlined.
func (s Style) Underline() Style { return s.with(underline) }

// Reverse returns s with foreground and background swapped.
func (s Style) Reverse() Style { return s.with(reverse) }

// Strike returns s struck through.
func (s Style) Strike() Style { return s.with(strike) }

func (s Style) with(a attribute) Style {
	s.attrs |= a
	return s
}

// On returns s laid on a background. Whatever the background sets wins, its
// foreground included, as that was chosen to be readable there.
func (s Style) On(background Style) Style {
	if background.fg != 0 || background.attrs&reverse != 0 {
		s.fg = background.fg
		s.attrs &^= faint
	}
	if background.bg != 0 {
		s.bg = background.bg
	}
	return s.with(background.attrs)
}

// Render returns text, which must be safe already, with the style's escape sequences round it.
func (s Style) Render(text string) string {
	if s == (Style{}) || text == "" {
		return text
	}
	var buffer [64]byte
	return string(s.appendSwitch(buffer[:0])) + text + reset
}

// appendSwitch appends the sequence that changes from any style to s.
func (s Style) appendSwitch(b []byte) []byte {
	b = append(b, "\x1b[0"...)
	for code := byte(1); s.attrs>>code != 0; code++ {
		if s.attrs>>code&1 != 0 {
			b = append(b, ';', '0'+code)
		}
	}
	b = s.fg.appendCodes(b, 30)
	b = s.bg.appendCodes(b, 40)
	return append(b, 'm')
}

func (c colour) appendCodes(b []byte, base colour) []byte {
	switch c & kindMask {
	case basic:
		return appendCodes(b, base+c&0xff)
	case indexed:
		return appendCodes(b, base+8, 5, c&0xff)
	case direct:
		return appendCodes(b, base+8, 2, c>>16&0xff, c>>8&0xff, c&0xff)
	}
	return b
}

func appendCodes(b []byte, codes ...colour) []byte {
	for _, code := range codes {
		b = strconv.AppendUint(append(b, ';'), uint64(code), 10)
	}
	return b
}
