// Package control connects running servers to the console. A server registers in the state
// folder and listens on a Unix socket that only its user can reach; Windows has those too.
// The socket tells what a server sees and does, and takes the owner's input when they take over.
package control

import (
	"time"

	"deskhand/internal/agent"
)

// Info describes a running server.
type Info struct {
	ID      string    `json:"id"`
	PID     int       `json:"pid"`
	Started time.Time `json:"started"`
	// Agent is who the server works for, and Label is that in one line.
	Agent agent.Identity `json:"agent"`
	Label string         `json:"label"`
	Handover
}

// View is one piece of news about a server's screen. Exactly one field is set.
type View struct {
	// Desktop comes first, and again whenever the desktop opens or is lost.
	Desktop *Desktop `json:"desktop,omitempty"`
	// Frame is a JPEG of the whole screen.
	Frame   []byte   `json:"frame,omitempty"`
	Pointer *Pointer `json:"pointer,omitempty"`
}

// Desktop says which desktop a server drives.
type Desktop struct {
	// Name is empty while the server has opened none.
	Name string `json:"name"`
	// Problem says why an open desktop cannot be shown.
	Problem string `json:"problem,omitempty"`
}

// Pointer is where the agent points, as fractions of the screen's width and height.
type Pointer struct {
	X       float64 `json:"x"`
	Y       float64 `json:"y"`
	Pressed bool    `json:"pressed"`
}

// Event says that a server has changed the shared state, so that the console reads it at
// once. The details are in the store.
type Event string

// The events.
const (
	Acted         Event = "acted"
	ApprovalAsked Event = "approval-asked"
	ApprovalEnded Event = "approval-ended"
	// HandoverChanged: the registration has news of who has the desktop.
	HandoverChanged Event = "handover-changed"
)

// topic is the one JSON value that a client sends. JSON values of the topic's type come back
// until either side hangs up.
type topic string

const (
	screenTopic topic = "screen"
	eventsTopic topic = "events"
)
