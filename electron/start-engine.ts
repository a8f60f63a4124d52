import { AllMachines } from '@main/features/machines'
import { dialWithSsh } from '@main/features/machines/ssh'
import { forHost } from '@main/adapters/process/host-path'
import { loginEnvironment } from '@main/adapters/process/login-environment'
import type { Client } from '@shared/contract'
import { EngineLink } from './engine-link'
import { guardQuit } from './quitting'

/** Hosts this machine's engine or attaches to it, and joins the user's other machines to it. */
export async function startEngine(home: string, onTakeoverFailed: (error: unknown) => void): Promise<Client> {
  const engine = new EngineLink(home, onTakeoverFailed)
  await engine.connect()
  const client = new AllMachines(engine.client, async (host, signal) =>
    dialWithSsh(host, forHost(await loginEnvironment()), signal),
  )
  guardQuit(engine, () => client.close())
  return client
}
