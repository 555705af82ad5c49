// Package refusal is how deskhand says no: a code that scripts can rely on, then the cause
// and the next step.
package refusal

import (
	"errors"
	"fmt"
)

// Code starts the text of every refused call.
type Code string

// The codes. They are a public contract: add to them, never rename.
const (
	InvalidArgument  Code = "invalid_argument"
	NoSnapshot       Code = "no_snapshot"
	SnapshotExpired  Code = "snapshot_expired"
	StaleElement     Code = "stale_element"
	NotFound         Code = "not_found"
	Ambiguous        Code = "ambiguous"
	Disabled         Code = "disabled"
	Covered          Code = "covered"
	Interrupted      Code = "interrupted"
	TextMismatch     Code = "text_mismatch"
	Timeout          Code = "timeout"
	Unavailable      Code = "unavailable"
	AppNotAllowed    Code = "app_not_allowed"
	PasswordField    Code = "password_field"
	ApprovalRequired Code = "approval_required"
	ApprovalDenied   Code = "approval_denied"
	ToolDenied       Code = "tool_denied"
	Stopped          Code = "stopped"
)

// Error is a refusal.
type Error struct {
	Code    Code
	Message string
}

// New makes a refusal. The message gives the cause and names the next step.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

// From gives the refusal inside err. Any other error becomes Unavailable.
func From(err error) *Error {
	if refused, ok := errors.AsType[*Error](err); ok {
		return refused
	}
	return &Error{Code: Unavailable, Message: err.Error()}
}

// Is reports whether err is a refusal with this code.
func Is(err error, code Code) bool {
	refused, ok := errors.AsType[*Error](err)
	return ok && refused.Code == code
}
