package check

import (
	"path"
	"slices"
	"strings"

	"sayso/diffview/diff"
)

var settingsFiles = []string{
	".golangci.*", "staticcheck.conf", ".eslintrc*", ".eslintignore", "eslint.config.*", "biome.json*", "tsconfig*.json", "jest.config.*", "vitest.config.*",
	"ruff.toml", ".ruff.toml", "mypy.ini", ".mypy.ini", "pytest.ini", "pytest.toml", "tox.ini", ".flake8", "clippy.toml", ".clippy.toml", ".clang-tidy",
}

// setting reports whether a line configures a check. heading is the table or the make rule that it stands under.
type setting func(heading, line string) bool

// settingsIn returns what tells a file's settings for checks from the rest, or nil if it has none.
func settingsIn(name string, commands []string) setting {
	base := path.Base(name)
	switch {
	case slices.ContainsFunc(settingsFiles, func(glob string) bool { ok, _ := path.Match(glob, base); return ok }), isRunBy(name, commands):
		return func(_, _ string) bool { return true }
	case base == "pyproject.toml" || base == "setup.cfg" || base == "Cargo.toml":
		return func(table, _ string) bool {
			return hasAny(table, "pytest", "ruff", "mypy", "flake8", "pyright", "lints", "[[test]]")
		}
	case base == "package.json":
		return func(_, line string) bool {
			return slices.ContainsFunc(scriptNames, func(script string) bool { return hasAny(line, `"`+script+`":`, `"`+script+`:`) })
		}
	case base == "Makefile":
		return func(rule, _ string) bool {
			return slices.ContainsFunc(makeTargets(rule), func(target string) bool {
				return slices.Contains(scriptNames, target) || slices.Contains(commands, "make "+target)
			})
		}
	case name == ".sayso/config.toml":
		return func(_, line string) bool {
			return strings.HasPrefix(line, "checks") || slices.ContainsFunc(commands, func(command string) bool { return strings.Contains(line, command) })
		}
	}
	return nil
}

// isRunBy reports whether a file is the script that one of the commands starts.
func isRunBy(name string, commands []string) bool {
	return slices.ContainsFunc(simpleCommands(strings.Join(commands, "\n")), func(words []string) bool { return path.Clean(words[0]) == name })
}

// editedSettings returns a warning for each hunk that changes a setting.
func editedSettings(d *diff.Diff, configures setting) (warnings []Warning) {
	headings := map[bool][]string{false: headingsOf(d.Path, d.New), true: headingsOf(d.Path, d.Old)}
	for _, h := range d.Hunks {
		lines := slices.Concat(sideOf(d, h, false), sideOf(d, h, true))
		at := slices.IndexFunc(lines, func(line Warning) bool {
			return strings.TrimSpace(line.Quote) != "" && configures(headings[line.Old][line.Line-1], line.Quote)
		})
		if at >= 0 {
			lines[at].Text = "This changes how the project is checked."
			warnings = append(warnings, lines[at])
		}
	}
	return warnings
}

// headingsOf returns the heading that each line stands under.
func headingsOf(name string, lines []diff.Line) []string {
	headings := make([]string, len(lines))
	heading := ""
	for i, line := range lines {
		if strings.HasPrefix(line.Text, "[") || path.Base(name) == "Makefile" && line.Text != "" && indentOf(line.Text) == 0 {
			heading = line.Text
		}
		headings[i] = heading
	}
	return headings
}
