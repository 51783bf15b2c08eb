package workspace

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"sayso/diffview/diff/text"
)

// WantsCRLF reports whether the project has a new file at p end its lines with CRLF. As git
// would convert the file anyway, .gitattributes wins over .editorconfig.
func (w *Workspace) WantsCRLF(p Path) bool {
	if eol := w.gitEOL(p); eol != "" {
		return eol == "crlf"
	}
	return w.editorConfig(p, "end_of_line") == "crlf"
}

// gitEOL returns the eol attribute that the nearest .gitattributes gives a file, or "".
func (w *Workspace) gitEOL(p Path) string {
	top, _, inRepository := w.Repository(filepath.Dir(p.Abs))
	if !inRepository {
		top, _ = w.dirOf(p.Abs)
	}
	for dir := filepath.Dir(p.Abs); ; dir = filepath.Dir(dir) {
		eol, said := "", false
		for line := range strings.Lines(strings.TrimPrefix(string(w.settingsIn(dir, ".gitattributes")), "\ufeff")) {
			fields := strings.Fields(line)
			if len(fields) < 2 || fields[0][0] == '#' || !covers(fields[0], filepath.ToSlash(relative(dir, p.Abs))) {
				continue
			}
			for _, attribute := range fields[1:] {
				if value, ok := strings.CutPrefix(attribute, "eol="); ok {
					eol, said = value, true
				} else if attribute == "-text" || attribute == "binary" || attribute == "!eol" || attribute == "-eol" {
					eol, said = "", true
				}
			}
		}
		if said || dir == top || filepath.Dir(dir) == dir {
			return eol
		}
	}
}

// editorConfig returns the value, in lower case, that the nearest .editorconfig gives a property for a file, or "".
func (w *Workspace) editorConfig(p Path, property string) string {
	for dir := filepath.Dir(p.Abs); ; dir = filepath.Dir(dir) {
		value, isRoot := editorConfigValue(w.settingsIn(dir, ".editorconfig"), filepath.ToSlash(relative(dir, p.Abs)), property)
		if value != "" || isRoot || filepath.Dir(dir) == dir {
			return value
		}
	}
}

// settingsIn spares the cost of resolving a path for a file that most folders do not have.
func (w *Workspace) settingsIn(dir, name string) []byte {
	file := filepath.Join(dir, name)
	if _, err := w.lstat(file); err != nil {
		return nil
	}
	return w.readSettings(file)
}

// editorConfigValue returns what an .editorconfig gives a file below it, and whether it ends the search.
func editorConfigValue(data []byte, rel, property string) (found string, isRoot bool) {
	codec := text.Detect(data, "")
	preamble, applies := true, false
	for _, raw := range codec.Lines(data) {
		line := strings.TrimSpace(codec.Decode(raw.Body))
		if strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") {
			preamble = false
			// EditorConfig's "**" crosses folders even when it shares a name with other text.
			applies = covers(strings.ReplaceAll(line[1:len(line)-1], "**.", "**/*."), rel)
			continue
		}
		key, value, _ := strings.Cut(strings.ToLower(line), "=")
		switch key, value = strings.TrimSpace(key), strings.TrimSpace(value); {
		case preamble && key == "root":
			isRoot = value == "true"
		case applies && key == property:
			found = value
		}
	}
	return found, isRoot
}

// covers matches a glob without a slash against the file's name, and any other against its path.
func covers(glob, rel string) bool {
	if !strings.Contains(glob, "/") {
		rel = path.Base(rel)
	}
	matched, err := doublestar.Match(strings.TrimPrefix(glob, "/"), rel)
	return err == nil && matched
}
