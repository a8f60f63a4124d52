import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, it } from 'vitest'
import { sandboxName } from '@main/adapters/sandboxes/name'
import { createCli } from '../support/cli'
import { cliSample } from '../support/cli-sample'
import { sampleRepo } from '../support/sample-repo'

describe('with no engine', () => {
  const cli = createCli()
  afterAll(async () => {
    const wroteData = existsSync(cli.dataFolder)
    await cli.dispose()
    expect(wroteData).toBe(false)
  })

  function folderWith(name, files = {}) {
    const dir = join(cli.scratch, name)
    mkdirSync(dir)
    for (const [file, text] of Object.entries(files)) writeFileSync(join(dir, file), text)
    return dir
  }

  it('status says so', async () => {
    expect(await cli.json(['status'])).toEqual({ engine: null, repos: [] })
  })

  it('tasks lists a plan outside any repository, and writes nothing', async () => {
    const story = (id, fields) => ({ id, title: `Story ${id}\x1b[2J`, passes: false, ...fields })
    const userStories = [story('A', { passes: true }), story('B', { dependsOn: ['C'] }), story('C')]
    const cwd = folderWith('stories', { 'prd.json': JSON.stringify({ userStories }) })
    const task = (id, done, dependsOn) => ({
      id,
      title: expect.stringContaining(`Story ${id}`),
      done,
      optional: false,
      dependsOn,
    })
    expect(await cli.json(['tasks'], { cwd })).toEqual({
      format: 'prd',
      file: 'prd.json',
      next: 'C',
      tasks: [task('A', true, []), task('B', false, ['C']), task('C', false, [])],
    })
    expect((await cli.run(['tasks', cwd])).stdout).toContain('[ ]  B  Story B  after C\n[ ]  C  Story C  ← next\n')
    expect(readdirSync(cwd)).toEqual(['prd.json'])
  })

  it.each([
    ['missing', {}, 'nightloop init'],
    ['empty', { 'prd.json': '{"userStories": []}' }, 'prd.json'],
    ['broken', { 'prd.json': '{\n"userStories": [\n' }, 'prd.json:'],
  ])('tasks exits 65 for a plan that is %s', async (name, files, cause) => {
    const result = await cli.run(['tasks', folderWith(name, files), '--json'])
    expect(result).toEqual({ code: 65, stdout: '', stderr: expect.stringContaining(cause) })
  })

  it('init writes a plan that can be read, and overwrites nothing', async () => {
    const dir = folderWith('new')
    expect((await cli.run(['init', dir, '--format', 'novel'])).code).toBe(64)
    expect(readdirSync(dir)).toEqual([])
    await cli.run(['init', dir, '--format', 'checklist'])
    const { format, file } = await cli.json(['tasks', dir])
    expect(format).toBe('checklist')
    writeFileSync(join(dir, file), '- [ ] Mine\n')
    expect((await cli.run(['init', dir, '--format', 'checklist'])).code).toBe(0)
    expect(readFileSync(join(dir, file), 'utf8')).toBe('- [ ] Mine\n')
  })

  it("--print-name goes by the shell's path, symlinks and all", async () => {
    const link = join(cli.scratch, 'My App')
    symlinkSync(folderWith('target'), link)
    const { stdout } = await cli.run(['run', '--print-name', '-a', 'Codex'], { cwd: link, env: { PWD: link } })
    expect(stdout).toBe(`${sandboxName('codex', link)}\n`)
  })

  it('refuses bad input with its cause', async () => {
    const mistakes = {
      stauts: 'Did you mean status?',
      'stop . --all': 'either DIR or --all',
      'steer .': 'text is missing',
      'undo . two': 'number of an iteration',
      'config timeout 5': 'with its unit',
      'config concurrency 2': 'config --global concurrency',
      'serve --port 70000': '0 to 65535',
    }
    await Promise.all(
      Object.entries(mistakes).map(async ([typed, cause]) => {
        expect(await cli.run(typed.split(' ')), typed).toEqual({
          code: 64,
          stdout: '',
          stderr: expect.stringContaining(cause),
        })
      }),
    )
  })
})

describe('with an engine', () => {
  const cli = createCli()
  afterAll(() => cli.dispose())
  const listed = async () => (await cli.json(['status'])).repos.map(({ path }) => path)

  it('adds a repository once, and removes it even when its folder is gone', async () => {
    const { dir } = cliSample(cli)
    const nested = sampleRepo(join(dir, 'nested'))
    await cli.run(['add', dir])
    expect((await cli.run(['add'], { cwd: dir })).stdout).toContain('0 of 2 tasks done')
    for (const other of [join(dir, 'typo'), nested.dir, cli.home])
      expect((await cli.run(['remove', other])).code).toBe(64)
    expect(await listed()).toEqual([dir])
    rmSync(dir, { recursive: true })
    expect((await cli.run(['remove', dir])).code).toBe(0)
    expect(await listed()).toEqual([])
  })

  it('saves settings that later commands use, outside the repository', async () => {
    const repo = cliSample(cli, { tasks: 1, files: { 'docs/other.md': '- [ ] Another\n' } })
    const config = async (...args) => (await cli.run(['config', ...args], { cwd: repo.dir })).stdout
    await config('agent', 'custom', '--', ...repo.agentArgs)
    await config(repo.dir, 'sandbox', 'none')
    await config('check', 'true', 'test -d src')
    expect(await config('check')).toBe('true\ntest -d src\n')
    await config('no-checks', 'true')
    expect(repo.status()).toEqual([])
    expect(await cli.run(['run', repo.dir])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('1 task unverified'),
    })

    await cli.run(['config', 'plan', 'other.md'], { cwd: join(repo.dir, 'docs') })
    expect((await cli.json(['tasks', repo.dir])).file).toBe('docs/other.md')
    expect(await cli.json(['config', repo.dir, 'plan', '--unset'])).toEqual({ plan: null })
  })

  it("--login joins the terminal to the agent's own login, and exits 5 if that fails", async () => {
    const bin = join(cli.scratch, 'bin')
    mkdirSync(bin)
    const login = '#!/bin/sh\n[ "$2" = login ] || exit 0\nprintf "Paste the code: "; read code; [ "$code" = right ]\n'
    writeFileSync(join(bin, 'claude'), login, { mode: 0o755 })
    const { dir } = cliSample(cli)
    for (const [typed, code] of [
      ['right', 0],
      ['wrong', 5],
    ]) {
      const command = cli.start(['run', dir, '--login', '--sandbox', 'none'], {
        env: { PATH: `${bin}:${cli.env.PATH}` },
      })
      await command.waitFor(/Paste the code/)
      command.child.stdin.write(`${typed}\n`)
      expect((await command.done).code).toBe(code)
    }
  })

  it('diagnostics prints JSON with no secret in it', async () => {
    await cli.run(['config', '--global', 'editor', 'edit --key hunter2 {file}'])
    const { stdout } = await cli.run(['diagnostics'])
    expect(JSON.stringify(JSON.parse(stdout))).toContain(process.versions.node)
    expect(stdout).not.toContain('hunter2')
  })

  it('doctor names a problem and its fix, and registers nothing', async () => {
    const { dir } = cliSample(cli)
    const { code, stdout } = await cli.run([
      'doctor',
      dir,
      '--json',
      '--sandbox',
      'none',
      '-a',
      'custom',
      '--',
      'no-such-agent',
    ])
    const { ok, findings } = JSON.parse(stdout)
    expect([code, ok]).toEqual([1, false])
    expect(findings).toContainEqual(
      expect.objectContaining({
        level: 'error',
        message: expect.stringContaining('no-such-agent'),
        fix: expect.any(String),
      }),
    )
    expect(await listed()).not.toContain(dir)
  })
})
