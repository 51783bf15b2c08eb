package diffview

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"sayso/diffview/diff"
)

const (
	// headingReach bounds the search upwards, in lines.
	headingReach = 2000
	// longestHeading, in bytes, keeps out lines that are data rather than declarations.
	longestHeading = 300
)

// heading names the function, type or section that a run lies in, or returns "".
func (f *File) heading(run *Run) string {
	lines, at, end := f.New, run.NewStart, run.NewEnd
	if at == end {
		lines, at, end = run.Base.lines, run.OldStart, run.OldEnd
	}
	for at < end-1 && strings.TrimSpace(lines[at].Text) == "" {
		at++
	}
	lines = lines[max(0, at-headingReach) : at+1]
	switch strings.ToLower(path.Ext(f.Path)) {
	case ".md", ".markdown", ".mdx":
		return section(lines, "#")
	case ".toml", ".ini", ".cfg":
		return section(lines, "[")
	}
	return enclosing(lines)
}

// section returns the last line with the prefix that is not inside a code fence.
func section(lines []diff.Line, prefix string) string {
	found, fenced := "", false
	for _, line := range lines {
		if strings.HasPrefix(line.Text, "```") {
			fenced = !fenced
		}
		if !fenced && strings.HasPrefix(line.Text, prefix) && len(line.Text) <= longestHeading {
			found = line.Text
		}
	}
	return found
}

// enclosing climbs from the last line through ever shallower ones, so it needs no grammar, and
// a method is found rather than its class. The first declaration on the way wins; failing
// that, the outermost line that opens a block, such as a key in YAML.
func enclosing(lines []diff.Line) string {
	outermost := ""
	limit := longestHeading
	for i, line := range slices.Backward(lines) {
		if limit == 0 {
			break
		}
		if len(line.Text) > longestHeading {
			continue
		}
		code := strings.TrimLeft(line.Text, " \t")
		depth := len(line.Text) - len(code)
		code = strings.TrimSpace(code)
		own := i == len(lines)-1
		switch {
		case code == "" || depth >= limit:
		case code == "{" || code[0] == ')' || own && (code[0] == '}' || code == "end"):
			limit = depth + 1 // the declaration began further up, at this same depth
		case declares(code):
			code, _, _ = strings.Cut(code, " { ") // a body on the same line
			return strings.TrimRight(code, " {:(")
		case own || code[0] == '}' || code == "end":
			limit = depth
		case strings.ContainsAny(code[len(code)-1:], "{[(:"):
			limit, outermost = depth, strings.TrimRight(code, " {[(:=")
		}
	}
	return outermost
}

// declares guesses whether a line of code begins a function or a type.
func declares(code string) bool {
	if strings.ContainsAny(code[:1], "#/*-\"'") {
		return false
	}
	head, _, call := strings.Cut(code, "(")
	words := strings.FieldsFunc(head, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	if len(words) == 0 || strings.ContainsAny(head, `"$`) {
		return false
	}
	switch words[0] {
	case "if", "else", "elif", "for", "foreach", "while", "do", "switch", "case", "match", "select",
		"try", "catch", "with", "return", "go", "defer", "await", "new", "using", "synchronized":
		return false
	}
	if strings.ContainsAny(head, "=.") && words[0] != "def" {
		return strings.HasSuffix(code, "=> {") && slices.Contains(words, "const")
	}
	for _, word := range words[:min(len(words)-1, 4)] {
		switch word {
		case "func", "function", "def", "defp", "fn", "fun", "sub", "class", "struct", "enum", "trait", "impl", "interface", "module":
			return true
		}
	}
	if strings.HasPrefix(code, "func (") || words[0] == "type" && strings.HasSuffix(code, "{") {
		return true
	}
	// The C family has no keyword: a name, its parameters, and a brace here or on the next line.
	return call && (strings.HasSuffix(code, "{") || len(words) > 1 && strings.HasSuffix(code, ")"))
}
