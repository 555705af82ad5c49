#!/usr/bin/env bash
# Runs only the tests that a build tag adds: test-tagged.sh TAG [go test flags]
# Plain `go test -tags` would run all the ordinary ones again.
set -euo pipefail
cd "$(dirname "$0")/.."
tag=$1
shift

test_files() {
	go list "$@" -f '{{range .TestGoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{range .XTestGoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}' ./... | sort
}
plain=$(test_files)
tagged=$(test_files -tags "$tag")
mapfile -t files < <(comm -13 <(echo "$plain") <(echo "$tagged"))
names=$(sed -nE 's/^func ((Test|Fuzz|Example)\w*)\(.*/\1/p' /dev/null "${files[@]}" | sort -u | paste -sd '|')
if [ -z "$names" ]; then
	echo "test-tagged: no test has the build tag $tag" >&2
	exit 1
fi
mapfile -t packages < <(dirname "${files[@]}" | sort -u)
exec go test -count=1 -tags "$tag" -run "^($names)\$" "$@" "${packages[@]}"
