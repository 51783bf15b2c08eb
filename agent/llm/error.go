package llm

import (
	"strings"
	"time"
)

// ErrorKind says what went wrong with a request, and so what can be done about it.
type ErrorKind string

// The kinds of fault. Only Transient is worth another try as it stands.
const (
	Transient    ErrorKind = "transient"     // a rate limit, a server fault, a cut or stalled stream
	Unreachable  ErrorKind = "unreachable"   // no connection could be made
	WrongAddress ErrorKind = "wrong_address" // something answers, but not this API
	BadKey       ErrorKind = "bad_key"
	Quota        ErrorKind = "quota"
	UnknownModel ErrorKind = "unknown_model"
	Overflow     ErrorKind = "overflow" // the prompt does not fit the context window
	TooLong      ErrorKind = "too_long" // the reply passed the limit on its size, and what came of it is not worth keeping
	Refused      ErrorKind = "refused"  // the server will not take this request, for any other reason
)

// Error is a fault of a model server, or of the way to it. It never holds a key.
type Error struct {
	Kind ErrorKind
	// Status is the HTTP status, or zero for a fault before or after the headers.
	Status int
	// Window is the context window in tokens, where an Overflow names it.
	Window int
	// RetryAfter is how long the server asked to be left alone, or zero.
	RetryAfter time.Duration
	// Cause is what happened, Said the server's own words, and Hint what the user can do.
	Cause, Said, Hint string
}

func (e *Error) Error() string {
	text := e.Cause
	if e.Said != "" {
		text += ": " + e.Said
	}
	if e.Hint != "" {
		text = strings.TrimSuffix(text, ".") + ". " + e.Hint
	}
	return text
}
