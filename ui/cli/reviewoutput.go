package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"sayso/agent/event"
	"sayso/diffview/diff"
	"sayso/diffview/diff/phrase"
	"sayso/diffview/digest"
	"sayso/diffview/paint"
	"sayso/tools/diffsource"
)

func printOutline(set diffsource.Set, asJSON bool) error {
	files := make([]digest.File, len(set.Files))
	for i, f := range set.Files {
		files[i] = digest.File{Diff: diff.Compare(f.Change), Generated: f.Generated}
	}
	d := digest.New(files)
	for _, warning := range set.Warnings {
		complain("%s", warning)
	}
	if d.TooLarge {
		complain("Past %d changed lines, only generated files are folded.", digest.MaxLines)
	}
	outline := d.Outline()
	if asJSON {
		return printJSON(outline)
	}
	say("%s · %d of %s to read", paint.OneLine(set.Title), outline.ToRead, phrase.Count(outline.ChangedLines, "changed line"))
	for _, item := range outline.Items {
		say("  %-9s  %s", item.Kind, paint.OneLine(item.Summary))
	}
	return nil
}

// comment is a reviewer's comment as `sayso review --json` prints it.
type comment struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	// Old is set if the lines were removed, and so count in the file as it was.
	Old   bool   `json:"old,omitempty"`
	Quote string `json:"quote"`
	Text  string `json:"text"`
}

func printComments(notes []event.Note, asJSON bool) error {
	comments := []comment{}
	for _, n := range notes {
		if n.Open() {
			comments = append(comments, comment{n.Path, n.Line, n.EndLine, n.Old, n.Quote, n.Text})
		}
	}
	if asJSON {
		return printJSON(comments)
	}
	texts := make([]string, len(comments))
	for i, c := range comments {
		texts[i] = paint.Clean(c.String())
	}
	_, err := fmt.Print(strings.Join(texts, "\n"))
	return err
}

func (c comment) String() string {
	var out strings.Builder
	out.WriteString(paint.OneLine(c.Path))
	if c.Line > 0 {
		fmt.Fprintf(&out, ":%d", c.Line)
		if c.EndLine > c.Line {
			fmt.Fprintf(&out, "-%d", c.EndLine)
		}
		if c.Old {
			out.WriteString(" (before the change)")
		}
		out.WriteString("\n> " + strings.ReplaceAll(c.Quote, "\n", "\n> "))
	}
	return out.String() + "\n" + c.Text + "\n"
}

func printJSON[T any](value T) error {
	out := json.NewEncoder(os.Stdout)
	out.SetEscapeHTML(false)
	return out.Encode(value)
}
