import { statSync } from 'node:fs'
import { expect, it } from 'vitest'

// Some releases of node-pty have shipped it without that mode, and then no terminal opens on a Mac.
it.each(['arm64', 'x64'])("has node-pty's helper for macOS on %s as an executable", (arch) => {
  expect(statSync(`node_modules/node-pty/prebuilds/darwin-${arch}/spawn-helper`).mode & 0o100).toBe(0o100)
})
