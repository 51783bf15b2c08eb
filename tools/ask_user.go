package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
)

// What a person can be expected to read and choose from.
const (
	maxOptions       = 10
	maxQuestionBytes = 8000
)

type askUser struct{}

func (askUser) Definition() Definition {
	return Definition{
		Name:        "ask_user",
		Effect:      Asks,
		Description: "Ask the user one question. They pick an option or type an answer.",
		Parameters: json.RawMessage(`{"type":"object","properties":{"question":{"type":"string"},` +
			`"options":{"type":"array","items":{"type":"string"}}},"required":["question"]}`),
	}
}

func (askUser) Plan(env *Env, args Args) (Plan, error) {
	question, questionErr := args.String("question")
	options, optionsErr := args.Strings("options")
	if err := cmp.Or(questionErr, optionsErr); err != nil {
		return Plan{}, err
	}
	question = strings.TrimSpace(question)
	options = slices.DeleteFunc(options, func(option string) bool { return strings.TrimSpace(option) == "" })
	switch {
	case question == "":
		return Plan{}, Errorf("The question is empty. Send the call again with one.")
	case len(options) > maxOptions || len(question)+len(strings.Join(options, "")) > maxQuestionBytes:
		return Plan{}, Errorf("A question may have %d options, and %d bytes with them. Ask a shorter one.", maxOptions, maxQuestionBytes)
	}
	return Plan{Run: func(ctx context.Context, _ func(string)) (Result, error) {
		if env.Ask == nil {
			return Result{}, &Error{PermissionError, "The user cannot be asked here."}
		}
		return env.Ask(ctx, question, options), nil
	}}, nil
}
