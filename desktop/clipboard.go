package desktop

import (
	"cmp"
	"context"
	"unicode/utf8"

	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
)

// ReadClipboard gives one page of the clipboard's text.
func (d *Desktop) ReadClipboard(ctx context.Context, page int) (Answer, error) {
	var text string
	err := d.useClipboard(ctx, safety.Action{Verb: safety.ReadClipboard}, func(ctx context.Context, c platform.Clipboard) (err error) {
		text, err = c.Read(ctx)
		return err
	})
	if err != nil {
		return Answer{}, err
	}
	body, err := paginate(text, page)
	return Answer{Text: "the clipboard holds " + count(utf8.RuneCountInString(text), "character") + "\n" + body}, err
}

// WriteClipboard puts text on the clipboard, and checks that it is there.
func (d *Desktop) WriteClipboard(ctx context.Context, text string) (Answer, error) {
	length := utf8.RuneCountInString(text)
	err := d.useClipboard(ctx, safety.Action{Verb: safety.WriteClipboard, TextLength: length}, func(ctx context.Context, c platform.Clipboard) error {
		if err := c.Write(ctx, text); err != nil {
			return err
		}
		now, err := c.Read(ctx)
		if evenOut(now) != evenOut(text) {
			return cmp.Or[error](err, refusal.New(refusal.TextMismatch, "another application took the clipboard over. Write it again"))
		}
		return err
	})
	return Answer{Text: "put " + count(length, "character") + " on the clipboard"}, err
}

func (d *Desktop) useClipboard(ctx context.Context, action safety.Action, use func(context.Context, platform.Clipboard) error) error {
	_, err := d.withRun(ctx, func(ctx context.Context, r *run) (Answer, error) {
		st := stroke{action: action, send: func(ctx context.Context, h hands) error {
			return within(ctx, func(ctx context.Context) error { return use(ctx, h.clipboard) })
		}}
		return Answer{}, r.deliver(ctx, platform.Window{}, st, func(send func() error) (bool, error) { return true, send() })
	})
	return err
}
