package composer_test

import (
	"fmt"
	"slices"
	"testing"

	"sayso/ui/composer"
)

func TestPopups(t *testing.T) {
	for sent, want := range map[string]string{
		"/":                   "▸ /model [NAME]  Choose a model\n  /mode [MODE]   Change the mode\n  /find TEXT     Search",
		"/mode" + down:        "  /mode [MODE]   Change the mode\n▸ /model [NAME]  Choose a model",
		"@":                   "▸ main.go\n  .env\n  docs/my notes.md",
		"@" + up:              "  .env\n  docs/my notes.md\n▸ shop/cart.go",
		`x @"my no`:           "▸ docs/my notes.md",
		"@./main":             "▸ main.go",
		"@c" + esc + " @cart": "▸ shop/cart.go",
		"@c" + esc + "art":    "",
		"@cart " + left:       "",
		"a /":                 "",
		"/usr/":               "",
		"me@main":             "",
		"!echo @main":         "",
		pasted("@main"):       "",
		"/mode\r" + up:        "",
	} {
		u := projectUser().send(sent)
		if got := plain(u.Popup(3)); got != want || u.Completing() != (want != "") {
			t.Errorf("%q shows\n%s\nwant\n%s", sent, got, want)
		}
	}
}

func TestCompletingInTheMiddleOfText(t *testing.T) {
	projectUser().send("fix now"+ctrlA+"\x1bf @cart\tright ").wantText(t, "fix @shop/cart.go right now")
}

func TestAnyPathSurvivesCompletion(t *testing.T) {
	for _, path := range []string{"a b", `say "hi".txt`, "ends.", "(x)", "new\nline", `back\slash`, "世界，.go", "@types/x.ts", "\xff.txt"} {
		u := newUser(composer.Options{Files: func() []string { return []string{path} }}).send("@\t\r")
		if len(u.sent) != 1 || !slices.Equal(u.sent[0].Mentions, []string{path}) {
			t.Errorf("%q came out as %+q", path, u.sent)
		}
	}
}

func TestFilesAreListedOnceForEachMention(t *testing.T) {
	calls := 0
	u := newUser(composer.Options{Files: func() []string {
		calls++
		return []string{fmt.Sprint("file", calls)}
	}})
	u.send("no mention yet, @fi\tand @fi\t").wantText(t, "no mention yet, @file1 and @file2 ")

	u.hold = true
	u.send("@fi").release()
	if got := plain(u.Popup(3)); got != "▸ file3" {
		t.Errorf("after a late list, the pop-up is %q", got)
	}
}

func BenchmarkKeyAmong100000Paths(b *testing.B) {
	paths := make([]string, 100_000)
	for i := range paths {
		paths[i] = fmt.Sprintf("services/team%d/internal/package%d/handler_%d_test.go", i%40, i%900, i)
	}
	u := newUser(composer.Options{Files: func() []string { return paths }}).send("@hand")
	// Every path matches, and deleting a letter searches all of them again.
	for i := 0; b.Loop(); i++ {
		u.send([]string{"l", backspace}[i%2]).Popup(8)
	}
}
