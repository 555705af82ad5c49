package desktop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"

	"deskhand/desktop/report"
	"deskhand/desktop/resolve"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/words"
	"deskhand/internal/frame"
	"deskhand/internal/list"
	"deskhand/platform"
	"deskhand/vision"
)

// Observation says what to observe and how.
type Observation struct {
	// Window is an id, pid, title or app, or "screen". Empty means the one in front.
	Window string
	Mode   scene.Mode
	// Query keeps only elements that contain it, and looks off screen too.
	Query       string
	MaxElements int
	Marks       bool
}

// Observe lists a window, takes its snapshot and makes it the current one.
func (d *Desktop) Observe(ctx context.Context, o Observation) (Answer, error) {
	o.Mode = cmp.Or(o.Mode, scene.TreeMode)
	var forObserver []byte
	answer, err := d.look(ctx, func(v *session.View) (answer Answer, err error) {
		var w platform.Window
		if o.Window == "" {
			w, err = v.ChooseFront(ctx)
		} else {
			w, err = v.Choose(ctx, o.Window)
		}
		if err != nil {
			return answer, err
		}
		s, err := v.Scene(ctx, w.ID)
		if err != nil {
			return answer, err
		}
		s = v.WithUnsaved(ctx, v.InMode(ctx, s, o.Mode))
		// Without a list to go by, the model needs the image whatever it asked for.
		blind := !s.HasTree && o.Mode == scene.TreeMode || s.NoOCR != nil
		answer.Text = write(v, o.MaxElements, func(p *report.Page) {
			l := listing(v, s, o.Mode)
			if l.Query = o.Query; o.Query != "" && s.HasTree && !s.ByOCR {
				search(ctx, v, &l, p.Room())
			}
			p.Unfolded = o.MaxElements > 0 || o.Marks || o.Mode != scene.TreeMode
			p.Listing(l)
			if s.Busy {
				p.Add("%s", report.StillWorking)
			}
			if blind || o.Mode != scene.TreeMode || o.Marks {
				answer.JPEG = illustrate(ctx, v, p, s, o.Marks)
			}
		})
		v.Remember(s, o.Mode)
		v.MakeCurrent(s.Key())
		v.Observing(ctx, s)
		if o.Mode == scene.VisionMode || blind && w.ID != platform.WholeScreen {
			forObserver = answer.JPEG
		}
		if o.Mode == scene.VisionMode && !blind && !o.Marks {
			answer.JPEG = nil // the mode is for models that cannot see
		}
		return answer, nil
	})
	// An observer takes seconds, so the desktop is free again by now.
	if forObserver != nil {
		answer.Text += d.observerNote(ctx, forObserver, o.Query)
	}
	return answer, err
}

// listing gathers what goes with a whole window.
func listing(v *session.View, s *scene.Scene, mode scene.Mode) report.Listing {
	l := report.Listing{Scene: s, Mode: mode, Limits: v.UntoldLimits(), LostTree: v.LostTree(s)}
	if dialog, ok := v.ModalOver(s.Window); ok && v.Allowed(dialog) {
		l.Modal = &dialog
	}
	if s.Window.ID == platform.WholeScreen {
		l.Windows = v.ListWith(func(w platform.Window) string {
			if w.State == platform.Minimized {
				return words.WindowState(w)
			}
			return words.WindowState(w) + " at " + words.Span(s.Space.BoxToImage(w.Bounds))
		})
	}
	return l
}

// illustrate gives the image for a page, or says on the page why there is none.
func illustrate(ctx context.Context, v *session.View, p *report.Page, s *scene.Scene, marked bool) []byte {
	var marks []vision.Mark
	for _, e := range p.Listed {
		if marked && !e.State.Has(platform.Offscreen) && (scene.IsOperable(e.Element) || s.ByOCR) {
			marks = append(marks, vision.Mark{Number: e.Number, Box: s.Space.BoxToImage(e.Bounds)})
		}
	}
	jpeg, blanked, err := v.Image(ctx, s.Window, func(pixels *image.RGBA) ([]byte, error) {
		scaled := vision.Scale(pixels, s.Space.Size)
		defer frame.Recycle(scaled)
		if len(marks) > 0 {
			vision.DrawMarks(scaled, marks)
		}
		return vision.JPEG(scaled)
	})
	if blanked {
		p.Add("%s", session.BlankedNote)
	}
	if err != nil {
		p.Add("(no image: %s)", session.Classify(ctx, err))
	}
	return jpeg
}

// maxDescription keeps a talkative observer within the answer's size, in characters.
const maxDescription = 2000

func (d *Desktop) observerNote(ctx context.Context, jpeg []byte, question string) string {
	description, err := vision.Describe(ctx, jpeg, question, d.options.Settings().Vision)
	switch {
	case errors.Is(err, vision.ErrNoObserver):
		return ""
	case err != nil:
		return fmt.Sprintf("\n(no observer described the image: %s)", words.Quote(err.Error(), maxDescription))
	}
	return fmt.Sprintf("\nThe observer %s describes the image:\n%s", description.Observer,
		words.Block(fmt.Sprintf("%.*s", maxDescription, description.Text)))
}

// Apps lists the open windows and, if asked, what can be launched.
func (d *Desktop) Apps(ctx context.Context, installed bool) (Answer, error) {
	return d.look(ctx, func(v *session.View) (answer Answer, err error) {
		answer.Text = write(v, 0, func(p *report.Page) {
			p.Add("%s", v.ListWith(words.WindowPlace))
			for _, limit := range v.Limits() {
				p.Add("(%s)", limit)
			}
			if !installed {
				return
			}
			var apps []platform.App
			apps, err = resolve.Launchable(ctx, v)
			apps = list.Filter(apps, func(app platform.App) bool { return v.Guard.MayLook(resolve.GuardedApp(app)) == nil })
			p.Add("Installed, by name and id:")
			for i, app := range apps {
				if p.Full() {
					p.Add("(%d more; app_launch finds them by name)", len(apps)-i)
					break
				}
				p.Add("%s %s", words.Name(app.Name), words.Name(app.ID))
			}
		})
		return answer, err
	})
}
