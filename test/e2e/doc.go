// Package e2e holds the tests that drive the real binary over stdio, against real
// applications on a display of their own. Each takes its truth from the application.
package e2e
