package named

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"time"

	"deskhand/internal/agent"
	"deskhand/internal/refusal"
	"deskhand/safety"
	"deskhand/tools"
)

// A connection carries three lines of JSON: the session's Record, a request and its reply.
// Anything further from the client, or its hanging up, cancels the request.

// greetLimit is how long a session may take to greet before it counts as frozen. It needs no lock to do so.
const greetLimit = 10 * time.Second

// request has at most one field set. With none, it asks for the status.
// Other versions ask for that and for the end, so those keep their form.
type request struct {
	Call *call `json:"call,omitempty"`
	// Attach gets no reply. It counts the client as present until it hangs up.
	Attach *safety.Host `json:"attach,omitempty"`
	End    *end         `json:"end,omitempty"`
}

type call struct {
	Tool string `json:"tool"`
	// Arguments are bytes, since they may not be JSON, and the tool has the words for that.
	Arguments []byte       `json:"arguments"`
	Deadline  time.Time    `json:"deadline,omitzero"`
	Caller    agent.Caller `json:"caller"`
	Host      safety.Host  `json:"host"`
}

type end struct {
	Force bool   `json:"force"`
	Cause string `json:"cause,omitempty"`
}

type reply struct {
	Result  tools.Result   `json:"result,omitzero"`
	Refusal *refusal.Error `json:"refusal,omitempty"`
	Held    *safety.Held   `json:"held,omitempty"`
	// News is for the first call of a session whose forerunner did not end as asked.
	News string `json:"news,omitempty"`

	Windows int  `json:"windows,omitempty"`
	Clients int  `json:"clients,omitempty"`
	Ending  bool `json:"ending,omitempty"`
}

func replyOf(result tools.Result, err error) reply {
	if err == nil {
		return reply{Result: result}
	}
	held, _ := errors.AsType[*safety.Held](err)
	return reply{Result: result, Refusal: refusal.From(err), Held: held}
}

// outcome is what the tool gave, with the news after it.
func (r reply) outcome() (tools.Result, error) {
	text := &r.Result.Text
	if r.Refusal != nil {
		text = &r.Refusal.Message
	}
	if r.News != "" {
		*text += "\n" + r.News
	}
	switch {
	case r.Refusal == nil:
		return r.Result, nil
	case r.Held != nil:
		return r.Result, heldError{r.Refusal, r.Held}
	}
	return r.Result, r.Refusal
}

// heldError has the session's words for a held call, and the approval for a host that can ask.
type heldError struct {
	refused *refusal.Error
	held    *safety.Held
}

func (e heldError) Error() string   { return e.refused.Error() }
func (e heldError) Unwrap() []error { return []error{e.refused, e.held} }

type connection struct {
	net.Conn
	lines *bufio.Reader
}

func newConnection(conn net.Conn) *connection { return &connection{conn, bufio.NewReader(conn)} }

func send[T any](c *connection, message T) error { return json.NewEncoder(c).Encode(message) }

func receive[T any](c *connection) (message T, err error) {
	line, err := c.lines.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &message)
	}
	return message, err
}

// ask makes a request that the session answers at once.
func (c *connection) ask(r request) (reply, error) {
	if err := errors.Join(c.SetDeadline(time.Now().Add(greetLimit)), send(c, r)); err != nil {
		return reply{}, err
	}
	return receive[reply](c)
}

var errNotRunning = errors.New("it is not running")

// dial gives a connection that has been greeted.
func (f Folder) dial(ctx context.Context) (*connection, Record, error) {
	// A dead session's socket may have been in a temporary folder that is somebody else's by now.
	if !f.alive() {
		return nil, Record{}, errNotRunning
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", f.Last().Socket)
	if err != nil {
		return nil, Record{}, err
	}
	c := newConnection(conn)
	defer context.AfterFunc(ctx, func() { _ = c.Close() })()
	_ = c.SetDeadline(time.Now().Add(greetLimit)) // if it has closed, the read says so
	record, err := receive[Record](c)
	if err != nil {
		_ = c.Close()
		return nil, record, err
	}
	_ = c.SetDeadline(time.Time{})
	return c, record, nil
}

func isFrozen(err error) bool { return errors.Is(err, os.ErrDeadlineExceeded) }
