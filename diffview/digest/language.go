package digest

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

// language says where space has meaning. In a file whose language is not listed, it has everywhere.
type language struct {
	// literals are tried in order, so a longer opening comes first.
	literals []literal
	// indented is set if indentation has meaning.
	indented bool
	// rigid is set if it can matter whether there is any space between two signs, though not how much.
	rigid bool
	// characters is set if ' opens only a single character, and is otherwise a sign.
	characters bool
	// regexps is set if / can open a regular expression.
	regexps bool
	// directives is set if a line that starts with # goes to a preprocessor.
	directives bool
}

// literal is a string or a comment: text in which every space counts.
type literal struct {
	// close is empty for one that ends with its line or, if multiline, never.
	open, close string
	// hole opens code inside the literal, up to the matching brace.
	hole               string
	escapes, multiline bool
	// comment is set if the indentation of its later lines has no meaning.
	comment bool
}

var (
	slashes = []literal{{open: "//"}, {open: "/*", close: "*/", multiline: true, comment: true}}
	quotes  = []literal{{open: `"`, close: `"`, escapes: true}, {open: "'", close: "'", escapes: true}}

	goLang = language{literals: slices.Concat(slashes, quotes, []literal{{open: "`", close: "`", multiline: true}})}
	// A raw string with a delimiter of its own is not followed: all after it counts as text.
	cLang = language{characters: true, directives: true, literals: slices.Concat(slashes,
		[]literal{{open: `R"(`, close: `)"`, multiline: true}, {open: `R"`, multiline: true}}, quotes)}
	java = language{literals: slices.Concat(slashes, []literal{{open: `"""`, close: `"""`, escapes: true, multiline: true}}, quotes)}
	rust = language{characters: true, literals: slices.Concat(slashes, []literal{
		{open: `r##`, multiline: true}, {open: `r#"`, close: `"#`, multiline: true}, {open: `r"`, close: `"`, multiline: true},
		{open: `"`, close: `"`, escapes: true, multiline: true}}, quotes)}
	kotlin = language{literals: slices.Concat(slashes, []literal{
		{open: `"""`, close: `"""`, hole: "${", multiline: true}, {open: `"`, close: `"`, hole: "${", escapes: true}}, quotes)}
	script = language{regexps: true, literals: slices.Concat(slashes, quotes,
		[]literal{{open: "`", close: "`", hole: "${", escapes: true, multiline: true}})}
	markupScript = language{rigid: true, regexps: true, literals: script.literals}
	python       = language{indented: true, literals: slices.Concat([]literal{{open: "#"},
		{open: `"""`, close: `"""`, escapes: true, multiline: true}, {open: "'''", close: "'''", escapes: true, multiline: true}}, quotes)}
	toml = language{literals: []literal{{open: "#"}, {open: `"""`, close: `"""`, escapes: true, multiline: true},
		{open: "'''", close: "'''", multiline: true}, quotes[0], {open: "'", close: "'"}}}
	plain = language{literals: slices.Concat(slashes, quotes)}
	css   = language{rigid: true, literals: plain.literals}
)

// languageOf returns nil for a language that is not known.
func languageOf(name string, data []byte) *language {
	switch strings.TrimPrefix(path.Ext(name), ".") {
	case "go":
		return &goLang
	case "c", "h", "cc", "cpp", "cxx", "hh", "hpp":
		return &cLang
	case "java":
		return &java
	case "kt", "kts":
		return &kotlin
	case "rs":
		return &rust
	case "ts", "mts", "cts":
		return &script
	case "js", "mjs", "cjs", "jsx", "tsx":
		if bytes.Contains(data, []byte("</")) || bytes.Contains(data, []byte("/>")) {
			return &markupScript
		}
		return &script
	case "py", "pyi":
		return &python
	case "toml":
		return &toml
	case "json", "jsonc", "proto":
		return &plain
	case "css", "scss", "less":
		return &css
	}
	return nil
}
