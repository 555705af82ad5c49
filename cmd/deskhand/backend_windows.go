package main

import (
	"context"
	"errors"

	"deskhand/platform"
)

func openNative(context.Context) (platform.Backend, error) {
	return platform.Backend{}, errors.New("this build has no back end for this system")
}
