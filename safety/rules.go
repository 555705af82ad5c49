package safety

import (
	"fmt"
	"slices"
	"strings"

	"deskhand/internal/config"
)

// setting is a policy, and the words that tell where the owner set it.
type setting struct {
	policy config.Policy
	source string
}

func (s setting) stricterThan(other setting) bool {
	order := []config.Policy{config.Allow, config.Ask, config.Deny}
	return slices.Index(order, s.policy) > slices.Index(order, other.policy)
}

// site gives the origin of the page that the action applies to, or the zero Origin where there is
// none, as in a desktop app. known is false if that cannot be told.
func (a Action) site() (origin config.Origin, known bool) {
	address := a.Context.Address
	if address.Certainty != Known {
		// A terminal shows no site, and an app that is being launched shows none yet.
		return origin, a.Verb == Launch || a.App.IsTerminal() || a.App.IsRunDialog()
	}
	text := strings.TrimPrefix(strings.TrimPrefix(address.Text, "blob:"), "filesystem:")
	if origin, ok := config.OriginOf(text); ok {
		return origin, true
	}
	// A page that a script made acts for a site that its address does not name.
	scheme, _, _ := strings.Cut(strings.ToLower(text), ":")
	scripted := slices.Contains([]string{"http", "https", "data", "javascript"}, scheme) || text != address.Text ||
		strings.HasPrefix(text, "about:blank") || strings.HasPrefix(text, "about:srcdoc")
	// So may a browser's dialog, which a page can open.
	nameless := text == "" && a.App.isIn(browsers) && slices.ContainsFunc(a.Controls, func(c Control) bool { return c.InPage || c.Dialog != "" })
	return config.Origin{}, !scripted && !nameless
}

func (p policy) general() setting { return setting{p.ComputerUse.Approvals, "computerUse.approvals"} }

// settingFor gives the most specific setting for a kind where the action happens: a site's rule,
// an app's, the kind's own, or the general one. Of two rules that are as specific, the stricter wins.
func (p policy) settingFor(kind config.Kind, a Action) setting {
	best, bestRank := p.general(), 0
	if own := p.ComputerUse.Kinds.Of(kind); own != config.Default {
		best = setting{own, "computerUse.kinds." + string(kind)}
	}
	const anyApp, namedApp = 1, 2
	origin, known := a.site()
	// floor is the strictest rule that might apply, were the site or the app known.
	floor := setting{policy: config.Allow}
	for _, rule := range p.ComputerUse.Rules {
		if rule.Kind != kind {
			continue
		}
		s, rank := setting{rule.Policy, fmt.Sprintf("the rule for %s in %s", kind, quote(rule.App+string(rule.Site)))}, 0
		switch {
		case rule.Site != "" && !known, rule.App != "" && len(a.App.names()) == 0:
			if s.source += ", which may apply here,"; s.stricterThan(floor) {
				floor = s
			}
		case rule.Site != "":
			if closeness := rule.Site.Covers(origin); closeness > 0 {
				rank = namedApp + closeness
			}
		case slices.Contains(a.App.names(), plainName(rule.App)):
			rank = namedApp
		case a.App.isIn([]string{rule.App}):
			rank = anyApp
		}
		if rank > bestRank || rank > 0 && rank == bestRank && s.stricterThan(best) {
			best, bestRank = s, rank
		}
	}
	if floor.stricterThan(best) {
		return floor
	}
	return best
}

// settingForUnknown governs a target that could be of any kind. It passes only where every kind would.
func (p policy) settingForUnknown(a Action) setting {
	s := p.general()
	if s.policy == config.Allow && slices.ContainsFunc(config.AllKinds, func(kind config.Kind) bool { return p.settingFor(kind, a).policy != config.Allow }) {
		s.policy = config.Ask
	}
	return s
}
