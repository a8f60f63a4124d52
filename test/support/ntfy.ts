import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, type TestContext } from 'vitest'
import { toolchainOrSkip } from './toolchains'

export interface NtfyMessage {
  title: string
  message: string
  actions?: { action: string; label: string; url: string; body: string; headers?: Record<string, string> }[]
}

/** A real ntfy server on loopback, with no upstream. `locked` refuses whoever has not logged in. */
export async function ntfyServer(context: Pick<TestContext, 'skip'>, { locked = false } = {}) {
  const program = join(await toolchainOrSkip(context, 'ntfy'), 'ntfy')
  const dir = mkdtempSync(join(tmpdir(), 'nl-ntfy-'))
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const host = `127.0.0.1:${(probe.address() as AddressInfo).port}`
  await once(probe.close(), 'close')
  const url = `http://${host}`
  const config = join(dir, 'server.yml')
  const access = locked && { 'auth-file': join(dir, 'users.db'), 'auth-default-access': 'deny-all' }
  const settings = { 'listen-http': host, 'cache-file': join(dir, 'cache.db'), 'visitor-request-limit-burst': 100_000 }
  writeFileSync(config, JSON.stringify({ ...settings, ...access }))
  const env = { HOME: dir, NTFY_CONFIG_FILE: config, NTFY_PASSWORD: 'dummy' }

  async function start() {
    const child = spawn(program, ['serve'], { env, stdio: 'ignore' })
    const exited = once(child, 'exit')
    const stop = async () => void (child.kill('SIGKILL'), await exited)
    onTestFinished(stop)
    await expect.poll(async () => (await fetch(`${url}/v1/health`)).ok).toBe(true)
    return stop
  }
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }))
  let stop = await start()

  return {
    url,
    stop: () => stop(),
    start: async () => void (stop = await start()),
    admin: (...args: string[]) => execFileSync(program, args, { env, stdio: 'ignore' }),
    async messages(topic: string) {
      const headers = locked ? { Authorization: `Basic ${btoa('me:dummy')}` } : undefined
      const text = await (await fetch(`${url}/${topic}/json?poll=1`, { headers })).text()
      return text.split('\n').flatMap((line) => (line ? [JSON.parse(line) as NtfyMessage] : []))
    },
    /** What the phone's app does with an `http` action. */
    async press({ url: address, body, headers }: NonNullable<NtfyMessage['actions']>[number]) {
      expect(new URL(address).origin).toBe(url)
      return (await fetch(address, { method: 'POST', body, headers })).status
    },
  }
}
