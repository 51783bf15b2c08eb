package diff

import (
	"fmt"
	"iter"
	"strings"

	"sayso/diffview/diff/phrase"
)

const (
	noNewline = `\ No newline at end of file`
	// shownBytes is how much of one line Unified shows when it is given a limit.
	shownBytes = 2000
)

// Unified returns the decoded hunks as @@ sections, without file headers, for people and models. With a
// positive maxLines it stops after that many lines, clips very long ones, and says so. What no line
// shows, such as a new mode, is told in a note that starts with a backslash.
func (d *Diff) Unified(context, maxLines int) string {
	var out strings.Builder
	for _, note := range d.notes() {
		out.WriteString(`\ ` + note + "\n")
	}
	written, left := 0, d.Added+d.Removed
	for mark, line := range sections(d.Old, d.New, d.Hunks, max(context, 0)) {
		if maxLines > 0 {
			if written++; written > maxLines {
				out.WriteString(leftOut(left))
				break
			}
			line.Text = clip(line.Text)
		}
		if mark == "-" || mark == "+" {
			left--
		}
		out.WriteString(mark + line.Text + "\n")
		if line.End == "" {
			out.WriteString(noNewline + "\n")
		}
	}
	return out.String()
}

func leftOut(changed int) string {
	switch changed {
	case 0:
		return ""
	case 1:
		return "… 1 more changed line\n"
	}
	return fmt.Sprintf("… %d more changed lines\n", changed)
}

func clip(line string) string {
	if len(line) <= shownBytes {
		return line
	}
	head := phrase.Head(line, shownBytes)
	return fmt.Sprintf("%s… %d more bytes", head, len(line)-len(head))
}

func (d *Diff) notes() []string {
	var notes []string
	both := d.Before.Exists && d.After.Exists
	if both && d.Before.Mode != d.After.Mode {
		notes = append(notes, fmt.Sprintf("Mode changed from %v to %v", d.Before.Mode, d.After.Mode))
	}
	switch from, to := d.before.codec, d.after.codec; {
	case d.Empty():
	case d.Binary:
		if !sameContent(d.Before, d.After) {
			notes = append(notes, fmt.Sprintf("Binary content: %d bytes before, %d after", len(d.Before.Data), len(d.After.Data)))
		}
	case !both && len(d.Hunks) == 0 && d.After.Exists:
		notes = append(notes, "Empty file created")
	case !both && len(d.Hunks) == 0:
		notes = append(notes, "Empty file deleted")
	case !from.Compatible(to):
		notes = append(notes, fmt.Sprintf("Encoding changed from %s to %s", from.Name(), to.Name()))
	case len(from.BOM()) < len(to.BOM()):
		notes = append(notes, "Byte-order mark added")
	case len(from.BOM()) > len(to.BOM()):
		notes = append(notes, "Byte-order mark removed")
	}
	if from, to, changed := d.changedEnd(); changed {
		names := map[string]string{"\n": "LF", "\r\n": "CRLF", "\r": "CR"}
		notes = append(notes, fmt.Sprintf("Line ends changed from %s to %s", names[from], names[to]))
	}
	return notes
}

// changedEnd finds a line that differs in its end alone, which would otherwise look unchanged.
func (d *Diff) changedEnd() (from, to string, found bool) {
	for _, h := range d.Hunks {
		for k := range min(h.OldEnd-h.OldStart, h.NewEnd-h.NewStart) {
			if a, b := d.Old[h.OldStart+k], d.New[h.NewStart+k]; a.Text == b.Text && a.End != b.End && a.End != "" && b.End != "" {
				return a.End, b.End, true
			}
		}
	}
	return "", "", false
}

// sections yields each line of a unified diff with its mark: "-", "+", " " or, for a header, none.
func sections(before, after []Line, hunks []Hunk, context int) iter.Seq2[string, Line] {
	context = min(context, len(before))
	return func(yield func(string, Line) bool) {
		all := func(mark string, lines []Line) bool {
			for _, line := range lines {
				if !yield(mark, line) {
					return false
				}
			}
			return true
		}
		for rest := hunks; len(rest) > 0; {
			n := 1
			for n < len(rest) && rest[n].OldStart-rest[n-1].OldEnd <= 2*context {
				n++
			}
			first, last := rest[0], rest[n-1]
			above, below := min(context, first.OldStart), min(context, len(before)-last.OldEnd)
			header := fmt.Sprintf("@@ -%s +%s @@", span(first.OldStart-above, last.OldEnd+below), span(first.NewStart-above, last.NewEnd+below))
			if !yield("", Line{Text: header, End: "\n"}) {
				return
			}
			done := first.OldStart - above
			for _, h := range rest[:n] {
				if !all(" ", before[done:h.OldStart]) || !all("-", before[h.OldStart:h.OldEnd]) || !all("+", after[h.NewStart:h.NewEnd]) {
					return
				}
				done = h.OldEnd
			}
			if !all(" ", before[done:done+below]) {
				return
			}
			rest = rest[n:]
		}
	}
}

func span(start, end int) string {
	switch end - start {
	case 0:
		return fmt.Sprintf("%d,0", start)
	case 1:
		return fmt.Sprint(start + 1)
	}
	return fmt.Sprintf("%d,%d", start+1, end-start)
}
