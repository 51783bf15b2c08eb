package config

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// maxProblems bounds what is reported of one file.
const maxProblems = 10

// decoder fills a file from parsed TOML. Unlike the library's own it goes on after a fault, so that every fault
// is reported at once and in the user's terms, and a project's deny rules hold whatever else is wrong beside them.
type decoder struct {
	source
	problems []error
}

// parseFile reads the text of a config.toml. The layer holds whatever was valid, even with an error.
func parseFile(path, text string) (layer, error) {
	d := decoder{source: source{path: path, text: text}}
	var tree map[string]any
	if err := toml.Unmarshal([]byte(text), &tree); err != nil {
		return layer{}, d.syntaxError(err)
	}
	d.index()
	l := layer{origin: d.origin, fromFile: true}
	d.fill(reflect.ValueOf(&l.file).Elem(), tree, nil)
	if l.Version > version {
		return l, fmt.Errorf("%s: version %d needs a newer sayso; this one reads up to version %d",
			d.origin("version"), l.Version, version)
	}
	for _, name := range slices.Sorted(maps.Keys(l.MCP)) {
		if err := l.MCP[name].check(); err != nil && len(d.problems) == 0 {
			d.fail([]string{"mcp", name}, "%v", err)
		}
	}
	return l, errors.Join(d.problems...)
}

func (d *decoder) fail(key []string, format string, args ...any) {
	if len(d.problems) < maxProblems {
		message := fmt.Sprintf(format, args...)
		d.problems = append(d.problems, fmt.Errorf("%s: %s: %s", d.origin(key...), strings.Join(key, "."), message))
	}
}

// fill stores a TOML value in a field of the settings.
func (d *decoder) fill(field reflect.Value, value any, key []string) {
	switch field.Kind() {
	case reflect.Pointer:
		field.Set(reflect.New(field.Type().Elem()))
		d.fill(field.Elem(), value, key)
	case reflect.Interface:
		field.Set(reflect.ValueOf(value))
	case reflect.Struct, reflect.Map:
		d.fillTable(field, value, key)
	case reflect.Slice:
		d.fillList(field, value, key)
	case reflect.String:
		d.fillText(field, value, key)
	case reflect.Bool:
		on, ok := value.(bool)
		d.expect(ok, key, "true or false, without quotes", value)
		field.SetBool(on)
	case reflect.Int:
		n, ok := value.(int64)
		if d.expect(ok && n > 0 && n <= math.MaxInt32, key, "a whole number above 0, without quotes", value) {
			field.SetInt(n)
		}
	case reflect.Float64:
		x, ok := value.(float64)
		if n, whole := value.(int64); whole {
			x, ok = float64(n), true
		}
		if d.expect(ok && x >= 0 && !math.IsInf(x, 0), key, "a number such as 0.5, without quotes", value) {
			field.SetFloat(x)
		}
	}
}

func (d *decoder) expect(ok bool, key []string, wanted string, value any) bool {
	if !ok {
		d.fail(key, "needs %s, not %s", wanted, describe(value))
	}
	return ok
}

// describe never quotes text, which may be a key.
func describe(value any) string {
	switch value.(type) {
	case string:
		return "text"
	case []any:
		return "a list"
	case map[string]any:
		return "a table"
	}
	return fmt.Sprint(value)
}

func (d *decoder) fillText(field reflect.Value, value any, key []string) {
	text, ok := value.(string)
	d.expect(ok, key, "text in quotes", value)
	text = strings.TrimSpace(text)
	if kind, ok := reflect.TypeAssert[cleaner](field); ok && text != "" {
		var err error
		if text, err = kind.clean(text); err != nil {
			d.fail(key, "%v", err)
		}
	}
	field.SetString(text)
}

func (d *decoder) fillList(field reflect.Value, value any, key []string) {
	const wanted = `a list of texts, such as ["a", "b"]`
	if text, ok := value.(string); ok && field.Type() == reflect.TypeFor[keyList]() {
		value = []any{text}
	}
	items, ok := value.([]any)
	d.expect(ok, key, wanted, value)
	for _, item := range items {
		if text, ok := item.(string); d.expect(ok, key, wanted, item) {
			field.Set(reflect.Append(field, reflect.ValueOf(text)))
		}
	}
}

func (d *decoder) fillTable(table reflect.Value, value any, key []string) {
	entries, ok := value.(map[string]any)
	if !d.expect(ok, key, "a table", value) {
		return
	}
	if table.Kind() == reflect.Map {
		table.Set(reflect.MakeMap(table.Type()))
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		inner := append(slices.Clip(key), name)
		if table.Kind() == reflect.Map {
			entry := reflect.New(table.Type().Elem()).Elem()
			d.fill(entry, entries[name], inner)
			table.SetMapIndex(reflect.ValueOf(name), entry)
		} else if i := slices.Index(tagsOf(table.Type()), name); i >= 0 {
			d.fill(table.Field(i), entries[name], inner)
		} else {
			d.fail(inner, "no such setting; %s", advice(table.Type(), name, entries[name]))
		}
	}
}

func tagsOf(table reflect.Type) []string {
	var tags []string
	for field := range table.Fields() {
		tags = append(tags, field.Tag.Get("toml"))
	}
	return tags
}

// advice guesses what was meant by a name that a table does not have.
func advice(table reflect.Type, name string, value any) string {
	_, isTable := value.(map[string]any)
	switch guess := nearest(name, tagsOf(table)); {
	case name == "api_key":
		return "keys stay out of settings: name a variable with api_key_env under [providers.NAME], or set SAYSO_API_KEY"
	case slices.Contains([]string{"temperature", "top_p", "seed"}, name):
		return "put it in the provider's body, as in body = { temperature = 0.2 } under [providers.NAME]"
	case slices.Contains(tagsOf(reflect.TypeFor[file]()), name):
		return "it belongs at the top of the file, above the first [table]"
	case isTable && table == reflect.TypeFor[modelFile]() && distance(name, guess) > 2:
		return `a model's name with a dot needs quotes, as in models."gpt-4.1"`
	case distance(strings.ToLower(name), guess) > len(name)/3+1 && !strings.Contains(guess, name):
		return "those here are " + strings.Join(tagsOf(table), ", ")
	default:
		return fmt.Sprintf("the nearest is %q", guess)
	}
}
