// The demo's stand-in for a model. What it decides is scripted; its edits, test runs and commits are real.
import { execFileSync, spawnSync } from 'node:child_process'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { Move, Sample } from './sample'
import { SAMPLE_PLANS } from './sample-plans'
import { SAMPLES } from './samples'

/** Slow enough to be watched. */
const BEAT_MS = 450

async function tell(line: string): Promise<void> {
  console.log(line)
  await delay(BEAT_MS)
}

async function play(sample: Sample, title: string, move: Move): Promise<void> {
  await tell(move.thought)
  for (const [file, text] of Object.entries(move.write)) {
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, text)
    await tell(`  edit  ${file}`)
  }
  if (!move.asks) {
    const { stdout } = spawnSync(process.execPath, ['--test', '--test-reporter=tap'], { encoding: 'utf8' })
    await tell(`  run   node --test: ${stdout.match(/(?<=^# )(pass|fail|skipped) [1-9]\d*/gm)?.join(', ')}`)
    const plan = SAMPLE_PLANS[sample.format]
    writeFileSync(plan.file, plan.tick(readFileSync(plan.file, 'utf8'), title))
    execFileSync('git', ['add', '-A'])
    execFileSync('git', ['commit', '-qm', `feat: ${title}`])
    await tell(`  run   git commit -m "feat: ${title}"`)
  }
  console.log(`\n${move.says}`)
}

async function main(): Promise<void> {
  const brief = readFileSync(0, 'utf8').split('## Your work').at(-1) ?? ''
  const sample = SAMPLES.find(({ name }) => name === process.argv[2])
  const task = sample?.tasks.find(({ title }) => brief.trimStart().split('\n', 1)[0]?.endsWith(title))
  await tell('Scripted demo agent: no model is called.')
  if (!sample || !task) {
    console.log(
      '<promise>BLOCKED:The demo agent knows only its scripted tasks. Choose a real agent in Settings.</promise>',
    )
    return
  }
  const corrected = /was rejected|The user’s answer/.test(brief)
  await play(sample, task.title, (corrected && task.second) || task.first)
}

void main()
