package paint

import (
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// Depth is how many colours a terminal shows.
type Depth int

// The depths. With NoColour, bold, underline and the like are still used.
const (
	NoColour Depth = iota
	Colours16
	Colours256
	TrueColour
)

// DetectDepth reads the depth of standard output from the environment, honouring NO_COLOR.
func DetectDepth() Depth {
	switch lipgloss.ColorProfile() {
	case termenv.TrueColor:
		return TrueColour
	case termenv.ANSI256:
		return Colours256
	case termenv.ANSI:
		return Colours16
	default:
		return NoColour
	}
}

// Theme holds every style that is drawn. It is never modified once made.
type Theme struct {
	Dark  bool
	Depth Depth
	// Text is the terminal's own foreground. Dim is for secondary text, Faint for line numbers and the like.
	Text, Dim, Faint           Style
	Accent, Good, Bad, Warning Style
	// Border is for rules, Code for inline code, and Mark for what Reveal puts in place of a hidden character.
	Border, Code, Mark Style
	// Selected and Match are backgrounds for On: the row under the cursor, and a search hit.
	Selected, Match Style
	// Added and Removed are the foregrounds of signs and counts.
	Added, Removed Style
	// These are backgrounds for On. Below 256 colours they are foregrounds and attributes instead.
	AddedLine, RemovedLine, AddedWord, RemovedWord Style

	syntax [tokenKinds]Style
}

// NewTheme returns the theme for a dark or a light background.
func NewTheme(dark bool, depth Depth) *Theme {
	var t Theme
	switch depth {
	case NoColour:
		t = plainTheme()
	case Colours16:
		t = basicTheme(dark)
	default:
		t = richTheme(dark, depth)
	}
	t.Dark, t.Depth = dark, depth
	t.Mark = t.Warning.Reverse()
	t.syntax[insertedToken], t.syntax[deletedToken] = t.Added, t.Removed
	t.syntax[headingToken] = t.Accent.Bold()
	return &t
}

// Syntax returns the style of a kind of token.
func (t *Theme) Syntax(k TokenKind) Style { return t.syntax[k] }

func plainTheme() Theme {
	dim, strong := Style{attrs: faint}, Style{attrs: bold}
	t := Theme{
		Dim: dim, Faint: dim, Border: dim,
		Accent: strong, Bad: strong, Warning: strong,
		Selected: Style{attrs: reverse}, Match: Style{attrs: reverse | underline},
		AddedWord: strong.Underline(), RemovedWord: strong.Underline(),
	}
	t.syntax[commentToken] = dim
	return t
}

// basicTheme avoids black, white and grey on the page, as one of them is the background in most palettes.
func basicTheme(dark bool) Theme {
	ink := func(n colour) Style { return Style{fg: basic | n} }
	black, red, green, yellow, blue, magenta, cyan := ink(0), ink(1), ink(2), ink(3), ink(4), ink(5), ink(6)
	t := plainTheme()
	t.Accent, t.Code, t.Warning = blue, blue, magenta
	if dark {
		t.Accent, t.Code, t.Warning = cyan, cyan, yellow
	}
	t.Good, t.Added, t.AddedLine, t.AddedWord = green, green, green, green.Reverse()
	t.Bad, t.Removed, t.RemovedLine, t.RemovedWord = red, red, red, red.Reverse()
	t.Selected = Style{fg: ownColour, attrs: reverse}
	t.Match = Style{fg: black.fg, bg: yellow.fg}
	// Green and red are left to the diff, which has no backgrounds here.
	t.syntax[keywordToken], t.syntax[typeToken] = magenta, t.Accent
	if dark {
		t.syntax[stringToken] = yellow
	} else {
		t.syntax[stringToken] = cyan
	}
	t.syntax[constantToken] = t.syntax[stringToken]
	return t
}

// richTheme names each colour four times: direct and indexed, on dark and on light.
// The nearest index to a direct colour is often grey, so none is computed.
func richTheme(dark bool, depth Depth) Theme {
	pick := func(onDark, darkIndex, onLight, lightIndex colour) colour {
		if !dark {
			onDark, darkIndex = onLight, lightIndex
		}
		if depth == TrueColour {
			return direct | onDark
		}
		return indexed | darkIndex
	}
	t := Theme{
		Dim:         Style{fg: pick(0x9aa3b2, 247, 0x5c6470, 241)},
		Faint:       Style{fg: pick(0x727b8a, 243, 0x808894, 244)},
		Border:      Style{fg: pick(0x434a57, 239, 0xc6cbd3, 251)},
		Accent:      Style{fg: pick(0x7fb0ff, 111, 0x1f5fcc, 26)},
		Good:        Style{fg: pick(0x7fcf8e, 114, 0x17742f, 28)},
		Bad:         Style{fg: pick(0xff8a8a, 210, 0xc0262d, 160)},
		Warning:     Style{fg: pick(0xe8bf6e, 179, 0x8f5c00, 94)},
		Code:        Style{fg: pick(0x86cfd6, 116, 0x0b6b7a, 24)},
		Selected:    Style{bg: pick(0x2c3547, 237, 0xdfe7f5, 254)},
		Match:       Style{fg: pick(0x16181d, 16, 0x16181d, 16), bg: pick(0xe8bf6e, 179, 0xffdf70, 221)},
		AddedLine:   Style{bg: pick(0x16301f, 22, 0xe4f8e8, 194)},
		RemovedLine: Style{bg: pick(0x3b1d22, 52, 0xffebeb, 224)},
		AddedWord:   Style{bg: pick(0x1f5431, 28, 0xb0ebbd, 157)},
		RemovedWord: Style{bg: pick(0x6e2932, 88, 0xffc4c4, 217)},
	}
	if dark && depth == Colours256 {
		// The darkest indexed greens and reds are too bright for syntax colours to stand on.
		t.AddedWord.fg, t.RemovedWord.fg = indexed|231, indexed|231
	}
	t.Added, t.Removed = t.Good, t.Bad
	t.syntax[commentToken] = t.Dim.Italic()
	t.syntax[keywordToken] = Style{fg: pick(0xcba6f7, 183, 0x7f35b8, 91)}
	t.syntax[typeToken] = t.Code
	t.syntax[functionToken] = Style{fg: pick(0x8fbaff, 111, 0x1c56b8, 25)}
	t.syntax[stringToken] = Style{fg: pick(0xb5d68f, 150, 0x3a6a12, 22)}
	t.syntax[constantToken] = Style{fg: pick(0xf5b285, 216, 0x9c4508, 130)}
	return t
}
