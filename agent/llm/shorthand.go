package llm

import "errors"

// IsKind reports whether err is, or wraps, a server's fault of this kind.
func IsKind(err error, kind ErrorKind) bool {
	fault, ok := errors.AsType[*Error](err)
	return ok && fault.Kind == kind
}

// Message returns the tool message that holds the result.
func (r Result) Message() Message {
	return Message{Role: Tool, Parts: []Part{{Type: ResultPart, Result: &r}}}
}
