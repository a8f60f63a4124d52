import { execFile } from 'node:child_process'
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { version } from '../../package.json'
import { expectWorkingInstall } from '../support/cli-install'
import { PROJECT_ROOT } from '../support/cli-user'
import { scratchUser } from '../support/sandbox'
import { CONFINEMENT_CHECK, startDriver } from '../support/sandbox-process'
import { needs, needsLinux } from '../support/needs'

const run = promisify(execFile)
const electronDist = process.env.ELECTRON_OVERRIDE_DIST_PATH ?? join(PROJECT_ROOT, 'node_modules/electron/dist')
/** electron-builder's own readers of the two formats. */
const builderLibrary = createRequire(createRequire(import.meta.url).resolve('app-builder-lib'))

describe.runIf(needsLinux() && needs(existsSync(electronDist), "Electron's binary"))(
  'the Linux directory target',
  () => {
    let scratch: string
    let app: string
    let executable: string
    let packed: string[]

    beforeAll(async () => {
      scratch = mkdtempSync(join(tmpdir(), 'nl-package-'))
      const runtime = join(scratch, 'electron')
      const resources = join(electronDist, 'resources')
      cpSync(electronDist, runtime, { recursive: true, filter: (path) => !path.startsWith(`${resources}/`) })
      const electronVersion = readFileSync(join(runtime, 'version'), 'utf8').trim()
      const settings = { electronDist: runtime, electronVersion, 'directories.output': join(scratch, 'dist') }
      const flags = Object.entries(settings).map(([key, value]) => `-c.${key}=${value}`)
      await run(join(PROJECT_ROOT, 'node_modules/.bin/electron-builder'), ['--linux', 'dir', ...flags], {
        cwd: PROJECT_ROOT,
      })

      app = join(
        scratch,
        'dist',
        readdirSync(join(scratch, 'dist')).find((name) => name.endsWith('-unpacked'))!,
      )
      executable = join(app, 'nightloop-app')
      packed = builderLibrary('@electron/asar').listPackage(join(app, 'resources/app.asar'))
    })
    afterAll(() => rmSync(scratch, { recursive: true, force: true }))

    const asNode = async (...args: string[]) =>
      (await run(executable, args, { cwd: scratch, env: { ELECTRON_RUN_AS_NODE: '1' } })).stdout.trim()

    it('holds the whole build, and nothing that only development or Node 20 needs', () => {
      const built = readdirSync(join(PROJECT_ROOT, 'out'), { recursive: true, encoding: 'utf8' })
      expect(packed).toEqual(
        expect.arrayContaining(built.filter((file) => !file.endsWith('.built')).map((file) => `/out/${file}`)),
      )
      expect(
        packed.filter((path) =>
          /^\/(src|test|electron|docs)\b|better-sqlite3-node20|prebuilds\/(win32|darwin)/.test(path),
        ),
      ).toEqual([])
    })

    it("has native modules and the sandbox's programs as real files", () => {
      const unpacked = (path: string) => statSync(join(app, 'resources/app.asar.unpacked/node_modules', path))
      expect(unpacked(`node-pty/prebuilds/linux-${process.arch}/pty.node`).isFile()).toBe(true)
      expect(unpacked(`better-sqlite3/prebuilds/linux-${process.arch}.node`).isFile()).toBe(true)
      expect(unpacked(`@anthropic-ai/sandbox-runtime/vendor/seccomp/${process.arch}/apply-seccomp`).mode & 0o111).toBe(
        0o111,
      )
    })

    it('has its fuses hardened', async () => {
      const { getCurrentFuseWire, FuseV1Options: fuse } = builderLibrary('@electron/fuses')
      const [off, on] = ['0', '1'].map((state) => state.charCodeAt(0))
      expect(await getCurrentFuseWire(executable)).toMatchObject({
        [fuse.RunAsNode]: on,
        [fuse.OnlyLoadAppFromAsar]: on,
        [fuse.EnableEmbeddedAsarIntegrityValidation]: on,
        [fuse.EnableNodeOptionsEnvironmentVariable]: off,
        [fuse.EnableNodeCliInspectArguments]: off,
      })
    })

    it('still runs the command and a terminal on its own executable', async () => {
      const archive = join(app, 'resources/app.asar')
      expect(await asNode(join(archive, 'out/main/cli.js'), '--version')).toBe(version)
      const terminal = `require(process.argv[1]).spawn('/bin/sh', ['-c', 'exit 7']).onExit((exit) => console.log(exit.exitCode))`
      expect(await asNode('-e', terminal, join(archive, 'node_modules/node-pty'))).toBe('7')
    })

    it('does the main job from its archive', async () => {
      const command = join(scratch, 'nightloop')
      const cli = join(app, 'resources/app.asar/out/main/cli.js')
      writeFileSync(command, `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec '${executable}' '${cli}' "$@"\n`, { mode: 0o755 })
      await expectWorkingInstall(command)
    })

    it("opens the built-in sandbox with the archive's helper programs", async () => {
      const helpersDir = join(app, 'resources/app.asar/out/main')
      const driver = await startDriver(scratchUser('builtin'), CONFINEMENT_CHECK, { runtime: executable, helpersDir })
      expect(await driver.closed).toEqual([0, null])
      expect(driver.lines()).toEqual(['own', 'own', ''])
    })
  },
)
