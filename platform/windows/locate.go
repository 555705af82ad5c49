package windows

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"deskhand/platform"
)

func (t *tree) ElementAt(ctx context.Context, w platform.Window, at image.Point) ([]platform.Element, error) {
	return inside(ctx, t, w, readLimit, func(ctx context.Context, s site) ([]platform.Element, error) {
		hit, err := t.hit(ctx, s, at.Add(s.origin))
		var chain []platform.Element
		for p := hit; p != nil; p = p.parent {
			t.remember(p)
			e := p.element(s)
			if p.parent != nil {
				e.Parent = p.parent.Ref
			}
			chain = append(chain, e)
		}
		return chain, err
	})
}

// hit asks the source, which knows what overlaps what, and then looks for something smaller
// within its answer, since browsers first answer with the whole page.
func (t *tree) hit(ctx context.Context, s site, at image.Point) (*placed, error) {
	from, roots, err := t.open(s)
	if err != nil {
		return nil, err
	}
	best := roots[0]
	for _, popup := range roots[1:] {
		if at.In(popup.Bounds) {
			best = popup
		}
	}
	chain, err := from.at(best.window, at)
	if err = translate(err); errors.Is(err, platform.ErrFrozen) {
		return nil, err
	}
	if len(chain) > 0 {
		best = nil
		for _, n := range slices.Backward(chain) {
			best = place(n, best)
		}
	}
	size := func(p *placed) int { return p.Bounds.Dx() * p.Bounds.Dy() }
	err = t.walk(ctx, []*placed{best}, func(p *placed) bool {
		if !at.In(p.visible(s)) {
			return p.Bounds.Empty() && p.mayShow(s)
		}
		if size(p) <= size(best) || p.parent == best {
			best = p
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	return best, nil
}

func (t *tree) Focused(ctx context.Context, w platform.Window) (platform.Element, error) {
	return inside(ctx, t, w, readLimit, func(ctx context.Context, s site) (platform.Element, error) {
		from, roots, err := t.open(s)
		if err != nil {
			return platform.Element{}, err
		}
		n, err := from.focused(s.roots[0])
		if err = translate(err); errors.Is(err, platform.ErrFrozen) {
			return platform.Element{}, err
		}
		var best *placed
		if n != nil {
			best = place(n, nil)
			roots = []*placed{best}
		}
		// A container may hold the system's focus on behalf of something within it.
		if best == nil || best.Role == platform.Group {
			err := t.walk(ctx, roots, func(p *placed) bool {
				if p.State.Has(platform.Focused) {
					best = p
				}
				return p.mayShow(s)
			})
			if err != nil {
				return platform.Element{}, err
			}
		}
		if best == nil {
			return platform.Element{}, fmt.Errorf("the focus is %w from the window; click a field", platform.ErrGone)
		}
		if _, err := t.recall(best.Ref); err != nil { // a known node keeps its ancestors
			t.remember(best)
		}
		return best.element(s), nil
	})
}
