// Package apps finds and starts the applications of a freedesktop.org system, from their
// desktop entries: https://specifications.freedesktop.org/desktop-entry-spec/latest/
package apps
