import { describe, expect, test } from 'vitest'
import { Mode } from '@shared/model/settings'
import {
  findPlans,
  NO_FILES,
  overlayFiles,
  ownPrompt,
  prepareForRun,
  readPlan,
  repoPrompt,
  startingFiles,
  suggestedSettings,
} from '../index'

const PLUGIN_FILE = '.claude/ralph-loop.local.md'
const pluginState = (session) =>
  `---\nactive: true\n${session}max_iterations: 25\ncompletion_promise: "ALL: DONE"\n---\n\nBuild it\n`

function open(texts) {
  const files = overlayFiles(NO_FILES, texts)
  return { files, plan: readPlan(files, findPlans(files)[0]).plan }
}

describe('suggested settings', () => {
  test('come from the plain values of .ralphrc, never from what a shell would compute', () => {
    const rc = [
      '\uFEFFexport MAX_CALLS_PER_HOUR="${MAX_CALLS_PER_HOUR:-40}"',
      'CLAUDE_TIMEOUT_MINUTES=20 # per call',
      '# CB_COOLDOWN_MINUTES=5',
      'CB_NO_PROGRESS_THRESHOLD=$(touch ran)',
      'CB_SAME_ERROR_THRESHOLD=0',
    ]
    expect(suggestedSettings(overlayFiles(NO_FILES, { '.ralphrc': rc.join('\r\n') }))).toEqual({
      maxCallsPerHour: 40,
      timeoutMs: 1_200_000,
    })
  })

  test("the plugin's state gives a cap, a phrase and a prompt", () => {
    const { files, plan } = open({ [PLUGIN_FILE]: pluginState('') })
    expect(suggestedSettings(files)).toEqual({ maxIterations: 25, completionPromise: 'ALL: DONE' })
    expect(repoPrompt(files, plan).trim()).toBe('Build it')
  })
})

describe('before a run', () => {
  const today = new Date(2026, 2, 9, 23, 30)
  const prepare = (texts, previous = null) => {
    const { files, plan } = open({
      'prd.json': '{"branchName": "ralph/new", "userStories": []}',
      'progress.txt': 'old log',
      ...texts,
    })
    return prepareForRun(files, plan, previous, today)
  }

  test('a new branch archives the last plan and its log, overwriting no archive', () => {
    const previous = { branch: 'ralph/old/one', text: 'old plan' }
    expect(prepare({ 'archive/2026-03-09-old-one/prd.json': 'older' }, previous)).toEqual({
      'archive/2026-03-09-old-one-2/prd.json': 'old plan',
      'archive/2026-03-09-old-one-2/progress.txt': 'old log',
      'progress.txt': expect.stringMatching(/^# Ralph Progress Log\nStarted: /),
    })
    expect(prepare({}, { ...previous, branch: 'ralph/new' })).toEqual({})
  })

  test("the shell script's record of the last branch is followed and kept true", () => {
    expect(prepare({ '.last-branch': 'ralph/old\n' })).toMatchObject({
      'archive/2026-03-09-old/progress.txt': 'old log',
      '.last-branch': 'ralph/new\n',
    })
    expect(prepare({ '.last-branch': 'ralph/new\n' }, { branch: 'old', text: 'plan' })).toEqual({
      'archive/2026-03-09-old/prd.json': 'plan',
    })
  })

  test.each(['', 'session_id: \n'])('a plugin loop that names no session (%j) is given one', (session) => {
    const released = pluginState('').replace('\n---', '\nsession_id: nightloop\n---')
    expect(prepare({ [PLUGIN_FILE]: pluginState(session) })).toEqual({ [PLUGIN_FILE]: released })
    expect(prepare({ [PLUGIN_FILE]: released })).toEqual({})
  })
})

describe('prompts', () => {
  test.each(Mode.options)('ours for %s names the files of the plan, and no tag', (mode) => {
    const prompt = ownPrompt(open(startingFiles('agent')).plan, mode)
    expect(prompt).toMatch(/\.agent\/tasks\.json.*\.agent\/prd\/PRD\.md.*\.agent\/logs\/LOG\.md/s)
    expect(prompt).not.toMatch(/\{\{|<promise>/)
  })

  test('a feature list gets the initializer until it exists', () => {
    const promptFor = (texts) => ownPrompt(open({ ...startingFiles('features'), ...texts }).plan, 'implement')
    expect(promptFor({})).toContain('Write feature_list.json')
    expect(promptFor({ 'feature_list.json': '[]' })).toMatch(/claude-progress\.txt.*git log.*init\.sh.*Smoke-test/s)
  })

  test("CLAUDE.md is the loop's prompt only when it is written as one", () => {
    const promptWith = (text) => {
      const { files, plan } = open({ 'prd.json': '[]', 'CLAUDE.md': text })
      return repoPrompt(files, plan)
    }
    expect(promptWith('Use tabs.')).toBeNull()
    expect(promptWith('Read prd.json, then say <promise>COMPLETE</promise>')).toContain('Read prd.json')
  })
})
