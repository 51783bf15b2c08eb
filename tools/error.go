package tools

import (
	"errors"
	"fmt"
	"io/fs"

	"sayso/tools/workspace"
)

// ErrorKind tells a model whether to try again.
type ErrorKind string

// The kinds of error.
const (
	ToolError       ErrorKind = "tool"       // another try could work
	PermissionError ErrorKind = "permission" // it could not
)

// Error is a failure that goes back to the model as a result. Message says what to do next.
type Error struct {
	Kind    ErrorKind
	Message string
}

func (e *Error) Error() string { return "[" + string(e.Kind) + "] " + e.Message }

// Errorf returns a ToolError.
func Errorf(format string, args ...any) *Error {
	return &Error{Kind: ToolError, Message: fmt.Sprintf(format, args...)}
}

// AsError words any error for the model. It returns nil for nil.
func AsError(err error) *Error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if e, ok := errors.AsType[*workspace.BoundaryError](err); ok {
		if e.Git {
			return &Error{PermissionError, e.Error() + ". Use a git command instead."}
		}
		return &Error{PermissionError, e.Error() + ". Stay inside it, or ask the user to add the folder with /add-dir or --add-dir."}
	}
	switch {
	case errors.Is(err, fs.ErrPermission):
		return &Error{PermissionError, err.Error() + ". Do not work round this; tell the user if it is needed."}
	case errors.As(err, new(*workspace.StaleError)):
		return Errorf("%v, so nothing was written. Read again, then redo the change.", err)
	case errors.As(err, new(*workspace.TooLargeError)):
		return Errorf("%v. Use bash to change it; read_file and grep work at any size.", err)
	}
	return Errorf("%v", err)
}
