// Vitest's global set-up for the suites that run the built program.
export { buildIfStale as setup } from '../../scripts/lib/build.mjs'
