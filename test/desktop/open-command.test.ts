import { createRequire } from 'node:module'
import { dirname } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { createCli } from '../support/cli'
import { cliSample } from '../support/cli-sample'
import { startSession } from './session'

const electronEnv = () => ({ ELECTRON_OVERRIDE_DIST_PATH: dirname(createRequire(import.meta.url)('electron')) })

it('`nightloop open DIR` adds the repository and leaves the app running as the engine', async () => {
  const session = await startSession({ bare: true })
  const cli = createCli({ env: { ...session.env, ...electronEnv() } })
  onTestFinished(() => cli.dispose())
  const { dir } = cliSample(cli)

  expect(await cli.run(['open', dir])).toMatchObject({ code: 0, stdout: 'Nightloop is open.\n' })
  await expect.poll(() => cli.json(['status'])).toMatchObject({ engine: { kind: 'app' }, repos: [{ path: dir }] })
})
