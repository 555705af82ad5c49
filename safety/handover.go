package safety

import "context"

// NoteHandover logs that the owner took a desktop over or handed it back, and nothing of what they did.
func (g *Guard) NoteHandover(ctx context.Context, taken bool) {
	if taken {
		g.note(ctx, "take over", g.Agent())
	} else {
		g.note(ctx, "hand back", g.Agent())
	}
}

// Command spells one of the owner's commands so that it reaches this guard's home.
func (g *Guard) Command(args string) string { return g.home.Command(args) }
