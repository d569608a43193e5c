package api

import (
	"fmt"
	"net/http"
	"strings"
)

// Error is a refusal or failure in the protocol's shape.
type Error struct {
	Status  int      `json:"-"`
	Message string   `json:"error"`
	Code    string   `json:"code"`
	Details []Detail `json:"details,omitempty"`
}

// Detail names one faulty field by its dotted path, such as messages.0.role.
type Detail struct {
	Field   string `json:"field"`
	Message string `json:"message"`
}

func (e *Error) Error() string {
	if len(e.Details) == 0 {
		return e.Message
	}
	faults := make([]string, len(e.Details))
	for i, detail := range e.Details {
		faults[i] = detail.Field + " " + detail.Message
	}
	return e.Message + ": " + strings.Join(faults, "; ")
}

// Errorf builds an error with any status and code.
func Errorf(status int, code, format string, args ...any) *Error {
	return &Error{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Invalid refuses a request because of the form of one field.
func Invalid(field, message string) *Error {
	return invalid([]Detail{{field, message}})
}

func invalid(details []Detail) *Error {
	return &Error{Status: http.StatusBadRequest, Code: "validation_error", Message: "request validation failed", Details: details}
}

// Refuse rejects a well-formed request whose field cannot be honoured.
func Refuse(field, format string, args ...any) *Error {
	reason := fmt.Sprintf(format, args...)
	return Errorf(http.StatusBadRequest, "input_error", "%s: %s", field, reason)
}

// NotFound reports that the caller's scope holds no such thing.
func NotFound(format string, args ...any) *Error {
	return Errorf(http.StatusNotFound, "not_found", format, args...)
}
