import { z } from 'zod'

export interface CallSpec {
  input: z.ZodType
  output: z.ZodType
}

/** A subscription. Its first event is a snapshot, unless it is a stream of happenings. */
export interface TopicSpec {
  input: z.ZodType
  event: z.ZodType
}

export const Nothing = z.object({})
/** The output of a call that has nothing to say. */
export const Done = z.void()
export const OfRepo = z.object({ repoId: z.string().max(300) })
/** With no repository, the call is for all of them. */
export const OfRepoOrAll = OfRepo.partial()
/** The environment of the command that calls. */
export const Variables = z.record(z.string(), z.string())
export const FilePath = z.string().min(1).max(4096)
export const UserText = z.string().trim().min(1, 'write some text').max(100_000)
