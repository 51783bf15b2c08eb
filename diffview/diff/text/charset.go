package text

import (
	"fmt"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
)

// CheckCharset reports whether Detect knows the name. The empty name means UTF-8.
func CheckCharset(name string) error {
	_, err := byName(name)
	return err
}

func byName(name string) (Codec, error) {
	label := strings.ToLower(strings.TrimSpace(name))
	switch label {
	case "", "utf-8", "utf8", "utf-8-bom", "ascii", "us-ascii":
		return Codec{}, nil
	case "latin1", "latin-1", "iso-8859-1", "iso8859-1":
		// The web's index reads these as windows-1252, which leaves five bytes without a meaning.
		return Codec{form: legacy, name: "iso-8859-1", table: charmap.ISO8859_1}, nil
	case "cp437":
		return Codec{form: legacy, name: label, table: charmap.CodePage437}, nil
	case "cp850":
		return Codec{form: legacy, name: label, table: charmap.CodePage850}, nil
	case "cp932":
		label = "shift_jis"
	case "cp936":
		label = "gbk"
	case "cp949":
		label = "euc-kr"
	case "cp950":
		label = "big5"
	}
	table, err := htmlindex.Get(label)
	if err == nil {
		label, err = htmlindex.Name(table)
	}
	if err != nil {
		return Codec{}, fmt.Errorf("unknown charset %q: use a name such as latin1, windows-1252, gbk, shift_jis or utf-16le", name)
	}
	switch label {
	case "utf-8":
		return Codec{}, nil
	case "utf-16le":
		return Codec{form: utf16LE}, nil
	case "utf-16be":
		return Codec{form: utf16BE}, nil
	case "iso-2022-jp", "replacement":
		return Codec{}, fmt.Errorf("charset %q is not supported, as its lines cannot be edited one by one: convert the file to UTF-8", name)
	}
	return Codec{form: legacy, name: label, table: table}, nil
}
