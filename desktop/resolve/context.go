package resolve

import (
	"context"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/platform"
	"deskhand/safety"
)

// addContext says what an action on subject applies to, as far as the screen shows.
func (r *Resolver) addContext(ctx context.Context, p *plan.Plan, s *scene.Scene, subject platform.Element) {
	onScreen := safety.Known
	if s.Incomplete != "" {
		onScreen = safety.Partial
	}
	c := safety.Context{
		Address: safety.Fact{Certainty: safety.Known},
		Heading: safety.Fact{Text: s.HeadingBefore(subject), Certainty: onScreen},
		Row:     safety.Fact{Text: s.RecordOf(subject), Certainty: onScreen},
		Form:    safety.Form{Fields: fieldsOf(s.FieldsAround(subject)), Certainty: onScreen},
	}
	if page, ok := s.PageOf(subject); ok {
		c.Form.Certainty = safety.Partial // some of it may be scrolled away
		if !s.InPage(subject) {
			subject = page
		}
		details, err := r.details(ctx, s, subject)
		if c.Address.Text = details.Address; err != nil {
			c.Address.Certainty = safety.Unknown
		}
	}
	p.Evidence.Context, p.Evidence.App.Address = c, c.Address.Text
}

// CompleteForm reads the whole of the form that a plan may submit. That takes time, so it is
// done only when the owner is to be shown the values.
func (r *Resolver) CompleteForm(ctx context.Context, p *plan.Plan) {
	s, err := r.view.Scene(ctx, p.Window.ID)
	if err != nil || p.Evidence.Context.Form.Certainty != safety.Partial || p.Target.Ref == "" {
		return
	}
	if form, err := r.view.Form(ctx, s.Window, p.Target.Ref); err == nil && len(form.Elements) > 0 {
		p.Evidence.Context.Form = safety.Form{Fields: fieldsOf(form.Elements), Certainty: reachOf("the form", form, nil).Certainty}
	}
}

func fieldsOf(elements []platform.Element) []safety.Field {
	var fields []safety.Field
	for _, e := range elements {
		switch {
		case scene.HasRole(platform.Checkbox, platform.Radio)(e) && e.State.Has(platform.Checked):
			fields = append(fields, safety.Field{Name: e.Name, Value: "checked"})
		case scene.IsInput(e):
			fields = append(fields, safety.Field{Name: e.Name, Value: e.Value})
		}
	}
	return fields
}
