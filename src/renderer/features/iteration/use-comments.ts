import type { IterationRow } from '@shared/model/iteration'
import type { LineComment } from '@shared/model/review'
import { useDraft } from '../../ui'
import { keyOf, type IterationKey } from './names'

const NONE: LineComment[] = []

/** The comments written on an iteration's diff and not yet sent. */
export function useComments(key: IterationKey): ReturnType<typeof useDraft<LineComment[]>> {
  return useDraft(`review.comments.${keyOf(key)}`, NONE)
}

export function canReject({ verdict, asideRef, review }: IterationRow): boolean {
  return verdict !== null && asideRef === null && review?.decision !== 'rejected'
}
