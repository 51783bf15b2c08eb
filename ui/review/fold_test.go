package review_test

import (
	"fmt"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"sayso/agent/event"
	"sayso/diffview/diff"
)

// caller returns a file that uses a function in four places.
func caller(name, function string) string {
	source := "package " + name + "\n"
	for i := range 4 {
		source += fmt.Sprintf("\nfunc %s%d(cart *Cart) int {\n\tcheck%s(cart, %d)\n\treturn cart.%s() + %d\n}\n", name, i, name, i, function, i)
	}
	return source
}

// renaming renames a function in eight files. In one place it also flips a sign.
func renaming() event.Review {
	r := edits()
	for _, path := range strings.Fields("api/get api/list api/put cart/tax web/bill web/form web/page web/view") {
		name := path[strings.Index(path, "/")+1:]
		r.Files = append(r.Files, changed(path+".go", caller(name, "Total"), caller(name, "Sum")))
	}
	r.Files[3].Change.After = text(strings.Replace(caller("tax", "Sum"), "+ 2", "- 2", 1))
	return r
}

func wantFile(t *testing.T, u *user, path, want string) {
	t.Helper()
	if got := string(u.pane.Work().Files[path].Data); got != want {
		t.Errorf("%s is %q, want %q", path, got, want)
	}
}

func TestTheOddOneOutComesFirst(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {160, 45}} {
		u := open(t, renaming(), size[0], size[1]).isOn("cart.Total() + 2").sees("cart.Sum() - 2", "Total → Sum · 31 places in 8 files", "31 folded")
		if u.misses("to read"); len(u.press("y").decided().Seen) != 8 {
			t.Error("a fold's row should count for its lines")
		}
	}
}

func TestAFoldHasOneTickAndOpens(t *testing.T) {
	u := open(t, renaming(), 80, 24).press("]").isOn("Total → Sum").press("space").sees("1 of 32 hunks ticked").press("space z").isOn("Total → Sum")
	u.sees("z closes", "cart.Sum() + 0").misses("folded").press("] space").comment("not here").sees("31 of 32 hunks ticked")
	wantFile(t, u, "cart/tax.go", strings.NewReplacer("+ 2", "- 2", "Sum() + 0", "Total() + 0").Replace(caller("tax", "Sum")))
	u.press("z").sees("[~] ≡ Total → Sum").press("g").sees("you: not here").misses("Sum() + 3")
	u.press("/").types("checkview(cart, 3").sees("Z opens the folds").press("enter Z ctrl+n").isOn("checkview(cart, 3)")
}

func TestFoldsInASecondRound(t *testing.T) {
	r := renaming()
	work := open(t, r, 80, 24).pane.Work()
	var contents []string
	for _, f := range r.Files {
		contents = append(contents, strings.Replace(string(f.Change.After.Data), "- 2", "+ 2", 1))
	}
	// The line that was put right is now just one more place of the repeat, but it has changed since.
	u := open(t, again(r, work, contents...), 80, 24).sees("cart.Sum() - 2", "changed since round 1", "3 hunks · seen")
	u.misses("cart.Total()", "to read").press("i").sees("places in 8 files · seen")
}

const movedFunction = `
// Shipping is free above a sum.
func Shipping(total int, country string) int {
	if total > freeShippingFrom {
		return 0
	}
	if country != homeCountry {
		return baseRate * abroadFactor
	}
	return baseRate + handlingFee
}
`

func moving() event.Review {
	return edits(changed("cart.go", cartBefore+movedFunction, cartBefore),
		changed("format.go", format, format+strings.Replace(movedFunction, "total >", "total >=", 1)))
}

func TestAMoveShowsWhatDiffersAndTicksAtBothEnds(t *testing.T) {
	u := open(t, moving(), 80, 30).isOn("total > free").sees("-     if total > free", "+     if total >= free", "moved").misses("handlingFee", "to read")
	u.press("space").sees("0 of 2 hunks ticked", "both ends").press("space ]").isOn("moved").press("o").sees("▸[x] cart.go").isOn("moved")
	u.press("x").sees("0 of 2 hunks ticked").press("z").sees("handlingFee").press("x").sees("1 of 2 hunks ticked").press("y").applied("cart.go", cartBefore)
}

func TestARenameIsOneRow(t *testing.T) {
	gone := event.ReviewFile{Change: diff.Change{Path: "util/cart.go", Before: text(cartBefore)}}
	u := open(t, edits(gone, created("shop/cart.go", cartAfter)), 80, 30).sees("≡ util/cart.go → shop/cart.go · renamed", "-     sum := items", "shop/cart.go  renamed", "] util/cart.go ≡", "85 / 100")
	u.misses("type Item", "to read").press("X x y").applied("util/cart.go", "", "shop/cart.go", cartAfter)
}

func TestAHandEditIsFoldedAnew(t *testing.T) {
	editor(t, "myed", "", `sed 's/- 2/+ 2/' "$file" >"$NOTES/f"; cp "$NOTES/f" "$file"`)
	open(t, renaming(), 80, 24).press("e").sees("32 places", "edited by you").press("u").sees("31 places", "- 2")
}

func TestTheTreeHasWholeNamesAndMarks(t *testing.T) {
	r := renaming()
	const long = "a_name_that_is_much_longer_than_the_tree_is_wide_and_then_some.go"
	r.Files = append(r.Files, created("cart/"+long, numbered(60)))
	u := open(t, r, 120, 24).comment("why?")
	var tree string
	for line := range strings.Lines(u.screen()) {
		if left, _, ok := strings.Cut(line, "│"); ok {
			tree += strings.TrimSpace(left) + "\n"
		}
	}
	for _, want := range []string{"api/ 3 files ≡\ncart/\n", "●\n", "+4 -4 ✓↳\nweb/ 4 files ≡"} {
		if !strings.Contains(tree, want) {
			t.Errorf("no %q in\n%s", want, tree)
		}
	}
	if !strings.Contains(strings.NewReplacer("\n", "", " ●", "").Replace(tree), long) {
		t.Errorf("a name is cut:\n%s", tree)
	}
	u.mouse(tea.MouseButtonLeft, "web/ 4").isOn("web/bill.go").sees("[x] form.go")
}
