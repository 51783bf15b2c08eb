package ignore

import (
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func ignored(patterns, path string) bool {
	rules, abs := (&Rules{}).with("/top", []byte(patterns)), "/top"
	names := strings.Split(path, "/")
	for i, name := range names {
		if abs += "/" + name; rules.Match(abs, i < len(names)-1) {
			return true
		}
	}
	return false
}

// askGit puts each text into the .gitignore of a folder of its own, and returns which of the paths git ignores there.
func askGit(t testing.TB, texts, paths []string) map[string]bool {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	top := t.TempDir()
	var input strings.Builder
	for i, text := range texts {
		dir := strconv.Itoa(i)
		if err := errors.Join(os.Mkdir(filepath.Join(top, dir), 0o755), os.WriteFile(filepath.Join(top, dir, FileName), []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
		for _, path := range paths {
			input.WriteString(dir + "/" + path + "\x00")
		}
	}
	var output []byte
	for _, args := range [][]string{{"init", "-q", "--template="}, {"-c", "core.ignorecase=false", "check-ignore", "-z", "--stdin"}} {
		git := exec.Command("git", args...)
		git.Dir, git.Stdin, git.Env = top, strings.NewReader(input.String()), []string{"HOME=" + top, "GIT_CONFIG_NOSYSTEM=1"}
		var err error
		if output, err = git.Output(); err != nil && git.ProcessState.ExitCode() != 1 {
			t.Fatal(err)
		}
	}
	answers := map[string]bool{}
	for path := range strings.SplitSeq(string(output), "\x00") {
		answers[path] = true
	}
	return answers
}

var samplePaths = []string{
	"a", "b", "A", "1", "ab", "a.go", "a ", "#a", "!a", "]", "-", "[a", `\`, "*", "é", ".a",
	"a/a", "a/b", "b/a", "a/b.go", "ab/a", "a/b/a", "a/a/b", "b/a/b", "a/b/a/b", "a/a/a/b.go",
}

func compareWithGit(t *testing.T, texts []string) {
	t.Helper()
	// Git changed its mind between versions about a "**" that follows other text.
	texts = slices.DeleteFunc(texts, func(text string) bool {
		for i := 1; i < len(text); i++ {
			if strings.HasPrefix(text[i:], "**") && !strings.ContainsAny(text[i-1:i], "/\n*") {
				return true
			}
		}
		return strings.Contains(text, "\x00") || strings.Contains(text, `**\/`)
	})
	answers := askGit(t, texts, samplePaths)
	for i, text := range texts {
		for _, path := range samplePaths {
			if got, want := ignored(text, path), answers[strconv.Itoa(i)+"/"+path]; got != want {
				t.Errorf("%q ignores %q: %t, but git says %t", text, path, got, want)
			}
		}
	}
}

func TestAgreesWithGit(t *testing.T) {
	texts := []string{
		"*\n!*/\n!*.go", "a/\n!a/b", "a/*\n!a/b", "a/**\n!a/b/", "**/a/**/b", "a/**/", "/**", "**", "a \n", `a\ `, `a\`, `\#a`, "#a", `\!a`,
		"\ufeffa\r\nb\r\n", "[!a]", "[^a]", "[]]", "[a-]", "[b-a]", `[\]]`, "[[:upper:][:digit:]]", "[[:punct:]]", "[[:nope:]]", "[[:a]", "[a", "a[/]b", "??", "a//b",
	}
	parts := []string{"a", "a", "b", "/", "/", "*", "**", "/**/", "?", "[", "]", "!", "-", `\`, " ", ".go", "[a-b]", "[[:alpha:]]", "\n", "\n!"}
	r := rand.New(rand.NewPCG(7, 8))
	for range 1000 {
		text := ""
		for range 1 + r.IntN(6) {
			text += parts[r.IntN(len(parts))]
		}
		texts = append(texts, text)
	}
	compareWithGit(t, texts)
}

func TestManyWildcardsTakeNoExponentialTime(t *testing.T) {
	patterns := strings.Repeat("*a", 40) + "ba\n" + strings.Repeat("**/a/", 40) + "b/a"
	if ignored(patterns, strings.Repeat("a/", 100)+strings.Repeat("a", 200)) {
		t.Error("a path without b matched")
	}
}

func FuzzAgreesWithGit(f *testing.F) {
	f.Add("*\n!*/\n![a-b[:digit:]]/**/?.go\\ ")
	f.Fuzz(func(t *testing.T, text string) { compareWithGit(t, []string{text}) })
}
