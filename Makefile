# Each target sets itself up on Debian or Ubuntu: it says what it installs, and is quick when
# all is there. System packages are listed in scripts/packages; tools go in .cache.

export CGO_ENABLED := 0
# golangci-lint keeps findings under their absolute paths, so a cache shared with another checkout
# reports files that are not here.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.cache/lint
SYSTEMS := linux windows darwin
# Test results are not cached: they depend on the installed applications, which Go cannot see.
GO_TEST := go test -count=1

.PHONY: build demo test test-full test-slow test-dsh test-wayland test-windows test-hosts test-race lint cross bench tasks soak dist test-dist image clean
.NOTPARALLEL:

build:
	go build -trimpath -buildvcs=auto -o bin/ ./cmd/deskhand

demo: build
	@scripts/install-packages.sh desktop
	go run ./examples/demo

test:
	@scripts/install-packages.sh desktop test
	$(GO_TEST) ./...

# Adds the slow tests: Chromium, LibreOffice, dsh, the official MCP clients,
# frozen desktops, and the Windows build under Wine. One package runs at a time: a browser that is
# starved by another's tests stops answering, and deskhand then rightly refuses to act on its page.
test-full: test test-windows
	@scripts/install-packages.sh full
	@scripts/install-dsh.sh newest
	@scripts/install-clients.sh
	@scripts/install-sshd.sh
	scripts/test-tagged.sh full -p 1 -timeout 30m -skip '$(SLOWEST)'

# What does not fit in CI's 40 minutes on two cores: scaled displays, shadows, Java, the OCR figures,
# eight simulated hours, Impress, more input methods, and the tasks that `make tasks` also runs.
SLOWEST := ^Test(ScaledToolkits|ClientSideShadows|Chromium|Firefox|Swing.*|TheInputMethodIsPutBack|InputMethodsInQtAndChromium|TypingClearsAPlaceholdersPrompt|OCRAgainstTrees|EightHours|Task.*)$$
test-slow:
	@scripts/install-packages.sh desktop test full slow
	scripts/test-tagged.sh full -p 1 -timeout 30m -run '$(SLOWEST)'

# The dsh tests alone, in the newest dsh that they know, or with DSH=oldest in the oldest that works.
DSH := newest
test-dsh:
	@scripts/install-packages.sh desktop test full
	@scripts/install-dsh.sh $(DSH)
	DESKHAND_DSH=$(DSH) $(GO_TEST) -tags full -run ^TestDsh ./test/e2e

# Real GNOME, sway and KWin, in a Debian 13 root of 2 GB in .cache. CI names two in DESKTOPS, which runs a shorter list.
test-wayland:
	scripts/test-wayland.sh $(DESKTOPS)

test-windows:
	scripts/wine-test.sh

# The real Claude Code and Codex, with a scripted model. They take 700 MB, so CI leaves them out.
test-hosts:
	@scripts/install-packages.sh desktop test
	@command -v npm >/dev/null || scripts/install-packages.sh node
	@scripts/install-hosts.sh
	scripts/test-tagged.sh hosts

# The race detector needs a C compiler. It makes the binary three times slower, so of the end-to-end
# tests it runs those in which callers, processes or the owner overlap. It leaves out the slowest
# packages, which are mostly computation.
OVERLAPPING := Turns|AtOnce|AttachedServer|OutlivesItsServer|StopHalts|ThroughTheHost|LateAnswer|OfARunningServer|TimersOver|TraceIsExported|ConsoleCommand|InterruptedDrag
test-race:
	@scripts/install-packages.sh desktop test race
	CGO_ENABLED=1 $(GO_TEST) -race -timeout 20m $$(go list ./... | grep -Ev '/(e2e|atspi|vision|consequence|report|attention)$$')
	CGO_ENABLED=1 $(GO_TEST) -race -timeout 20m -run '$(OVERLAPPING)' ./test/e2e

lint: node_modules/.package-lock.json
	@scripts/install-tool.sh golangci-lint actionlint
	for os in $(SYSTEMS); do \
		echo "checking $$os" && \
		GOOS=$$os go vet -tags full,hosts,tasks,soak,dist,wayland ./... && \
		GOOS=$$os .cache/bin/golangci-lint run --allow-parallel-runners --build-tags full,hosts,tasks,soak,dist,wayland || exit 1; \
	done
	npm run --silent lint
	.cache/bin/actionlint

node_modules/.package-lock.json: package-lock.json
	@command -v npm >/dev/null || scripts/install-packages.sh node
	npm ci --no-audit --no-fund

# Without -trimpath, so that it shares compiled packages with lint.
cross:
	for os in $(SYSTEMS); do for arch in amd64 arm64; do \
		echo "building $$os/$$arch" && GOOS=$$os GOARCH=$$arch go build -o /dev/null ./cmd/deskhand || exit 1; \
	done; done

bench: build
	@scripts/install-packages.sh desktop test full
	go run ./test/bench
	@scripts/install-wayland.sh
	DESKHAND_BINARY=$(CURDIR)/bin/deskhand $(GO_TEST) -tags wayland -exec $(CURDIR)/scripts/in-wayland-root.sh -bench Wayland -benchtime 1x ./test/bench

# One at a time, so that their times mean something. From inside e2e, go test shows the table.
tasks:
	@scripts/install-packages.sh desktop test full tasks
	cd test/e2e && $(GO_TEST) -tags tasks -run ^TestTask -parallel 1 -timeout 2h -replays $(or $(REPLAYS),5)

soak:
	@scripts/install-packages.sh desktop test
	scripts/test-tagged.sh soak -v -timeout 2h

# Archives, .deb and npm packages, an MCP bundle and server.json, in dist/. It publishes nothing.
# On a clean, tagged commit they carry the tag's version; on any other they are a snapshot.
dist:
	@command -v npm >/dev/null || scripts/install-packages.sh node
	@scripts/install-tool.sh goreleaser
	.cache/bin/goreleaser release --clean --skip=publish --parallelism=1 \
		$$(git describe --tags --exact-match >/dev/null 2>&1 && test -z "$$(git status --porcelain)" || echo --snapshot)
	packaging/build.sh

# Installs what dist made, away from the checkout, and drives the calculator through each.
test-dist: dist
	@scripts/install-packages.sh desktop test
	scripts/test-tagged.sh dist

# ENGINE may also be buildah or docker.
ENGINE := podman
BASE := debian:bookworm-slim
image:
	GOOS=linux $(MAKE) --no-print-directory build
	$(ENGINE) build --file Containerfile --build-arg BASE=$(BASE) --tag deskhand .

clean:
	rm -rf bin dist .cache node_modules demo.jpg
