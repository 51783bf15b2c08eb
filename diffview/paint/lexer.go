package paint

import (
	"path"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"sayso/diffview/paint/lazylexers"
)

const maxRememberedNames = 1024

var languages = sync.OnceValue(func() chroma.Lexers {
	lazylexers.Load()
	return lexers.GlobalLexerRegistry.Lexers
})

// knownNames remembers look-ups, misses too.
var knownNames struct {
	sync.Mutex
	lexers map[string]chroma.Lexer
}

// lexerFor returns the lexer for a file's path or a fence's label, or nil.
func lexerFor(language string) chroma.Lexer {
	if language == "" {
		return nil
	}
	name := path.Base(language)
	knownNames.Lock()
	defer knownNames.Unlock()
	lexer, known := knownNames.lexers[name]
	if known {
		return lexer
	}
	if knownNames.lexers == nil || len(knownNames.lexers) >= maxRememberedNames {
		knownNames.lexers = map[string]chroma.Lexer{}
	}
	lexer = findLexer(name)
	knownNames.lexers[strings.Clone(name)] = lexer
	return lexer
}

// findLexer stands in for lexers.Get, which takes milliseconds as it tries every pattern with a dozen backup suffixes.
func findLexer(name string) chroma.Lexer {
	label := strings.ToLower(name)
	tests := []func(*chroma.Config) bool{
		func(c *chroma.Config) bool { return strings.EqualFold(c.Name, name) },
		func(c *chroma.Config) bool { return slices.Contains(c.Aliases, label) },
		func(c *chroma.Config) bool { return matchesAny(c.Filenames, name) },
		func(c *chroma.Config) bool { return matchesAny(c.Filenames, "file."+label) },
		func(c *chroma.Config) bool { return matchesAny(c.AliasFilenames, name) },
	}
	for _, test := range tests {
		var found chroma.PrioritisedLexers
		for _, lexer := range languages() {
			if test(lexer.Config()) {
				found = append(found, lexer)
			}
		}
		if sort.Stable(found); len(found) > 0 {
			return found[0]
		}
	}
	return nil
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if suffix, ok := strings.CutPrefix(pattern, "*"); ok && !strings.ContainsAny(suffix, "*?[") {
			return strings.HasSuffix(name, suffix)
		}
		matched, _ := path.Match(pattern, name) // A bad pattern matches nothing.
		return matched
	})
}
