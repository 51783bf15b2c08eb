package fuzzy_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"sayso/diffview/paint"
	"sayso/ui/picker/fuzzy"
)

func TestRankPutsTheLikeliestFirst(t *testing.T) {
	paths := []string{"c/a/r/t.md", "cart/price.go", "descartes.go", "my_cart.go", "cart_test.go", "shop/Cart.go", "cart", "tax.go", "Überblick.md"}
	for query, want := range map[string][]string{
		"cart":      {"cart", "shop/Cart.go", "cart_test.go", "my_cart.go", "cart/price.go", "descartes.go", "c/a/r/t.md"},
		"go SHOP":   {"shop/Cart.go"},
		"crtst":     {"cart_test.go"},
		"über":      {"Überblick.md"},
		"nothing z": nil,
		"":          paths,
	} {
		var got []string
		for _, i := range fuzzy.New(paths).Rank(query, 20) {
			got = append(got, paths[i])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", query, got, want)
		}
	}
}

func TestEarlierQueriesAndTheLimitDoNotChangeTheOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(length int) string {
		letters := make([]rune, length)
		for i := range letters {
			letters[i] = []rune("abİ/. ")[random.IntN(6)]
		}
		return string(letters)
	}
	texts := make([]string, 100)
	for i := range texts {
		texts[i] = word(10)
	}
	used := fuzzy.New(texts)
	for range 1000 {
		query, limit := word(random.IntN(4)), random.IntN(8)
		all := fuzzy.New(texts).Rank(query, len(texts))
		if got, want := used.Rank(query, limit), all[:min(limit, len(all))]; !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, want %v", query, got, want)
		}
	}
}

func TestHighlight(t *testing.T) {
	var plain paint.Style
	got := ""
	for _, span := range fuzzy.Highlight("cgo", "İ/\x1b[31mCart.go", plain, plain.Bold()) {
		if span.Style != plain {
			span.Text = "<" + span.Text + ">"
		}
		got += span.Text
	}
	if want := "İ/<C>art.<go>"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
