package resolve

import (
	"context"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/internal/list"
	"deskhand/platform"
	"deskhand/safety"
)

// maxRowSearch is a few hundred rows of a table, which take a small part of a second to read.
const maxRowSearch = 20_000

// CompleteRow reads the cells of a plan's row that are scrolled away, since in a wide table its name
// is often among them. Like CompleteForm, it is done only when the owner is to be asked.
func (r *Resolver) CompleteRow(ctx context.Context, p *plan.Plan) {
	row := &p.Evidence.Context.Row
	s, err := r.view.Scene(ctx, p.Window.ID)
	if err != nil || row.Text == "" {
		return
	}
	subject, _ := list.First(s.Listed, func(e platform.Element) bool { return e.Ref == p.Target.Ref })
	holder, found := s.RowHolder(subject)
	if !found {
		return
	}
	certain := false
	if text, err := r.view.Text(ctx, s.Window, holder.Ref, maxRowSearch); err == nil {
		row.Text, certain = scene.WholeRow(row.Text, holder, text)
	}
	if !certain {
		row.Certainty = safety.Partial
	}
}
