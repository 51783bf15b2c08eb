package policy

import (
	"slices"
	"strings"
)

// grammar says enough about a program's options to find its operands. Both
// fields list options, such as "-n --lines". Any other option is a harmless switch.
type grammar struct {
	// valued options take the next word, unless their value is attached.
	valued string
	// banned options write, run a program, or read a file that is not an operand.
	banned string
}

type option struct{ name, value string }

// arguments is a command's arguments, sorted.
type arguments struct {
	options  []option
	operands []word
	// beforeDashes counts the operands before --.
	beforeDashes int
}

// has reports whether any option of a list was given, perhaps shortened.
func (a arguments) has(list string) bool {
	return slices.ContainsFunc(a.options, func(o option) bool { return amongOptions(o.name, list) })
}

// only reports whether every option is on a list, in full.
func (a arguments) only(list string) bool {
	return !slices.ContainsFunc(a.options, func(o option) bool { return !oneOf(o.name, list) })
}

func amongOptions(name, list string) bool {
	for full := range strings.FieldsSeq(list) {
		if name == full || shortens(name, full) {
			return true
		}
	}
	return false
}

// sort parses args as getopt does. It returns the first option that is banned or unclear.
func (g grammar) sort(args []word) (a arguments, refused string) {
	// An option that is not known may take a value, and so turn what looks like a value, or --, into something else.
	if refused := g.spot(args, g.banned); refused != "" {
		return a, refused
	}
	a.beforeDashes = len(args)
	for i := 0; i < len(args); i++ {
		if args[i].text == "--" {
			a.beforeDashes = len(a.operands)
			a.operands = append(a.operands, args[i+1:]...)
			break
		}
		if !args[i].isFlag() {
			a.operands = append(a.operands, args[i])
			continue
		}
		options, wantsValue := g.split(args[i].text)
		for _, o := range options {
			// A shortened name may be another option in full, which takes no value.
			if amongOptions(o.name, g.valued) && !oneOf(o.name, g.valued) {
				return a, o.name
			}
		}
		if last := &options[len(options)-1]; wantsValue && i+1 < len(args) {
			if i++; args[i].glob != "" { // Which match comes first depends on the locale.
				return a, last.name
			}
			last.value = args[i].text
		}
		a.options = append(a.options, options...)
	}
	return a, ""
}

// spot returns the first option of a list that any word could be read as, wherever it stands.
func (g grammar) spot(args []word, list string) string {
	for _, arg := range args {
		if !arg.isFlag() {
			continue
		}
		options, _ := g.split(arg.text)
		for _, o := range options {
			if amongOptions(o.name, list) && !oneOf(o.name, g.valued) {
				return o.name
			}
		}
	}
	return ""
}

// split reads one word of options, and says whether the next word is the last one's value.
func (g grammar) split(text string) (options []option, wantsValue bool) {
	if strings.HasPrefix(text, "--") {
		name, value, attached := strings.Cut(text, "=")
		return []option{{name, value}}, !attached && oneOf(name, g.valued)
	}
	for i := 1; i < len(text); i++ {
		name := "-" + text[i:i+1]
		if oneOf(name, g.valued) {
			return append(options, option{name, text[i+1:]}), i+1 == len(text)
		}
		options = append(options, option{name: name})
	}
	return options, false
}
