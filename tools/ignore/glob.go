package ignore

import "path"

// Glob returns the test for a file that one pattern stands for, by its path below the pattern's own folder.
// .gitattributes has the patterns of .gitignore, but for those that negate or name a folder, which match nothing.
func Glob(text string) func(name string) bool {
	p, ok := parseLine(text, false)
	return func(name string) bool { return ok && !p.negated && !p.dirOnly && p.matches(name, path.Base(name)) }
}
