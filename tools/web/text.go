package web

import (
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"sayso/diffview/diff/text"
	"sayso/tools/shell"
)

// toText returns HTML as Markdown, and any other text as it is, without control characters.
func toText(body []byte, contentType string, u *url.URL) (string, error) {
	if contentType == "" {
		contentType = http.DetectContentType(body)
	}
	kind, parameters, _ := mime.ParseMediaType(contentType) // What cannot be read is judged by its content.
	if text.Detect(body, "").Binary() || kind == "application/pdf" {
		return "", fmt.Errorf("the page is %.80s of %d bytes, not text; download it with bash if you need it", kind, len(body))
	}
	// Where nothing names an encoding, the library guesses from the first kilobyte alone.
	if parameters["charset"] != "" || !utf8.Valid(body) {
		encoding, _, _ := charset.DetermineEncoding(body, contentType)
		if decoded, err := encoding.NewDecoder().Bytes(body); err == nil {
			body = decoded
		}
	}
	content := strings.TrimPrefix(string(body), "\ufeff")
	if kind == "text/html" || kind == "application/xhtml+xml" {
		var err error
		if content, err = markdown(content, u); err != nil {
			return "", fmt.Errorf("the page's HTML cannot be read: %w", err)
		}
	}
	return shell.Clean(content), nil
}

func markdown(content string, u *url.URL) (string, error) {
	document, err := html.Parse(strings.NewReader(content))
	if err != nil {
		return "", err
	}
	prune(document)
	flattenSparseTables(document)
	tables := table.NewTablePlugin(table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal))
	c := converter.NewConverter(converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), tables))
	converted, err := c.ConvertNode(document, converter.WithDomain(u.String()))
	return string(converted), err
}

// prune removes what a reader of the page would not see as text: hidden elements and inline pictures.
func prune(document *html.Node) {
	var unwanted []*html.Node
	for node := range document.Descendants() {
		for _, attribute := range node.Attr {
			if attribute.Key == "hidden" || attribute.Key == "src" && strings.HasPrefix(attribute.Val, "data:") {
				unwanted = append(unwanted, node)
				break
			}
		}
	}
	for _, node := range unwanted {
		node.Parent.RemoveChild(node)
	}
}
