package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sayso/config"
	"sayso/tools"
	"sayso/ui"
)

func page(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func matches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

const codeSpan = "`([^`]+)`"

// table returns the code spans in the first column of a page's tables with this first heading.
func table(t *testing.T, path, heading string) (names []string) {
	t.Helper()
	for _, rows := range matches(`(?m)^\| `+heading+` \|.*\n((?:\|.*\n)+)`, page(t, path)) {
		for _, cell := range matches(`(?m)^\| (.*?) \|`, rows) {
			names = append(names, matches(codeSpan, cell)...)
		}
	}
	return names
}

func wantAllOf(t *testing.T, complaint string, wanted, have []string) {
	t.Helper()
	if len(wanted) == 0 {
		t.Errorf("nothing to compare: %s", complaint)
	}
	for _, name := range wanted {
		if !slices.Contains(have, name) {
			t.Errorf("%s: %s", complaint, name)
		}
	}
}

func wantSame(t *testing.T, path string, documented, built []string) {
	t.Helper()
	wantAllOf(t, "missing from "+path, built, documented)
	wantAllOf(t, "only in "+path, documented, built)
}

func TestTheDocsListTheFlagsAndSubcommands(t *testing.T) {
	p := newProject(t, nil)
	usage, flags, _ := strings.Cut(p.finish(p.bare("--help"), 0).stdout, "\nFlags:")
	_, commands, _ := strings.Cut(usage, "\nAvailable Commands:")

	names := table(t, "docs/scripting.md", "Flag")
	built := slices.Concat(matches(`(?m)^  (-\w), `, flags), matches(`(?m)^  (?:-\w,|   ) (--[\w-]+)`, flags))
	wantSame(t, "docs/scripting.md", matches(`(?m)^(-[\w-]+)`, strings.Join(names, "\n")), built)

	names = table(t, "docs/scripting.md", "Form")
	wantSame(t, "docs/scripting.md", matches(`(?m)^sayso ([a-z]+)`, strings.Join(names, "\n")), matches(`(?m)^  ([a-z]+)`, commands))
}

func TestTheDocsListTheSettingsProvidersToolsAndCommands(t *testing.T) {
	names := table(t, "docs/settings.md", "Setting")
	wantSame(t, "docs/settings.md", names, config.SettingNames())

	var providers, builtin, commands []string
	for _, provider := range config.Providers() {
		providers = append(providers, provider.Name)
	}
	names = table(t, "docs/providers.md", "`--provider`")
	wantSame(t, "docs/providers.md", names, providers)

	for _, tool := range slices.Concat(tools.Builtin().Definitions(), tools.Builtin().WithPatches().Definitions()) {
		builtin = append(builtin, tool.Name)
	}
	names = table(t, "docs/files.md", "Tool")
	wantAllOf(t, "only in docs/files.md", names, builtin)
	wantAllOf(t, "missing from docs/files.md", builtin, matches(codeSpan, page(t, "docs/files.md")))

	for _, command := range ui.Commands() {
		commands = append(commands, "/"+command.Name)
	}
	names = table(t, "docs/using.md", "Command")
	wantSame(t, "docs/using.md", names, commands)
}

func TestEveryLinkLeadsSomewhereAndTheREADMEToEveryPage(t *testing.T) {
	pages, err := filepath.Glob("docs/*.md")
	must(t, err)
	for _, path := range pages {
		wantIn(t, page(t, "README.md"), "("+filepath.ToSlash(path)+")")
	}
	slug := strings.NewReplacer(" ", "-", "'", "", "`", "", ",", "")
	for _, path := range append(pages, "README.md") {
		for _, link := range matches(`\]\(([^):]+)\)`, page(t, path)) {
			file, anchor, _ := strings.Cut(link, "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			headings := matches(`(?m)^#+ (.*)`, page(t, target))
			if anchor != "" && !slices.ContainsFunc(headings, func(h string) bool { return slug.Replace(strings.ToLower(h)) == anchor }) {
				t.Errorf("%s links to %s, which has no such heading", path, link)
			}
		}
	}
}
