package tools

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sayso/tools/search"
)

const (
	// maxContext bounds the lines shown on each side of a match.
	maxContext = 100
	// maxPattern bounds the bytes of an expression, as preparing one takes more than linear time.
	maxPattern = 10_000
)

// fileTypes holds the extensions of ripgrep's most used types. A type may also be named by its first extension.
var fileTypes = map[string]string{
	"c": "c h", "cpp": "cpp cc cxx hpp hh hxx h", "csharp": "cs", "css": "css scss", "go": "go", "html": "html htm", "java": "java",
	"javascript": "js jsx mjs cjs vue", "json": "json", "kotlin": "kt kts", "markdown": "md markdown mdx", "php": "php", "python": "py pyi",
	"ruby": "rb", "rust": "rs", "sh": "sh bash zsh", "sql": "sql", "swift": "swift", "toml": "toml", "txt": "txt",
	"typescript": "ts tsx mts cts", "xml": "xml", "yaml": "yaml yml",
}

// grepOptions is a call of grep. Beside its own arguments, it takes those that models know from ripgrep and other assistants.
type grepOptions struct {
	expression, glob string
	query            search.Query
	extensions       []string
	namesOnly        bool
	limit            int
}

func grepOptionsOf(args Args) (o grepOptions, err error) {
	expression, patternErr := args.String("pattern")
	filter, globErr := args.Text("glob")
	kind, kindErr := args.Text("type")
	mode, modeErr := args.Text("output_mode")
	ignoreCase, caseErr := args.Bool("ignore_case")
	around, contextErr := args.Int("context", 0)
	before, beforeErr := args.Int("before", around)
	after, afterErr := args.Int("after", around)
	limit, limitErr := args.Int("head_limit", 0)
	args.ignore("-n")
	if filter != "" {
		filter = filepath.ToSlash(filter)
		globErr = checkGlob(filter)
	}
	if err := cmp.Or(patternErr, globErr, kindErr, modeErr, caseErr, contextErr, beforeErr, afterErr, limitErr); err != nil {
		return o, err
	}
	o = grepOptions{expression: expression, glob: filter, extensions: extensionsOf(kind), namesOnly: mode == "files_with_matches", limit: limit}
	switch {
	case expression == "":
		return o, Errorf("pattern is empty. Give a regular expression, or use read_file to see every line.")
	case len(expression) > maxPattern:
		return o, Errorf("The pattern has %d bytes, over the limit of %d. Search for a part of it.", len(expression), maxPattern)
	case kind != "" && o.extensions == nil:
		return o, Errorf("The type %.40q is not understood. Use glob, such as *.go.", kind)
	case mode != "" && mode != "content" && !o.namesOnly:
		return o, Errorf("The output_mode %.40q is not understood. Leave it out to get the matching lines.", mode)
	}
	o.query = search.Query{Before: max(0, min(before, maxContext)), After: max(0, min(after, maxContext))}
	if o.query.Pattern, err = search.Compile(expression, ignoreCase); err != nil {
		return o, Errorf(`Bad pattern: %.300s. Escape ( ) [ ] { } . * + ? | with \ to match them as text; RE2 has no lookaround or backreferences.`,
			strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return o, nil
}

func extensionsOf(kind string) []string {
	for name, list := range fileTypes {
		if extensions := strings.Fields(list); kind == name || kind == extensions[0] {
			return extensions
		}
	}
	return nil
}

func (o grepOptions) ofType(name string) bool {
	return o.extensions == nil || slices.Contains(o.extensions, strings.TrimPrefix(path.Ext(name), "."))
}
