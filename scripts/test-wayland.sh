#!/usr/bin/env bash
# Runs the tests on real Wayland desktops: test-wayland.sh [gnome|sway|kde]...
# With no desktop named, it runs all the tests on all three. Otherwise it runs a short list, unless ALL=1.
# RUN=PATTERN chooses other tests, and V=1 shows each.
set -euo pipefail
cd "$(dirname "$0")/.."
if [ $# = 0 ]; then
	set -- gnome sway kde
	ALL=1
fi
if [[ " $* " == *" kde "* ]]; then scripts/install-wayland.sh kde; else scripts/install-wayland.sh; fi

built=$(mktemp -d)
trap 'rm -rf "$built"' EXIT
export CGO_ENABLED=0
go build -o "$built/" ./cmd/deskhand
go test -c -tags full,wayland -o "$built/" ./platform/linux/wayland ./test/e2e

# The tests that are written for Wayland, and those of delivery and the guards that need no X11 tool.
# GNOME without a GPU is several times slower than sway, so the short list has the longer ones on sway alone.
everywhere='Suite|Wayland.*|GuardsHoldInGTK4'
on_sway='HarmlessWordsPassAndDialogsAreJudgedByTheirText|PasswordsAreNeitherEnteredNorShown|AppListsCoverLookingAndTouching'
on_sway+='|AHeldCallResumesOnceInItsOwnWindow|EnterSubmitsWhatWasTypedAndNoSuggestion'
on_sway+='|EveryRouteToADangerousControlIsHeld'
rest='SelfTestOnWayland|TypingStopsWhenAnotherWindowTakesTheKeyboard|MenusAndDropDowns|AButtonsFlashIsNotItsState|InputThatLeadsOnIsJudgedWhereItEnds'
rest+='|ApprovalIsForOneActionOnce|ApprovalDoesNotCoverAChangedTarget|AHeldCallGoesOnFromWhereItStopped|StopHaltsABatchUntilResume'
for desktop; do
	echo "== $desktop"
	names="$everywhere|$desktop.*"
	[ "$desktop" != sway ] || names+="|$on_sway"
	[ -z "${ALL:-}" ] || names+="|$on_sway|$rest"
	names="(?i)^Test($names)\$"
	flags=(-test.run "${RUN:-$names}" -test.timeout 20m -test.parallel 2 ${V:+-test.v})
	export DESKHAND_DESK=$desktop
	(cd platform/linux/wayland && ../../../scripts/in-wayland-root.sh "$built/wayland.test" "${flags[@]}") || failed=1
	(cd test/e2e && DESKHAND_BINARY=$built/deskhand ../../scripts/in-wayland-root.sh "$built/e2e.test" "${flags[@]}") || failed=1
done
exit "${failed:-0}"
