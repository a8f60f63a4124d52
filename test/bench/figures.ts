import { appendFileSync, mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { cpus, loadavg } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import type { RepoSettings } from '@shared/model/settings'
import { createCli } from '../support/cli'
import { sampleRepo, type SampleOptions } from '../support/sample-repo'
import { serveEngine } from '../support/served-engine'

const RESULTS = join(import.meta.dirname, '../../test-results')

/** Prints a figure beside its target and adds it to test-results/bench.tsv. A miss is reported, and fails nothing. */
export function record(name: string, value: number, unit: string, target?: number) {
  const shown = Number(value.toPrecision(3))
  const verdict = target === undefined ? '' : `${value <= target ? 'meets' : 'MISSES'} ${target}`
  const row = [name, `${shown} ${unit}`, verdict, `load ${loadavg()[0]!.toFixed(1)} on ${cpus().length} cores`].join(
    '\t',
  )
  mkdirSync(RESULTS, { recursive: true })
  appendFileSync(join(RESULTS, 'bench.tsv'), `${row}\n`)
  process.stdout.write(`${row}\n`)
}

export function percentile(values: number[], share: number) {
  return [...values].sort((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))]!
}

export const median = (values: number[]) => percentile(values, 0.5)

export async function timed(work: () => unknown) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

export async function medianTime(times: number, work: () => unknown) {
  const took = []
  for (let round = 0; round < times; round++) took.push(await timed(work))
  return median(took)
}

/** What Linux knows of a process. CPU is in seconds; that of children counts those that have ended. */
export function usageOf(pid: number) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8')
  const megabytes = (field: string) => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)![1]) / 1024
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]!.split(' ').map(Number)
  return {
    rssMb: megabytes('VmRSS'),
    peakMb: megabytes('VmHWM'),
    cpuS: (stat[11]! + stat[12]!) / 100,
    /** Page faults of ended children: it moves whenever any program was run. */
    childFaults: stat[8]!,
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    children: readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g)?.length ?? 0,
  }
}

/** The built engine in a process of its own, with repositories whose agent is a shell script. */
export async function benchEngine(cli = createCli()) {
  onTestFinished(() => cli.dispose())
  const engine = await serveEngine(cli)
  const { client } = engine
  let count = 0

  async function addRepo(script: string, settings: Partial<RepoSettings> = {}, options: SampleOptions = {}) {
    const repo = sampleRepo(join(cli.scratch, `repo-${++count}`), options)
    const { id } = await client.call('repos.add', { path: repo.dir })
    const base = {
      agent: 'custom' as const,
      agentArgs: ['sh', '-c', script],
      sandbox: 'none' as const,
      checks: ['true'],
    }
    await client.call('settings.set', { repoId: id, settings: { ...base, ...settings } })
    const run = () =>
      new Promise<{ outcome: string; iterations: number }>((resolve, reject) => {
        const input = { path: repo.dir, overrides: {}, env: cli.env }
        client.subscribe('runs.attend', input, (event) => event.type === 'run-ended' && resolve(event), reject)
      })
    return { ...repo, id, run }
  }
  return { ...engine, cli, addRepo, usage: () => usageOf(engine.child.pid!) }
}

/** A shell agent that does one task honestly. */
export const DO_TASK =
  'echo $NIGHTLOOP_ITERATION > work.txt; sed -i "0,/false/s//true/" .agent/tasks.json; git add -A; git commit -qm Work'
