package windows

import (
	"context"

	"deskhand/platform"
)

func (t *tree) Details(context.Context, platform.Window, platform.Ref) (platform.Details, error) {
	return platform.Details{}, errNoAbility
}

func (t *tree) Form(context.Context, platform.Window, platform.Ref) (platform.Reading, error) {
	return platform.Reading{}, errNoAbility
}

func (t *tree) Choices(context.Context, platform.Window, platform.Ref) (platform.Reading, error) {
	return platform.Reading{}, errNoAbility
}
