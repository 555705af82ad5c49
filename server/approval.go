package server

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"deskhand/safety"
)

const (
	// questionKey names our one question among a result's input requests.
	questionKey = "approval"
	// actReserve is what a question leaves of the call's time, to act on a yes.
	actReserve = 8 * time.Second
	// answerPoll is how soon an answer given in the console or a terminal is noticed.
	answerPoll = 250 * time.Millisecond
)

// formField is one property of a form's schema.
type formField struct {
	Type        string         `json:"type"`
	Title       string         `json:"title"`
	Description string         `json:"description,omitempty"`
	Enum        []safety.Scope `json:"enum,omitempty"`
	Default     safety.Scope   `json:"default,omitempty"`
}

// questionFor makes the form for a held action. It always has a field, because some hosts
// accept an empty form without asking anybody.
func questionFor(held *safety.Held) mcp.ElicitationParams {
	fields := map[string]formField{"allow": {Type: "boolean", Title: "Allow this once"}}
	if held.Offer != nil {
		fields["allow"] = formField{Type: "boolean", Title: "Allow this"}
		fields["scope"] = formField{
			Type: "string", Title: "For how long", Enum: []safety.Scope{safety.Once, safety.ForSession}, Default: safety.Once,
			Description: "once: only this action. session: also " + held.Offer.String() + ", until this session ends",
		}
	}
	properties, _ := json.Marshal(fields) // it holds only text
	schema := json.RawMessage(`{"type":"object","properties":` + string(properties) + `,"required":["allow"]}`)
	return mcp.ElicitationParams{Message: held.Prompt, RequestedSchema: schema}
}

// handler runs calls, and puts a held action to the user where the host can ask. The call
// has returned by then, so the desktop is free; after an answer it is simply made again.
type handler struct {
	box   Toolbox
	forms *forms
	// serving ends with the server, and so outlasts a call.
	serving context.Context
}

func (h handler) call(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	h.box.introduce(clientName(ctx))
	arguments, err := json.Marshal(request.GetRawArguments())
	if err != nil {
		return nil, err
	}
	// From protocol 2026-07-28 on, the host repeats the call with the answer attached.
	unanswered := ""
	if id := request.Params.RequestState; id != "" && !h.decide(ctx, id, mcpserver.ElicitationResponse(request.Params.InputResponses, questionKey)) {
		unanswered = id
	}
	for {
		result, err := h.box.Call(ctx, request.Params.Name, arguments)
		held, isHeld := errors.AsType[*safety.Held](err)
		if !isHeld || held.ID == unanswered || !canAsk(ctx) {
			return toolResult(result, err), nil
		}
		question := questionFor(held)
		if mcpserver.IsModernRequest(ctx) {
			return mcpserver.NewInputRequestBuilder(held.ID).Elicit(questionKey, question).ToolResult(), nil
		}
		if !h.ask(ctx, held.ID, question) {
			return toolResult(result, err), nil
		}
	}
}

// canAsk reports whether the host can show a form.
func canAsk(ctx context.Context) bool {
	var capabilities mcp.ClientCapabilities
	if info := mcpserver.RequestProtocolInfoFromContext(ctx); info != nil && info.ClientCapabilities != nil {
		capabilities = *info.ClientCapabilities
	} else if session, ok := mcpserver.ClientSessionFromContext(ctx).(mcpserver.SessionWithClientInfo); ok {
		capabilities = session.GetClientCapabilities()
	}
	asks := capabilities.Elicitation
	return asks != nil && (asks.Form != nil || asks.URL == nil)
}

// declinesUnasked reports whether the host is Codex, which under approval_policy "never" declines
// every form without showing it. There, only a form that comes back unticked is the owner's no.
func declinesUnasked(ctx context.Context) bool {
	return clientName(ctx) == "codex-mcp-client"
}

// ask reports whether the owner answered in time, here or anywhere else. The form is withdrawn
// when the call stops waiting for it.
func (h handler) ask(ctx context.Context, id string, question mcp.ElicitationParams) bool {
	deadline, _ := ctx.Deadline()
	asking, stop := context.WithDeadline(ctx, deadline.Add(-actReserve))
	defer stop()
	form := h.forms.show(question)
	for {
		select {
		case answer := <-form.answer:
			return h.decide(ctx, id, answer) || ctx.Err() == nil && !h.pending(ctx, id)
		case <-time.After(answerPoll):
			if !h.pending(ctx, id) {
				form.withdraw("The question was answered elsewhere, or has expired.")
				form.forget()
				return true
			}
		case <-asking.Done():
			form.withdraw("The call has stopped waiting. Answer in deskhand's console, or with `" + h.box.Settings.Home().Command("approve "+id) + "`.")
			go h.awaitLateAnswer(context.WithoutCancel(ctx), id, form)
			return false
		}
	}
}

// awaitLateAnswer records an answer that crossed the withdrawal, or that comes from a host which
// leaves its form up. The model's next try then finds it.
func (h handler) awaitLateAnswer(ctx context.Context, id string, form form) {
	defer form.forget()
	for h.pending(ctx, id) {
		select {
		case answer := <-form.answer:
			h.decide(ctx, id, answer)
			return
		case <-time.After(answerPoll):
		case <-h.serving.Done():
			return
		}
	}
}

func (h handler) pending(ctx context.Context, id string) bool {
	approvals, err := h.box.Guard.Pending(ctx)
	return err != nil || slices.ContainsFunc(approvals, func(a safety.Approval) bool { return a.ID == id })
}

// decide records the user's answer. A dismissed form is none: the approval stays open.
func (h handler) decide(ctx context.Context, id string, answer *mcp.ElicitationResult) bool {
	if answer == nil || answer.Action == mcp.ElicitationResponseActionCancel ||
		answer.Action == mcp.ElicitationResponseActionDecline && declinesUnasked(ctx) {
		return false
	}
	var form struct {
		Allow bool         `json:"allow"`
		Scope safety.Scope `json:"scope"`
	}
	content, err := json.Marshal(answer.Content)
	allow := answer.Action == mcp.ElicitationResponseActionAccept && err == nil && json.Unmarshal(content, &form) == nil && form.Allow
	if err := h.box.Guard.Answer(ctx, id, allow, form.Scope, "host"); err != nil {
		slog.Warn("could not record the owner's answer", "approval", id, "error", err)
		return false
	}
	return true
}
