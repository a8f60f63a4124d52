// Preloaded into every Node process of a check. In a test runner it listens to the results, and writes them beside
// itself. It replaces none of the project's reporters, and a runner that it does not understand is left alone.
/* eslint-disable @typescript-eslint/no-require-imports */
const fs = require('node:fs')
const path = require('node:path')

const report = path.join(__dirname, `${process.pid}-${Date.now()}`)
// Tests replace these with mocks.
const { appendFileSync } = fs
const { stringify } = JSON

function record(file, titles, status, output = '') {
  const name = titles.filter(Boolean).join(' > ')
  harmless(() => appendFileSync(`${report}.jsonl`, `${stringify({ file: file ?? '', name, status, output })}\n`))()
}

/** A fault in here must not decide a check. */
function harmless(listener) {
  return (...args) => {
    try {
      listener(...args)
    } catch {
      // The check then counts by its exit code.
    }
  }
}

function describe(error) {
  const { message = String(error ?? ''), stack = '' } = error ?? {}
  return (stack.includes(message) ? stack : `${message}\n${stack}`).slice(0, 8000)
}

/** Tests may start runners of their own, whose results are not the project's. */
function leaveChildrenAlone() {
  const rest = (process.env.NODE_OPTIONS ?? '').replace(`--require "${__filename}"`, '').trim()
  if (rest) process.env.NODE_OPTIONS = rest
  else delete process.env.NODE_OPTIONS
}

/** `--test-reporter` would clash with the project's own. The root test is an async resource that holds the event stream. */
function watchNode(file) {
  const titles = []
  let failed = false
  let crash = ''
  const onEnd = (status) =>
    harmless(({ name, nesting, skip, todo, details }) => {
      const error = details?.error
      const outcome = skip || todo ? 'skipped' : status
      failed ||= outcome === 'failed'
      if (error?.failureType === 'subtestsFailed' || (details?.type === 'suite' && outcome !== 'failed')) return
      record(file, [...titles.slice(0, nesting), name], outcome, error ? describe(error.cause ?? error) : '')
    })
  const listen = harmless(({ reporter }) => {
    reporter.on('test:start', ({ name, nesting }) => (titles[nesting] = name))
    reporter.on('test:pass', onEnd('passed'))
    reporter.on('test:fail', onEnd('failed'))
  })
  const hook = require('node:async_hooks').createHook({
    init(_id, type, _trigger, resource) {
      if (type !== 'Test') return
      hook.disable()
      queueMicrotask(() => listen(resource))
    },
  })
  hook.enable()
  process.on(
    'uncaughtExceptionMonitor',
    harmless((error) => (crash = describe(error))),
  )
  process.on('exit', (code) => code !== 0 && !failed && record(file, [], 'failed', crash))
}

/** `--reporter` would replace the configured reporters. The sequencer is handed the instance that holds the results. */
function watchVitest(folder) {
  let vitest
  const visit = (file, task, titles) => {
    const { state, errors = [] } = task.result ?? {}
    const output = errors.map(describe).join('\n')
    if (!task.tasks) return record(file, titles, { pass: 'passed', fail: 'failed' }[state] ?? 'skipped', output)
    if (errors.length > 0) record(file, task.filepath ? [] : titles, 'failed', output)
    for (const child of task.tasks) visit(file, child, [...titles, child.name])
  }
  import(require('node:url').pathToFileURL(path.join(folder, 'dist/node.js')).href).then(
    harmless(({ BaseSequencer: { prototype } }) => {
      const { sort } = prototype
      prototype.sort = function (...args) {
        vitest = this.ctx
        return sort.apply(this, args)
      }
    }),
    () => {},
  )
  process.on(
    'exit',
    harmless(() => {
      for (const file of vitest.state.getFiles()) visit(file.filepath, file, [file.projectName])
      for (const error of vitest.state.getUnhandledErrors()) record('', [], 'failed', describe(error))
    }),
  )
}

function watchJest() {
  if (process.argv.some((word) => /^--(json|output-?file|listTests|showConfig)/i.test(word))) return
  const end = process.argv.includes('--') ? process.argv.indexOf('--') : process.argv.length
  process.argv.splice(end, 0, '--json', `--outputFile=${report}.jest.json`)
}

function watchMocha(folder) {
  const { prototype } = require(folder).Runner
  const { emit } = prototype
  const hear = harmless((event, test, error) => {
    const status = { pass: 'passed', fail: 'failed', pending: 'skipped' }[event]
    if (event === 'start') leaveChildrenAlone()
    if (status) record(test.file, test.titlePath(), status, error ? describe(error) : '')
  })
  prototype.emit = function (...args) {
    hear(...args)
    return emit.apply(this, args)
  }
}

module.exports = class PlaywrightReporter {
  printsToStdio = () => false
  onBegin = (_config, suite) => void (this.suite = suite)
  onError = harmless((error) => record(error.location?.file, [], 'failed', describe(error)))
  onEnd = harmless(() => {
    for (const test of this.suite.allTests()) {
      const [, project, , ...titles] = test.titlePath()
      const expected = test.expectedStatus === 'passed' ? 'passed' : 'skipped'
      const status = { expected, flaky: 'passed', unexpected: 'failed' }[test.outcome()] ?? 'skipped'
      record(test.location.file, [project, ...titles], status, test.results.at(-1)?.errors.map(describe).join('\n'))
    }
  })
}

harmless(() => {
  if (!require('node:worker_threads').isMainThread) return
  const script = fs.realpathSync(process.argv[1])
  const [, mocha] = /^(.*\/mocha)\/(?:bin\/_?mocha(?:\.js)?|lib\/cli\/cli\.js)$/.exec(script) ?? []
  if (mocha) return watchMocha(mocha)
  if (process.env.NODE_TEST_CONTEXT) watchNode(script)
  else if (script.endsWith('/vitest/vitest.mjs')) watchVitest(path.dirname(script))
  else if (/\/(?:jest(?:-cli)?\/bin\/jest|react-scripts\/scripts\/test)\.js$/.test(script)) watchJest()
  else if (/playwright(?:\/test)?\/cli\.js$/.test(script)) process.env.PW_TEST_REPORTER ??= __filename
  else return
  leaveChildrenAlone()
})()
