package policy

import (
	"path/filepath"
	"strings"
)

// maxRepositories bounds how many submodules are looked into.
const maxRepositories = 1000

// repository is what git says of a folder.
type repository struct {
	// top is the root of the working tree, or the folder itself if there is none.
	top string
	// helper names a setting or hook by which the repository makes even git status run a program.
	helper string
}

func (p *part) repository() repository {
	if !p.isDir(p.dir) {
		return repository{top: p.dir}
	}
	return p.repositoryAt(p.dir)
}

func (j *judge) repositoryAt(dir string) repository {
	if known, ok := j.repositories[dir]; ok {
		return known
	}
	j.repositories[dir] = repository{top: dir}
	r := j.askGit(dir)
	j.repositories[dir] = r
	return r
}

// askGit reads the settings first, as the later queries could run what they name.
func (j *judge) askGit(dir string) repository {
	r := repository{top: dir}
	settings, ok, err := j.Query(dir, "git", "config", "--list", "--show-scope", "-z")
	if len(j.repositories) > maxRepositories {
		r.helper = "more than 1,000 submodules are too many to check"
		return r
	}
	if !ok || err != nil {
		r.helper = "its settings could not be checked"
		return r
	}
	if r.helper = configuredHelper(settings); r.helper != "" {
		return r
	}
	places, ok, err := j.Query(dir, "git", "rev-parse", "--git-path", "hooks/post-index-change", "--show-toplevel")
	if err != nil {
		r.helper = "its hooks could not be checked"
	}
	hook, top, _ := strings.Cut(strings.TrimSuffix(places, "\n"), "\n")
	if hook != "" && j.exists(join(dir, hook)) {
		r.helper = "its post-index-change hook"
	}
	if ok && r.helper == "" {
		r.top = filepath.FromSlash(top)
		r.helper = j.submoduleHelper(r.top)
	}
	return r
}

// submoduleHelper looks into the repositories that git status and git diff enter.
func (j *judge) submoduleHelper(top string) string {
	index, _, err := j.Query(top, "git", "ls-files", "--stage", "-z")
	if err != nil {
		return "its submodules could not be checked"
	}
	for entry := range strings.SplitSeq(index, "\x00") {
		if !strings.HasPrefix(entry, "160000 ") {
			continue
		}
		_, name, _ := strings.Cut(entry, "\t")
		if dir := filepath.Join(top, name); j.exists(filepath.Join(dir, ".git")) {
			if helper := j.repositoryAt(dir).helper; helper != "" {
				return helper + " in " + name
			}
		}
	}
	return ""
}

// configuredHelper finds, among the repository's own settings, one that names a
// program. The user's and the system's settings are trusted, and no pager runs without a terminal.
func configuredHelper(listing string) string {
	fields := strings.Split(listing, "\x00")
	transport, partial := "", false
	for i := 0; i+1 < len(fields); i += 2 {
		if !oneOf(fields[i], "local worktree") {
			continue
		}
		key, value, _ := strings.Cut(fields[i+1], "\n")
		section, _, _ := strings.Cut(key, ".")
		switch setting := section + "." + key[strings.LastIndexByte(key, '.')+1:]; setting {
		case "core.fsmonitor":
			if value != "" && !oneOf(value, "true false") {
				return key
			}
		case "filter.clean", "filter.smudge", "filter.process":
			if value != "git-lfs clean -- %f" && value != "git-lfs smudge -- %f" && value != "git-lfs filter-process" {
				return key
			}
		case "diff.external", "diff.command", "diff.textconv", "merge.driver", "gpg.program", "core.alternaterefscommand",
			"hook.command", "trailer.cmd", "trailer.command", "lfs.clean", "lfs.smudge", "lfs.path":
			return key
		case "remote.promisor", "remote.partialclonefilter", "extensions.partialclone":
			partial = true
		case "core.sshcommand", "core.gitproxy", "core.askpass", "credential.helper", "remote.uploadpack", "remote.vcs", "protocol.allow":
			transport = key
		}
	}
	if partial { // A partial clone fetches what it lacks, whatever the command.
		return transport
	}
	return ""
}
