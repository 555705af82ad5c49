package windows

import (
	"context"
	"image"

	"deskhand/platform"
)

// Range implements platform.Tree.
func (*tree) Range(context.Context, platform.Window, platform.Ref) (platform.Range, error) {
	return platform.Range{}, platform.ErrUnsupported
}

// Parts implements platform.Tree.
func (*tree) Parts(context.Context, platform.Window, platform.Ref) ([]platform.Part, error) {
	return nil, platform.ErrUnsupported
}

// SetNumber implements platform.Tree.
func (*tree) SetNumber(context.Context, platform.Window, platform.Ref, float64) error {
	return platform.ErrUnsupported
}

// Passage implements platform.Tree.
func (*tree) Passage(context.Context, platform.Window, platform.Ref) (platform.Passage, error) {
	return platform.Passage{}, platform.ErrUnsupported
}

// SpanBounds implements platform.Tree.
func (*tree) SpanBounds(context.Context, platform.Window, platform.Ref, platform.Span) (image.Rectangle, error) {
	return image.Rectangle{}, platform.ErrUnsupported
}

// Select implements platform.Tree.
func (*tree) Select(context.Context, platform.Window, platform.Ref, platform.Span) error {
	return platform.ErrUnsupported
}
