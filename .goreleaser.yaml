version: 2
project_name: sayso

env:
  - CGO_ENABLED=0

before:
  hooks:
    # dist/ must be empty at this point, so the generated files get a folder that ignores itself.
    - >-
      sh -ec 'mkdir -p .release; cd .release; echo "*" > .gitignore;
      go build -trimpath -ldflags "-X main.version={{ .Version }}" -o generator ..;
      ./generator completion bash > sayso.bash;
      ./generator completion zsh > _sayso;
      ./generator completion fish > sayso.fish;
      ./generator man > sayso.1;
      gzip -9nc sayso.1 > sayso.1.gz;
      rm generator'

builds:
  - goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - LICENSE
      - README*
      - docs/*
      - { src: .release/sayso.bash, dst: completions/sayso.bash }
      - { src: .release/_sayso, dst: completions/_sayso }
      - { src: .release/sayso.fish, dst: completions/sayso.fish }
      - { src: .release/sayso.1, dst: man/sayso.1 }

nfpms:
  - formats: [deb, rpm]
    maintainer: The sayso authors
    description: |-
      Terminal coding assistant
      Works with a language model on a project. Edits are shown as diffs,
      and nothing changes in your files without your say-so.
    license: MIT
    section: devel
    contents:
      - { src: .release/sayso.bash, dst: /usr/share/bash-completion/completions/sayso }
      - { src: .release/sayso.fish, dst: /usr/share/fish/vendor_completions.d/sayso.fish }
      - { src: .release/_sayso, dst: /usr/share/zsh/vendor-completions/_sayso, packager: deb }
      - { src: .release/_sayso, dst: /usr/share/zsh/site-functions/_sayso, packager: rpm }
      - { src: .release/sayso.1.gz, dst: /usr/share/man/man1/sayso.1.gz }
      - { src: LICENSE, dst: /usr/share/doc/sayso/copyright, packager: deb }
      - { src: LICENSE, dst: /usr/share/licenses/sayso/LICENSE, packager: rpm }
      - { src: docs/*.md, dst: /usr/share/doc/sayso/ }
      - { src: .ci/deb/apparmor, dst: /usr/share/sayso/apparmor, packager: deb }
    overrides:
      deb:
        scripts:
          postinstall: .ci/deb/postinst
          postremove: .ci/deb/postrm

checksum:
  name_template: checksums.txt

snapshot:
  # Without a remote, goreleaser gives the commit as "none".
  version_template: '{{ incpatch .Version }}-dev{{ if ne .ShortCommit "none" }}.g{{ .ShortCommit }}{{ end }}'

# Everything is built into dist/ and nothing is uploaded, so a snapshot needs no remote.
changelog:
  disable: true
release:
  disable: true
