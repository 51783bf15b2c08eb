package skill

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sayso/config"
)

var (
	placeholder = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\\?\$(?:ARGUMENTS\[\d+\]|ARGUMENTS|\d+|\{CLAUDE_(?:SKILL|PROJECT)_DIR\})`)
	})
	argument = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"([^"]*)"|'([^']*)'|(\S+)`) })
	// inlineCommand is what Claude Code replaces by a command's output.
	inlineCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?:^|\\s)!`[^`\n]+`") })
)

// Slash returns the slash command that runs a skill or a command.
func (d Definition) Slash(workspace string) config.UserCommand {
	return config.UserCommand{
		Name:        d.Name,
		Description: shorten(d.Description, 100),
		Expand:      func(arguments string) string { return d.prompt(workspace, strings.TrimSpace(arguments)) },
	}
}

func (d Definition) prompt(workspace, arguments string) string {
	var words []string
	for _, match := range argument().FindAllStringSubmatch(arguments, -1) {
		words = append(words, strings.Join(match[1:], ""))
	}
	// Claude Code once counted $N from 1 and now counts from 0. Files of both kinds are about.
	first := 1
	if strings.Contains(strings.ReplaceAll(d.Body, "$0.", ""), "$0") {
		first = 0
	}
	unused := slices.Clone(words)
	prompt := placeholder().ReplaceAllStringFunc(d.Body, func(mark string) string {
		n, err := strconv.Atoi(strings.Trim(mark, "$ARGUMENTS[]"))
		if !strings.HasSuffix(mark, "]") {
			n -= first
		}
		switch {
		case mark[0] == '\\':
			return mark[1:]
		case mark == "${CLAUDE_SKILL_DIR}":
			return filepath.Dir(d.Path)
		case mark == "${CLAUDE_PROJECT_DIR}":
			return workspace
		case mark == "$ARGUMENTS":
			unused = nil
			return arguments
		case err == nil && n >= 0 && n < len(words):
			unused = slices.DeleteFunc(unused, func(word string) bool { return word == words[n] })
			return words[n]
		}
		return mark
	})
	if d.Kind == Skill {
		prompt = "Follow this skill. Its files are in " + filepath.Dir(d.Path) + ".\n\n" + prompt
	}
	if inlineCommand().MatchString(d.Body) {
		prompt += "\n\nWhere the text above has !`command`, run that command to see what belongs there."
	}
	if len(unused) > 0 {
		prompt += "\n\n" + arguments
	}
	return prompt
}
