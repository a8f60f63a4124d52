import { z } from 'zod'
import { PlanDocument, PlanProblem } from '../model/plan'
import { Mode } from '../model/settings'
import { Done, FilePath, OfRepo } from './define'

/** An edit is merged and stored whole as it is typed, which a longer text would make slow. */
export const MAX_DOCUMENT_CHARS = 500_000

const OfDocument = OfRepo.extend({ file: FilePath })
/** Texts cross with LF line ends and no BOM. The file keeps its own. */
const DocumentText = z.string().max(MAX_DOCUMENT_CHARS, 'a document holds at most 500,000 characters. Split it.')

export const documentCalls = {
  /** `base` is the text that the edit began from. What the file has gained since is merged in, or else is a conflict. */
  'documents.save': { input: OfDocument.extend({ base: DocumentText, text: DocumentText }), output: Done },
  /** Nightloop's own prompt for this plan in a mode. */
  'documents.ownPrompt': { input: OfRepo.extend({ mode: Mode }), output: z.string() },
}

export const documentTopics = {
  /** `taskFile` is the plan that tasks can be added to; null when there is none, or only a prompt. */
  documents: {
    input: OfRepo,
    event: z.object({
      documents: z.array(PlanDocument),
      taskFile: z.string().nullable(),
      problem: PlanProblem.nullable(),
    }),
  },
  /** `text` is null while there is no such file, or while `problem` says why it cannot be read. */
  document: { input: OfDocument, event: z.object({ text: z.string().nullable(), problem: z.string().nullable() }) },
}
