#!/usr/bin/env node
// Stands in for a model. It does what the steps in the repository's git folder say, one step a call.
// Run under the name `claude`, it speaks that CLI's stream; otherwise it prints plain text.
/* eslint-disable @typescript-eslint/no-require-imports */
const { execFileSync, spawn } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')

if (process.argv.includes('--version')) {
  console.log('0.0.0 (scripted)')
  process.exit(0)
}

const git = (...args) => execFileSync('git', args, { encoding: 'utf8', stdio: 'pipe' }).trim()
const folder = path.resolve(git('rev-parse', '--git-common-dir'), 'scripted')
const prompt = fs.readFileSync(0, 'utf8')
// Agents in lanes start together, so each takes the first number that no other has.
const takeNumber = (number) => {
  try {
    fs.writeFileSync(path.join(folder, `prompt-${number}`), prompt, { flag: 'wx' })
    return number
  } catch (error) {
    if (error.code !== 'EEXIST') throw error
    return takeNumber(number + 1)
  }
}
const call = takeNumber(fs.readdirSync(folder).filter((name) => name.startsWith('prompt-')).length + 1)

const streams = path.basename(process.argv[1]) === 'claude'
const taskId = process.env.NIGHTLOOP_TASK_ID
const said = []
let ended = false

const agent = {
  fs,
  git,
  spawn,
  prompt,
  call,
  taskId,
  costUsd: 0.25,
  tokens: 1000,
  read: (file) => fs.readFileSync(file, 'utf8'),
  remove: (file) => fs.rmSync(file, { recursive: true }),
  write(file, text) {
    fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.writeFileSync(file, text)
  },
  editPlan(edit) {
    const tasks = JSON.parse(agent.read('.agent/tasks.json'))
    agent.write('.agent/tasks.json', `${JSON.stringify(edit(tasks) ?? tasks, null, 2)}\n`)
  },
  tick(...ids) {
    const wanted = ids.length > 0 ? ids : [taskId]
    agent.editPlan((tasks) => tasks.map((task) => (wanted.includes(task.id) ? { ...task, passes: true } : task)))
  },
  commit(message = `Do ${taskId}`) {
    git('add', '-A')
    git('commit', '-qm', message)
  },
  /** Does the task honestly: a new file, the tick, a commit. */
  finish() {
    agent.write(`src/${taskId}.js`, `exports.done = ${call}\n`)
    agent.tick()
    agent.commit()
  },
  event: (event) => console.log(JSON.stringify(event)),
  say(text) {
    said.push(text)
    if (!streams) return console.log(text)
    agent.event({ type: 'assistant', parent_tool_use_id: null, message: { content: [{ type: 'text', text }] } })
  },
  /** The stream's final result, which is sent by itself when the step ends. */
  result(fields) {
    ended = true
    const usage = { input_tokens: agent.tokens, output_tokens: 0 }
    const modelUsage = { scripted: { inputTokens: agent.tokens, outputTokens: 0 } }
    const result = { subtype: 'success', is_error: false, result: said.at(-1) ?? '', session_id: 'scripted' }
    agent.event({ type: 'result', ...result, total_cost_usd: agent.costUsd, usage, modelUsage, ...fields })
  },
  /** Ends as the real CLI does when the provider answers with this status. `resetsAt` makes a 429 a usage limit. */
  refuse(status, resetsAt) {
    const error = status === 401 ? 'authentication_failed' : status === 429 ? 'rate_limit' : 'server_error'
    const text = `API Error: ${status}`
    if (resetsAt)
      agent.event({ type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt: resetsAt / 1000 } })
    agent.event({ type: 'assistant', error, parent_tool_use_id: null, message: { content: [{ type: 'text', text }] } })
    agent.costUsd = agent.tokens = 0
    agent.result({
      is_error: true,
      result: text,
      api_error_status: status,
      ...(resetsAt && { api_error: 'usage_limit_reached' }),
    })
    process.exitCode = 1
  },
  hang: () => new Promise(() => setInterval(() => {}, 1000)),
  /** Tells the test that it got here, and waits until the test lets it go on. */
  async meet(name = 'point') {
    fs.writeFileSync(path.join(folder, `reached-${name}`), String(process.pid))
    while (!fs.existsSync(path.join(folder, `released-${name}`)))
      await new Promise((resolve) => setTimeout(resolve, 20))
  },
}

const steps = require(path.join(folder, 'steps.cjs'))
Promise.resolve(steps[Math.min(call, steps.length) - 1](agent)).then(() => {
  if (streams && !ended) agent.result()
})
