package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"html"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// serverError is an error as a server sent it: under a status, or inside a reply that began well.
type serverError struct {
	status int
	header http.Header
	body   []byte
}

func (e *serverError) Error() string { return string(e.body) }

// foreignError is a body that is not this API's at all.
type foreignError struct{ body []byte }

func (e *foreignError) Error() string { return string(e.body) }

// garbledError is an event that cannot be decoded.
type garbledError struct{ error }

// Unmarshal decodes an event.
func Unmarshal(event []byte, into any) error {
	if err := ignoreTypes(json.Unmarshal(event, into)); err != nil {
		return &garbledError{err}
	}
	return nil
}

// ignoreTypes forgives a field of another type than the API documents. The rest has been decoded.
func ignoreTypes(err error) error {
	if _, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil
	}
	return err
}

// ErrorAt returns the error that a JSON object reports, or nil.
func ErrorAt(object gjson.Result) error {
	kind := object.Get("object").Str
	inner := object.Get("error").Raw
	switch {
	case kind == "response" && Present(inner): // The rest of it repeats the request.
		return &serverError{body: []byte(inner)}
	case kind == "error" || object.Get("type").Str == "error" || Present(inner):
		return &serverError{body: []byte(object.Raw)}
	}
	return nil
}

func errorIn(data []byte) error {
	if !bytes.Contains(data, []byte(`"error"`)) || !json.Valid(data) {
		return nil
	}
	return ErrorAt(gjson.ParseBytes(data))
}

// Present reports whether a JSON value holds anything.
func Present[JSON ~string | ~[]byte](value JSON) bool {
	return !slices.Contains([]string{"", "null", `""`, "{}", "[]", "false"}, string(value))
}

// wordsIn digs the message, and a status if one is given, out of the many shapes of an error body.
func wordsIn(body string, depth int) (message string, status int) {
	switch value := gjson.Parse(body); {
	case depth > 8 || !Present(body):
		return "", 0
	case !json.Valid([]byte(body)):
		return plainWords(body), 0
	case value.Type == gjson.String:
		return wordsIn(value.Str, depth+1)
	case value.IsArray():
		return wordsIn(value.Get("0").Raw, depth+1)
	}
	for _, field := range gjson.GetMany(body, "message", "error", "detail", "msg") {
		if message, status = wordsIn(field.Raw, depth+1); message != "" {
			break
		}
	}
	// OpenRouter's own message is only "Provider returned error".
	if upstream, _ := wordsIn(gjson.Get(body, "metadata.raw").Raw, depth+1); upstream != "" {
		message += ": " + upstream
	}
	for _, field := range gjson.GetMany(body, "status_code", "code") {
		if n := int(field.Int()); n >= 400 && n < 600 {
			status = cmp.Or(status, n)
		}
	}
	return cmp.Or(message, body), status
}

// plainWords returns text as it is, and of a web page only its title.
func plainWords(text string) string {
	if !strings.HasPrefix(strings.TrimSpace(text), "<") {
		return text
	}
	if title := regexp.MustCompile(`(?is)<(?:title|h1)[^>]*>([^<]+)`).FindStringSubmatch(text); title != nil {
		return "a web page titled “" + html.UnescapeString(strings.TrimSpace(title[1])) + "”"
	}
	return "a web page"
}

// numberIn returns the number that the one matching group of a pattern finds, or zero.
func numberIn(text, pattern string) int {
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		return 0
	}
	n, _ := strconv.Atoi(strings.Join(match[1:], "")) // The groups hold only digits.
	return n
}

// retryAfter returns the wait that a server asks for, in its headers or else in its words, or zero.
func retryAfter(header http.Header, text string) time.Duration {
	wait, err := time.ParseDuration(header.Get("Retry-After-Ms") + "ms")
	if err != nil {
		wait, err = time.ParseDuration(header.Get("Retry-After") + "s")
	}
	if date, dateErr := http.ParseTime(header.Get("Retry-After")); err != nil && dateErr == nil {
		wait = time.Until(date)
		err = nil
	}
	if match := regexp.MustCompile(`(?:try again|retry) in ((?:[\d.]+(?:ms|h|m|s))+)`).FindStringSubmatch(text); err != nil && match != nil {
		wait, err = time.ParseDuration(match[1])
	}
	if err != nil {
		return 0
	}
	return max(wait, time.Millisecond)
}
