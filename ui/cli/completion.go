package cli

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"sayso/config"
)

// option is a flag, as completions and the manual page describe it.
type option struct {
	long, short, help string
	// value is the placeholder for its value, or empty for a switch.
	value   string
	repeats bool
	// choices are the values worth offering.
	choices []string
}

// The placeholders whose values a shell looks up.
const (
	valueDir     = "DIR"
	valueFile    = "FILE"
	valueSession = "ID"
)

func describeOptions() (options []option) {
	choices := map[string][]string{
		"api":    {config.APIChat, config.APIResponses, config.APIAnthropic},
		"effort": config.Efforts,
	}
	for _, mode := range config.Modes {
		choices["mode"] = append(choices["mode"], string(mode))
	}
	for _, provider := range config.Providers() {
		if provider.Name != config.CustomProvider {
			choices["provider"] = append(choices["provider"], provider.Name)
		}
	}
	new(invocation).flagSet().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			o := option{long: flag.Name, short: flag.Shorthand, repeats: flag.Value.Type() == "stringArray", choices: choices[flag.Name]}
			o.value, o.help = pflag.UnquoteUsage(flag)
			options = append(options, o)
		}
	})
	return options
}

func (o option) spellings() []string {
	if o.short == "" {
		return []string{"--" + o.long}
	}
	return []string{"-" + o.short, "--" + o.long}
}

func completers() map[string]func() string {
	return map[string]func() string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}
}

func shellNames() string { return strings.Join(slices.Sorted(maps.Keys(completers())), " ") }

func (inv *invocation) printCompletion() error {
	script, ok := completers()[strings.ToLower(inv.prompt())]
	if !ok {
		return usagef("name one of the shells bash, zsh and fish, as in `sayso completion bash`")
	}
	_, err := os.Stdout.WriteString(script())
	return err
}

// bashScript keeps to bash 3.2, which macOS has, and does not need the bash-completion package.
const bashScript = `# bash completion for sayso
_sayso() {
	local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} words= paths= found
	# bash splits --mode=ask into three words.
	if [[ $word == = ]]; then
		word=
	elif [[ $previous == = ]]; then
		previous=${COMP_WORDS[COMP_CWORD-2]}
	fi
	case $previous in
%s	completion) words='%s' ;;
	*) if [[ $word == -* ]]; then words='%s'; else words='%s'; fi ;;
	esac
	COMPREPLY=()
	if [[ $paths ]]; then
		compopt -o filenames 2>/dev/null
		while IFS= read -r found; do COMPREPLY+=("$found"); done < <(compgen "$paths" -- "$word")
	else
		COMPREPLY=($(compgen -W "$words" -- "$word"))
	fi
}
complete -F _sayso sayso
`

func bashCompletion() string {
	var cases strings.Builder
	var flags, names []string
	for _, o := range describeOptions() {
		flags = append(flags, "--"+o.long)
		action := "words='" + strings.Join(o.choices, " ") + "'"
		switch o.value {
		case "":
			continue
		case valueDir:
			action = "paths=-d"
		case valueFile:
			action = "paths=-f"
		case valueSession:
			action = "words=$(sayso sessions 2>/dev/null | cut -d' ' -f1)"
		}
		fmt.Fprintf(&cases, "\t%s) %s ;;\n", strings.Join(o.spellings(), "|"), action)
	}
	for _, sub := range subcommands() {
		names = append(names, sub.name)
	}
	return fmt.Sprintf(bashScript, cases.String(), shellNames(), strings.Join(flags, " "), strings.Join(names, " "))
}

// zshScript works both as a file on fpath and when it is sourced.
const zshScript = `#compdef sayso

_sayso_sessions() {
	local -a sessions=(${(f)"$(sayso sessions 2>/dev/null)"})
	sessions=("${(@)sessions/  /:}")
	_describe session sessions
}

_sayso() {
	local context state state_descr line
	local -A opt_args
	local -a subcommands=(
%s	)
	_arguments -s -S \
%s		'1: :->first' '*: :->rest' && return
	case $state in
	first) _describe command subcommands ;;
	rest) [[ $line[1] == completion ]] && compadd %s ;;
	esac
}

if [[ $funcstack[1] == _sayso ]]; then
	_sayso "$@"
else
	compdef _sayso sayso
fi
`

func zshCompletion() string {
	quote := func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
	escape := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
	var names, specs strings.Builder
	for _, sub := range subcommands() {
		fmt.Fprintf(&names, "\t\t%s\n", quote(sub.name+":"+sub.summary))
	}
	for _, o := range describeOptions() {
		for _, spelling := range o.spellings() {
			spec := "(" + strings.Join(o.spellings(), " ") + ")" + spelling
			if o.repeats {
				spec = "*" + spelling
			}
			switch {
			case o.value == "":
			case strings.HasPrefix(spelling, "--"):
				spec += "="
			default:
				spec += "+"
			}
			fmt.Fprintf(&specs, "\t\t%s \\\n", quote(spec+"["+escape.Replace(o.help)+"]"+zshValue(o)))
		}
	}
	return fmt.Sprintf(zshScript, names.String(), specs.String(), shellNames())
}

func zshValue(o option) string {
	action := " "
	switch {
	case o.value == "":
		return ""
	case o.value == valueDir:
		action = "_files -/"
	case o.value == valueFile:
		action = "_files"
	case o.value == valueSession:
		action = "_sayso_sessions"
	case len(o.choices) > 0:
		action = "(" + strings.Join(o.choices, " ") + ")"
	}
	return ":" + strings.ToLower(o.value) + ":" + action
}

func fishCompletion() string {
	quote := func(s string) string { return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(s) + "'" }
	lines := []string{"-f"}
	var names []string
	for _, sub := range subcommands() {
		names = append(names, sub.name)
	}
	first := quote("not __fish_seen_subcommand_from " + strings.Join(names, " "))
	for _, sub := range subcommands() {
		lines = append(lines, fmt.Sprintf("-n %s -a %s -d %s", first, sub.name, quote(sub.summary)))
	}
	lines = append(lines, "-n '__fish_seen_subcommand_from completion' -a "+quote(shellNames()))
	for _, o := range describeOptions() {
		line := "-l " + o.long
		if o.short != "" {
			line += " -s " + o.short
		}
		switch o.value {
		case "":
		case valueDir:
			line += " -x -a '(__fish_complete_directories)'"
		case valueFile:
			line += " -r -F"
		case valueSession:
			line += " -x -a " + quote(`(sayso sessions 2>/dev/null | string replace "  " \t)`)
		default:
			line += " -x -a " + quote(strings.Join(o.choices, " "))
		}
		lines = append(lines, line+" -d "+quote(o.help))
	}
	return "# fish completion for sayso\ncomplete -c sayso " + strings.Join(lines, "\ncomplete -c sayso ") + "\n"
}
