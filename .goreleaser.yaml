# `make dist` runs this.
version: 2
project_name: deskhand

builds:
  - main: ./cmd/deskhand
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README*.md, docs/*]

# npm and the MCP registry take only semantic versions, in which a number must not start with 0.
snapshot:
  version_template: "{{ incpatch .Version }}-dev.g{{ .ShortCommit }}"

checksum:
  name_template: checksums.txt

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: The deskhand authors
    description: |-
      desktop for an AI agent, under its owner's control
      An MCP server that lets an agent see and operate desktop applications, on the
      user's own screen or a virtual one, with approvals, guards and an audit log.
    license: MIT
    section: utils
    # The program is static and depends on nothing. These give it elements, a virtual desktop and OCR.
    recommends: [at-spi2-core, dbus, xvfb, openbox, lxterminal, fonts-dejavu-core, tesseract-ocr, tesseract-ocr-chi-sim]
    suggests: [fonts-noto-cjk, xterm]
    contents:
      - { src: LICENSE, dst: /usr/share/doc/deskhand/copyright }
      - { src: ./README*.md, dst: /usr/share/doc/deskhand/ }
      - { src: ./docs/*, dst: /usr/share/doc/deskhand/docs/ }

changelog:
  disable: true
