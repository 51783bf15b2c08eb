package check

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const shop = "/home/dev/shop"

var shopFiles = []string{
	"api/api.go", "cart/total.go", "cart/total_test.go", "tax/total_test.go", "total_test.go", "testing.go",
	"src/cart.ts", "src/my page.js", "shop/cart.py", "tests/test_cart.py", "core/src/lib.rs", "src/main.c", "src/cart.h", "main.c", "Makefile",
	"test/cart.test.ts", "test/tax.test.ts",
}

func listed(findings []Finding) string {
	var lines []string
	for _, f := range findings {
		line := fmt.Sprintf("%s:%d %s", f.Path, f.Line, strings.ReplaceAll(f.Text, "\n", " / "))
		if f.Before {
			line += " (before)"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func same(t *testing.T, got string, want ...string) {
	t.Helper()
	if got != strings.Join(want, "\n") {
		t.Errorf("got:\n%s\nwant:\n%s", got, strings.Join(want, "\n"))
	}
}

// The files hold what the real tools printed for a small faulty project, whose folder is given as shop.
func TestFindingsInTheOutputOfRealTools(t *testing.T) {
	tsc := []string{
		"src/cart.ts:2 error TS2322: Type 'number' is not assignable to type 'string'.",
		"src/cart.ts:4 error TS2322: Type '(a: number) => void' is not assignable to type '(a: string) => void'. / " +
			"Types of parameters 'a' and 'a' are incompatible. / Type 'string' is not assignable to type 'number'.",
	}
	pytest := []string{
		"tests/test_cart.py:5 test_total: assert 4 == 3 / +  where 4 = total([1, 2])",
		"shop/cart.py:9 test_first: IndexError: list index out of range",
	}
	vitest := []string{
		"test/tax.test.ts:1 Error: Cannot find module '../src/gone' imported from /home/dev/shop/test/tax.test.ts",
		"test/cart.test.ts:5 total: AssertionError: expected 4 to be 3 // Object.is equality",
		"src/cart.ts:3 first: TypeError: Cannot read properties of undefined (reading 'price')",
	}
	gcc := []string{
		"src/main.c:4 error: too few arguments to function ‘total’",
		"src/main.c:4 error: ‘rate’ undeclared (first use in this function)",
		"src/main.c:3 warning: unused variable ‘unused’ [-Wunused-variable]",
	}
	const goTest, unused = "cart/total_test.go:8 TestTotal/two_prices: got 4, / want 3", "core/src/lib.rs:2 warning: unused variable: `unused`"
	for name, want := range map[string][]string{
		"go-build":       {"api/api.go:5 undefined: rate", "api/api.go:5 too many arguments in call to cart.Total / have (nil, unknown type) / want ([]int)"},
		"go-vet":         {"api/api.go:5 undefined: rate", "cart/total.go:15 fmt.Sprintf format %s has arg n of wrong type int"},
		"go-test":        {goTest, "cart/total.go:13 TestFirst: panic: runtime error: index out of range [0] with length 0"},
		"go-test-v":      {goTest},
		"tsc":            tsc,
		"tsc-pretty":     tsc,
		"eslint":         {"src/my page.js:1 warning 'unused' is assigned a value but never used no-unused-vars", "src/my page.js:2 error 'missing' is not defined no-undef"},
		"ruff":           {"shop/cart.py:1 F401 [*] `os` imported but unused"},
		"mypy":           {`shop/cart.py:5 error: Incompatible return value type (got "int", expected "str")  [return-value]`},
		"mypy-pretty":    {`shop/cart.py:5 error: Incompatible return value type (got "int", expected "str")  [return-value]`},
		"vitest":         vitest,
		"pytest":         pytest,
		"pytest-short":   pytest,
		"pytest-collect": {"shop/cart.py:10 ERROR collecting tests/test_cart.py: def ( / ^ / SyntaxError: invalid syntax"},
		"python":         {"shop/cart.py:9 IndexError: list index out of range"},
		"cargo-check":    {"core/src/lib.rs:8 error[E0308]: mismatched types: expected `&[i32]`, found `&str`", unused},
		"cargo-test":     {unused, "core/src/lib.rs:8 adds: assertion `left == right` failed / left: 4 / right: 3"},
		"gcc":            gcc,
		"make":           gcc[:2],
	} {
		t.Run(name, func(t *testing.T) {
			output, err := os.ReadFile(filepath.Join("testdata", name+".txt"))
			if err != nil {
				t.Fatal(err)
			}
			same(t, listed(Parse(string(output), shop, shopFiles)), want...)
		})
	}
}

func TestOnlyTheProjectsOwnFilesAreBlamed(t *testing.T) {
	for output, want := range map[string]string{
		"/etc/hosts:1: no\n../other/main.c:1: no\n/usr/src/main.c:1: no\nlocalhost:8080: no\n12:30:45 no": "",
		"total_test.go:0: no line\ncart/total.go:99999999999999999999: too far":                           "",
		"src/lib.rs:3: from the crate":     "core/src/lib.rs:3 from the crate",
		"./main.c:3:1: the one at the top": "main.c:3 the one at the top",
		"main.c:3: twice\nmain.c:3: twice": "main.c:3 twice",
		"--- FAIL: TestX (0s)\n    total_test.go:4: top\nFAIL\texample.org/store/v2\t0.1s":                                     "total_test.go:4 TestX: top",
		"panic: boom\n\ttesting/testing.go:9 +0x1\n\tshop/cart/total.go:13\n\tshop/tax/total_test.go:10\nFAIL\tshop/tax\t0.1s": "cart/total.go:13 panic: boom",
	} {
		same(t, listed(Parse(output, shop, shopFiles)), want)
	}
	same(t, listed(Parse("x.go:1: which?", shop, []string{"a/x.go", "b/x.go"})), "")
}

func FuzzParse(f *testing.F) {
	names, _ := filepath.Glob("testdata/*.txt")
	for _, name := range names {
		output, _ := os.ReadFile(name)
		f.Add(string(output))
	}
	f.Fuzz(func(t *testing.T, output string) {
		for _, found := range Parse(output, shop, shopFiles) {
			if found.Line < 1 || found.Text == "" || !strings.Contains(strings.Join(shopFiles, "\n"), found.Path) {
				t.Fatalf("%+v", found)
			}
		}
	})
}

func TestOldFailuresAreToldFromNew(t *testing.T) {
	before := Result{Findings: []Finding{
		{Path: "a.go", Line: 3, Quote: "x()", Text: "undefined: x"},
		{Path: "a_test.go", Line: 5, Quote: "t.Fatal()", Text: "TestA: took 12ms at 0xc000"},
		{Path: "old.go", Line: 1, Quote: "y()", Text: "undefined: y"},
	}}
	after := Result{Findings: []Finding{
		{Path: "a.go", Line: 2, Quote: "z := x()", Text: "undefined: x"},
		{Path: "a.go", Line: 9, Quote: "\tx()", Text: "undefined: x"},
		{Path: "a_test.go", Line: 7, Quote: "t.Fatal()", Text: "TestA: took 9ms at 0xc1f0"},
		{Path: "a_test.go", Line: 9, Quote: "t.Fatal()", Text: "TestB: took 9ms at 0xc1f0"},
		{Path: "new.go", Line: 1, Quote: "y()", Text: "undefined: y"},
	}}
	got := after.Against(before)
	same(t, listed(got.Findings), "a.go:2 undefined: x", "a.go:9 undefined: x (before)", "a_test.go:7 TestA: took 9ms at 0xc1f0 (before)",
		"a_test.go:9 TestB: took 9ms at 0xc1f0", "new.go:1 undefined: y (before)")
	if !got.FailedBefore || after.Against(Result{Passed: true}).FailedBefore || after.Findings[1].Before || before.Findings[0].Before {
		t.Errorf("wrong marks, or the inputs were changed: %+v", got)
	}
	before.Output = "--- FAIL: TestV1 (0.01s)\n"
	slower, wider := before, before
	slower.Output = "--- FAIL: TestV1 (0.92s)\n"
	wider.Output += "--- FAIL: TestV2 (0.00s)\n"
	if !slower.Against(before).Old || wider.Against(before).Old {
		t.Error("a failed test that blames no line is new if it did not fail before, and only then")
	}
	hangs := before
	hangs.Summary = "stopped"
	if got.Old || !before.Against(before).Old || hangs.Against(before).Old {
		t.Error("a failure is old only if it has the same findings and the same ending")
	}
}
