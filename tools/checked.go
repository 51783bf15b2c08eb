package tools

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// leastBound is the size below which a result is left as its tool made it: cutting it again would lose how to go on.
const leastBound = 600

const (
	// remarks are the arguments in which models explain a call to a person.
	remarks = "description explanation justification reason reasoning thought instruction instructions intent summary"
	// decisive are parts of the names of arguments that say where or how to act. Acting without one could do harm.
	decisive = "dir cwd pwd path folder file append insert mode overwrite dry preview background env input args stdin " +
		"line range regex count occurrence replace method body data"
)

func isDecisive(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(strings.Fields(decisive), func(part string) bool { return strings.Contains(name, part) })
}

// checked holds a tool to what is promised of all: no argument is passed over in silence,
// a failure is an *Error, and nothing that the model reads is over the limit on one result.
type checked struct{ Tool }

func (t checked) Plan(env *Env, args Args) (Plan, error) {
	args = args.tracked()
	plan, err := t.Tool.Plan(env, args)
	if err != nil {
		return Plan{}, env.bounded(AsError(err))
	}
	note, err := t.noteOn(args.unread)
	if err != nil {
		return Plan{}, err
	}
	run := plan.Run
	plan.Run = func(ctx context.Context, output func(string)) (Result, error) {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		result, err := run(ctx, output)
		if err != nil && ctx.Err() == nil {
			fault := env.bounded(AsError(err))
			fault.Message += note
			return result, fault
		}
		result.Output = env.fit(result.Output, 0) + note
		if len(result.Files) > 0 {
			result.Files[len(result.Files)-1].Output += note
		}
		return result, err
	}
	return plan, nil
}

// noteOn words the arguments that a tool did not look at. It fails if the call is not to run without them.
func (t checked) noteOn(unread map[string]bool) (string, error) {
	definition := t.Definition()
	if definition.Effect == Calls { // The server gets them all.
		return "", nil
	}
	var names []string
	for _, name := range slices.Sorted(maps.Keys(unread)) {
		if slices.Contains(strings.Fields(remarks), name) {
			continue
		}
		if definition.Effect != Reads && unread[name] && isDecisive(name) {
			return "", Errorf("%s has no argument %.40q, so nothing was done. Send the call again without it.", definition.Name, name)
		}
		names = append(names, fmt.Sprintf("%.30q", name))
	}
	if len(names) == 0 {
		return "", nil
	}
	const most = 8
	if len(names) > most {
		names = append(names[:most], "and more")
	}
	return "\n[Not understood, and so not used: " + strings.Join(names, ", ") + "]", nil
}

func (e *Env) bounded(fault *Error) *Error {
	return &Error{Kind: fault.Kind, Message: e.fit(fault.Message, len(fault.Kind)+len("[] "))}
}

// fit bounds a text only if it would be over the limit along with some more bytes.
func (e *Env) fit(text string, more int) string {
	maxLines, maxBytes := e.Limits()
	if len(text)+more <= max(maxBytes, leastBound) {
		return text
	}
	return Bound(text, maxLines, maxBytes-more)
}
