package policy

import (
	"slices"
	"strings"
)

// dangerOf says how a command destroys work, or returns "". It may run in any of some folders.
func (p Policy) dangerOf(words []word, at folders) string {
	if len(words) == 0 {
		return ""
	}
	name, args := programName(words[0]), words[1:]
	has := flagFinder(args)
	switch {
	case name == "git":
		return p.gitDanger(args, at)
	case name == "rm" && has("-r -R --recursive"):
		return "rm -r deletes whole folders."
	case name == "find" && slices.Contains(texts(args), "-delete"):
		return "find -delete deletes every file that it matches."
	case name == "rsync" && has("--delete --delete-before --delete-after --delete-excluded --remove-source-files"):
		return "rsync deletes files with these options."
	case name == "dd" && slices.ContainsFunc(args, func(w word) bool { return strings.HasPrefix(w.text, "of=") }),
		oneOf(name, "shred truncate wipefs"), strings.HasPrefix(name, "mkfs"):
		return name + " destroys what its target holds."
	}
	return ""
}

// flagFinder returns a function that looks among args for any of a list of options, also shortened.
func flagFinder(args []word) func(list string) bool {
	return func(list string) bool {
		return slices.ContainsFunc(strings.Fields(list), func(flag string) bool {
			return hasFlag(args, flag) || slices.ContainsFunc(args, func(w word) bool { return shortens(w.text, flag) })
		})
	}
}

// shortens reports whether name is the long option full, or a start of it.
func shortens(name, full string) bool {
	return len(name) > 2 && name[:2] == "--" && strings.HasPrefix(full, name)
}

func (p Policy) gitDanger(args []word, at folders) string {
	at = slices.Clone(at)
	for len(args) > 0 && args[0].isFlag() {
		if len(args) > 1 && args[0].text == "-C" {
			for i, dir := range at {
				at[i] = join(dir, args[1].text)
			}
		}
		if len(args) > 1 && oneOf(args[0].text, "-C -c --git-dir --work-tree --namespace") {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return ""
	}
	verb, args := args[0].text, args[1:]
	switch {
	case p.discardsChanges(verb, args, at):
		return "git " + verb + " discards work that is not committed."
	case dropsHistory(verb, args):
		return "git " + verb + " can lose commits for good."
	}
	return ""
}

func (p Policy) discardsChanges(verb string, args []word, at folders) bool {
	has := flagFinder(args)
	switch verb {
	case "reset":
		return has("--hard --merge")
	case "clean":
		return !has("-n --dry-run")
	case "restore":
		return !has("-S --staged") || has("-W --worktree")
	case "checkout":
		return has("-f --force --ours --theirs --pathspec-from-file") || !has("-b -B --orphan") && p.namesFiles(args, at)
	case "switch", "rm", "worktree", "submodule":
		return has("-f --force --discard-changes")
	case "stash":
		return len(args) > 0 && oneOf(args[0].text, "drop clear")
	}
	return false
}

// namesFiles reports whether the arguments of git checkout look like files rather than one branch.
func (p Policy) namesFiles(args []word, at folders) bool {
	operands := slices.DeleteFunc(slices.Clone(args), func(w word) bool { return w.isFlag() && w.text != "--" })
	return len(operands) > 1 || slices.ContainsFunc(operands, func(w word) bool {
		dot := strings.LastIndexByte(w.text, '.')
		exists := slices.ContainsFunc(at, func(dir string) bool { return p.exists(join(dir, w.text)) })
		return exists || dot >= 0 && !isNumber(w.text[dot+1:]) || strings.ContainsAny(w.text, "*:") || strings.HasSuffix(w.text, "/")
	})
}

func dropsHistory(verb string, args []word) bool {
	has := flagFinder(args)
	switch verb {
	case "push":
		return has("-f -d --force --force-with-lease --delete --mirror --prune") ||
			slices.ContainsFunc(args, func(w word) bool { return strings.IndexAny(w.text, "+:") == 0 })
	case "branch":
		return has("-D -M -f --force")
	case "checkout":
		return has("-B")
	case "switch":
		return has("-C --force-create")
	case "reflog":
		return len(args) > 0 && oneOf(args[0].text, "expire delete")
	case "gc":
		return has("--prune")
	case "update-ref":
		return has("-d")
	}
	return oneOf(verb, "filter-branch filter-repo prune")
}
