package check

import (
	"fmt"
	"strings"
	"testing"

	"sayso/diffview/diff"
)

func change(path, before, after string) diff.Change {
	file := func(text string) diff.File {
		if text == "" {
			return diff.File{}
		}
		return diff.File{Data: []byte(text), Mode: 0o644, Exists: true}
	}
	return diff.Change{Path: path, Before: file(before), After: file(after)}
}

func TestWhatWeakensTheEvidence(t *testing.T) {
	const (
		testA  = "func TestA(t *testing.T) {\n\tif Total(1) != 1 {\n\t\tt.Error(\"a\")\n\t}\n}\n"
		testB  = "func TestB(t *testing.T) {\n\trequire.Equal(t, 2, Total(2))\n}\n"
		goFile = "package p\n" + testA + testB
		py     = "def test_a():\n    assert a() == 1\n    assert b() == 2\n"
		toml   = "[project]\nversion = \"1\"\n\n[tool.ruff]\nselect = [\"E\", \"F\"]\n"
		rules  = "build:\n\tcc a.c\n\ntest: build\n\t./a.out\n"
		npm    = "{\n\"version\": \"1\",\n\"scripts\": {\n\"test\": \"jest\"\n}\n}\n"
		edited = " This changes how the project is checked."
	)
	edit := func(path, text, from, to string) []diff.Change {
		return []diff.Change{change(path, text, strings.ReplaceAll(text, from, to))}
	}
	for name, c := range map[string]struct {
		changes []diff.Change
		want    string
	}{
		"a test goes":              {edit("p_test.go", goFile, testB, ""), "-7 A test is removed."},
		"a file of tests goes":     {edit("p_test.go", goFile, goFile, ""), "-2 2 tests are removed."},
		"it is renamed away":       {[]diff.Change{change("p_test.go", goFile, ""), change("p_test.go.off", "", goFile)}, "-2 2 tests are removed."},
		"an assertion goes":        {edit("test_a.py", py, "    assert b() == 2\n", ""), "-3 An assertion is removed."},
		"it is commented out":      {edit("test_a.py", py, "assert b", "# assert b"), "-3 An assertion is removed."},
		"it becomes a log":         {edit("p_test.go", goFile, "t.Error", "t.Log"), "-4 An assertion is removed."},
		"with Windows line ends":   {edit("test_a.py", strings.ReplaceAll(py, "\n", "\r\n"), "    assert b() == 2\r\n", ""), "-3 An assertion is removed."},
		"a Go test is skipped":     {edit("p_test.go", goFile, "\trequire", "\tt.Skip()\n\trequire"), "+8 This skips a test."},
		"a Python test is skipped": {edit("test_a.py", py, "def", "@pytest.mark.skip\ndef"), "+1 This skips a test."},
		"a Rust test is ignored":   {edit("src/lib.rs", "#[test]\nfn a() {}\n", "fn", "#[ignore]\nfn"), "+2 This skips a test."},
		"a build tag is added":     {edit("p_test.go", goFile, "package", "//go:build never\npackage"), "+1 This may keep the file's tests from running."},
		"only one runs":            {edit("a.spec.ts", "it('a', f)\n", "it(", "it.only("), "+1 This skips all other tests."},
		"a linter is silenced":     {edit("a.py", "import os\n", "os", "os  # noqa"), "+1 This silences a linter or the type checker."},
		"a linter's settings":      {edit("web/tsconfig.json", "{\"strict\": true}\n", "true", "false"), "+1" + edited},
		"its table":                {edit("pyproject.toml", toml, `, "F"`, ""), "+5" + edited},
		"the test rule":            {edit("Makefile", rules, "./a.out", "true"), "+5" + edited},
		"the test script":          {edit("package.json", npm, "jest", "true"), "+4" + edited},
		"a check's own script":     {edit("ci/all.sh", "go test\n", "go test", "true"), "+1" + edited},

		"a test moves":            {append(edit("p_test.go", goFile, testB, ""), change("q_test.go", "", testB)), ""},
		"a test is renamed":       {edit("p_test.go", goFile, "TestA", "TestSum"), ""},
		"what it calls is":        {edit("p_test.go", goFile, "Total", "Sum"), ""},
		"a new file has a tag":    {[]diff.Change{change("p_test.go", "", "//go:build unix\n"+goFile)}, ""},
		"a test is added":         {edit("p_test.go", "package p\n"+testA, testA, testA+testB), ""},
		"an assertion in code":    {edit("a.py", "assert x\ny()\n", "assert x\n", ""), ""},
		"a silenced line changes": {edit("a.py", "import os  # noqa\n", "os", "sys"), ""},
		"a manual speaks of it":   {edit("a.md", "x\n", "x", "use # noqa"), ""},
		"another table":           {edit("pyproject.toml", toml, `"1"`, `"2"`), ""},
		"another rule":            {edit("Makefile", rules, "cc a.c", "cc -O2 a.c"), ""},
		"another field":           {edit("package.json", npm, `"1"`, `"2"`), ""},
		"what a check reads":      {edit("main.c", "a\n", "a", "b"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, w := range Weakened(c.changes, []string{"sh ./ci/all.sh", "gcc main.c"}) {
				got = append(got, fmt.Sprintf("%s%d %s", map[bool]string{true: "-", false: "+"}[w.Old], w.Line, w.Text))
			}
			same(t, strings.Join(got, "\n"), c.want)
		})
	}
}

// BenchmarkWeakened rewrites 5,000 lines of tests, which is work that a review's first frame waits for.
func BenchmarkWeakened(b *testing.B) {
	var before strings.Builder
	for i := range 50 {
		fmt.Fprintf(&before, "func Test%d(t *testing.T) {\n\tif got := Total(prices(%d), withRate(rate)); got != want {\n\t\tt.Errorf(\"got %%d\", got)\n\t}\n}\n", i, i)
	}
	var changes []diff.Change
	for i := range 20 {
		changes = append(changes, change(fmt.Sprintf("f%d_test.go", i), before.String(), strings.ReplaceAll(before.String(), "\n", " // new\n")))
	}
	for b.Loop() {
		if found := Weakened(changes, nil); len(found) > 0 {
			b.Fatal(found[0])
		}
	}
}
