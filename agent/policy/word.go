package policy

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

const (
	maxBraces  = 64
	maxMatches = 5000
)

// word is one word of a command.
type word struct {
	// text is the word without its quotes or, if it is not fixed, as written.
	text string
	// fixed says that the text is known before the command runs.
	fixed bool
	// glob is set if the shell will match the word against file names.
	glob string
	// tilde marks a leading ~ that stands for the home folder.
	tilde bool
	// printable marks a word that is not fixed, but holds nothing that echo may not show.
	printable bool
}

func (w word) isFlag() bool { return len(w.text) > 1 && w.text[0] == '-' }

func texts(words []word) []string {
	all := make([]string, len(words))
	for i, w := range words {
		all[i] = w.text
	}
	return all
}

func allFixed(words []word) bool {
	return !slices.ContainsFunc(words, func(w word) bool { return !w.fixed })
}

// programName is the name by which a deny rule or a warning knows a program, wherever it lies.
func programName(w word) string {
	return strings.TrimSuffix(strings.ToLower(path.Base(w.text)), ".exe")
}

// systemProgram returns a program's name, or "" if it could be a file of the project's.
func systemProgram(w word) string {
	dir, name := path.Split(w.text)
	if !w.fixed || dir != "" && dir != "/bin/" && dir != "/usr/bin/" {
		return ""
	}
	return name
}

// readWords reads the words of a command from source, with their braces expanded.
func readWords(source string, nodes ...*syntax.Word) []word {
	var words []word
	for _, node := range nodes {
		read, ok := readBraces(node)
		if !ok {
			read = []word{{text: source[min(int(node.Pos().Offset()), len(source)):min(int(node.End().Offset()), len(source))]}}
		}
		words = append(words, read...)
	}
	return words
}

func readBraces(node *syntax.Word) (words []word, fixed bool) {
	split := &syntax.Word{Parts: slices.Clone(node.Parts)}
	if !syntax.SplitBraces(split) {
		w := readWord(node)
		return []word{w}, w.fixed
	}
	for alternative, err := range expand.BracesSeq(nil, split) {
		if err != nil || len(words) == maxBraces {
			return nil, false
		}
		words = append(words, readWord(alternative))
	}
	// An empty alternative vanishes, which would shift the words after it.
	return words, allFixed(words) && (len(words) == 1 || !slices.Contains(texts(words), ""))
}

func readWord(node *syntax.Word) word {
	var b wordBuilder
	for _, part := range node.Parts {
		if !b.add(part) {
			return word{}
		}
	}
	w := word{text: b.text.String(), fixed: true, tilde: b.tilde}
	if b.wild {
		w.glob = b.glob.String()
	}
	// Bracket expressions depend on the locale, and ~name on the system.
	if b.bracket && strings.Contains(w.text, "]") || w.tilde && w.text != "~" && !strings.HasPrefix(w.text, "~/") {
		return word{}
	}
	return w
}

type wordBuilder struct {
	text, glob           strings.Builder
	wild, bracket, tilde bool
}

// add reports whether the part is fixed.
func (b *wordBuilder) add(part syntax.WordPart) bool {
	switch part := part.(type) {
	case *syntax.Lit:
		b.unquoted(part.Value)
		return true
	case *syntax.SglQuoted:
		b.quoted(part.Value)
		return !part.Dollar
	case *syntax.DblQuoted:
		for _, inner := range part.Parts {
			text, ok := quotedText(inner)
			if !ok {
				return false
			}
			b.quoted(text)
		}
		return !part.Dollar
	case *syntax.ProcSubst:
		b.quoted("/dev/stdin") // It names a pipe; the commands behind it are judged by themselves.
		return part.Op == syntax.CmdIn
	}
	return false
}

func (b *wordBuilder) quoted(text string) {
	b.text.WriteString(text)
	b.glob.WriteString(escapeGlob(text))
}

func (b *wordBuilder) unquoted(text string) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			i++
		case c == '*' || c == '?':
			b.wild = true
			b.text.WriteByte(c)
			if c == '?' || i == 0 || text[i-1] != '*' || i > 1 && text[i-2] == '\\' { // To the shell, ** is *.
				b.glob.WriteByte(c)
			}
			continue
		case c == '[':
			b.bracket = true
		case c == '~' && b.text.Len() == 0:
			b.tilde = true
		}
		b.quoted(text[i : i+1])
	}
}

// quotedText reads a part between double quotes.
func quotedText(part syntax.WordPart) (text string, fixed bool) {
	switch part := part.(type) {
	case *syntax.Lit:
		if !strings.Contains(part.Value, `\`) {
			return part.Value, true
		}
		return strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, `$`, "\\`", "`", "\\\n", "").Replace(part.Value), true
	case *syntax.CmdSubst:
		return hereText(part)
	}
	return "", false
}

// hereText reads $(cat <<'EOF' ...), the usual way to write a long commit message.
func hereText(substitution *syntax.CmdSubst) (text string, fixed bool) {
	if len(substitution.Stmts) != 1 || substitution.Backquotes {
		return "", false
	}
	stmt := substitution.Stmts[0]
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) != 1 || call.Args[0].Lit() != "cat" || len(stmt.Redirs) != 1 {
		return "", false
	}
	here := stmt.Redirs[0]
	if _, quoted := here.Word.Parts[0].(*syntax.SglQuoted); !quoted || here.Op != syntax.Hdoc || here.N != nil || here.Hdoc == nil {
		return "", false
	}
	return strings.TrimRight(here.Hdoc.Lit(), "\n"), true
}

// expand returns the arguments that the shell makes of words in dir. Those that a glob matched keep it.
func (p Policy) expand(dir string, words []word) []word {
	var args []word
	for _, w := range words {
		start, glob := "", w.glob
		if w.tilde {
			w.text, w.fixed = filepath.ToSlash(p.Home)+w.text[1:], p.Home != ""
			start, glob = filepath.ToSlash(p.Home), strings.TrimPrefix(glob, `\~`)
		}
		if w.glob == "" {
			args = append(args, w)
			continue
		}
		matches, known := p.match(dir, start, glob)
		if !known || len(matches) == 0 {
			args = append(args, word{text: w.text, fixed: known})
			continue
		}
		for _, name := range matches {
			// A file named like an option would be taken for one.
			args = append(args, word{text: name, fixed: name[0] != '-', glob: w.glob})
		}
	}
	return args
}

func (p Policy) match(dir, start, glob string) (matches []string, known bool) {
	matches = []string{start}
	wild := false
	for i, segment := range strings.Split(glob, "/") {
		var next []string
		for _, prefix := range matches {
			if i > 0 {
				prefix += "/"
			}
			names, ok := p.matchSegment(join(dir, prefix), segment)
			if !ok || len(next)+len(names) > maxMatches {
				return nil, false
			}
			for _, name := range names {
				next = append(next, prefix+name)
			}
		}
		wild = wild || strings.ContainsAny(segment, "*?")
		if wild && !strings.ContainsAny(segment, "*?") {
			next = slices.DeleteFunc(next, func(name string) bool { return !p.exists(join(dir, name)) })
		}
		matches = next
	}
	return matches, true
}

func (p Policy) matchSegment(dir, segment string) (names []string, known bool) {
	if !strings.ContainsAny(segment, `*?\`) {
		return []string{segment}, true
	}
	dotted := segment[0] == '.'
	if dotted && doublestar.MatchUnvalidated(segment, "..") {
		return nil, false // Shells differ on whether it does.
	}
	entries, _ := p.ReadDir(dir) // What cannot be listed matches nothing.
	for _, entry := range entries {
		name := entry.Name()
		if strings.Contains(segment, "?") && strings.ContainsFunc(name, func(r rune) bool { return r > '~' }) {
			return nil, false // The locale says whether ? is a byte or a character.
		}
		if (dotted || name[0] != '.') && doublestar.MatchUnvalidated(segment, name) {
			names = append(names, name)
		}
	}
	return names, true
}
