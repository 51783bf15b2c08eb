package diffview

import (
	"strconv"
	"strings"

	"sayso/diffview/diff/phrase"
	"sayso/diffview/paint"
)

// Tick says how much of a line, a hunk or a file is taken.
type Tick uint8

// The states of a tick.
const (
	// NoBox is for a diff in which nothing can be chosen.
	NoBox Tick = iota
	Ticked
	// Partly is a hunk or file with some lines ticked, or a ticked line in such a hunk.
	Partly
	Unticked
)

// Box draws the tick, followed by a space.
func (t Tick) Box(theme *paint.Theme) paint.Span {
	return [...]paint.Span{
		Ticked:   {Text: "[x] ", Style: theme.Accent},
		Partly:   {Text: "[~] ", Style: theme.Warning},
		Unticked: {Text: "[ ] ", Style: theme.Dim},
	}[t]
}

// State is what the reader has done to a row.
type State struct {
	// Box is the tick of a Title, Rest, Head or Fold; Old and New are those of a Changed row's lines.
	Box, Old, New Tick
	// Active is set under the cursor and in a range.
	Active bool
	// Label is added to a Title's labels, and is the text of a Fold.
	Label string
	// Renamed leaves out a Title's counts and its own labels, which would tell of a new or deleted file.
	Renamed bool
	// Aside stands at the right of a Fold, if there is room. It takes the place of a Title's rule.
	Aside string
}

// FoldMark stands for changes that are folded.
const FoldMark = "≡"

// Look is what all rows on a screen share.
type Look struct {
	Theme *paint.Theme
	Width int
	// Query is highlighted wherever it occurs.
	Query string
}

// Renderer draws rows, and remembers the last few screens of them. The zero value is ready.
type Renderer struct {
	look  Look
	drawn map[drawing][]string
}

// drawing is all that a row's lines depend on, beside the Look.
type drawing struct {
	file                     *File
	row                      Row
	state                    State
	oldColoured, newColoured bool
}

const rememberedRows = 1000

// Render returns the row's screen lines, none wider than the look's width. The caller must not change them.
func (r *Renderer) Render(look Look, f *File, row Row, state State) []string {
	if r.drawn == nil || look != r.look || len(r.drawn) > rememberedRows {
		r.look = look
		r.drawn = map[drawing][]string{}
	}
	key := drawing{f, row, state, row.Kind == Changed && row.Run.Base.tokensOf(row.Old) != nil, f.new.tokensOf(row.New) != nil}
	lines, ok := r.drawn[key]
	if !ok {
		for _, line := range (painter{look, f, row, state}).lines() {
			lines = append(lines, line.Truncate(look.Width).Render())
		}
		r.drawn[key] = lines
	}
	return lines
}

// painter draws one row.
type painter struct {
	Look
	file  *File
	row   Row
	state State
}

func (p painter) lines() []paint.Line {
	switch p.row.Kind {
	case Title:
		return p.title()
	case Rest:
		return paint.Line{p.state.Box.Box(p.Theme), {Text: p.file.Rest, Style: p.active(p.Theme.Text)}}.Wrap(p.Width)
	case Head:
		return []paint.Line{p.head()}
	case Gap:
		return []paint.Line{{{Text: "    ··· " + p.row.leftOut(), Style: p.Theme.Dim}}}
	case Fold:
		return p.fold()
	}
	if p.row.Split {
		return p.split()
	}
	return p.unified()
}

func (p painter) active(s paint.Style) paint.Style {
	if p.state.Active {
		return p.Theme.Accent.Bold().On(p.Theme.Selected)
	}
	return s
}

func (p painter) title() []paint.Line {
	line := paint.Line{p.state.Box.Box(p.Theme)}
	line = append(line, p.Theme.Reveal(paint.Line{{Text: p.file.Path, Style: p.active(p.Theme.Text.Bold())}})...)
	var labels []string
	if !p.state.Renamed {
		line = append(line, p.Theme.Counts(p.file.Added, p.file.Removed)...)
		labels = p.file.Labels()
	}
	if p.state.Label != "" {
		labels = append(labels, p.state.Label)
	}
	if len(labels) > 0 {
		line = append(line, paint.Span{Text: "  " + strings.Join(labels, " · "), Style: p.Theme.Warning})
	}
	if room := p.Width - line.Width(); room > 4 && p.state.Aside != "" {
		line = append(line, p.Theme.Reveal(paint.Line{{Text: "  " + p.state.Aside, Style: p.Theme.Dim}}).Truncate(room)...)
	} else if room > 1 {
		line = append(line, paint.Span{Text: " " + strings.Repeat("━", room-1), Style: p.Theme.Border})
	}
	return line.Break(p.Width)
}

// head also counts the lines left out above it, which saves a row for each hunk.
func (p painter) head() paint.Line {
	line := paint.Line{p.state.Box.Box(p.Theme)}
	if heading := p.file.heading(p.row.Run); heading != "" {
		line = append(line, p.Theme.Reveal(paint.Line{{Text: heading + " ", Style: p.Theme.Accent}})...)
	}
	var label paint.Line
	if p.row.Run.Label != "" {
		label = paint.Line{{Text: " " + p.row.Run.Label, Style: p.Theme.Warning}}.Truncate(p.Width - 4)
	}
	above := ""
	if p.row.Hidden > 0 {
		above = " ↑ " + p.row.leftOut()
		if line.Width()+label.Width()+paint.Width(above) > p.Width {
			above = " ↑ " + strconv.Itoa(p.row.Hidden)
		}
	}
	room := p.Width - label.Width() - paint.Width(above)
	line = line.Truncate(room)
	line = append(line, paint.Span{Text: strings.Repeat("┄", max(0, room-line.Width())), Style: p.Theme.Border})
	return append(append(line, label...), paint.Span{Text: above, Style: p.Theme.Dim})
}

// fold wraps its text and never cuts it, as the text vouches for all that is folded.
func (p painter) fold() []paint.Line {
	lead := paint.Line{p.state.Box.Box(p.Theme), {Text: FoldMark + " ", Style: p.Theme.Accent}}
	text := p.Theme.Reveal(paint.Line{{Text: p.state.Label, Style: p.active(p.Theme.Text)}})
	lines := Wrap(text, p.Width-lead.Width())
	for i, line := range lines {
		lines[i] = append(lead, line...)
		lead = paint.Line{{Text: paint.Spaces(lead.Width())}}
	}
	last := &lines[len(lines)-1]
	if room := p.Width - paint.Width(p.state.Aside); p.state.Aside != "" && last.Width()+2 <= room {
		*last = append(last.Pad(room, paint.Style{}), paint.Span{Text: p.state.Aside, Style: p.Theme.Dim})
	}
	return lines
}

func (r Row) leftOut() string {
	if r.mixed {
		return phrase.Count(r.Hidden, "line")
	}
	return phrase.Count(r.Hidden, "unchanged line")
}
