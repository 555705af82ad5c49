package dsh

import (
	"encoding/json"

	"deskhand/attention"
	"deskhand/safety"
)

// protocol rises with each change that an installed plugin could not follow. It must equal
// the one in plugin/bridge.js; plugin/types.d.ts has the same messages.
const protocol = 1

// message is a line from the plugin. One with an ID gets a reply with that ID.
type message struct {
	Type string `json:"type"`
	ID   int    `json:"id"`

	Protocol int                     `json:"protocol"` // hello
	PID      int                     `json:"pid"`
	Sessions []attention.LiveSession `json:"sessions"` // sessions
	Event    event                   `json:"event"`    // event
	Tools    []safety.ToolInfo       `json:"tools"`    // tools
	Tool     string                  `json:"tool"`     // check, held
	Input    json.RawMessage         `json:"input"`
	Cwd      string                  `json:"cwd"`
	Text     string                  `json:"text"`
	Approval string                  `json:"approval"` // settled, decide
	Allow    bool                    `json:"allow"`
}

// reply is a line to the plugin.
type reply struct {
	ID      int           `json:"id,omitempty"`
	Ping    bool          `json:"ping,omitempty"`
	Rules   *safety.Rules `json:"rules,omitempty"`
	Refusal string        `json:"refusal,omitempty"`
	// Question is for dsh's prompt. The owner's yes to it overrules Refusal.
	Question string `json:"question,omitempty"`
	Held     *held  `json:"held,omitempty"`
	Answered bool   `json:"answered,omitempty"` // the approval did not expire
	Level    string `json:"level,omitempty"`
}

// held is a pending approval, for dsh's prompt.
type held struct {
	ID       string `json:"id"`
	Question string `json:"question"`
}
