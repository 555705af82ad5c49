//go:build linux

package atspi

import (
	"cmp"
	"image"
	"slices"

	"deskhand/platform"
)

// minCanvas is the least width and height of a canvas, in pixels. Rulers, swatches and previews are smaller.
const minCanvas = 100

// canvases gives the areas that the application draws on by itself, among the nodes that have been read.
func (r *reader) canvases() (areas []image.Rectangle) {
	window := r.window.Content()
	for _, n := range r.nodes {
		if n.seen.Dx() < minCanvas || n.seen.Dy() < minCanvas || n.parent == nil {
			continue
		}
		// Many toolkits have no role for it, and then it is a large widget with nothing inside.
		bare := !n.web && n.role.portable() == platform.Group && len(n.children) == 0 && 3*n.seen.Dx()*n.seen.Dy() > window.Dx()*window.Dy()
		if n.role == roleCanvas || n.role == roleDrawingArea || bare && !r.overlaid(n) {
			areas = append(areas, n.seen)
		}
	}
	slices.SortFunc(areas, func(a, b image.Rectangle) int {
		return cmp.Or(a.Min.Y-b.Min.Y, a.Min.X-b.Min.X, a.Max.X-b.Max.X, a.Max.Y-b.Max.Y)
	})
	return slices.Compact(areas)
}

// overlaid reports whether n is a mere backdrop or overlay, which shares its place with the window's content.
func (r *reader) overlaid(n *node) bool {
	for _, other := range r.nodes {
		if other.role.portable() != platform.Group && other.role != roleScrollBar && other.onScreen() && !other.popup && centre(other.seen).In(n.seen) && other.parent != nil {
			return true
		}
	}
	return false
}
