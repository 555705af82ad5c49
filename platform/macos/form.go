//go:build unix

package macos

import (
	"context"

	"deskhand/platform"
)

func (t tree) Details(context.Context, platform.Window, platform.Ref) (platform.Details, error) {
	return platform.Details{}, platform.ErrUnsupported
}

func (t tree) Form(context.Context, platform.Window, platform.Ref) (platform.Reading, error) {
	return platform.Reading{}, platform.ErrUnsupported
}

func (t tree) Choices(context.Context, platform.Window, platform.Ref) (platform.Reading, error) {
	return platform.Reading{}, platform.ErrUnsupported
}
