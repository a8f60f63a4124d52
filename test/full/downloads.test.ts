import { execFileSync } from 'node:child_process'
import { delimiter } from 'node:path'
import { describe, expect, it } from 'vitest'
import { needsLinux } from '../support/needs'
import { preflightProject } from '../support/preflight-project'
import { hostServer } from '../support/sandbox'
import { toolchainOrSkip } from '../support/toolchains'

/** Unlike 127.0.0.1, it is reached through the sandbox's proxy, as a host elsewhere is. */
const SECOND_HOST = { host: '127.0.0.2', port: 0 }

describe.runIf(needsLinux())("Preflight's trial download", () => {
  it('finds the host that serves the files, and passes once that is allowed', async () => {
    const { findings, save, write, scratch } = await preflightProject({ checks: [] }, { 'package-lock.json': '{}' })
    write('package/package.json', '{"name":"is-number","version":"7.0.0"}')
    const tarball = execFileSync('tar', ['-cz', 'package'], { cwd: scratch })
    const files = await hostServer(SECOND_HOST, (_, response) => response.end(tarball))
    const version = { name: 'is-number', version: '7.0.0', dist: { tarball: `http://127.0.0.2:${files.port}/n.tgz` } }
    const listing = JSON.stringify({ name: 'is-number', 'dist-tags': {}, versions: { '7.0.0': version } })
    const registry = await hostServer(undefined, (_, response) => response.end(listing))
    write('home/.npmrc', `registry=http://127.0.0.1:${registry.port}/\n`)

    const [refusal] = await findings('Packages')
    expect(refusal!.message).toBe(`npm cannot download packages: the sandbox refused 127.0.0.2:${files.port}.`)
    expect(files.requests).toEqual([])
    await save(refusal!.remedy!.settings)
    expect(await findings('Packages')).toMatchObject([{ level: 'ok' }])
    expect(files.requests).toEqual(['/n.tgz'])
  })

  it('names the host that each manager is sent on to', { timeout: 15 * 60_000 }, async (context) => {
    const lockfiles = ['web/pnpm-lock.yaml', 'uv.lock', 'requirements.txt', 'go.sum', 'Cargo.lock']
    const project = await preflightProject({ checks: [] }, Object.fromEntries(lockfiles.map((file) => [file, ''])))
    const { findings, write, env } = project
    for (const name of ['pnpm', 'uv', 'pytest', 'go', 'cargo'] as const) {
      env.PATH = [await toolchainOrSkip(context, name), env.PATH].join(delimiter)
    }
    const redirecting = async () => {
      const host = `127.0.0.2:${(await hostServer(SECOND_HOST)).port}`
      const { port } = await hostServer(undefined, (_, reply) =>
        reply.writeHead(302, { location: `http://${host}/` }).end(),
      )
      return { url: `http://127.0.0.1:${port}/`, host }
    }
    const [pnpm, uv, pip, cargo] = await Promise.all([redirecting(), redirecting(), redirecting(), redirecting()])
    // Go never uses a proxy for loopback, so its registry just lacks the module.
    const go = await hostServer(undefined, (_, reply) => reply.writeHead(404).end())
    write('home/.npmrc', `registry=${pnpm.url}\n`)
    write(
      'home/.cargo/config.toml',
      `[source.crates-io]\nreplace-with = "own"\n[source.own]\nregistry = "sparse+${cargo.url}"\n`,
    )
    Object.assign(env, {
      UV_DEFAULT_INDEX: uv.url,
      PIP_INDEX_URL: pip.url,
      GOPROXY: `http://127.0.0.1:${go.port}`,
      GOSUMDB: 'off',
    })

    const refused = (program: string, { host }: { host: string }) =>
      `${program} cannot download packages: the sandbox refused ${host}.`
    expect((await findings('Packages')).map(({ message }) => message)).toEqual([
      refused('pnpm', pnpm),
      refused('uv', uv),
      refused('pip3', pip),
      expect.stringMatching(/^go could not download a package\.\n.*404/),
      refused('cargo', cargo),
    ])
  })
})
