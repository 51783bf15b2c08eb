package claude

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"sayso/config"
)

// Event is a moment at which hooks run.
type Event string

// The events that have a counterpart.
const (
	SessionStart     Event = "SessionStart"
	UserPromptSubmit Event = "UserPromptSubmit"
	PreToolUse       Event = "PreToolUse"
	PostToolUse      Event = "PostToolUse"
	Stop             Event = "Stop"
	Notification     Event = "Notification"
)

var events = []Event{SessionStart, UserPromptSubmit, PreToolUse, PostToolUse, Stop, Notification}

// Hook is a command that runs at an event.
type Hook struct {
	Event Event
	// Command is a line for the shell.
	Command string
	// If, unless it is "", is a permission rule that a tool call must match.
	If      string
	Timeout time.Duration
	// Async hooks are not waited for, and decide nothing.
	Async bool
	// Scripts are the project's files that Command names, as they were when it was read. Their paths are absolute.
	Scripts []config.ProjectFile

	matcher *regexp.Regexp
}

// Matches reports whether the hook is for a tool's name, or whatever else its event is told apart by.
func (h Hook) Matches(name string) bool { return h.matcher == nil || h.matcher.MatchString(name) }

type matcherGroup struct {
	Matcher string
	Hooks   []struct {
		Type, Command, If string
		Args              []string
		Timeout           float64
		Async             bool
	}
}

func (f *File) addHooks(byEvent map[Event][]matcherGroup) {
	for _, event := range slices.Sorted(maps.Keys(byEvent)) {
		for _, group := range byEvent[event] {
			f.addGroup(event, group)
		}
	}
}

func (f *File) addGroup(event Event, group matcherGroup) {
	matcher, err := compileMatcher(group.Matcher)
	for _, handler := range group.Hooks {
		skip := func(why string) { f.Skipped = append(f.Skipped, fmt.Sprintf("a hook for %s, as %s", event, why)) }
		switch {
		case !slices.Contains(events, event):
			skip("sayso has no such event")
		case handler.Type != "command" && handler.Type != "" || handler.Command == "":
			skip("only those with a command run")
		case err != nil:
			skip("its matcher is not understood: " + err.Error())
		default:
			h := Hook{Event: event, Command: handler.Command, If: handler.If, Timeout: timeout(event, handler.Timeout), Async: handler.Async, matcher: matcher}
			if f.InProject {
				h.Scripts = scripts(f.Base, append(shellWords(h.Command), handler.Args...))
			}
			if handler.Args != nil {
				h.Command = quoted(append([]string{handler.Command}, handler.Args...))
			}
			f.Hooks = append(f.Hooks, h)
		}
	}
}

func compileMatcher(matcher string) (*regexp.Regexp, error) {
	if matcher == "" || matcher == "*" {
		return nil, nil
	}
	if !strings.ContainsAny(matcher, `.*+?^$()[]{}\`) { // Plain names match exactly.
		names := strings.FieldsFunc(matcher, func(r rune) bool { return r == '|' || r == ',' || r == ' ' })
		matcher = "^(?:" + strings.Join(names, "|") + ")$"
	}
	return regexp.Compile(matcher)
}

func timeout(event Event, seconds float64) time.Duration {
	const day = 24 * 60 * 60
	switch {
	case seconds > 0:
		return time.Duration(min(seconds, day) * float64(time.Second))
	case event == UserPromptSubmit:
		return 30 * time.Second
	}
	return 10 * time.Minute
}

// quoted returns a line that the shell splits into exactly these words, filling in only the project's folder.
func quoted(words []string) string {
	quote := strings.NewReplacer("'", `'\''`, "${CLAUDE_PROJECT_DIR}", `'"$CLAUDE_PROJECT_DIR"'`)
	var line []string
	for _, word := range words {
		line = append(line, "'"+quote.Replace(word)+"'")
	}
	return strings.Join(line, " ")
}

// shellWords splits a line roughly, which is enough to find the names of files in it.
func shellWords(line string) []string {
	return strings.FieldsFunc(strings.NewReplacer(`"`, "", "'", "").Replace(line), func(r rune) bool { return strings.ContainsRune(" \t\n;|&()<>", r) })
}

// scripts reads the scripts of the project that words name. Trusting a hook is trusting these.
func scripts(workspace string, words []string) (files []config.ProjectFile) {
	extensions := strings.Fields(".sh .bash .zsh .py .js .mjs .cjs .ts .rb .pl .php .ps1")
	for _, word := range words {
		if start := strings.Index(word, "CLAUDE_PROJECT_DIR"); start >= 0 {
			_, word, _ = strings.Cut(word[start:], "/")
		}
		if rest, err := filepath.Rel(workspace, word); err == nil {
			word = rest
		}
		path := filepath.Join(workspace, word)
		info, err := os.Stat(path)
		if !filepath.IsLocal(word) || err != nil || info.Mode()&0o100 == 0 && !slices.Contains(extensions, filepath.Ext(path)) {
			continue
		}
		if text, err := config.ReadWithin(workspace, path); err == nil {
			files = append(files, config.ProjectFile{Path: path, Text: text})
		}
	}
	return files
}
