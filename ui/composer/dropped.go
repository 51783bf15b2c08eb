package composer

import (
	"net/url"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// shellWord matches a path as terminals write one for a dropped file: in quotes, or with backslashes.
var shellWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\])+`)
})

var quoting = sync.OnceValue(func() *regexp.Regexp {
	if runtime.GOOS == "windows" { // where a backslash is part of the path
		return regexp.MustCompile(`'([^']*)'|"([^"]*)"`)
	}
	return regexp.MustCompile(`'([^']*)'|"([^"]*)"|\\(.)`)
})

// paste inserts pasted text. Images that were dropped on the terminal become mentions, except in a shell command.
func (c *Composer) paste(text string) {
	before := c.text.Before()
	if mentions := droppedImages(text); mentions != "" && (len(before) == 0 || before[0] != '!') {
		switch last, _ := utf8.DecodeLastRune(before); {
		case last == '@':
			mentions = mentions[1:]
		case len(before) > 0 && !unicode.IsSpace(last):
			mentions = " " + mentions
		}
		text = mentions
	}
	c.text.Insert(c.pastes.take(normalise(text)))
	c.completion.close()
}

// droppedImages returns a mention of each path, if the text is nothing but the absolute paths of images.
func droppedImages(text string) (mentions string) {
	if len(text) > mostInlineBytes {
		return ""
	}
	for _, word := range shellWord().FindAllString(text, -1) {
		path := quoting().ReplaceAllString(word, "$1$2$3")
		if address, err := url.Parse(path); err == nil && address.Scheme == "file" {
			path = address.Path
		}
		if !filepath.IsAbs(path) || !slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp"}, strings.ToLower(filepath.Ext(path))) {
			return ""
		}
		mentions += writeMention(path) + " "
	}
	return mentions
}
