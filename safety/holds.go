package safety

import (
	"context"
	"database/sql"
	"slices"
	"time"
)

const (
	// holdLife outlasts a question and its answer several times over, so that a call which is
	// asked about again still knows how far it had got.
	holdLife = time.Hour
	// maxHolds is several times what can be pending at once.
	maxHolds = 4 * maxPending
)

// Hold is a call that stopped for the owner's approval. It is shared state, so that any process
// can take the call up again.
type Hold struct {
	// Call identifies the call's steps on one desktop.
	Call string
	// Approval is empty once some call has carried out the action that it was for.
	Approval string
	// State is the approval's. It is Expired once the approval has lapsed, been used or been withdrawn,
	// and if it is another session's.
	State ApprovalState
	// Progress is the caller's record of how far the call had got. It holds no typed text.
	Progress []byte
}

// SaveHold stores a hold under its approval, in place of any earlier one of the same call.
func (g *Guard) SaveHold(ctx context.Context, h Hold) error {
	return g.update(ctx, func(t *transaction) error {
		if err := t.exec(`INSERT OR REPLACE INTO holds VALUES (?, ?, ?, ?)`, h.Call, h.Approval, h.Progress, t.now.Add(holdLife).UnixMilli()); err != nil {
			return err
		}
		return t.exec(`DELETE FROM holds WHERE expires <= ? OR call NOT IN (SELECT call FROM holds ORDER BY expires DESC LIMIT ?)`, t.now.UnixMilli(), maxHolds)
	})
}

// FindHold gives the hold of a call, if it has one.
func (g *Guard) FindHold(ctx context.Context, call string) (hold Hold, found bool, err error) {
	err = g.update(ctx, func(t *transaction) error {
		holds, err := selectAll(t, func(rows *sql.Rows) (Hold, error) {
			h := Hold{Call: call, State: Expired}
			err := rows.Scan(&h.Approval, &h.Progress)
			return h, err
		}, `SELECT approval, progress FROM holds WHERE call = ? AND expires > ?`, call, t.now.UnixMilli())
		if found = len(holds) > 0; !found {
			return err
		}
		hold = holds[0]
		approvals, err := t.approvals()
		if i := slices.IndexFunc(approvals, func(p Approval) bool { return p.ID == hold.Approval && p.Session == g.session }); i >= 0 {
			hold.State = approvals[i].State
		}
		return err
	})
	return hold, found, err
}

// DropHold forgets the hold of a call, so that the same call starts from its beginning.
func (g *Guard) DropHold(ctx context.Context, call string) error {
	return g.update(ctx, func(t *transaction) error { return t.exec(`DELETE FROM holds WHERE call = ?`, call) })
}

// spend settles the approval that an action went ahead on, if any. It is given back if nothing was
// sent. If all went well, no call is waiting for it any more.
func (t *transaction) spend(p *Approval, o Outcome) error {
	switch {
	case p != nil && o.NothingSent:
		return t.insert(*p)
	case p != nil && o.Code == "":
		return t.exec(`UPDATE holds SET approval = '' WHERE approval = ?`, p.ID)
	}
	return nil
}
