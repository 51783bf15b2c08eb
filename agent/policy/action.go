package policy

import (
	"path/filepath"
	"slices"
	"strings"
)

// width says how much more than the command itself an offered rule may cover.
type width int

const (
	// exactly is for all whose further words can change what they do, and for every command that is not known.
	exactly width = iota
	// anyOperands is for those that look unless an option, such as --fix, makes them write.
	anyOperands
	// anyArguments is for those that write or run the project's code whatever follows.
	anyArguments
)

// action is what a known command does.
type action struct {
	// commands holds the leading words of each, parted by commas. "git add|rm" stands for two.
	commands string
	effect   string
	width    width
	// forRepository marks those that would be lost or pointless in a draft.
	forRepository bool
}

const (
	runsTests  = "runs the project's tests"
	runsBuild  = "builds the project"
	runsLinter = "runs a linter"
	formats    = "runs a formatter"
)

// actions is searched in order.
var actions = []action{
	{"go|cargo|dotnet|swift|zig|mix|deno|bazel|playwright test, cargo nextest run, cargo bench, pytest|unittest|tox|jest|vitest|mocha|rspec|phpunit|ctest", runsTests, anyArguments, false},
	{"go|cargo|dotnet|swift|zig|bazel build, cargo check", runsBuild, anyArguments, false},
	{"go vet, golangci-lint run, ruff check, cargo clippy, mypy|pyright|eslint|flake8|pylint|staticcheck|shellcheck", runsLinter, anyOperands, false},
	{"go|cargo fmt, ruff format, gofmt|goimports|prettier|black|rustfmt", formats, anyOperands, false},
	{"tsc", "runs the TypeScript compiler", exactly, false},
	{"go doc", "shows Go documentation, and may download modules for it", anyOperands, false},
	{"go env", "changes Go's settings", exactly, false},
	{"go generate", "runs the project's code generators", anyArguments, false},
	{"go|cargo|dotnet|swift run", "builds and runs a program", exactly, false},
	{"go get|install, go mod tidy|download|vendor, npm|pnpm|yarn|bun install|i|ci|add|update, pip|pip3|poetry|bundle|composer|brew|apt|apt-get|cargo install, " +
		"uv sync|add, uv pip install, poetry|cargo add", "downloads and installs packages", exactly, false},
	{"npm|pnpm|yarn|cargo publish", "publishes a package", exactly, false},

	{"git add", "stages changes", anyArguments, true},
	{"git commit", "makes a commit", anyArguments, true},
	{"git push", "pushes to a remote repository", anyArguments, true},
	{"git fetch", "fetches from a remote repository", exactly, true},
	{"git pull", "pulls from a remote repository", anyArguments, true},
	{"git switch", "switches branch", anyArguments, true},
	{"git checkout", "switches branch or puts files back", anyArguments, true},
	{"git merge|rebase|cherry-pick|revert", "adds or rewrites commits on this branch", anyArguments, true},
	{"git branch|tag", "may change a branch or tag", exactly, true},
	{"git mv|rm", "moves or deletes tracked files", anyArguments, false},
	{"git stash push|pop|apply", "moves changes to or from the stash", anyArguments, false},
	{"git reset|restore", "resets files, the index or the branch", exactly, false},
	{"git clean", "deletes untracked files", exactly, false},
	{"git config", "reads or changes git's settings", exactly, false},
	{"gh pr create", "opens a pull request on GitHub", anyArguments, true},
	{"gh pr checkout", "switches to a pull request's branch", anyOperands, true},
	{"gh pr merge", "merges a pull request on GitHub", exactly, true},
	{"gh release create", "publishes a release on GitHub", exactly, true},
	{"gh pr|issue comment", "posts a comment on GitHub", anyArguments, false},
	{"gh pr|issue create|edit|close|reopen|ready|review", "changes a pull request or issue on GitHub", exactly, false},
	{"xargs", "runs a command on what it is fed", exactly, false},
	{"gh api", "sends a request that may change something on GitHub", exactly, false},

	{"mkdir", "makes a folder", anyArguments, false},
	{"touch", "creates a file", anyArguments, false},
	{"curl|wget|ssh|scp|sftp|nc", "connects to another machine", exactly, false},
	{"kill|pkill|killall", "stops processes", exactly, false},
	{"sudo|doas|su", "runs a command as another user", exactly, false},
}

const (
	// runners are followed by a command of its own.
	runners = "uv|poetry run, pnpm|npm|yarn|bundle exec, python|python3 -m, npx|bunx"
	// taskRunners are followed by the name of one of the project's scripts.
	taskRunners = "npm|pnpm|yarn|bun|mise|composer run, deno task, npm|pnpm|yarn|bun|make|just|task|rake|mvn|gradle|gradlew"
	// takesTargets are those for which a further word is a further task, as in make test deploy.
	takesTargets = "make just task rake mvn gradle gradlew"
	interpreters = shells + " python python3 node ruby perl php"
)

// leadingOptions lists, for a program, the options with a value that may stand before its verb.
var leadingOptions = map[string]string{
	"git": "-C", "go": "-C", "make": "-C", "npm": "-w --workspace --prefix", "pnpm": "-F -C --filter --dir", "yarn": "workspace --cwd",
}

// stemLength returns how many words the first of commands that fits takes up, or 0.
func stemLength(commands string, words []word) int {
	name := programName(words[0])
	verb := verbIndex(words)
	for command := range strings.SplitSeq(commands, ", ") {
		parts := strings.Fields(command)
		fits := func(part, text string) bool { return slices.Contains(strings.Split(part, "|"), text) }
		end := verb + len(parts) - 1
		if end <= len(words) && fits(parts[0], name) && slices.EqualFunc(parts[1:], texts(words[verb:end]), fits) {
			return end
		}
	}
	return 0
}

func verbIndex(words []word) int {
	i := 1
	for i+1 < len(words) && oneOf(words[i].text, leadingOptions[programName(words[0])]) {
		i += 2
	}
	return i
}

// recognise returns what a command does, and how many of its leading words say so: 0 if it is not known.
func recognise(words []word) (action, int) {
	start := stemLength(runners, words)
	if start == len(words) {
		return action{}, 0
	}
	for _, a := range actions {
		if n := stemLength(a.commands, words[start:]); n > 0 {
			if onlyLooks(words[start:]) && (a.width == anyArguments || a.forRepository) {
				a = action{effect: "runs " + excerpt(strings.Join(texts(words), " "))}
			}
			return a, start + n
		}
	}
	n := stemLength(taskRunners, words)
	if n == 0 || start > 0 || n == len(words) || words[n].isFlag() {
		return action{}, 0
	}
	a := task(words[n].text)
	if onlyLooks(words) || oneOf(programName(words[0]), takesTargets) {
		a.width = exactly
	}
	return a, n + 1
}

// task guesses from its name what a script of the project's does.
func task(name string) action {
	kind, _, _ := strings.Cut(strings.ReplaceAll(name, "-", ":"), ":")
	switch {
	case oneOf(kind, "test tests"):
		return action{effect: runsTests, width: anyArguments}
	case kind == "build":
		return action{effect: runsBuild, width: anyArguments}
	case kind == "lint":
		return action{effect: runsLinter}
	case oneOf(kind, "fmt format"):
		return action{effect: formats}
	}
	return action{effect: "runs the project's task " + excerpt(name)}
}

// onlyLooks reports whether an option turns a command that acts into one that shows what it would do.
func onlyLooks(words []word) bool {
	name, args := programName(words[0]), words[1:]
	has := flagFinder(args)
	if name == "git" {
		verb := words[min(verbIndex(words), len(words)-1)].text
		return has("--dry-run --help --show-current-patch") || slices.Contains(texts(args), "-h") ||
			verb == "commit" && has("-z --short --porcelain --long --null") ||
			verb == "tag" && has("-v --verify") ||
			oneOf(verb, "add push mv rm") && has("-n")
	}
	return oneOf(name, "make just task rake") && has("-n -q --just-print --recon --question") || has("--dry-run --help") ||
		slices.ContainsFunc(args, func(w word) bool {
			return oneOf(w.text, "-h --version --list --collect-only") || name == "go" && w.text == "-n"
		})
}

// effect says in a few words what a command does, or returns "".
func (p Policy) effect(words []word) string {
	name := programName(words[0])
	var files []string
	for _, w := range words[1:] {
		if !w.isFlag() {
			files = append(files, excerpt(strings.TrimPrefix(w.text, filepath.ToSlash(p.Root)+"/")))
		}
	}
	last := len(files) - 1
	switch {
	case last < 0:
	case oneOf(name, "rm rmdir"):
		return "deletes " + listed(files)
	case name == "tee":
		return "writes " + listed(files)
	case oneOf(name, "mkdir touch"):
		return "creates " + listed(files)
	case name == "mv" && last > 0 && !hasFlag(words[1:], "-t"):
		return "moves " + listed(files[:last]) + " to " + files[last]
	case name == "cp" && last > 0 && !hasFlag(words[1:], "-t"):
		return "copies " + listed(files[:last]) + " to " + files[last]
	case oneOf(name, "chmod chown") && last > 0:
		return "changes the permissions of " + listed(files[1:])
	}
	a, _ := recognise(words)
	if a.effect != "" || !oneOf(name, interpreters) {
		return a.effect
	}
	if len(words) > 1 && !words[1].isFlag() && words[1].text != "-" {
		return "runs the script " + excerpt(words[1].text)
	}
	return "runs " + name + " code"
}

// meantForRepository reports whether a command changes the project's history or publishes it.
func (p *part) meantForRepository(words []word) bool {
	// A setting makes git's command unknown to the rules, but it is meant for the same place.
	for len(words) > 3 && programName(words[0]) == "git" && words[1].text == "-c" {
		words = slices.Concat(words[:1], words[3:])
	}
	a, n := recognise(words)
	if !a.forRepository {
		return false
	}
	if words[n-1].text == "checkout" && p.discardsChanges("checkout", words[n:], folders{p.dir}) { // That is an edit.
		return false
	}
	dir := p.dir
	for i := 1; i < verbIndex(words); i += 2 {
		dir = join(dir, words[i+1].text)
	}
	_, inside := p.resolve(dir)
	return inside
}
