package check

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"sayso/tools/workspace"
)

// Implied returns the checks that the files at a project's root call for. A Makefile's own targets stand for all else.
func Implied(ws *workspace.Workspace) []string {
	read := func(name string) string {
		file, _ := ws.Load(name) // what cannot be read implies nothing
		return strings.TrimPrefix(string(file.Data), "\ufeff")
	}
	var commands []string
	add := func(holds bool, command ...string) {
		if holds {
			commands = append(commands, command...)
		}
	}
	for _, target := range []string{"lint", "check", "test"} {
		add(slices.Contains(makeTargets(read("Makefile")), target), "make "+target)
	}
	if slices.Contains(commands, "make check") || slices.Contains(commands, "make test") {
		return commands
	}
	add(read("go.mod") != "", "go vet ./...", "go test ./...")
	add(read("Cargo.toml") != "", "cargo test")

	var manifest struct{ Scripts map[string]string }
	_ = json.Unmarshal([]byte(read("package.json")), &manifest) // nor does what cannot be parsed
	for _, name := range scriptNames {
		script := manifest.Scripts[name]
		if script != "" && !strings.Contains(script, "no test specified") && !strings.Contains(script, "--watch") {
			add(true, packageManager(ws)+" run "+name)
		}
	}

	python := read("pyproject.toml")
	venv := ""
	if exists(ws, ".venv/pyvenv.cfg") {
		venv = ".venv/bin/"
	}
	add(strings.Contains(python, "[tool.ruff"), venv+"ruff check")
	add(strings.Contains(python, "[tool.mypy"), venv+"mypy .")
	add(strings.Contains(python, "pytest") || python != "" && exists(ws, "tests"), venv+"pytest")
	return commands
}

// scriptNames are the scripts of a package.json that are checks.
var scriptNames = []string{"typecheck", "lint", "check", "test"}

func exists(ws *workspace.Workspace, name string) bool {
	_, err := ws.Stat(ws.PathOf(name))
	return err == nil
}

func packageManager(ws *workspace.Workspace) string {
	for _, m := range []struct{ lock, name string }{{"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}, {"bun.lock", "bun"}} {
		if exists(ws, m.lock) {
			return m.name
		}
	}
	return "npm"
}

func makeTargets(makefile string) (targets []string) {
	for line := range strings.Lines(makefile) {
		if names, rest, ok := strings.Cut(line, ":"); ok && indentOf(line) == 0 && !strings.ContainsAny(names, "#=") && !strings.HasPrefix(rest, "=") {
			targets = append(targets, strings.Fields(names)...)
		}
	}
	return targets
}

// IsTest reports whether a command line looks as if it runs tests.
func IsTest(command string) bool {
	runner := regexp.MustCompile(`^(pytest|unittest|tox|nox|jest|vitest|mocha|rspec|phpunit|ctest|bats|gotestsum)$|(^|[-_.])(tests?|check)([-_.]|$)`)
	tools := strings.Fields("go cargo npm pnpm yarn bun deno node make just mvn mvnw gradle gradlew dotnet mix swift zig rake bazel")
	for _, words := range simpleCommands(command) {
		// The shell's own test is none.
		if program := path.Base(words[0]); words[0] != "test" && runner.MatchString(program) ||
			slices.Contains(tools, program) && slices.ContainsFunc(words[1:], isTestWord) {
			return true
		}
	}
	return false
}

func isTestWord(word string) bool {
	word, _, _ = strings.Cut(word, ":")
	return slices.Contains([]string{"test", "tests", "--test", "check", "nextest"}, word)
}

// simpleCommands splits a command line roughly, and starts each part at the program or script that does the work.
func simpleCommands(line string) (commands [][]string) {
	launchers := strings.Fields("env time timeout nice sh bash python python3 npx uv poetry bundle run exec")
	for part := range strings.FieldsFuncSeq(line, func(c rune) bool { return strings.ContainsRune(";&|()\n", c) }) {
		words := strings.Fields(part)
		at := slices.IndexFunc(words, func(word string) bool {
			return !slices.Contains(launchers, path.Base(word)) && !strings.Contains(word, "=") && !strings.ContainsAny(word[:1], "-0123456789")
		})
		if at >= 0 {
			commands = append(commands, words[at:])
		}
	}
	return commands
}

// Name shortens a command to what tells it from others, such as "go vet".
func Name(command string) string {
	const longest = 24
	commands := slices.DeleteFunc(simpleCommands(command), func(words []string) bool { return words[0] == "cd" })
	if len(commands) == 0 {
		return command
	}
	words := slices.DeleteFunc(commands[0], func(word string) bool { return word == "run" })
	name := path.Base(words[0])
	if len(words) > 1 && !strings.ContainsAny(words[1], `./'"<>$`) && !strings.HasPrefix(words[1], "-") {
		name += " " + words[1]
	}
	if runes := []rune(name); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return name
}
