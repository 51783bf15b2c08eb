package web

import (
	"strconv"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
)

// maxPadding is how many cells a table's grid may have for each one that the page wrote.
const maxPadding = 20

// flattenSparseTables turns tables whose grid would be mostly padding into plain blocks.
// The converter fills in every cell of the grid, so a few bytes of spans could cost gigabytes.
func flattenSparseTables(document *html.Node) {
	for node := range document.Descendants() {
		if dom.NodeName(node) == "table" && isSparse(node) {
			node.Data = "div"
		}
	}
}

func isSparse(table *html.Node) bool {
	var rows, columns, cells int
	// A cell that reaches down can add rows, and push those below it to the right.
	var deepest, pushed int
	for row := range table.Descendants() {
		if dom.NodeName(row) != "tr" {
			continue
		}
		width := 0
		for cell := range row.ChildNodes() {
			if name := dom.NodeName(cell); name != "td" && name != "th" {
				continue
			}
			cells++
			across := span(cell, "colspan")
			width += across
			if down := span(cell, "rowspan"); down > 1 {
				deepest = max(deepest, down)
				pushed += across * down
			}
		}
		rows++
		columns = max(columns, width)
	}
	return (rows+deepest)*columns+pushed > maxPadding*cells
}

func span(cell *html.Node, name string) int {
	n, _ := strconv.ParseInt(dom.GetAttributeOr(cell, name, "1"), 10, 16) // One that is too large gives the largest, and any other fault 0.
	return max(1, int(n))
}
