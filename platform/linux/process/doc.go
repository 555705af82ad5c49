// Package process tells, from /proc, what the program behind a window is and what it is doing.
package process
