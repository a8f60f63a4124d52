import { spawn } from 'node:child_process'
import { createServer } from 'node:net'
import { NightloopError } from '@shared/errors'
import { isWithinAny, passesThrough, realPaths } from '../../process/paths'
import { posixPath } from '../../process/shell'
import { foreignFolders, protectedGitPaths, repositoryFolders } from '../git-folders'
import type { Client } from '../guest/client'
import { mountable } from '../guest/guest-path'
import { allowedHosts } from '../hosts'
import { parsePorts } from '../ports'
import type { SandboxSpec } from '../sandbox'

/** The image may have to be pulled first. */
const START_TIMEOUT_MS = 10 * 60_000
const STOP_TIMEOUT_MS = 15_000
/** The first process reaps orphans while it waits, and takes the container with it when our pipe closes. */
const WAIT_FOR_ENGINE = 'echo ready; cat > /dev/null; exit'
/** Chromium needs more shared memory than the default. SELinux would refuse the mounts unless they were relabelled. */
const FIXED_FLAGS =
  '--rm -i --cap-drop ALL --security-opt no-new-privileges --security-opt label=disable --shm-size 1g'.split(' ')

export function requireImage({ settings: { image } }: SandboxSpec): string {
  if (image && /^\w\S*$/.test(image.trim())) return image.trim()
  const cause = image ? `"${image}" is not the name of an image.` : 'The container sandbox needs an image.'
  throw new NightloopError('sandbox-error', `${cause} Set "image" to one that holds git, the agent and your tools.`)
}

export function mountFlags(spec: SandboxSpec, own: { readable: string; writable: string[]; empty: string }): string[] {
  const mount = (path: string, mode: string, from = path): [string, string] => [
    path,
    `${mountable(from)}:${posixPath(mountable(path))}:${mode}`,
  ]
  const repository = repositoryFolders(spec)
  const readable = realPaths(spec.readable.filter((path) => !passesThrough(path, [...repository, ...own.writable])))
  const covered = foreignFolders(spec).filter(
    (path) =>
      isWithinAny(path, [...repository, ...readable]) &&
      ![...repository, ...own.writable].some((ours) => isWithinAny(ours, [path])),
  )
  const mounts = new Map([
    ...[...readable, own.readable, ...(spec.readOnly ? [] : protectedGitPaths(spec))].map((path) => mount(path, 'ro')),
    ...covered.map((path) => mount(path, 'ro', own.empty)),
    ...repository.map((path) => mount(path, spec.readOnly ? 'ro' : 'rw')),
    ...own.writable.map((path) => mount(path, 'rw')),
  ])
  return [...mounts.values()].flatMap((text) => ['-v', text])
}

/** An engine can give a container the whole network or none of it. */
export async function networkFlags(spec: SandboxSpec): Promise<string[]> {
  const ports = parsePorts(spec.settings.ports)
  if (allowedHosts(spec).length + ports.length === 0) return ['--network', 'none']
  const flags: string[] = []
  for (const { host, sandbox } of ports) {
    if (await isFree(host)) flags.push('-p', `127.0.0.1:${host}:${sandbox}`)
    else spec.onWarning(`Port ${host} is not published: it is in use. Free it, or choose another.`)
  }
  return flags
}

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().on('error', () => resolve(false))
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)))
  })
}

export function limitFlags({ settings: { cpus, memoryMb } }: SandboxSpec): string[] {
  return [...(cpus ? ['--cpus', String(cpus)] : []), ...(memoryMb ? ['--memory', `${memoryMb}m`] : [])]
}

/** Resolves once commands can be run in it, with the way to let go of it. */
export function startContainer(client: Client, flags: string[], image: string): Promise<() => Promise<void>> {
  const args = ['run', ...FIXED_FLAGS, ...flags, '--entrypoint', '/bin/sh', image, '-c', WAIT_FOR_ENGINE]
  const child = spawn(client.file, args, {
    cwd: '/',
    env: client.env,
    detached: process.platform !== 'win32',
    windowsHide: true,
  })
  const exited = new Promise((resolve) => child.once('exit', resolve))
  // The client removes the container. If `rm` gets there first, Podman's waits for good, holding a lock.
  async function letGo(): Promise<void> {
    const timer = setTimeout(() => child.kill('SIGKILL'), STOP_TIMEOUT_MS)
    child.stdin.destroy()
    await exited
    clearTimeout(timer)
  }
  return new Promise((resolve, reject) => {
    let stderr = ''
    const fail = (cause: string): void => {
      clearTimeout(timer)
      child.kill('SIGKILL')
      reject(new NightloopError('sandbox-error', `A container of ${image} did not start: ${cause}`))
    }
    const timer = setTimeout(() => fail('it took over 10 minutes. Pull the image first.'), START_TIMEOUT_MS)
    child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-1000)))
    child.on('error', (error) => fail(error.message))
    child.on('close', () => fail(`${stderr.trim()}\nCheck that the image exists and has /bin/sh.`))
    child.stdout.once('data', () => {
      clearTimeout(timer)
      resolve(letGo)
    })
  })
}
