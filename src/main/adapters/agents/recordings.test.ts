import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { AgentEvent, type AgentId } from '@shared/model/agent'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { cutAt, readOutput } from '../../../../test/support/agent-output'
import { readClaim } from './claims'
import { needs } from '../../../../test/support/needs'

/** The claim, or else the kind of error, by case and where an agent differs by agent and case. */
const EXPECTED: Record<string, string | null> = {
  success: 'complete',
  root: 'complete',
  'limit-warning': 'complete',
  blocked: 'blocked: no "DB_URL" set',
  decide: 'decide: REST or GraphQL?',
  'tag-echo': null,
  subagent: null,
  'subagent-bg': null,
  nested: null,
  '401': 'login',
  'no-login': 'login',
  '429': 'overload',
  '500': 'overload',
  overload: 'overload',
  'usage-limit': 'usage-limit',
  'usage-limit-apikey': 'usage-limit',
  'server-down': 'network',
  budget: 'budget',
  'max-turns': 'crash',
  sigint: 'crash',
  'claude/root': 'crash',
  // OpenCode's step limit only asks the model to stop, and at a usage limit it prints nothing until it is ended.
  'opencode/max-turns': null,
  'opencode/usage-limit': 'crash',
}
const SUBAGENTS: Record<string, number> = { subagent: 1, 'subagent-bg': 1, nested: 2 }

function recordingsIn(dir: string) {
  const rows = readFileSync(join(dir, 'MANIFEST.tsv'), 'utf8').trim().split('\n').slice(1)
  return rows.map((row) => {
    const [file, code, signal] = row.split('\t')
    const name = file.replace('.jsonl', '')
    const [agent, scenario] = name.split('/')
    const exit = signal === '0' ? { code: Number(code), signal: null } : { code: null, signal: `signal ${signal}` }
    const output = readFileSync(join(dir, file), 'utf8').replace(/\r?\n/g, '\r\n')
    return { name, scenario, output, read: (pieces = [output]) => readOutput(agent as AgentId, pieces, { exit }) }
  })
}

for (const dir of ['test/fixtures/transcripts', '../shared/data/transcripts']) {
  describe.runIf(needs(existsSync(dir), `the recordings in ${dir}`))(`recordings in ${dir}`, () => {
    const recordings = existsSync(dir) ? recordingsIn(dir) : []
    const named = (name: string) => recordings.find((recording) => recording.name === name)!.read()

    it.each(recordings)('$name gives the right claim or error', ({ name, scenario, read }) => {
      const { report, events } = read()
      const { kind, text } = readClaim(report, null)
      const outcome = report.error?.kind ?? (text ? `${kind}: ${text}` : kind)
      expect(outcome).toBe(EXPECTED[name in EXPECTED ? name : scenario])
      expect(report.clean).toBe(report.error === null)
      if (report.error) expect(kind).toBeNull()
      else expect(events.at(-1)).toEqual({ type: 'finished' })
      for (const type of ['subagent-started', 'subagent-ended']) {
        expect(events.filter((event) => event.type === type)).toHaveLength(SUBAGENTS[scenario] ?? 0)
      }
      expect(AgentEvent.array().parse(events)).toEqual(events)
    })

    it('reads the same however the output is cut', () => {
      fc.assert(
        fc.property(fc.constantFrom(...recordings), fc.array(fc.nat(30_000), { maxLength: 60 }), (recording, cuts) => {
          expect(recording.read(cutAt(recording.output, cuts))).toEqual(recording.read())
        }),
        { seed: 1, numRuns: 200 },
      )
    })

    it('never finds a clean finish in output that stops before the final event', () => {
      for (const { output, read } of recordings.filter(({ scenario }) => scenario === 'success')) {
        const { report } = read([output.trimEnd().slice(0, -1)])
        expect(report).toMatchObject({ clean: false, error: { kind: 'crash' } })
        expect(readClaim(report, null).kind).toBeNull()
      }
    })

    it.each([
      ['claude', { tokens: 2500, costUsd: 0.00504 }],
      ['codex', { tokens: 2500, costUsd: null }],
      ['gemini', { tokens: 2500, costUsd: null }],
      ['opencode', { tokens: 2500, costUsd: 0.00762 }],
      ['copilot', { tokens: null, costUsd: null }],
    ])('%s gives the same events as the others, and its usage', (agent, usage) => {
      const { events, report } = named(`${agent}/success`)
      expect(events.filter(({ type }) => type !== 'usage' && type !== 'output')).toMatchObject([
        { type: 'text', text: 'Writing the file.', subagent: null },
        { type: 'tool-call', tool: 'Run', activity: 'Committing', summary: expect.stringMatching(/^echo hello/) },
        { type: 'tool-result', ok: true, output: expect.stringContaining('1 file changed') },
        { type: 'text', text: 'All tasks are done.\n<promise>COMPLETE</promise>' },
        { type: 'finished' },
      ])
      expect(report.usage).toEqual(usage)
      expect(report.conversation?.id).toMatch(/^[\w-]{20,}$/)
    })

    it("reads Claude's quota, reset time and running cost", () => {
      expect(named('claude/usage-limit').report.error?.resetsAt).toBe(1798205875000)
      expect(named('claude/limit-warning').events).toContainEqual({
        type: 'quota',
        used: 0.92,
        resetsAt: 1798206102000,
      })
      expect(named('claude/subagent-bg').report.usage).toEqual({ tokens: 6250, costUsd: 0.0126 })
    })

    it('says what to do when Claude refuses to run as root', () => {
      expect(named('claude/root').report.error?.message).toContain('as an ordinary user')
    })
  })
}
