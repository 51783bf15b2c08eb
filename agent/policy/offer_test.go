package policy_test

import (
	"testing"

	"sayso/agent/policy"
)

func TestAStandingYesCoversNoMoreThanWasShown(t *testing.T) {
	t.Parallel()
	p := newProject(t).in("ask")
	after := func(first, second string) policy.Outcome {
		d := p.Command(first, false)
		if d.Outcome == policy.Ask && len(d.Rules) == 0 {
			t.Errorf("%s: no rule is offered", first)
		}
		granted := p
		granted.Allow = d.Rules
		return granted.Command(second, false).Outcome
	}
	for _, pair := range [][2]string{
		{"gh api repos/x/y/pulls", "gh api -X DELETE repos/x/y"},
		{"gh api repos/me/app/pulls/7/comments", "gh api -X PATCH repos/me/app -F private=false"},
		{"gh auth status", "gh auth logout"},
		{"gh release view", "gh release delete v1 --yes"},
		{"git config --get user.name", "git config user.name other"},
		{"git config --get remote.origin.url", "git config alias.x '!sh'"},
		{"git tag -v v1", "git tag v2"},
		{"git apply --check x.diff", "git apply x.diff"},
		{"git push --dry-run", "git push"},
		{"git push -nu origin main", "git push -u origin main"},
		{"git commit --dry-run", "git commit -m x"},
		{"git commit --short", "git commit -m x"},
		{"git add --help", "git add ."},
		{"git fetch origin", "git fetch --prune origin"},
		{"docker volume ls", "docker volume rm data"},
		{"kubectl config view", "kubectl config delete-context prod"},
		{"npm audit", "npm audit fix --force"},
		{"terraform state list", "terraform state rm module.db"},
		{"go env GOMODCACHE", "go env -u GOPROXY"},
		{"go mod tidy -diff", "go mod tidy"},
		{"gofmt -l .", "gofmt -w ."},
		{"prettier --check src", "prettier --write src"},
		{"npx eslint src", "npx eslint src --fix"},
		{"ruff check src", "ruff check @options"},
		{"rustfmt --emit stdout src/a.rs", "rustfmt --emit files src/a.rs"},
		{"git fetch", "git fetch https://example.com/x main:main"},
		{"cargo fmt --check", "cargo fmt"},
		{"npm run lint", "npm run lint -- --fix"},
		{"make build -n", "make build"},
		{"make test", "make test deploy"},
		{"git checkout main", "git checkout src"},
		{"git -C . checkout main", "git -C . checkout src"},
		{"git checkout main", "git checkout -B main HEAD~3"},
		{"git switch main", "git switch -C main HEAD~3"},
		{"uv run python -c pass", "uv run python -c 'import os'"},
		{"python3 manage.py showmigrations", "python3 manage.py flush"},
		{"go run ./cmd/db list", "go run ./cmd/db drop"},
		{"pnpm --filter web test", "pnpm --filter web publish"},
	} {
		if after(pair[0], pair[1]) != policy.Ask {
			t.Errorf("a yes to %q covers %q", pair[0], pair[1])
		}
	}
	for _, pair := range [][2]string{
		{"go test ./a", "go test -run X ./b"},
		{"gh pr view 1", "gh pr view 2"},
		{"gh pr view 1", "gh api repos/x/y/pulls"},
		{"pnpm --filter web test", "pnpm --filter web test a.spec.ts"},
		{"mise run test", "mise run test -- -v"},
		{"uv run pytest -n 4", "uv run pytest tests/a.py"},
		{"git commit -m one", "git commit -am two"},
		{"golangci-lint run ./a/...", "golangci-lint run ./b ./c"},
		{"prettier --check src", "prettier --check src/*.go"},
		{"go doc strings.Cut", "go doc io Reader"},
	} {
		if after(pair[0], pair[1]) != policy.Allow {
			t.Errorf("a yes to %q does not cover %q", pair[0], pair[1])
		}
	}
}

func TestTheReasonIsOnePlainSentence(t *testing.T) {
	p := newProject(t).in("ask")
	for line, want := range map[string]string{
		"echo hi > notes.txt":                  "writes notes.txt",
		"go test ./... 2>&1 | tail -20":        "runs the project's tests",
		"pnpm --filter web test:unit > log":    "runs the project's tests and writes log",
		"mise run lint":                        "runs a linter",
		"just fmt && just docs && just test":   "runs a formatter, the project's task docs and the project's tests",
		"git add -A && git commit -m x":        "stages changes and makes a commit",
		"mv README.md src; rm src/*.go":        "moves README.md to src and deletes src/a.go and src/b.go",
		"sed -i s/a/b/ README.md":              "edits README.md in place",
		"make test; cat .env":                  "reads .env, which usually holds secrets, and runs the project's tests",
		"cat $FILE":                            "uses $FILE, which is not known until it runs",
		"GOFLAGS=-x go build":                  "builds the project and sets GOFLAGS, which can change what a program does",
		"rtk git status":                       "runs rtk git status",
		"python3 tools/gen.py":                 "runs the script tools/gen.py",
		"gh pr view 7":                         "reads from GitHub with your login",
		"cd .. && make build":                  "works in .. outside the workspace and builds the project",
		"touch a; touch b; touch c; git push":  "creates a, creates b, creates c and more",
		"for f in src/*; do chmod +x $f; done": "runs a loop, changes the permissions of $f and uses $f, which is not known until it runs",
	} {
		if got := p.Command(line, false).Reason; got != "This command "+want+"." {
			t.Errorf("%s: %s", line, got)
		}
	}
}

func TestCommandsMeantForTheRealRepository(t *testing.T) {
	p := newProject(t).in("confined")
	for want, lines := range map[bool][]string{
		true: {
			"git commit -m x", "git add -A && git commit -m x", "git add .", "cd src && git push", "git -C src tag v1", "gh pr create --fill",
			"git checkout -b fix", "git -c user.name=x commit -m x", `sh -c 'git commit -m "$M"'`,
		},
		false: {
			"git status", "git branch -a", "git push --dry-run", "git checkout -- src", "git stash", "git mv README.md x", "go test ./...",
			"echo git commit", "gh pr view", "cd ../other && git commit -m x", "git -C ../other commit -m x",
		},
	} {
		for _, line := range lines {
			if p.Command(line, false).ForRepository != want {
				t.Errorf("%s: got %v", line, !want)
			}
		}
	}
}
