package review_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sayso/agent/event"
	"sayso/diffview/paint"
)

var update = flag.Bool("update", false, "rewrite the golden screens")

func TestGoldenScreens(t *testing.T) {
	cjk := edits(changed("文档/说明.md",
		"# 购物车\n\n总价是所有商品价格之和。\n空的购物车会出错 😱\n\n## 折扣\n\n九折。\n",
		"# 购物车\n\n总价是所有商品价格之和，以分为单位；显示的时候再换算成元，并且保留两位小数，不做任何四舍五入。\n空的购物车总价为零 🎉\n\n## 折扣\n\n八五折。"))
	cjk.Files[0].Warnings = []string{"这个文件通常含有密钥。"}
	run := command("cd build && go test ./... 2>&1 | tail -20 && rm -rf \"$HOME/.cache/shop\" && echo cleaned up after the tests", event.Span{Start: 45, End: 71})
	run.Rules, run.Warnings = []string{"bash(rm *)"}, []string{"rm -rf deletes files for good."}
	colour := regexp.MustCompile(`\x1b\[([0-9]+;)*[349][0-9][;m]`)

	for _, c := range []struct {
		name          string
		review        event.Review
		width, height int
		comment       bool
	}{
		{"shop-80x24", shop(), 80, 24, true},
		{"shop-160x45", shop(), 160, 45, true},
		{"shop-40x10", shop(), 40, 10, true},
		{"cjk-80x24", cjk, 80, 24, false},
		{"cjk-160x45", cjk, 160, 45, false},
		{"distant-80x24", distant(20, 100, 200, 280), 80, 24, false},
		{"round-80x24", commented(), 80, 24, false},
		{"folds-80x24", renaming(), 80, 24, false},
		{"folds-160x45", renaming(), 160, 45, false},
		{"move-80x24", moving(), 80, 24, false},
		{"command-80x24", run, 80, 24, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			path := filepath.Join("testdata", c.name+".txt")
			// Every theme shows the same characters, so nothing is told by colour alone.
			for _, depth := range []paint.Depth{paint.NoColour, paint.Colours16, paint.TrueColour} {
				u := openIn(t, c.review, c.width, c.height, paint.NewTheme(depth != paint.Colours16, depth))
				if c.comment {
					u.press("] space").comment("leave the discount alone")
				}
				if *update {
					if err := os.WriteFile(path, []byte(u.screen()), 0o644); err != nil {
						t.Fatal(err)
					}
				}
				if want := read(t, path); u.screen() != want {
					t.Fatalf("got\n%s\nwant (-update rewrites it)\n%s", u.screen(), want)
				}
				if coloured := colour.MatchString(strings.Join(u.frame, "")); coloured != (depth != paint.NoColour) {
					t.Errorf("depth %d: coloured is %v", depth, coloured)
				}
			}
		})
	}
}
