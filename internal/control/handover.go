package control

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"time"
)

// Handover says who has a server's desktop, and whether its agent has asked for the owner.
type Handover struct {
	// Virtual: the server made the desktop, so the owner's input can be sent to it.
	Virtual bool `json:"virtual,omitempty"`
	// Taken: the owner has it, and the agent can neither act nor look.
	Taken   bool    `json:"taken,omitempty"`
	Request Request `json:"request,omitzero"`
}

// Request is what an agent has asked its owner to do. The zero value is none.
type Request struct {
	ID      string    `json:"id"`
	Message string    `json:"message"`
	Expires time.Time `json:"expires"`
}

// Input is one thing that the owner does after taking over. It is never stored or logged.
type Input struct {
	Type InputType `json:"type"`
	// X and Y are fractions of the screen's width and height.
	X float64 `json:"x,omitempty"`
	Y float64 `json:"y,omitempty"`
	// Button is 0 for the left one, 1 for the middle and 2 for the right.
	Button int `json:"button,omitempty"`
	// DX and DY are notches of the wheel; positive is right and down.
	DX int `json:"dx,omitempty"`
	DY int `json:"dy,omitempty"`
	// Key is a chord such as "ctrl+a" or, with a button or the wheel, the modifiers that are held.
	Key  string `json:"key,omitempty"`
	Text string `json:"text,omitempty"`
}

// InputType says which of an Input's fields count.
type InputType string

// The types of input.
const (
	MoveInput  InputType = "move"
	DownInput  InputType = "down"
	UpInput    InputType = "up"
	WheelInput InputType = "wheel"
	KeyInput   InputType = "key"
	TextInput  InputType = "text"
	// ReleaseInput lets go of every button and key.
	ReleaseInput InputType = "release"
	// HandBackInput ends the take-over, once all the input before it has been delivered.
	HandBackInput InputType = "handBack"
)

// Notice is what the owner is told while they have the desktop.
type Notice struct {
	// Ready: the agent has stopped, and input is being delivered.
	Ready bool `json:"ready,omitempty"`
	// Problem says why an input was not delivered or, with Ended, why the take-over failed.
	Problem string `json:"problem,omitempty"`
	// Ended is the last notice. The desktop was handed back, or taken over from somewhere else.
	Ended bool `json:"ended,omitempty"`
}

// Driver is the desktop that a server lets its owner take over.
type Driver interface {
	// TakeOver delivers inputs until the channel closes, ctx ends or the desktop is handed back.
	TakeOver(ctx context.Context, inputs <-chan Input, tell func(Notice)) error
	// HandBack ends the take-over and answers the request, whichever of them there is.
	HandBack(ctx context.Context, declined bool) error
}

const (
	takeOverTopic topic = "take-over"
	handBackTopic topic = "hand-back"
	declineTopic  topic = "decline"

	// inputBacklog is some seconds of the mouse, which a slow application may fall behind by.
	inputBacklog = 1024
)

// SetHandover lets the owner take over from driver, and tells consoles how things stand.
func (s *Server) SetHandover(driver Driver, now Handover) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	if s.driver = driver; now == s.entry.Handover || s.closed {
		return nil
	}
	s.entry.Handover = now
	defer s.Publish(HandoverChanged)
	return s.save()
}

// serveOwner carries out one of the owner's orders, and ends with a Notice that says so.
func (s *Server) serveOwner(ctx context.Context, wanted topic, in *json.Decoder, out *json.Encoder) {
	s.saving.Lock()
	driver := s.driver
	s.saving.Unlock()
	var err error
	switch {
	case driver == nil:
		err = errors.New("this server has no desktop to take over")
	case wanted == takeOverTopic:
		inputs := make(chan Input, inputBacklog)
		s.running.Go(func() { readInputs(ctx, in, inputs) })
		err = driver.TakeOver(ctx, inputs, func(n Notice) { _ = out.Encode(n) }) // a console that has gone closes inputs
	default:
		err = driver.HandBack(ctx, wanted == declineTopic)
	}
	last := Notice{Ended: true}
	if err != nil {
		last.Problem = err.Error()
	}
	_ = out.Encode(last)
}

func readInputs(ctx context.Context, in *json.Decoder, inputs chan<- Input) {
	defer close(inputs)
	for {
		var input Input
		if in.Decode(&input) != nil {
			return
		}
		select {
		case inputs <- input:
		case <-ctx.Done():
			return
		}
	}
}

// after gives the decoder of what follows a connection's topic.
func after(request *json.Decoder, conn net.Conn) *json.Decoder {
	return json.NewDecoder(io.MultiReader(request.Buffered(), conn))
}

// TakeOver sends the server what next gives, and passes on its notices, until the last of those or
// until next fails.
func (r Registration) TakeOver(ctx context.Context, next func() (Input, error), receive func(Notice) error) error {
	return r.order(ctx, takeOverTopic, receive, func(out *json.Encoder) {
		for input, err := next(); err == nil && out.Encode(input) == nil; {
			input, err = next()
		}
	})
}

// HandBack gives the desktop back to the agent, and answers its request.
func (r Registration) HandBack(ctx context.Context, declined bool) error {
	wanted := handBackTopic
	if declined {
		wanted = declineTopic
	}
	return r.order(ctx, wanted, func(n Notice) error {
		if n.Problem != "" {
			return errors.New(n.Problem)
		}
		return nil
	}, nil)
}

// order hangs up when send, if there is one, returns.
func (r Registration) order(ctx context.Context, wanted topic, receive func(Notice) error, send func(*json.Encoder)) error {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", r.Socket)
	if err != nil {
		return fmt.Errorf("cannot reach server %d: %w", r.PID, err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	out := json.NewEncoder(conn)
	if err = out.Encode(wanted); err == nil && send != nil {
		go func() {
			defer conn.Close()
			send(out)
		}()
	}
	for in := json.NewDecoder(conn); err == nil; {
		var notice Notice
		if err = in.Decode(&notice); err == nil {
			if err := receive(notice); err != nil || notice.Ended {
				return err
			}
		}
	}
	return fmt.Errorf("lost server %d: %w", r.PID, err)
}
