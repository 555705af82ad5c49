// Package session remembers what the model has been shown of a desktop, and gives each call a
// view of it. A view can only read: the means to send input stay with package execute.
package session

import (
	"context"
	"crypto/rand"
	"image"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"deskhand/desktop/numbers"
	"deskhand/desktop/scene"
	"deskhand/internal/config"
	"deskhand/platform"
	"deskhand/safety"
	"deskhand/vision"
)

// Screen is the part of platform.Screen that changes nothing.
type Screen interface {
	Windows(ctx context.Context) ([]platform.Window, error)
	Whole(ctx context.Context) (platform.Window, error)
	WindowAt(ctx context.Context, w platform.Window, p image.Point) (platform.WindowID, error)
	Capture(ctx context.Context, w platform.Window) (*image.RGBA, error)
	Sync(ctx context.Context, w platform.Window) error
	Watch(ctx context.Context, w platform.Window) (<-chan platform.Change, error)
}

// Tree is the part of platform.Tree that changes nothing.
type Tree interface {
	Elements(ctx context.Context, w platform.Window) (platform.Reading, error)
	Find(ctx context.Context, w platform.Window, text string, limit int) (platform.Reading, error)
	Element(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Element, error)
	ElementAt(ctx context.Context, w platform.Window, p image.Point) ([]platform.Element, error)
	Focused(ctx context.Context, w platform.Window) (platform.Element, error)
	Text(ctx context.Context, w platform.Window, ref platform.Ref, limit int) (string, error)
	FullText(ctx context.Context, w platform.Window, ref platform.Ref, limit int) (string, error)
	Details(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Details, error)
	Form(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Reading, error)
	Choices(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Reading, error)
	Range(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Range, error)
	Parts(ctx context.Context, w platform.Window, ref platform.Ref) ([]platform.Part, error)
	Passage(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Passage, error)
	SpanBounds(ctx context.Context, w platform.Window, ref platform.Ref, s platform.Span) (image.Rectangle, error)
	Watch(ctx context.Context, w platform.Window) (<-chan platform.Change, error)
}

// Reader is the part of a platform.Backend that changes nothing.
type Reader struct {
	Name        string
	Private     bool
	Limits      []string
	Shortcuts   platform.Shortcuts
	Screen      Screen
	Tree        Tree
	Computing   func(context.Context, platform.Window) bool
	Grid        func(context.Context, platform.Window, *image.RGBA) (platform.Grid, error)
	CapturePart platform.CapturePart
	Installed   func(context.Context) ([]platform.App, error)
	Clipboard   func(context.Context) (string, error)
}

// Connection holds the back end.
type Connection interface {
	// Connect opens the back end if it is not open, and reports whether it had to.
	Connect(ctx context.Context) (reader Reader, fresh bool, err error)
	Close() error
}

// Options are what a Session is made from.
type Options struct {
	Connection Connection
	Settings   func() config.Settings
	Guard      *safety.Guard
	// Now dates snapshots.
	Now func() time.Time
}

// Session is one desktop with its snapshots and element numbers. Its callers take turns.
type Session struct {
	options Options
	// id tells this session's element numbers from those of any other.
	id  string
	ocr *vision.Reader

	// suspended is set while the owner has the desktop.
	suspended atomic.Bool

	// busy is held by the one open View, which alone may use the fields below.
	busy      *semaphore.Weighted
	snapshots map[scene.WindowKey]*Snapshot
	searches  map[scene.WindowKey]search
	numbers   numbers.Table
	tree      *maskedTree
	pages     map[scene.WindowKey]page
	// current is the last window observed or acted on; it has a snapshot unless it closed.
	current     *scene.WindowKey
	toldLimits  bool
	lastWindows []platform.Window
	onObserving func(context.Context, *View, *scene.Scene)
	// owedLook: onObserving is to hear once more, even if the model never observes.
	owedLook bool
}

// New makes a session without touching any display.
func New(options Options) *Session {
	return &Session{options: options, id: rand.Text(), ocr: vision.NewReader(), busy: semaphore.NewWeighted(1)}
}

// forget drops all that was known of the last desktop.
func (s *Session) forget() {
	s.snapshots, s.current, s.toldLimits = map[scene.WindowKey]*Snapshot{}, nil, false
	s.tree, s.pages = nil, map[scene.WindowKey]page{}
	s.searches = map[scene.WindowKey]search{}
	s.onObserving = nil
	s.numbers.Reset()
}
