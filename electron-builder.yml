appId: dev.nightloop.app
productName: Nightloop
copyright: The Nightloop authors
artifactName: ${productName}-${version}-${os}-${arch}.${ext}
publish: null

# Both native modules ship Node-API binaries, which serve Electron as they are.
npmRebuild: false

files:
  - out/**
  - LICENSE
  - '!out/main/.built'
  # Only Node 20 needs this SQLite.
  - '!node_modules/better-sqlite3-node20/**'
  - '!node_modules/{better-sqlite3,node-pty}/{deps,src,third_party,node_modules}/**'
  - '!node_modules/*/prebuilds/!(${platform}*){,/**}'

# Native modules and the sandbox's programs must be real files.
asarUnpack:
  - node_modules/**

electronFuses:
  # The helper processes and the nightloop command run on this executable as Node.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  # Flipping fuses breaks the signature that Apple silicon demands even of unsigned builds.
  resetAdHocDarwinSignature: true

# Signing and notarising take their credentials from the environment: see docs/install.md.
mac:
  target: dmg
  icon: resources/icons/app/1024x1024.png
  category: public.app-category.developer-tools
  hardenedRuntime: true

win:
  target: nsis
  icon: resources/icons/app/256x256.png

linux:
  target: [AppImage, deb]
  icon: resources/icons/app
  category: Development
  # The deb links this name into /usr/bin, and "nightloop" is the command's.
  executableName: nightloop-app
  maintainer: The Nightloop authors

deb:
  recommends: [git, bubblewrap, socat, ripgrep, libappindicator3-1]
