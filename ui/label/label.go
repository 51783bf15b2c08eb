// Package label gives the short forms that several panes share: of times, counts, calls and changed files.
package label

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"sayso/agent/event"
	"sayso/diffview/paint"
)

// Duration returns a time in at most six characters, such as "4ms", "1.2s" or "3m05s".
func Duration(d time.Duration) string {
	switch seconds := int(d.Seconds()); {
	case d < time.Second:
		return fmt.Sprintf("%dms", max(d.Milliseconds(), 0))
	case seconds < 10:
		return fmt.Sprintf("%.1fs", d.Truncate(time.Second/10).Seconds())
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	case seconds < 3600:
		return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
	default:
		return fmt.Sprintf("%dh%02dm", seconds/3600, seconds/60%60)
	}
}

// Tokens returns a count to about three figures, such as "658", "4.4k" or "256k".
func Tokens(n int) string {
	switch {
	case n < 1000:
		return strconv.Itoa(n)
	case n < 99_950:
		return fmt.Sprintf("%.1fk", float64(n)/1e3)
	case n < 999_500:
		return fmt.Sprintf("%.0fk", float64(n)/1e3)
	default:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	}
}

// Cost returns an amount of US dollars, with more places for less than a cent.
func Cost(dollars float64) string {
	if dollars < 0.01 {
		return fmt.Sprintf("$%.4f", dollars)
	}
	return fmt.Sprintf("$%.2f", dollars)
}

// Outcome returns the sign of how a call ended, and a few words on it.
func Outcome(t *paint.Theme, end event.ToolEnd) (sign paint.Span, words string) {
	summary := paint.OneLine(end.Details.Summary)
	sign, words = paint.Span{Text: "-", Style: t.Dim}, paint.OneLine(string(end.Status))
	switch {
	case end.Status == event.Done && !end.Details.Unsuccessful:
		return paint.Span{Text: "✓", Style: t.Good}, summary
	case end.Status == event.Done, end.Status == event.Failed:
		sign = paint.Span{Text: "✗", Style: t.Bad}
		if summary != "" {
			words = summary
		} else if end.ErrorKind == "permission" {
			words = "refused"
		}
	case end.Status == event.Amended:
		sign = paint.Span{Text: "~", Style: t.Warning}
	case end.Status == event.Rejected:
		sign = paint.Span{Text: "⊘", Style: t.Warning}
	case end.Status == event.Stale:
		sign = paint.Span{Text: "!", Style: t.Warning}
	}
	return sign, words
}

// Sign returns + for a new file, - for a deleted one and ± for any other.
func Sign(t *paint.Theme, f event.FileChange) paint.Span {
	switch {
	case f.Before.Hash == "" && f.After.Hash != "":
		return paint.Span{Text: "+", Style: t.Added}
	case f.After.Hash == "" && f.Before.Hash != "":
		return paint.Span{Text: "-", Style: t.Removed}
	default:
		return paint.Span{Text: "±", Style: t.Accent}
	}
}

// Extent says how much of a file changed, such as " +2 -2" or " binary". Each part starts with a space.
func Extent(t *paint.Theme, f event.FileChange) paint.Line {
	line := t.Counts(f.Added, f.Removed)
	if f.Binary {
		line = append(line, paint.Span{Text: " binary", Style: t.Dim})
	}
	if f.Before.Hash != "" && f.After.Hash != "" && f.Before.Mode != f.After.Mode {
		line = append(line, paint.Span{Text: fmt.Sprintf(" mode %o", f.After.Mode.Perm()), Style: t.Dim})
	}
	return line
}

// Path returns a path, safe and in at most width columns. It loses its start, as the name matters most.
func Path(t *paint.Theme, path string, width int) paint.Line {
	line := t.Reveal(paint.Line{{Text: path}})
	excess := line.Width() - width
	if excess <= 0 {
		return line
	}
	// A wide character may straddle the cut, and then goes too.
	for cut := excess + 1; width > 1; cut++ {
		head := line.Break(cut)[0]
		if head.Width() > excess {
			return append(paint.Line{{Text: "…", Style: t.Dim}}, line.Slice(len(head.Text()), len(line.Text()))...)
		}
	}
	return line.Truncate(width)
}

// Latest adds a piece to a running command's output, and keeps only the end of it.
func Latest(output, piece string) string {
	const most = 64 << 10
	if output += piece; len(output) <= most {
		return output
	}
	return "…" + strings.ToValidUTF8(output[len(output)-most:], "")
}
