package acp

import (
	"strings"

	"sayso/diffview/diff/phrase"
	"sayso/diffview/paint"
)

// reveal makes control, bidi and zero-width characters visible, in text that the user is to judge.
func reveal(raw string) string {
	theme := paint.NewTheme(true, paint.NoColour)
	lines := strings.Split(raw, "\n")
	for i, line := range lines {
		lines[i] = theme.Reveal(paint.Line{{Text: line}}).Text()
	}
	return strings.Join(lines, "\n")
}

// plain keeps a sentence that names files or quotes code from being read as markdown.
func plain(sentence string) string {
	var escaped strings.Builder
	for _, r := range reveal(sentence) {
		if strings.ContainsRune(`\*_[<~`, r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

// fenced returns a code block that nothing inside can close.
func fenced(language, code string) string {
	longest, run := 2, 0
	for i := range len(code) {
		if run++; code[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + language + "\n" + strings.TrimSuffix(code, "\n") + "\n" + fence
}

// listed names a few files, for a title.
func listed(names []string) string { return reveal(phrase.List(names, 3)) }

// closingFence returns what ends the code block that a text broke off in, if it did.
func closingFence(markdown string) string {
	var indent, open string
	for line := range strings.Lines(markdown) {
		text := strings.TrimLeft(line, " ")
		rest := strings.TrimLeft(text, "`~")
		switch fence := text[:len(text)-len(rest)]; {
		case open == "" && len(fence) >= 3 && !strings.Contains(rest, "`"):
			indent, open = line[:len(line)-len(text)], fence
		case open != "" && strings.HasPrefix(fence, open) && strings.TrimSpace(rest) == "":
			open = ""
		}
	}
	if open == "" {
		return ""
	}
	return "\n" + indent + open
}
