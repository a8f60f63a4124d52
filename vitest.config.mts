import { resolve } from 'node:path'
import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config'

// Timeouts only catch hangs: speed is measured by the benchmarks, never by a test.
const HANG_MS = 180_000

/** The suites under test/ run the built program, so they build it first when it is out of date. */
const suite = (name: string, fileParallelism = true): TestProjectInlineConfiguration => ({
  extends: true,
  test: { name, include: [`test/${name}/**/*.test.ts`], fileParallelism, globalSetup: 'test/support/build.mjs' },
})

export default defineConfig({
  resolve: { alias: { '@shared': resolve('src/shared'), '@main': resolve('src/main') } },
  test: {
    testTimeout: HANG_MS,
    hookTimeout: HANG_MS,
    expect: { poll: { timeout: HANG_MS / 3 } },
    maxWorkers: 2,
    projects: [
      { extends: true, test: { name: 'unit', include: ['src/**/*.test.ts', 'electron/**/*.test.ts'] } },
      ...['integration', 'e2e', 'desktop', 'install', 'full'].map((name) => suite(name)),
      suite('bench', false),
    ],
  },
})
