import { randomMark, withMarks } from '../../process/marks'
import { posixPath } from '../../process/shell'
import { checkoutMark, trustedEnvironment } from '../environment'
import { ask, type Client } from '../guest/client'
import { guestCommands, type Guest } from '../guest/guest'
import { Logins } from '../home/logins'
import { pnpmSettings, privateStore } from '../home/pnpm-store'
import { makePrivateHome, removePrivateHome, stageHome } from '../home/private-home'
import { registrySettings } from '../registries'
import type { SandboxTarget, SandboxBackend, SandboxSession, SandboxSpec } from '../sandbox'
import { makeSessionFolder, makeSubfolders, removeSessionFolder } from '../session-folder'
import { statusOf } from '../status'
import { endHostSurvivors } from '../survivors'
import { Teardown } from '../teardown'
import { requireEngine } from './engine'
import { limitFlags, mountFlags, networkFlags, requireImage, startContainer } from './run'

const CONFINES =
  'The agent sees only this repository and a private home. Hosts cannot be filtered: the whole network is open unless the agent needs none.'

export const container: SandboxBackend = {
  usesHostAgents: false,
  probe: (hostEnv) => statusOf('container', CONFINES, requireEngine(hostEnv)),
  open: (spec) => Teardown.guard((teardown) => open(spec, teardown)),
  async endSurvivors(checkout) {
    // With no engine running, no container runs either.
    const engine = await requireEngine(checkout.hostEnv).catch(() => null)
    if (engine) await removeContainers(engine.client, checkoutLabel(checkout))
    await endHostSurvivors(checkout)
  },
  remove: removePrivateHome,
}

const checkoutLabel = (checkout: SandboxTarget): string => `nightloop.checkout=${checkoutMark(checkout)}`

async function open(spec: SandboxSpec, teardown: Teardown): Promise<SandboxSession> {
  const image = requireImage(spec)
  const { client, userFlags } = await requireEngine(trustedEnvironment(spec))
  const homeDir = await makePrivateHome(spec)
  const folder = await makeSessionFolder(spec)
  teardown.add(() => removeSessionFolder(folder))
  const { tmp, stage, empty } = await makeSubfolders(folder, ['tmp', 'stage', 'empty'])
  const registries = await registrySettings(spec.hostEnv)
  const pnpm = pnpmSettings(posixPath(privateStore(homeDir)), 'linux')
  const furnish = await stageHome(spec, stage, { files: { ...pnpm.files, ...registries.files }, links: {} })

  const mark = randomMark()
  const label = `nightloop.session=${mark}`
  const guest: Guest = { client, name: `nightloop-${mark}`, halt: () => removeContainers(client, label) }
  const flags = [
    ...['--name', guest.name, '--label', label, '--label', checkoutLabel(spec)],
    ...userFlags,
    ...limitFlags(spec),
    ...(await networkFlags(spec)),
    ...mountFlags(spec, { readable: stage, writable: [homeDir, tmp], empty }),
  ]
  teardown.add(() => guest.halt())
  teardown.add(await startContainer({ ...client, env: withMarks(client.env, checkoutMark(spec)) }, flags, image))

  const commands = guestCommands(guest, spec, { ...registries.env, ...pnpm.env, HOME: homeDir })
  const { launch, exec, execQuick } = commands
  await furnish(execQuick)
  const logins = new Logins(spec, homeDir, execQuick)
  teardown.add(() => logins.close())
  teardown.add(() => commands.close())
  await logins.exchange()

  return {
    tmpDir: tmp,
    homeDir,
    launch: (command, options) => logins.exchange().then(() => launch(command, options?.stdinFile)),
    exec,
    execQuick,
    // No host is ever refused by name here, so there is none to allow.
    allowHost: () => Promise.resolve(),
    close: () => teardown.run(),
  }
}

async function removeContainers(client: Client, label: string): Promise<void> {
  const list = async (...flags: string[]): Promise<string[]> =>
    (await ask(client, ['ps', '-q', ...flags, '--filter', `label=${label}`])).split(/\s+/).filter(Boolean)
  const ids = await list('-a')
  if (ids.length === 0) return
  // Either call fails for a container that is going by itself, so the outcome is what is checked.
  await ask(client, ['kill', ...ids]).catch(() => undefined)
  await ask(client, ['rm', '-f', ...ids]).catch(async (error: unknown) => {
    if ((await list()).length > 0) throw error
  })
}
