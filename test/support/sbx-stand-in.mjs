// Stands in for Docker Sandboxes, which needs hardware virtualisation. It takes only documented command lines, keeps its
// state in SBX_STATE, and runs a sandbox's commands on this machine, unconfined.
import { spawn } from 'node:child_process'
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'

const { SBX_STATE: state, SBX_VERSION: version = '0.54.0' } = process.env
const AGENTS = 'claude codex copilot cursor devin docker-agent droid kiro opencode shell'.split(' ')
const [text, flag, texts] = [{ type: 'string' }, { type: 'boolean' }, { type: 'string', multiple: true }]

function need(condition, message) {
  if (condition) return
  console.error(`ERROR: ${message}`)
  process.exit(1)
}

// One file for each fact, because calls overlap.
const path = (name, ...parts) => join(state, 'vms', name, ...parts.map(encodeURIComponent))
const list = (folder) => (existsSync(folder) ? readdirSync(folder).map(decodeURIComponent) : [])
const exists = (name) => need(name && existsSync(path(name, 'about')), `no such sandbox: ${name}`)
const parse = (args, options) => parseArgs({ args, options, allowPositionals: true })

function stop(name) {
  exists(name)
  // A sandbox's processes are those with its home, which lies in this test's own scratch folder.
  for (const pid of list('/proc').filter(Number)) {
    try {
      const environment = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0')
      if (environment.includes(`HOME=${path(name)}`)) process.kill(Number(pid), 'SIGKILL')
    } catch {
      // It has gone, or is another user's.
    }
  }
  rmSync(path(name, 'running'), { force: true })
}

function port(verb, name, pair) {
  exists(name)
  need(/^(\d+:)?\d+$/.test(pair), `bad port: ${pair}`)
  need(verb === 'publish' || verb === 'unpublish', `unknown command: ${verb}`)
  need(verb === 'unpublish' || existsSync(path(name, 'running')), 'the sandbox is not running')
  if (verb === 'publish') writeFileSync(path(name, 'ports', pair), '', { flag: 'wx' })
  else rmSync(path(name, 'ports', pair))
}

const commands = {
  ls(args) {
    need(args.join() === '--json', 'usage: sbx ls --json')
    const sandboxes = list(join(state, 'vms')).map((name) => ({
      ...JSON.parse(readFileSync(path(name, 'about'), 'utf8')),
      status: existsSync(path(name, 'running')) ? 'running' : 'stopped',
    }))
    console.log(JSON.stringify({ sandboxes }))
  },
  create(args) {
    const options = { name: text, cpus: text, memory: { ...text, short: 'm' }, template: { ...text, short: 't' } }
    const { values, positionals } = parse(args, options)
    const [agent, ...workspaces] = positionals
    need(/^[a-z\d][a-z\d.-]{0,61}[a-z\d]$/i.test(values.name ?? ''), `bad name: ${values.name}`)
    need(!existsSync(path(values.name)), 'the sandbox exists')
    need(AGENTS.includes(agent), `unknown agent: ${agent}`)
    need(/^\d+$/.test(values.cpus ?? '0') && /^\d+[mg]$/.test(values.memory ?? '1g'), 'bad limit')
    for (const workspace of workspaces) need(existsSync(workspace.replace(/:ro$/, '')), `no such path: ${workspace}`)
    for (const folder of ['ports', 'rules']) mkdirSync(path(values.name, folder), { recursive: true })
    writeFileSync(path(values.name, 'about'), JSON.stringify({ ...values, agent, workspaces }))
  },
  exec(args) {
    const at = args.findIndex((arg, index) => !arg.startsWith('-') && args[index - 1] !== '-e')
    const options = {
      interactive: { ...flag, short: 'i' },
      tty: { ...flag, short: 't' },
      env: { ...texts, short: 'e' },
    }
    const { values } = parse(args.slice(0, at), options)
    const [name, file, ...rest] = args.slice(at)
    exists(name)
    need(!values.tty || process.stdin.isTTY, 'the input device is not a TTY')
    writeFileSync(path(name, 'running'), '')
    const env = { PATH: '/usr/bin:/bin', HOME: path(name) }
    for (const variable of ['SSH_AUTH_SOCK', ...(values.env ?? [])]) env[variable] = process.env[variable]
    const stdio = [values.interactive ? 'inherit' : 'ignore', 'inherit', 'inherit']
    spawn(file, rest, { env, stdio, detached: true }).on('exit', (code) => process.exit(code ?? 137))
  },
  stop: (names) => names.forEach(stop),
  rm([force, name]) {
    need(force === '--force', 'confirmation needed')
    stop(name)
    rmSync(path(name), { recursive: true })
  },
  port([verb, name, pair]) {
    need(version >= '0.54', 'unknown command: port')
    port(verb, name, pair)
  },
  ports: ([name, verb, pair]) => port(verb.replace(/^--/, ''), name, pair),
  policy([verb, ...args]) {
    const { values, positionals } = parse(args, { sandbox: text, resource: text, json: flag, force: flag })
    if (verb === 'log') {
      need(values.json, 'only --json is read')
      return console.log(existsSync(join(state, 'log')) ? readFileSync(join(state, 'log'), 'utf8') : '{}')
    }
    need(positionals[0] === 'network' && positionals.length === { allow: 2, rm: 1 }[verb], 'bad policy command')
    need(verb !== 'rm' || values.force, 'confirmation needed: run it again with --force')
    need(verb !== 'rm' || !existsSync(join(state, 'policy-locked')), 'the policy store is locked')
    // The real one would change the global policy.
    exists(values.sandbox)
    for (const host of (verb === 'allow' ? positionals[1] : values.resource).split(',')) {
      need(verb === 'allow' || existsSync(path(values.sandbox, 'rules', host)), `rule not found: ${host}`)
      if (verb === 'allow') writeFileSync(path(values.sandbox, 'rules', host), '')
      else rmSync(path(values.sandbox, 'rules', host))
    }
  },
}

const [first, command, ...args] = process.argv.slice(2)
if (first === '--version') console.log(`sbx version v${version}`)
else {
  need(first === '--no-input', 'this call could wait for an answer')
  need(!existsSync(join(state, 'signed-out')), 'not authenticated to Docker')
  need(Object.hasOwn(commands, command), `unknown command: ${command}`)
  appendFileSync(join(state, 'calls'), `${[command, ...args].join(' ').replaceAll('\n', ' ')}\n`)
  commands[command](args)
}
