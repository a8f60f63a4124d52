import { resolve } from 'node:path'
import { defineConfig } from 'vitest/config'

// Timeouts only catch hangs: speed is measured by the benchmarks, never by a test.
const HANG_MS = 180_000

const suite = (name: string, include: string[]): { extends: true; test: { name: string; include: string[] } } => ({
  extends: true,
  test: { name, include },
})

export default defineConfig({
  resolve: { alias: { '@shared': resolve('src/shared'), '@main': resolve('src/main') } },
  test: {
    testTimeout: HANG_MS,
    hookTimeout: HANG_MS,
    expect: { poll: { timeout: HANG_MS / 3 } },
    maxWorkers: 2,
    projects: [
      suite('unit', ['src/**/*.test.ts', 'electron/**/*.test.ts']),
      suite('integration', ['test/integration/**/*.test.ts']),
      suite('e2e', ['test/e2e/**/*.test.ts']),
      suite('desktop', ['test/desktop/**/*.test.ts']),
      suite('full', ['test/full/**/*.test.ts']),
    ],
  },
})
