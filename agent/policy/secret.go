package policy

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sayso/tools/workspace"
)

// projectSettings are the parts of a project that steer sayso itself.
var projectSettings = []string{".sayso/config.toml", ".sayso/commands", ".mcp.json"}

// importedSettings are what sayso reads of other assistants' folders. Reading them does not ask.
var importedSettings = []string{
	".claude/settings.json", ".claude/settings.local.json", ".claude/hooks", ".claude/skills", ".claude/commands", ".claude/agents",
	".agents/skills", ".codex/skills",
}

// Secret reports whether a file of this name, or at this path, usually holds secrets.
func Secret(name string) bool {
	name = "/" + strings.ToLower(filepath.ToSlash(name))
	base, extension := path.Base(name), path.Ext(name)
	switch extension {
	case ".env", ".pem", ".key", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".tfstate":
		return !isTemplate(strings.TrimSuffix(base, extension))
	case ".pub":
		return false
	}
	switch base {
	case ".envrc", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials", ".dev.vars",
		"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "credentials.json", ".credentials.json",
		"secrets.json", "secrets.yaml", "secrets.yml", "secrets.toml":
		return true
	}
	if strings.HasPrefix(base, ".env.") {
		return !isTemplate(base)
	}
	return slices.ContainsFunc([]string{"/.ssh/", "/.gnupg/"}, func(folder string) bool { return strings.Contains(name, folder) }) ||
		slices.ContainsFunc([]string{"/.aws/credentials", "/.kube/config", "/.docker/config.json", "/gh/hosts.yml", "/.cargo/credentials.toml", "/.codex/auth.json"},
			func(end string) bool { return strings.HasSuffix(name, end) })
}

// isTemplate reports whether a name ends in a word that marks a file to be copied and filled in.
func isTemplate(name string) bool {
	return oneOf(name[strings.LastIndexByte(name, '.')+1:], "example sample template dist")
}

const holdsSecrets = "usually holds secrets"

// sensitive says why touching a file always asks, in words that follow its name, or returns "".
func (p Policy) sensitive(file workspace.Path) string {
	switch {
	case Secret(file.Abs):
		return holdsSecrets
	case p.isSetting(file):
		return "is part of sayso's own settings"
	}
	return ""
}

// guarded is sensitive for a file that is changed.
func (p Policy) guarded(file workspace.Path) string {
	name := "/" + strings.ToLower(file.Name) + "/"
	if slices.ContainsFunc(importedSettings, func(own string) bool { return strings.Contains(name, "/"+own+"/") }) ||
		strings.HasSuffix(name, "/.claude/") || slices.ContainsFunc(p.Imported, func(own string) bool { return within(own, file.Abs) }) {
		return "holds hooks, rules or skills that sayso follows"
	}
	return p.sensitive(file)
}

// isSetting also counts the settings of a project in a folder below, where sayso may be started one day.
func (p Policy) isSetting(file workspace.Path) bool {
	name := "/" + strings.ToLower(file.Name) + "/"
	return slices.ContainsFunc(p.Settings, func(own string) bool { return within(own, file.Abs) }) ||
		slices.ContainsFunc(projectSettings, func(own string) bool { return strings.Contains(name, "/"+own+"/") })
}

// within ignores case, as the file system may.
func within(dir, abs string) bool {
	return len(abs) >= len(dir) && strings.EqualFold(abs[:len(dir)], dir) &&
		(len(abs) == len(dir) || abs[len(dir)] == filepath.Separator)
}

// oneOf reports whether s is among the words of list.
func oneOf(s, list string) bool {
	for word := range strings.FieldsSeq(list) {
		if word == s {
			return true
		}
	}
	return false
}
