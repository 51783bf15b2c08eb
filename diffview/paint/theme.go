package paint

import (
	"io"
	"strconv"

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
func DetectDepth() Depth { return Depth(termenv.Ascii - lipgloss.ColorProfile()) }

// Styles are the theme as Lip Gloss styles, for all that the size of the screen bounds. Derive
// others from these, which know the terminal. Lip Gloss obeys escapes in its text: Clean that first.
type Styles struct {
	// Text is the terminal's own foreground. Dim is for secondary text, Faint for line numbers and the like.
	Text, Dim, Faint           lipgloss.Style
	Accent, Good, Bad, Warning lipgloss.Style
	// Title heads a list or a dialog, and Key names a key in a footer.
	Title, Key lipgloss.Style
	// Border is the text of a rule. Lines draws a rule on the sides that are turned on, as by BorderTop(true).
	Border, Lines lipgloss.Style
	// Box is a dialog: a rounded border, and a column of padding on either side.
	Box lipgloss.Style
}

// Theme holds every style that is drawn. It is never modified once made.
type Theme struct {
	Dark   bool
	Depth  Depth
	Styles Styles

	// The rest are compiled from Lip Gloss styles, for rows of many spans.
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

// adaptive names a colour on dark and on light, each as true colour, of 256 and of 16.
// The nearest index to a true colour is often grey, so none is computed.
func adaptive(dark, dark256, dark16, light, light256, light16 string) lipgloss.CompleteAdaptiveColor {
	return lipgloss.CompleteAdaptiveColor{
		Dark:  lipgloss.CompleteColor{TrueColor: dark, ANSI256: dark256, ANSI: dark16},
		Light: lipgloss.CompleteColor{TrueColor: light, ANSI256: light256, ANSI: light16},
	}
}

// Of the 16 colours, black, white and grey stay off the page, as one of them is the background
// in most palettes. Code leaves green and red to the diff, which has no backgrounds there.
var (
	grey        = adaptive("#9aa3b2", "247", "", "#5c6470", "241", "")
	paleGrey    = adaptive("#727b8a", "243", "", "#808894", "244", "")
	lineGrey    = adaptive("#434a57", "239", "", "#c6cbd3", "251", "")
	blue        = adaptive("#7fb0ff", "111", "6", "#1f5fcc", "26", "4")
	green       = adaptive("#7fcf8e", "114", "2", "#17742f", "28", "2")
	red         = adaptive("#ff8a8a", "210", "1", "#c0262d", "160", "1")
	amber       = adaptive("#e8bf6e", "179", "3", "#8f5c00", "94", "5")
	teal        = adaptive("#86cfd6", "116", "6", "#0b6b7a", "24", "4")
	purple      = adaptive("#cba6f7", "183", "5", "#7f35b8", "91", "5")
	skyBlue     = adaptive("#8fbaff", "111", "", "#1c56b8", "25", "")
	olive       = adaptive("#b5d68f", "150", "3", "#3a6a12", "22", "6")
	orange      = adaptive("#f5b285", "216", "3", "#9c4508", "130", "6")
	black       = adaptive("#16181d", "16", "0", "#16181d", "16", "0")
	yellow      = adaptive("#e8bf6e", "179", "3", "#ffdf70", "221", "3")
	selection   = adaptive("#2c3547", "237", "", "#dfe7f5", "254", "")
	addedLine   = adaptive("#16301f", "22", "", "#e4f8e8", "194", "")
	removedLine = adaptive("#3b1d22", "52", "", "#ffebeb", "224", "")
	addedWord   = adaptive("#1f5431", "28", "", "#b0ebbd", "157", "")
	removedWord = adaptive("#6e2932", "88", "", "#ffc4c4", "217", "")
	// The darkest indexed greens and reds are too bright for syntax colours to stand on.
	onWord = adaptive("", "231", "", "", "", "")
)

// NewTheme returns the theme for a dark or a light background.
func NewTheme(dark bool, depth Depth) *Theme {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetHasDarkBackground(dark)
	// termenv's profile without colours has no bold either.
	renderer.SetColorProfile(termenv.Ascii - termenv.Profile(max(depth, Colours16)))
	text := renderer.NewStyle()
	plain := depth == NoColour
	few := depth < Colours256
	ink := func(colour lipgloss.TerminalColor) lipgloss.Style {
		if plain {
			return text
		}
		return text.Foreground(colour)
	}
	s := Styles{
		Text: text, Title: text.Bold(true), Key: ink(blue).Bold(true),
		Dim: ink(grey).Faint(few), Faint: ink(paleGrey).Faint(few), Border: ink(lineGrey).Faint(few),
		Accent: ink(blue).Bold(plain), Good: ink(green), Bad: ink(red).Bold(plain), Warning: ink(amber).Bold(plain),
		Lines: text.Border(lipgloss.NormalBorder(), false).BorderForeground(lineGrey),
		Box:   text.Border(lipgloss.RoundedBorder()).BorderForeground(lineGrey).Padding(0, 1),
	}
	t := &Theme{
		Dark: dark, Depth: depth, Styles: s,
		Dim: compile(s.Dim), Faint: compile(s.Faint), Border: compile(s.Border),
		Accent: compile(s.Accent), Good: compile(s.Good), Bad: compile(s.Bad), Warning: compile(s.Warning),
		Added: compile(ink(green)), Removed: compile(ink(red)), Code: compile(ink(teal)), Mark: compile(s.Warning.Reverse(true)),
		Selected: compile(text.Background(selection).Reverse(few)), Match: compile(ink(black).Background(yellow)),
		AddedLine: compile(text.Background(addedLine)), AddedWord: compile(ink(onWord).Background(addedWord)),
		RemovedLine: compile(text.Background(removedLine)), RemovedWord: compile(ink(onWord).Background(removedWord)),
	}
	switch depth {
	case NoColour:
		t.Match = t.Selected.Underline()
		t.AddedWord = t.Text.Bold().Underline()
		t.RemovedWord = t.AddedWord
	case Colours16:
		t.AddedLine = t.Added
		t.AddedWord = t.Added.Reverse()
		t.RemovedLine = t.Removed
		t.RemovedWord = t.Removed.Reverse()
	}
	t.syntax = [tokenKinds]Style{
		commentToken: compile(s.Dim.Italic(!few)), keywordToken: compile(ink(purple)), typeToken: t.Code,
		functionToken: compile(ink(skyBlue)), stringToken: compile(ink(olive)), constantToken: compile(ink(orange)),
		insertedToken: t.Added, deletedToken: t.Removed, headingToken: compile(s.Key),
	}
	return t
}

// Syntax returns the style of a kind of token.
func (t *Theme) Syntax(k TokenKind) Style { return t.syntax[k] }

// Counts draws the numbers of added and removed lines, each after a space.
func (t *Theme) Counts(added, removed int) Line {
	var line Line
	if added > 0 {
		line = append(line, Span{Text: " +" + strconv.Itoa(added), Style: t.Added})
	}
	if removed > 0 {
		line = append(line, Span{Text: " -" + strconv.Itoa(removed), Style: t.Removed})
	}
	return line
}
