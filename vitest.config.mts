import { resolve } from 'node:path'
import { defineConfig, type TestProjectInlineConfiguration as Project } from 'vitest/config'

// Timeouts only catch hangs: speed is measured by the benchmarks, never by a test.
const HANG_MS = 180_000

/** Projects do not extend the root, or its worker count would beat --maxWorkers. */
const project = (test: Project['test']): Project => ({
  resolve: { alias: { '@shared': resolve('src/shared'), '@main': resolve('src/main') } },
  test: { testTimeout: HANG_MS, hookTimeout: HANG_MS, expect: { poll: { timeout: HANG_MS / 3 } }, ...test },
})

/** The suites under test/ run the built program, so they build it first when it is out of date. */
const suite = (name: string, fileParallelism = true): Project =>
  project({ name, include: [`test/${name}/**/*.test.ts`], fileParallelism, globalSetup: 'test/support/build.mjs' })

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      project({ name: 'unit', include: ['src/**/*.test.ts', 'electron/**/*.test.ts'] }),
      ...['integration', 'e2e', 'desktop', 'install', 'full'].map((name) => suite(name)),
      suite('bench', false),
    ],
  },
})
