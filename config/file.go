package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// version is the newest format of config.toml that this sayso reads.
const version = 1

// file is the content of one config.toml. Its tags are the one list of settings.
type file struct {
	Version       int                     `toml:"version"`
	Provider      string                  `toml:"provider"`
	BaseURL       address                 `toml:"base_url"`
	Model         string                  `toml:"model"`
	API           apiName                 `toml:"api"`
	Effort        word                    `toml:"effort"`
	ContextWindow int                     `toml:"context_window"`
	StallTimeout  int                     `toml:"stall_timeout"`
	Mode          Mode                    `toml:"mode"`
	MaxSteps      int                     `toml:"max_steps"`
	Allow         []string                `toml:"allow"`
	Deny          []string                `toml:"deny"`
	AddDirs       []string                `toml:"add_dirs"`
	Checks        []string                `toml:"checks"`
	Charset       word                    `toml:"charset"`
	Theme         themeName               `toml:"theme"`
	Notify        *bool                   `toml:"notify"`
	Mouse         *bool                   `toml:"mouse"`
	DebugLog      string                  `toml:"debug_log"`
	Providers     map[string]providerFile `toml:"providers"`
	MCP           map[string]MCPServer    `toml:"mcp"`
	Keys          keysFile                `toml:"keys"`
}

type keysFile struct {
	Review       map[string]keyList `toml:"review"`
	Conversation map[string]keyList `toml:"conversation"`
}

// keyList may be written as a list, or as one key.
type keyList []string

type providerFile struct {
	BaseURL address              `toml:"base_url"`
	API     apiName              `toml:"api"`
	KeyEnv  variableName         `toml:"api_key_env"`
	Headers map[string]string    `toml:"headers"`
	Body    map[string]any       `toml:"body"`
	Models  map[string]modelFile `toml:"models"`
}

type modelFile struct {
	ContextWindow int        `toml:"context_window"`
	MaxOutput     int        `toml:"max_output"`
	Effort        word       `toml:"effort"`
	Prices        pricesFile `toml:"prices"`
}

type pricesFile struct {
	Input       float64 `toml:"input"`
	CachedInput float64 `toml:"cached_input"`
	Output      float64 `toml:"output"`
}

// SettingNames lists every setting by its dotted name, with NAME where the user chooses one.
func SettingNames() []string { return namesIn(reflect.TypeFor[file](), "") }

func namesIn(table reflect.Type, prefix string) []string {
	var names []string
	for field := range table.Fields() {
		name := prefix + field.Tag.Get("toml")
		switch t := field.Type; {
		case t.Kind() == reflect.Struct:
			names = append(names, namesIn(t, name+".")...)
		case t.Kind() == reflect.Map && t.Elem().Kind() == reflect.Struct:
			names = append(names, namesIn(t.Elem(), name+".NAME.")...)
		default:
			names = append(names, name)
		}
	}
	return names
}

// cleaner is text of a kind that has a clean form, and wrong forms.
type cleaner interface {
	clean(text string) (string, error)
}

type (
	address      string
	apiName      string
	themeName    string
	variableName string
	word         string
)

func (address) clean(text string) (string, error) { return CleanBaseURL(text) }

func (apiName) clean(text string) (string, error) {
	return oneOf(text, "an API", APIChat, APIResponses, APIAnthropic)
}

func (themeName) clean(text string) (string, error) {
	return oneOf(text, "a theme", "auto", "dark", "light", "ansi")
}

func (variableName) clean(text string) (string, error) {
	name := strings.Trim(text, "${}%")
	if !validName.MatchString(name) || len(name) > 30 && name != strings.ToUpper(name) {
		// The text is not quoted, as it is most likely the key itself.
		return "", errors.New("give the name of the variable that holds the key, such as WORK_KEY, not the key")
	}
	return name, nil
}

func (word) clean(text string) (string, error) {
	if strings.ContainsFunc(text, unicode.IsSpace) {
		return "", fmt.Errorf("%q is not one word", text)
	}
	return strings.ToLower(text), nil
}

func (Mode) clean(text string) (string, error) {
	mode, err := ParseMode(text)
	return string(mode), err
}

func oneOf(text, kind string, names ...string) (string, error) {
	if name := strings.ToLower(text); slices.Contains(names, name) {
		return name, nil
	}
	last := len(names) - 1
	return "", fmt.Errorf("%q is not %s: use %s or %s", text, kind, strings.Join(names[:last], ", "), names[last])
}

// cleaned gives text that came from a flag or a variable the treatment that it would get in a file.
func cleaned[T interface {
	~string
	cleaner
}](origin, text string) (T, error) {
	if text = strings.TrimSpace(text); text == "" {
		return "", nil
	}
	text, err := T("").clean(text)
	if err != nil {
		return "", fmt.Errorf("%s: %w", origin, err)
	}
	return T(text), nil
}
