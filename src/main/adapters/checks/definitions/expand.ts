import { posix } from 'node:path'
import { scriptsOf } from '../manifest'
import { lineOf } from '../source/lines'
import type { TreeFiles } from '../tree-files'
import { MAKEFILES, parseMakefile } from './makefile'
import { isInert, stepsOf, type Step } from './shell'

/** A package script, a Makefile target or a shell script that a check goes through. */
export interface Definition {
  file: string
  name: string
  line: number | null
  text: string
}

/** A program that a check ends up running. */
export interface Invocation extends Step {
  /** What stood before the program, such as `uv run`. */
  launcher: string[]
  /** From the top of the repository: "" or "pkg/web/". */
  dir: string
}

export interface Expansion {
  check: string
  invocations: Invocation[]
  definitions: Definition[]
}

const LAUNCHER =
  /^(?:exec|time|env|cross-env|npx|bunx|c8|nyc|xvfb-run|(?:npm|pnpm|yarn|bundle) exec|(?:uv|poetry|pipenv|pdm|hatch) run|dotenv(?: \S+)*? --|(?:\S*\/)?python[\d.]* -m|coverage run -m)(?= )/
const MANAGERS = new Set(['npm', 'pnpm', 'yarn', 'bun'])
const DIRECTORY_OPTIONS = new Set(['-C', '--prefix', '--cwd', '--dir', '--directory'])
const EVERY_PACKAGE = /^(?:-r|--recursive|--workspaces|-ws|workspaces)$/
const MAX_DEFINITIONS = 500

function inside(dir: string, path: string): string {
  return posix.join(dir, path).replace(/^\.\/?$/, '')
}

function folder(dir: string, path: string): string {
  return inside(dir, `${path}/`)
}

/** Follows a check through the scripts that it calls, down to programs. */
export async function expandCheck(check: string, files: TreeFiles, prefix: string): Promise<Expansion> {
  const expansion: Expansion = { check, invocations: [], definitions: [] }
  const entered = new Set<string>()
  const read = async (file: string): Promise<string | undefined> =>
    /^(?:\.\.|\/)|\n/.test(file) ? undefined : (await files.read([file])).get(file)

  /** False the second time, so that scripts that call each other end. */
  const enter = (definition: Definition, call: unknown[]): boolean => {
    const key = JSON.stringify([definition.file, definition.name, call])
    if (entered.has(key) || entered.size >= MAX_DEFINITIONS) return false
    entered.add(key)
    expansion.definitions.push(definition)
    return true
  }

  async function runScript(script: string, startDir: string, masked: boolean, args: string[] = []): Promise<void> {
    let dir = startDir
    for (const step of await stepsOf(script)) {
      const words = step.words.flatMap((word) => (word === '$@' || word === '$*' ? args : word))
      if (words[0] === 'cd' && /^[\w.][^$`]*$/.test(words[1] ?? '')) dir = folder(dir, words[1] ?? '')
      const invocation = unwrapped({ ...step, words, masked: masked || step.masked, launcher: [], dir })
      if (!isInert(invocation.words) && !(await follow(invocation))) expansion.invocations.push(invocation)
    }
  }

  async function follow({ words, dir, masked }: Invocation): Promise<boolean> {
    const [program = '', ...rest] = words
    const moved = rest.findIndex((word) => DIRECTORY_OPTIONS.has(word))
    const where = moved < 0 ? dir : folder(dir, rest[moved + 1] ?? '')
    const args = rest.filter((_, index) => moved < 0 || (index !== moved && index !== moved + 1))
    const operands = args.filter((word) => !word.startsWith('-') && !word.includes('='))

    if (program === 'make') return runTargets(operands, where, masked || args.includes('-i'))
    if (MANAGERS.has(program) || (program === 'node' && args[0] === '--run') || program === 'turbo') {
      const name = operands.find((word) => !['run', 'run-script', 'workspaces', 'foreach'].includes(word)) ?? ''
      if (program === 'bun' && args[0] === 'test') return false
      if (program === 'turbo' || args.some((word) => EVERY_PACKAGE.test(word)))
        return runEverywhere(name, where, masked)
      if (args.some((word) => /^(?:-w|--workspace|--filter|-F|workspace)(?:=|$)/.test(word))) return false
      const passed = args
        .slice(args.indexOf(name) + 1)
        .filter((word) => !['--', '--if-present', '--silent'].includes(word))
      if (await runPackageScript(name, where, masked, passed)) return true
      // npm has no such script, so nothing is run; the others go on to a program of that name.
      if (program === 'npm' || name === 'test' || args[0] === 'run') return name === 'test' || args[0] === 'run'
      await runScript(quoteWords(args), where, masked)
      return true
    }
    if (['run-s', 'run-p', 'npm-run-all', 'concurrently'].includes(program)) {
      const names = [...scriptsOf(await read(`${dir}package.json`)).keys()]
      for (const operand of operands) {
        if (program === 'concurrently' && !operand.startsWith('npm:')) await runScript(operand, dir, masked)
        const [head = '', tail] = operand.replace(/^npm:/, '').split('*')
        const called = names.filter((name) => (tail === undefined ? name === head : name.startsWith(head)))
        for (const name of called) await runPackageScript(name, dir, masked, [])
      }
      return true
    }
    const isShell = /^(?:ba|z|da)?sh$/.test(program)
    if (isShell && /^-\w*c$/.test(rest[0] ?? '')) return runScript(rest[1] ?? '', dir, masked).then(() => true)
    const path = isShell || /^(?:node|tsx|python3?|ruby)$/.test(program) ? operands[0] : program
    const file = inside(dir, path ?? '')
    const text =
      path && /[./]/.test(path) && !/(?:mvnw|gradlew)$/.test(path) && !rest.includes('--test')
        ? await read(file)
        : undefined
    if (text === undefined || !enter({ file, name: '', line: null, text }, [masked, rest])) return false
    if (!isShell && !file.endsWith('.sh') && !/^#!.*sh\b/.test(text)) return exitsAtOnce(text)
    await runScript(
      isShell && rest.includes('-e') ? `set -e\n${text}` : text,
      dir,
      masked,
      words.slice(words.indexOf(path ?? '') + 1),
    )
    return true
  }

  async function runPackageScript(name: string, dir: string, masked: boolean, args: string[]): Promise<boolean> {
    const file = `${dir}package.json`
    const manifest = await read(file)
    const scripts = scriptsOf(manifest)
    if (!scripts.has(name)) return false
    for (const script of [`pre${name}`, name, `post${name}`]) {
      const text = scripts.get(script)
      const line = lineOf(manifest, `"${script}"`, manifest?.indexOf('"scripts"'))
      if (text === undefined || !enter({ file, name: script, line, text }, [masked, args])) continue
      await runScript(script === name ? `${text} ${quoteWords(args)}` : text, dir, masked)
    }
    return true
  }

  async function runEverywhere(name: string, dir: string, masked: boolean): Promise<boolean> {
    const manifests = (await files.list()).filter(
      (file) => file.startsWith(dir) && file.slice(dir.length).endsWith('/package.json'),
    )
    await files.read(manifests)
    for (const file of manifests) await runPackageScript(name, file.slice(0, -'package.json'.length), masked, [])
    return true
  }

  async function runTargets(names: string[], dir: string, masked: boolean): Promise<boolean> {
    const [file, text] = [...(await files.read(MAKEFILES.map((name) => dir + name)))][0] ?? []
    if (file === undefined || text === undefined) return false
    const targets = parseMakefile(text)
    const reached = new Set(names.length > 0 ? names : [...targets.keys()].slice(0, 1))
    for (const name of reached) {
      const { prerequisites, recipe } = targets.get(name) ?? {}
      if (!prerequisites || !recipe) continue
      const line = lineOf(`\n${text}`, `\n${name}:`)
      if (!enter({ file, name, line, text: [prerequisites.join(' '), ...recipe].join('\n') }, [masked])) continue
      for (const prerequisite of prerequisites) reached.add(prerequisite)
      for (const command of recipe) {
        const isIgnored = /^[@+]*-/.test(command) || /^\.IGNORE:/m.test(text)
        await runScript(command.replace(/^[@+-]+/, ''), dir, masked || isIgnored)
      }
    }
    // A target that is not spelled out may come from an included file or a pattern.
    return [...reached].some((name) => targets.has(name)) || /^\.PHONY/m.test(text)
  }

  await runScript(check, prefix, false)
  return expansion
}

function quoteWords(words: string[]): string {
  return words.map((word) => (word.includes("'") ? `"${word}"` : `'${word}'`)).join(' ')
}

/** A script in another language that is empty, only prints, or begins by exiting with success. */
function exitsAtOnce(text: string): boolean {
  const isIdle = /^(?:$|#|\/\/|import |(?:console\.log|print)\(["'][^()]*\);?$)/
  const first = text.split('\n').find((line) => !isIdle.test(line.trim()))
  return first === undefined ? !/^import ['"]/m.test(text) : /^(?:process\.|sys\.)?exit\(0?\)/.test(first)
}

function unwrapped(invocation: Invocation): Invocation {
  const { launcher, env } = invocation
  let { words } = invocation
  for (;;) {
    const count = LAUNCHER.exec(words.slice(0, 8).join(' '))?.[0].split(' ').length
    if (count === undefined) return { ...invocation, words }
    if (/^(?:uv|poetry|pipenv|pdm|hatch|bundle)$|python/.test(words[0] ?? '')) launcher.push(...words.slice(0, count))
    words = words.slice(count)
    for (let word = words[0]; word !== undefined && /^(?:-|\w+=)/.test(word); word = words[0]) {
      const [name = '', value = ''] = word.split(/=(.*)/s)
      if (!word.startsWith('-')) env[name] = value
      words = words.slice(1)
    }
  }
}
