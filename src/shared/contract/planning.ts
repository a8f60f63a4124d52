import { z } from 'zod'
import { PlanEdit, StartingFormat } from '../model/plan'
import { RepoSettings } from '../model/settings'
import { Done, FilePath, OfRepo } from './define'

/** A transcript that the `.agent` shell script left. */
export const OldIteration = z.object({ name: z.string(), runStartedAt: z.string(), iteration: z.number() })
export type OldIteration = z.infer<typeof OldIteration>

export const planningCalls = {
  /** Applies to the plan as it is on disk now. `editId` is for `plan.undo`, and null when nothing changed. */
  'plan.edit': {
    input: OfRepo.extend({ edit: PlanEdit }),
    output: z.object({ editId: z.string().nullable(), added: z.array(z.string()) }),
  },
  /** Takes an edit back, keeping what was written since. */
  'plan.undo': { input: OfRepo.extend({ editId: z.string().max(100) }), output: Done },
  /** Writes a starting plan into any folder, registered or not. Files that exist are `kept` as they are. */
  'plan.init': {
    // `repoId` only says which machine the path is on.
    input: OfRepo.partial().extend({ path: FilePath, format: StartingFormat }),
    output: z.object({ written: z.array(z.string()), kept: z.array(z.string()) }),
  },
  /** Limits from `.ralphrc` and `.claude/ralph-loop.local.md` that differ from the saved settings. */
  'plan.suggestedSettings': { input: OfRepo, output: RepoSettings.partial() },
  /** Newest first. */
  'plan.oldHistory': { input: OfRepo, output: z.array(OldIteration) },
  /** `cut` says that only the end of a long transcript is given. */
  'plan.oldTranscript': {
    input: OfRepo.extend({ name: z.string().max(200) }),
    output: z.object({ text: z.string(), cut: z.boolean() }),
  },
  /** The screenshots that the agent saved for a task, as data URLs. */
  'plan.screenshots': {
    input: OfRepo.extend({ taskId: z.string() }),
    output: z.array(z.object({ name: z.string(), url: z.string() })),
  },
}

export const planningTopics = {}
