import { z } from 'zod'
import { Notice } from '../model/inbox'
import { IterationRow } from '../model/iteration'
import { RunEvent, Wait } from '../model/run'
import { MAX_LANES, RepoSettings } from '../model/settings'
import { Done, FilePath, Nothing, OfRepo, OfRepoOrAll, UserText, Variables } from './define'

/** Settings for this run only. */
const overrides = RepoSettings.partial()

/** A run asked for by the command, whose environment supplies PATH and the named variables. */
const CommandRun = z.object({ path: FilePath, overrides, env: Variables })

const OfItem = z.object({ id: z.string() })

export const runCalls = {
  /** Returns once the run is started or queued, with the id of the repository or worktree that it runs in. */
  'runs.start': { input: OfRepo.extend({ overrides }), output: OfRepo },
  'runs.startDetached': { input: CommandRun, output: OfRepo },
  /** These three return how many runs they reached. Stop returns once no process is left. */
  'runs.stop': { input: OfRepoOrAll, output: z.number() },
  'runs.pause': { input: OfRepoOrAll, output: z.number() },
  'runs.resume': { input: OfRepoOrAll, output: z.number() },
  'runs.steer': { input: OfRepo.extend({ text: UserText }), output: Done },
  /** Takes back a note that no accepted iteration has had. */
  'runs.withdrawSteering': { input: OfRepo.extend({ noteId: z.string() }), output: Done },
  /** Raises the limits that ended the last run, by what the repository's `extension` says, and resumes it. */
  'runs.extend': { input: OfRepo, output: Done },
  /** Lets a schedule start it although "No sandbox" was picked in the app. Starting it by hand does the same. */
  'runs.confirmNoSandbox': { input: OfRepo, output: Done },
  /** Exactly what the next iteration would be sent. */
  'runs.previewPrompt': { input: OfRepo, output: z.string() },
  /** Tonight's iterations and waits, in every repository. */
  'runs.timeline': { input: Nothing, output: z.object({ iterations: z.array(IterationRow), waits: z.array(Wait) }) },

  /** Answers a question, a block or a parked task, and resumes the loop. A second, different answer is refused. */
  'inbox.answer': {
    input: OfItem.extend({ text: UserText, allowTestChanges: z.boolean().optional() }),
    output: z.object({
      resumed: z.boolean(),
      problem: z.string().nullable(),
      /** The call that would get the loop going, and the words for its button. */
      remedy: z.object({ call: z.enum(['runs.resume', 'runs.extend']), label: z.string() }).optional(),
    }),
  },
  /** Tries again with no answer: unparks the task, or resumes the loops that a login or git held up. */
  'inbox.retry': { input: OfItem, output: Done },
  /** Holds the task and lets the loop go on with the others. */
  'inbox.skip': { input: OfItem, output: Done },
  'inbox.allowHost': { input: OfItem.extend({ always: z.boolean() }), output: Done },
  'inbox.dismiss': { input: OfItem, output: Done },
  /** Undoes a dismissal or, with `unhold`, a skip. */
  'inbox.reopen': { input: OfItem.extend({ unhold: z.boolean().optional() }), output: Done },
}

export const ScreenEvent = z.object({
  /** A `screen` replaces all that was shown; `data` follows on. */
  kind: z.enum(['screen', 'data']),
  text: z.string(),
})
export type ScreenEvent = z.infer<typeof ScreenEvent>

export const runTopics = {
  /** Starts a run that lasts as long as this subscription. The last event is `run-ended`, also if it could not start. */
  'runs.attend': { input: CommandRun, event: RunEvent },
  'runs.events': { input: OfRepo, event: RunEvent },
  /** With `lane`, that lane's. Without, a run with lanes shows only Nightloop's own lines, from all of them. */
  terminal: {
    input: OfRepo.extend({
      view: z.enum(['readable', 'raw']),
      lane: z.number().int().min(1).max(MAX_LANES).optional(),
    }),
    event: ScreenEvent,
  },
  /** Notices that the user's rules and quiet hours let through to the desktop. */
  notices: { input: Nothing, event: Notice },
}
