package skill

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

const (
	// Budget bounds, in bytes, what every request says of skills.
	Budget = 8000
	// shortest is the least that is worth keeping of a description.
	shortest = 64
)

// Listing tells the model which skills there are, or is "" if there is none. To fit the budget,
// descriptions are cut; then the last skills are only named; then they are only counted.
func Listing(definitions []Definition) string {
	skills := slices.DeleteFunc(slices.Clone(definitions), func(d Definition) bool { return !d.ForModel })
	if len(skills) == 0 {
		return ""
	}
	text := listing(skills, nil, maxDescription)
	for limit := maxDescription; len(text) > Budget && limit > shortest; {
		limit = max(shortest, limit*3/4)
		text = listing(skills, nil, limit)
	}
	for described := min(len(skills), Budget/shortest); len(text) > Budget && described > 0; {
		described--
		text = listing(skills[:described], skills[described:], shortest)
	}
	if len(text) > Budget {
		rest := fmt.Sprintf(" and others, %d in all.", len(skills))
		text = text[:strings.LastIndexByte(text[:Budget-len(rest)], ' ')] + rest
	}
	return text
}

func listing(described, named []Definition, limit int) string {
	var text strings.Builder
	text.WriteString("Skills are instructions for particular tasks. When a task fits one, first read its file. Paths in it start at its folder.")
	for _, d := range described {
		fmt.Fprintf(&text, "\n- %s: %s", d.Path, shorten(d.Description, limit))
	}
	folder := ""
	for _, d := range named {
		dir := filepath.Dir(d.Path)
		if parent := filepath.Dir(dir); parent != folder {
			folder = parent
			fmt.Fprintf(&text, "\n- As %s:", filepath.Join(folder, "NAME", "SKILL.md"))
		}
		text.WriteString(" " + filepath.Base(dir))
	}
	return text.String()
}
